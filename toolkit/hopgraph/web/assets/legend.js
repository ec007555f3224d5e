// Under the map: the colour scale, a key to the symbols with a switch for each, and remarks.

import { $, count, html, number, setup } from "./dom.js";
import { key, shade } from "./ink.js";
import { DISTANCES, LayoutView, MOST_EDGES_DRAWN } from "./layout-view.js";
import { goalName, noPath } from "./map-words.js";

/** The elements of a scale's legend. */
function rampOf({ least, most, logarithmic }, unit, gaps = "") {
  const bar = html("i", { class: "ramp" });
  const stops = Array.from({ length: 9 }, (_, stop) => shade(stop / 8));
  bar.style.background = `linear-gradient(to right, ${stops})`;
  const figure = (value) =>
    value.toLocaleString(
      "en",
      value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
    );
  const units = [unit, logarithmic && "(log scale)"].filter(Boolean).join(" ");
  const ramp =
    least > most
      ? []
      : [html("span", {}, figure(least)), bar, html("span", {}, `${figure(most)} ${units}`)];
  return [...ramp, ...(gaps ? [key("apart"), gaps] : [])];
}

const entry = (symbol, text) => html("span", {}, key(symbol), text);

function toggle(view, symbol, text) {
  const box = html("input", { type: "checkbox" });
  box.checked = view.shown[symbol];
  box.onchange = () => {
    view.shown[symbol] = box.checked;
    view.backdrop.outdate();
  };
  return html("label", {}, box, key(symbol), text);
}

function ofLayout(view, { moves, counts, hubs, hubs_by, edges, lost, goal_is_farthest }) {
  const band = counts.reduce(
    (sum, [fromStart, toGoal, states]) =>
      sum + states * (toGoal >= 0 && fromStart + toGoal === moves),
    0,
  );
  const { scale, name } = view.colouring;
  const gaps = { from_start: `${noPath} from the start`, to_goal: `${noPath} to the ${goalName}` };
  return {
    ramp: rampOf(
      scale,
      DISTANCES.includes(name) ? "moves" : "",
      view.hasGaps && (gaps[name] ?? "no score"),
    ),
    keys: [
      entry("start", "start"),
      view.goals.length &&
        toggle(view, "goal", goal_is_farthest ? goalName : count(view.goals.length, "goal state")),
      lost && entry("nowhere", `${number(lost)} lost: no path leads to the goal`),
      moves && toggle(view, "path", "a shortest path"),
      moves && toggle(view, "band", `all of them: ${count(band, "state")}`),
      hubs.length && toggle(view, "hub", `${count(hubs.length, "hub")} by ${hubs_by}`),
    ],
    remarks: [
      view.layers && "Every move leads down.",
      setup.terrain.directed && "Zoom in, and an arrowhead marks each move that cannot be undone.",
      edges > MOST_EDGES_DRAWN &&
        `Where more than ${number(MOST_EDGES_DRAWN)} edges are in sight, an even sample of them is drawn.`,
    ],
  };
}

function ofDistances(view, { counts, states, moves, why_no_layout }) {
  const apart = states - counts.reduce((sum, cell) => sum + cell[2], 0);
  const { halves } = view;
  const half = (side, end) =>
    toggle(
      view,
      side,
      `${count(halves[side].states, "state")} within ${halves[side].depth} of the ${end}`,
    );
  return {
    ramp: rampOf(view.scale, "states in a cell"),
    keys: halves
      ? [
          toggle(view, "path", "the shortest paths"),
          half("forward", "start"),
          half("backward", goalName),
          toggle(view, "meeting", `they meet in ${count(halves.meeting, "state")}`),
        ]
      : [],
    remarks: [
      halves &&
        `A search from both ends covers the two shaded strips. They meet ${count(halves.forward.depth, "move")} from the start and ${halves.backward.depth} from the ${goalName}, in ${count(halves.meeting, "state")}. From the start alone, ${count(halves.oneSided, "state")} lie within ${count(moves, "move")}.`,
      view.lowest < 0 && `The row ∞ has the states with ${noPath} to the ${goalName}.`,
      apart && `Not counted: ${count(apart, "state")} with ${noPath} from the start.`,
      why_no_layout && `There is no graph view, as ${why_no_layout}.`,
    ],
  };
}

/** Describe a view. `summary` is from map.json. */
export function showLegend(view, summary) {
  const describe = view instanceof LayoutView ? ofLayout : ofDistances;
  const { ramp, keys, remarks } = describe(view, summary);
  $("#ramp").replaceChildren(...ramp);
  $("#legend").replaceChildren(...[...keys, entry("marker", "on the board")].filter(Boolean));
  $("#remarks").textContent = [
    ...remarks,
    summary.scope === "stored" &&
      "Distances are by stored edges: the puzzle may have shorter ways outside the region.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function clearLegend() {
  for (const id of ["ramp", "legend", "remarks"]) $(`#${id}`).replaceChildren();
}
