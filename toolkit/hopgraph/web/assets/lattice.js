// The geometry of the board. On a square lattice, square (row, col) is centred on x = col, y = row.
// On a hexagonal one each row lies half a cell to the right of the one above, so that all six
// neighbours of a cell are one unit away.

import { setup } from "./dom.js";

export const { rows, cols, hexagonal } = setup.terrain;
const [SHEAR, RISE] = hexagonal ? [0.5, Math.sqrt(3) / 2] : [0, 1];
const CORNERS = hexagonal
  ? [0, 1, 2, 3, 4, 5].map((n) =>
      [Math.sin, Math.cos].map((f) => f((n * Math.PI) / 3) / Math.sqrt(3)),
    )
  : [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

export const TWO_BY_TWO = [[0, 0], [0, 1], [1, 0], [1, 1]];

export const same = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const among = (squares, square) => squares.some((each) => same(each, square));

/** The `[x, y]` of a square, or of a `[down, right]` offset. */
export const pointOf = ([row, col]) => [col + SHEAR * row, RISE * row];
export const apart = (a, b) => Math.hypot(...pointOf(minus(a, b)));

/** The `[row, col]`, with fractions, of a point. */
export const placeAt = (x, y) => [y / RISE, x - (SHEAR * y) / RISE];

export function nearestSquare(place) {
  const corner = place.map(Math.floor);
  const around = TWO_BY_TWO.map((offset) => plus(corner, offset));
  return around.reduce((best, each) => (apart(each, place) < apart(best, place) ? each : best));
}

export const squaresOf = ({ rows, cols, omitted }) =>
  Array.from({ length: rows * cols }, (_, index) => [
    Math.floor(index / cols) + 1,
    (index % cols) + 1,
  ]).filter((square) => !among(omitted, square));

export const everySquare = squaresOf(setup.terrain);

const rounded = (point) => point.map((value) => +value.toFixed(3));

/** The outlines of these cells, as the data of an SVG path. */
export const cells = (squares) =>
  squares
    .map((at) => `M${CORNERS.map((to) => rounded(plus(pointOf(at), to))).join(" ")}z`)
    .join("");

/** The smallest rectangle that holds these cells. */
export function boxAround(squares) {
  const [xs, ys] = [0, 1].map((axis) => squares.map((square) => pointOf(square)[axis]));
  const [wide, high] = [0, 1].map((axis) => Math.max(...CORNERS.map((corner) => corner[axis])));
  const [x, y] = [Math.min(...xs) - wide, Math.min(...ys) - high];
  return { x, y, width: Math.max(...xs) + wide - x, height: Math.max(...ys) + high - y };
}

export const wholeBoard = boxAround([...everySquare, [1, 1], [1, cols], [rows, 1]]);
