// A game is the legal moves made since a position was set. It is the state of a history entry, so
// Back and a reload keep it. `marks` are the blocks' own letters, and `trail` has the position and
// the marks from before each move.

import { $, count } from "./dom.js";
import { marksOf } from "./draw.js";

export const movesIn = ({ trail = [] }) => trail.length;

/** The game after a move from a position, which has this scene. */
export const afterMove = (game, position, scene, move) => ({
  ...game,
  trail: [...(game.trail ?? []), [position, marksOf(scene)]],
  marks: marksOf(move.scene),
});

/** The position and the game from before the last move. */
export function beforeMove(game) {
  const [position, marks] = game.trail.at(-1);
  return [position, { ...game, trail: game.trail.slice(0, -1), marks }];
}

export const winInWords = (game) => `Solved in ${count(movesIn(game), "move")}`;

/** Call `undo` for the Undo button, for U and for Ctrl-Z. */
export function onUndo(undo) {
  $("#undo").onclick = undo;
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input:not([type=checkbox]), select") || event.altKey) return;
    if (event.key.toLowerCase() === (event.ctrlKey || event.metaKey ? "z" : "u")) undo();
  });
}
