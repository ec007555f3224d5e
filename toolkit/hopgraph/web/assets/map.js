// The map page. The start and the goal come from the address, which also records the view, the
// colouring and the position on the board as they change.

import { DistanceView } from "./distance-view.js";
import { $, count, html, number, setup } from "./dom.js";
import { adopt, crops, thumbnail } from "./draw.js";
import { amend, inAddress, onArrival } from "./history.js";
import { darkness, stamper } from "./ink.js";
import { latest } from "./latest.js";
import { DISTANCES, LayoutView } from "./layout-view.js";
import { clearLegend, showLegend } from "./legend.js";
import { showBoards } from "./map-boards.js";
import { MapGuide } from "./map-guide.js";
import { distancesInWords, goalName, nameTheGoal } from "./map-words.js";
import { ask, askArray } from "./requests.js";
import { suggestIn } from "./suggest.js";
import { Viewport } from "./viewport.js";

const ARRAYS = { ids: BigInt64Array, edges: Uint32Array }; // any other is a Float32Array

const ends = Object.fromEntries(
  Object.entries(inAddress()).filter(([name]) => ["start", "goal"].includes(name)),
);
const canvas = $("#map canvas");
const views = {};
let view = null; // the one in sight
let pointed = null; // its vertex or cell under the pointer
let boardSide = 0; // in pixels, if boards are drawn in place of the dots
let summary, guide;

/** Show a message above the map, which stays usable. With `retry`, a button calls that. */
function fail(message, retry) {
  $("#progress").textContent = "";
  $("#trouble .error").textContent = message;
  $("#trouble").hidden = false;
  $("#retry").hidden = !retry;
  $("#retry").onclick = () => (clearFailure(), retry());
}

const clearFailure = () => ($("#trouble").hidden = true);

// The views

/** One of the layout's arrays. A failure is an Error with the server's message. */
async function array(name, signal) {
  const { values, error } = await askArray(ARRAYS[name] ?? Float32Array, { ...ends, name }, signal);
  if (error) throw new Error(error);
  return values;
}

async function loadLayout(signal) {
  const names = [
    "ids",
    "places",
    "edges",
    "from_start",
    "to_goal",
    ...(summary.lost ? ["lost"] : []),
  ];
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
    $("#cell").hidden = name !== "distances";
    $("#map").classList.toggle("with-cell", name === "distances");
    clearLegend();
    viewport.fit();
  }
  if (name === "layout") {
    if (!views.layout) $("#progress").textContent = `Laying out ${count(summary.states, "state")}…`;
    try {
      views.layout ??= await loadLayout(signal);
      const by = $("#colour").value;
      views.layout.colour(by, DISTANCES.includes(by) ? views.layout[by] : await array(by, signal));
    } catch (error) {
      signal.throwIfAborted();
      return fail(error.message, () => show(name));
    }
  }
  view = views[name];
  $("#progress").textContent = "";
  viewport.mostZoom = view.mostZoom;
  redraw();
});

function redraw() {
  if (!view) return;
  view.backdrop.outdate();
  showLegend(view, summary);
}

function paint(context) {
  const layout = view && view === views.layout ? view : null;
  boardSide = showBoards(layout, layout && guide.here && layout.vertexOf(guide.here.id));
  if (!view) return;
  view.paint(context);
  if (pointed !== null && view === views.layout) stamper(context, "pointed")(view.pointOf(pointed));
  const marker = guide.here && view.locate(guide.here);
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
  const facts = distancesInWords(
    view.from_start[vertex],
    view.to_goal[vertex],
    view.lost?.[vertex],
  );
  return [
    thumbnail(crops([scene])[0]),
    ...lines(...facts, ...(DISTANCES.includes(name) ? [] : [`${name} ${score}`])),
  ];
}

const showTip = latest(async (signal, item) => {
  const tip = $("#tip");
  if (item === null) return (tip.hidden = true);
  const parts =
    view === views.layout
      ? await tipFor(item, signal)
      : lines(count(item[2], "state"), ...distancesInWords(item[0], item[1]));
  tip.replaceChildren(...parts);
  tip.hidden = false;
  const [x, y] = view.pointOf(item);
  const left = x + 18 + tip.offsetWidth < viewport.width ? x + 18 : x - 18 - tip.offsetWidth;
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${Math.max(0, Math.min(y + 14, viewport.height - tip.offsetHeight))}px`;
});

function point(at, reach) {
  const item = at && view ? view.nearest(at, Math.max(reach, boardSide / 2)) : null;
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
  if (error) return fail(error, () => listCell(cell, offset));
  clearFailure();
  if (view !== views.distances) return;
  const tiles = crops(states.map(({ scene }) => scene)).map((scene, index) => {
    const { position } = states[index];
    const button = html("button", { title: position, "aria-label": position }, thumbnail(scene));
    button.onclick = () => guide.play.begin(position);
    return button;
  });
  $("#cell .gallery")[offset ? "append" : "replaceChildren"](...tiles);
  $("#cell h2").textContent =
    `${count(cell[2], "state")}: ${distancesInWords(cell[0], cell[1]).join(", ")}`;
  $("#more").hidden = offset + states.length >= cell[2];
  $("#more").onclick = () => listCell(cell, offset + states.length);
  if (offset) return;
  $("#cell .strip").scrollLeft = 0;
  $("#cell").scrollIntoView({ block: "nearest" });
  guide.play.begin(states[0].position);
});

const pick = latest(async (signal, at, reach) => {
  const item = view?.nearest(at, Math.max(reach, boardSide / 2)) ?? null;
  if (item === null) return;
  if (view === views.distances) return listCell(item, 0);
  const { position, error } = await stateAt(item, signal);
  if (error) return fail(error, () => pick(at, reach));
  clearFailure();
  guide.play.begin(position);
});

function followBoard() {
  const marker = guide.here && view?.locate(guide.here);
  if (marker) viewport.reveal(marker);
  viewport.repaint();
}

/** The map's summary. If the server refuses the start or the goal, say so and use the default. */
async function summarise() {
  const answer = await ask("map", ends);
  if (!(answer.field in ends)) return answer;
  fail(`The map shows its own ${answer.field}, as the link's cannot be used: ${answer.error}`);
  delete ends[answer.field];
  return summarise();
}

async function open() {
  summary = await summarise();
  if (summary.error) return fail(summary.error, open);
  nameTheGoal(summary);
  if (summary.target) adopt(summary.target.look);
  const { states, edges, moves, lost, measures, why_no_layout } = summary;
  const way =
    moves === null
      ? "no stored path to the goal"
      : `${count(moves, "move")} from start to ${goalName}`;
  const losses = lost && `${number(lost)} ${summary.scope === "stored" ? "proved lost" : "lost"}`;
  const totals = [count(states, "state"), count(edges, "edge"), way, losses];
  $("#totals").textContent = totals.filter(Boolean).join(" · ");
  if (summary.goal_is_farthest)
    $("#stand-in").textContent =
      `${summary.why_farthest}. A state farthest from the start stands in.`;
  $("#cell h2").textContent = "Click a cell for its boards.";
  const asked = { colour: setup.colour, ...inAddress() };
  const colours = [...DISTANCES, ...measures];
  const titles = { from_start: "from the start", to_goal: `to the ${goalName}` };
  $("#colour").append(...colours.map((value) => html("option", { value }, titles[value] ?? value)));
  if (colours.includes(asked.colour)) $("#colour").value = asked.colour;
  $("#colour").onchange = () => (amend({ colour: $("#colour").value }), show("layout"));
  const offered = why_no_layout ? ["distances"] : ["layout", "distances"];
  for (const button of $("#views").children) {
    button.disabled = !offered.includes(button.value);
    button.onclick = () => (clearFailure(), amend({ view: button.value }), show(button.value));
  }
  views.distances = new DistanceView(viewport, summary);
  guide = new MapGuide(ends, summary, followBoard);
  show(offered.includes(asked.view) ? asked.view : summary.view);
  // Back changes the position, and leaves the view and the colouring as they are.
  onArrival(() => {
    amend({ view: $("#views [aria-pressed=true]").value, colour: $("#colour").value });
    guide.resume();
  });
  guide.resume();
  if (!$("#find")) return;
  suggestIn($("#find input"));
  $("#find").onsubmit = (event) => (
    event.preventDefault(),
    guide.play.begin($("#find input").value)
  );
}

const viewport = new Viewport(canvas, { onPaint: paint, onPoint: point, onPick: pick });
$("#in").onclick = () => viewport.zoom(2);
$("#out").onclick = () => viewport.zoom(1 / 2);
$("#fit").onclick = () => viewport.fit();
darkness.addEventListener("change", redraw);
$("#dismiss").onclick = clearFailure;
open();
