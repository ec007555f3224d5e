// Asking the server, and dropping the answers that nobody waits for any longer.

import { setup } from "./dom.js";

const NO_SERVER = "the server does not answer; is `hopgraph serve` still running?";

let followsFile = false;

/** Never resolves, so that nothing more is drawn on the old page. */
export function reload() {
  location.reload();
  return new Promise(() => {});
}

/** Load the page afresh when the database has changed, so that old and new figures never mix. */
export function followFile() {
  followsFile = true;
  addEventListener("focus", () => ask("info", {}));
}

/** The route's JSON. A failure is `{error, status}`; only an abort throws. */
export const ask = (route, parameters, signal) =>
  request(`${route}.json`, parameters, signal, (response) => response.json());

/** As `ask`, for a binary route, whose answer is `{bytes}`. */
export const askBytes = (route, parameters, signal) =>
  request(`${route}.bin`, parameters, signal, async (response) =>
    response.ok ? { bytes: await response.arrayBuffer() } : response.json(),
  );

async function request(file, parameters, signal, read) {
  // Let the events that are already waiting abort this request before it leaves. WebKit sends one
  // that is aborted just afterwards, so a burst of keys would fill the server with them.
  await new Promise((resolve) => setTimeout(resolve));
  try {
    const response = await fetch(`/-/${file}?${new URLSearchParams(parameters)}`, { signal });
    const stamp = response.headers.get("Hopgraph-Stamp") ?? setup.stamp;
    return await (followsFile && stamp !== setup.stamp ? reload() : read(response));
  } catch {
    signal?.throwIfAborted();
    return { error: NO_SERVER };
  }
}

/** Whether a build has replaced the database with one of other rules since the page was loaded. */
export async function rulesHaveChanged(signal) {
  const { rules } = await ask("info", {}, signal);
  return Boolean(rules) && JSON.stringify(rules) !== JSON.stringify(JSON.parse(setup.rules));
}

/** Wrap an async task so that each call aborts the one before. The task gets the signal first. */
export function latest(task) {
  let controller;
  const run = async (...values) => {
    run.abort();
    const { signal } = (controller = new AbortController());
    try {
      await task(signal, ...values);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
  run.abort = () => controller?.abort();
  return run;
}
