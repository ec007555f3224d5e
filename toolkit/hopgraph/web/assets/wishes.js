// What the user asks of a piece, and the legal move or the free place that grants it.
// A wish has the piece's anchor as `from`, and one of these:
//   `to`     the place, with fractions, to which the anchor was dragged
//   `cover`  a square that the piece is to cover
//   `way`    the direction of an arrow key
//   `only`   true, for a click on a tile, which asks for its move if it has just one

import { setup } from "./dom.js";
import { shiftsOf } from "./draw.js";
import { among, apart, minus, nearestSquare, plus, same } from "./lattice.js";

const NEAR = 0.75; // a drop this near to a legal place counts, in squares
const NUDGE = 0.25; // where a move is a direction, a drag this long gives it

export const anchorOf = (piece) => piece.squares[0];
export const squaresAt = (piece, anchor) =>
  piece.squares.map((at) => plus(at, minus(anchor, anchorOf(piece))));
export const pieceAt = (pieces, square) => pieces.find(({ squares }) => among(squares, square));

/** Each `move` that moves or pushes the piece with this anchor, and the square it takes it `to`. */
export const optionsFor = (moves, from) =>
  moves.flatMap((move) =>
    shiftsOf(move.scene)
      .slice(move.scene.walk ? 1 : 0) // after a walk, the mover is no longer where it is drawn
      .filter(([origin]) => same(origin, from))
      .map(([, to]) => ({ move, to })),
  );

/** The option that suits a wish best, if any does. An option has the anchor's new square as `to`. */
function best(options, { from, to: dropped, cover, way }, piece) {
  const fits = ({ to }) => {
    if (dropped) return apart(to, dropped) < NEAR;
    if (cover) return among(squaresAt(piece, to), cover);
    return same(minus(to, from).map(Math.sign), way);
  };
  const gap = ({ to }) => apart(to, dropped ?? from);
  return options.filter(fits).sort((a, b) => gap(a) - gap(b))[0];
}

/** The `move` that grants a wish, and where it takes the piece `to`; or undefined. */
export function optionFor(wish, scene, moves) {
  const piece = pieceAt(scene.pieces, wish.from);
  const options = piece ? optionsFor(moves, wish.from) : [];
  if (wish.only) return options.length === 1 ? options[0] : undefined;
  const way = wayOf(wish);
  const beyond = ({ to }) => apart(to, wish.from) > apart(wish.to, wish.from);
  return (
    best(options, wish, piece) ?? (way && best(options.filter(beyond), { ...wish, to: null, way }))
  );
}

/** The direction of a drag along a row or a column, in a puzzle whose moves are directions. */
function wayOf({ from, to }) {
  if (!to || !setup.terrain.steers) return undefined;
  const shift = minus(to, from);
  const length = Math.max(...shift.map(Math.abs));
  const way = shift.map((part) => (Math.abs(part) > length / 2 ? Math.sign(part) : 0));
  return length > NUDGE ? way : undefined;
}

/** The scene with the wish granted, whatever the rules of moving; or undefined if there is no room. */
export function placed(wish, scene) {
  const piece = (wish.to || wish.cover) && pieceAt(scene.pieces, wish.from);
  if (!piece) return undefined;
  const isFree = (anchor) =>
    squaresAt(piece, anchor).every((square) => (pieceAt(scene.pieces, square) ?? piece) === piece);
  const places = setup.terrain.kinds[piece.kind].places.filter(isFree).map((to) => ({ to }));
  const anchor = best(places, wish, piece)?.to;
  if (!anchor || same(anchor, wish.from)) return undefined;
  const squares = squaresAt(piece, anchor);
  const pieces = scene.pieces.map((each) => ({
    ...each,
    moved: false,
    ...(each === piece && { squares }),
  }));
  // In a pattern, what a piece leaves behind may hold anything.
  const anything = scene.anything?.concat(piece.squares).filter((at) => !among(squares, at));
  return { pieces, route: [], anything };
}

/** Whether a drag ended where it began. In play, a short one may still give a direction. */
export const isIdle = (wish, isPlaying) =>
  Boolean(wish.to) && same(nearestSquare(wish.to), wish.from) && !(isPlaying && wayOf(wish));
