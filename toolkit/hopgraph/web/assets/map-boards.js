// Boards in place of the layout's dots, once so few states are in sight that boards are legible.

import { $, html } from "./dom.js";
import { crops, thumbnail } from "./draw.js";
import { wholeBoard } from "./lattice.js";
import { MOST_BOARDS } from "./layout-view.js";
import { goalName } from "./map-words.js";
import { ask } from "./requests.js";

const [LEAST_SQUARE, MOST_SQUARE] = [5.5, 22]; // pixels
const { width: across, height: down } = wholeBoard;

const root = $("#boards");
const tiles = new Map(); // by vertex

function tileFor(view, vertex) {
  const name = view.from_start[vertex] === 0 ? "start" : view.to_goal[vertex] === 0 ? goalName : "";
  const tile = html("div", { "data-name": name });
  ask("state", { id: view.ids[vertex] }).then(({ scene }) => {
    if (scene) tile.append(thumbnail(crops([scene])[0]));
  });
  return root.appendChild(tile);
}

/** The side of a square at which all but the most crowded of these points have room for a board. */
function squareFor(points) {
  const gap = ([x, y], [otherX, otherY]) =>
    Math.max(Math.abs(x - otherX) / across, Math.abs(y - otherY) / down);
  const gaps = points.map((point) =>
    Math.min(...points.filter((other) => other !== point).map((other) => gap(point, other))),
  );
  return Math.min(0.75 * gaps.sort((a, b) => a - b)[Math.floor(gaps.length / 10)], MOST_SQUARE);
}

/** Put the boards of a layout view over it, or none for null. Returns their longer side, or 0. */
export function showBoards(view, marked) {
  const points = view?.inSight(MOST_BOARDS) ?? new Map();
  const square = points.size ? squareFor([...points.values()]) : 0;
  if (square < LEAST_SQUARE) points.clear();
  for (const [vertex, tile] of tiles) if (!points.has(vertex)) (tile.remove(), tiles.delete(vertex));
  for (const [vertex, [x, y]] of points) {
    if (!tiles.has(vertex)) tiles.set(vertex, tileFor(view, vertex));
    const tile = tiles.get(vertex);
    const box = { left: x, top: y, width: square * across, height: square * down };
    for (const [name, pixels] of Object.entries(box)) tile.style[name] = `${pixels}px`;
    tile.style.color = view.colourOf(vertex);
    tile.classList.toggle("marked", vertex === marked);
    tile.classList.toggle("lost", Boolean(view.lost?.[vertex]));
  }
  return points.size ? square * Math.max(across, down) : 0;
}
