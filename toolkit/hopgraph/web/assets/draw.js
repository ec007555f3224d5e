// Pictures of boards. Square (row, col) is centred on x = col, y = row.

import { setup, svg } from "./dom.js";

export const SIGNS = { closer: "▼", level: "=", farther: "▲" };
export const rows = setup.board.length;
export const cols = setup.board[0].length;
export const isOpen = ([row, col]) => setup.board[row - 1]?.[col - 1] === ".";
export const same = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];

/** The squares of a position in the server's canonical text. */
export const squaresOf = (text) =>
  (text.match(/\d+ \d+/g) ?? []).map((pair) => pair.split(" ").map(Number));

export const textOf = (squares) =>
  [...squares].sort((a, b) => a[0] - b[0] || a[1] - b[1]).flat().join(" ");

const outlines = { shade: "", wall: "", stone: "" };
setup.board.forEach((line, top) => {
  [...line].forEach((mark, left) => {
    const square = `M${left + 0.5} ${top + 0.5}h1v1h-1z`;
    if (mark === "#") outlines.wall += square;
    else if ((top + left) % 2) outlines.shade += square;
    if (mark === "*") outlines.stone += `M${left + 1} ${top + 0.62}l.38 .38-.38 .38-.38-.38z`;
  });
});

export const ground = () =>
  svg(
    "g",
    {},
    svg("rect", { class: "ground", x: 0.5, y: 0.5, width: cols, height: rows }),
    ...Object.entries(outlines).map(([name, d]) => svg("path", { class: name, d })),
  );

export const trail = (route) =>
  svg("polyline", { class: "trail", points: route.map(([row, col]) => `${col},${row}`).join(" ") });

/** A small board. A route marks the piece that has just moved. */
export function thumbnail(position, route = [], attributes = {}) {
  const pieces = squaresOf(position).map((square) =>
    svg("circle", {
      class: same(square, route.at(-1)) ? "piece moved" : "piece",
      cx: square[1],
      cy: square[0],
      r: 0.42,
    }),
  );
  const frame = { class: "thumbnail", viewBox: `.5 .5 ${cols} ${rows}`, "aria-hidden": true };
  return svg("svg", { ...frame, ...attributes }, ground(), trail(route), ...pieces);
}
