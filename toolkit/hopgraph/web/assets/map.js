// The map page. The start and the goal come from the address, which also records the view, the
// colouring and the position on the board as they change.

import { DistanceView } from "./distance-view.js";
import { $, count, html, inAddress } from "./dom.js";
import { crops, thumbnail } from "./draw.js";
import { darkness, stamper } from "./ink.js";
import { DISTANCES, LayoutView } from "./layout-view.js";
import { clearLegend, showLegend } from "./legend.js";
import { MapBoard, distancesInWords } from "./map-board.js";
import { ask, askBytes, latest, rulesHaveChanged } from "./requests.js";
import { Viewport } from "./viewport.js";

const ARRAYS = { ids: BigInt64Array, edges: Uint32Array }; // any other is a Float32Array

const asked = inAddress();
const ends = Object.fromEntries(
  Object.entries(asked).filter(([name]) => ["start", "goal"].includes(name)),
);
const canvas = $("#map canvas");
const views = {};
let view = null; // the one in sight
let pointed = null; // its vertex or cell under the pointer
let summary, board;

function remember(change) {
  history.replaceState(null, "", `?${new URLSearchParams(Object.assign(asked, change))}`);
}

function fail(message) {
  $("#status").replaceChildren(
    html("span", { class: "error" }, message),
    html("a", { href: "/-/map" }, "Open the map afresh"),
  );
}

// The views

/** One of the layout's arrays. A failure is an Error with the server's message. */
async function array(name, signal) {
  const { bytes, error } = await askBytes("map/array", { ...ends, name }, signal);
  if (error) throw new Error(error);
  const values = new (ARRAYS[name] ?? Float32Array)(bytes);
  const expected = { edges: 2 * summary.edges, places: 2 * summary.states }[name] ?? summary.states;
  if (values.length !== expected) throw new Error("a build has changed the database");
  return values;
}

async function loadLayout(signal) {
  const names = ["ids", "places", "edges", "from_start", "to_goal"];
  const loaded = await Promise.all(names.map(async (name) => [name, await array(name, signal)]));
  return new LayoutView(viewport, summary, Object.fromEntries(loaded));
}

const show = latest(async (signal, name) => {
  for (const button of $("#views").children)
    button.setAttribute("aria-pressed", button.value === name);
  $("#colouring").hidden = name !== "layout";
  if (view !== views[name]) {
    view?.backdrop.stop();
    view = null;
    $("#cell").hidden = true;
    clearLegend();
    viewport.fit();
  }
  if (name === "layout") {
    if (!views.layout) $("#status").textContent = `Laying out ${count(summary.states, "state")}…`;
    try {
      views.layout ??= await loadLayout(signal);
      const by = $("#colour").value;
      views.layout.colour(by, by in DISTANCES ? views.layout[by] : await array(by, signal));
    } catch (error) {
      signal.throwIfAborted();
      return fail(error.message);
    }
  }
  view = views[name];
  $("#status").textContent = "";
  viewport.mostZoom = view.mostZoom;
  redraw();
});

function redraw() {
  if (!view) return;
  view.backdrop.outdate();
  showLegend(view, summary);
}

function paint(context) {
  if (!view) return;
  view.paint(context);
  if (pointed !== null && view === views.layout) stamper(context, "pointed")(view.pointOf(pointed));
  const marker = board.here && view.locate(board.here);
  if (marker) view.mark(context, marker);
  canvas.dataset.marker = marker?.map(Math.round) ?? "";
  view.frame?.(context);
  if (canvas.matches(":focus-visible")) stamper(context, "cross")(viewport.centre);
}

// Pointing and picking

const lines = (...texts) => texts.map((text) => html("p", {}, text));
const stateAt = (vertex, signal) => ask("state", { id: views.layout.ids[vertex] }, signal);

async function tipFor(vertex, signal) {
  const { scene, error } = await stateAt(vertex, signal);
  if (error) return lines(error);
  const { name, values } = view.colouring;
  const score = values[vertex].toLocaleString("en", { maximumSignificantDigits: 4 });
  const facts = distancesInWords(view.from_start[vertex], view.to_goal[vertex]);
  return [
    thumbnail(crops([scene])[0]),
    ...lines(...facts, ...(name in DISTANCES ? [] : [`${name} ${score}`])),
  ];
}

const showTip = latest(async (signal, item) => {
  const tip = $("#tip");
  if (item === null) return (tip.hidden = true);
  const parts =
    view === views.layout
      ? await tipFor(item, signal)
      : lines(count(item[2], "state"), ...distancesInWords(...item));
  tip.replaceChildren(...parts);
  tip.hidden = false;
  const [x, y] = view.pointOf(item);
  const left = x + 18 + tip.offsetWidth < viewport.width ? x + 18 : x - 18 - tip.offsetWidth;
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${Math.max(0, Math.min(y + 14, viewport.height - tip.offsetHeight))}px`;
});

function point(at, reach) {
  const item = at && view ? view.nearest(at, reach) : null;
  if (item === pointed) return;
  pointed = item;
  canvas.classList.toggle("pointing", item !== null);
  showTip(item);
  viewport.repaint();
}

/** List a cell's boards from `offset` on. The cell's first also goes on the playable board. */
const listCell = latest(async (signal, cell, offset) => {
  const place = { from_start: cell[0], ...(cell[1] >= 0 && { to_goal: cell[1] }), offset };
  const { states, error } = await ask("map/cell", { ...ends, ...place }, signal);
  if (error) return fail(error);
  if (view !== views.distances) return;
  const tiles = crops(states.map(({ scene }) => scene)).map((scene, index) => {
    const { position } = states[index];
    const button = html("button", { title: position, "aria-label": position }, thumbnail(scene));
    button.onclick = () => board.go(position);
    return button;
  });
  $("#cell .gallery")[offset ? "append" : "replaceChildren"](...tiles);
  $("#cell h2").textContent = `${count(cell[2], "state")}: ${distancesInWords(...cell).join(", ")}`;
  $("#more").hidden = offset + states.length >= cell[2];
  $("#more").onclick = () => listCell(cell, offset + states.length);
  $("#cell").hidden = false;
  if (!offset) board.go(states[0].position);
});

const pick = latest(async (signal, at, reach) => {
  const item = view?.nearest(at, reach) ?? null;
  if (item === null) return;
  if (view === views.distances) return listCell(item, 0);
  const { position, error } = await stateAt(item, signal);
  if (error) fail(error);
  else board.go(position);
});

function followBoard() {
  remember({ position: board.here.position });
  const marker = view?.locate(board.here);
  if (marker) viewport.reveal(marker);
  viewport.repaint();
}

async function open() {
  summary = await ask("map", ends);
  if (summary.error) return fail(summary.error);
  const { states, edges, moves, measures, why_no_layout } = summary;
  const end = summary.goal_is_farthest ? "a farthest state" : "goal";
  const way =
    moves === null ? "no stored path to the goal" : `${count(moves, "move")} from start to ${end}`;
  $("#totals").textContent = `${count(states, "state")} · ${count(edges, "edge")} · ${way}`;
  const colours = [...Object.keys(DISTANCES), ...measures];
  $("#colour").append(
    ...colours.map((value) => html("option", { value }, DISTANCES[value] ?? value)),
  );
  if (colours.includes(asked.colour)) $("#colour").value = asked.colour;
  $("#colour").onchange = () => (remember({ colour: $("#colour").value }), show("layout"));
  const offered = why_no_layout ? ["distances"] : ["layout", "distances"];
  for (const button of $("#views").children) {
    button.disabled = !offered.includes(button.value);
    button.onclick = () => (remember({ view: button.value }), show(button.value));
  }
  views.distances = new DistanceView(viewport, summary);
  board = new MapBoard(ends, summary, followBoard);
  show(offered.includes(asked.view) ? asked.view : summary.view);
  await board.go(asked.position ?? summary.start);
  if (board.here) return;
  // The link's position is invalid. Show the start instead, and keep the message.
  const message = $("#here .error").textContent;
  await board.go(summary.start);
  $("#here .error").textContent = message;
}

const viewport = new Viewport(canvas, { onPaint: paint, onPoint: point, onPick: pick });
$("#in").onclick = () => viewport.zoom(2);
$("#out").onclick = () => viewport.zoom(1 / 2);
$("#fit").onclick = () => viewport.fit();
darkness.addEventListener("change", redraw);
addEventListener("focus", async () => (await rulesHaveChanged()) && location.assign("/-/map"));
open();
