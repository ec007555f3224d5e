// Asking the server. When the database changes, the page is loaded afresh, so that old and new
// figures never mix. In a page that needs no server, offline.js takes this module's place.

import { setup } from "./dom.js";
import { amend } from "./history.js";

const NO_SERVER = "the server does not answer; is `hopgraph serve` still running?";

/** The route's JSON. A failure is `{error, status}`; only an abort throws. */
export const ask = (route, parameters, signal) =>
  request(`${route}.json`, parameters, signal, (response) => response.json());

/** As `ask`, for one of the map's arrays. The answer is `{values}`, of this typed array. */
export const askArray = (Type, parameters, signal) =>
  request("map/array.bin", parameters, signal, async (response) =>
    response.ok ? { values: new Type(await response.arrayBuffer()) } : response.json(),
  );

async function request(file, parameters, signal, read) {
  // Let the events that are already waiting abort this request before it leaves. WebKit sends one
  // that is aborted just afterwards, so a burst of keys would fill the server with them.
  await new Promise((resolve) => setTimeout(resolve));
  try {
    const url = `${setup.root}-/${file}?${new URLSearchParams(parameters)}`;
    const response = await fetch(url, { signal });
    const stamp = response.headers.get("Hopgraph-Stamp") ?? setup.stamp;
    return await (stamp === setup.stamp ? read(response) : reload());
  } catch {
    signal?.throwIfAborted();
    return { error: NO_SERVER };
  }
}

/** A game goes on only if the puzzle is the same. This never resolves, so nothing more is drawn. */
async function reload() {
  const { rules, puzzle = null } = await (await fetch(`${setup.root}-/info.json`)).json();
  if (JSON.stringify([rules, puzzle]) !== JSON.stringify(JSON.parse(setup.puzzle)))
    amend({ position: null, moves: null });
  dispatchEvent(new Event("outdated"));
  location.reload();
  return new Promise(() => {});
}

addEventListener("focus", () => ask("info", {}));
