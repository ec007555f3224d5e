// The one history of moves. The address, Back, Undo, Restart, the list of moves and the score all
// read it. In the address, `position` is where the game began, and `moves` has each move's place
// among the legal ones. The history's state has the blocks' own letters at that beginning.

import { count } from "./dom.js";
import { marksOf } from "./draw.js";
import { amend, inAddress, inState, record } from "./history.js";
import { ask } from "./requests.js";

/** The moves of a path from the server, each with the scene after it. */
export const stepsOf = ({ steps, scenes }) =>
  steps.map((step, index) => ({ ...step, scene: scenes[index + 1] }));

const wordsOf = (steps) => steps.map(({ index }) => index).join(".");

export class Game {
  /** Where the game began, and then each move. Each has its `result` and that position's `scene`. */
  trail = [];
  #asked = null; // the text that the beginning was read from

  constructor(onChange) {
    this.onChange = onChange;
  }

  get moves() {
    return this.trail.length - 1;
  }

  get here() {
    return this.trail.at(-1);
  }

  /**
   * Take the game in the address, which without a `position` begins at `start`. Returns the
   * server's answer, if it had to be asked. After an `error`, the game is as it was.
   */
  async resume(start, signal) {
    const [{ position = start, moves = "" }, entry] = [inAddress(), inState()];
    const length = moves ? moves.split(".").length : 0;
    let answer = {};
    const isKnown =
      [this.#asked, this.trail[0]?.result].includes(position) &&
      wordsOf(this.trail.slice(1, 1 + length)) === moves &&
      [undefined, marksOf(this.trail[0].scene)].includes(entry.marks);
    if (isKnown) {
      this.trail.length = 1 + length;
    } else {
      answer = await ask("game", { position, moves, marks: entry.marks ?? "" }, signal);
      const now = { position: start, moves: "", ...inAddress() }; // the old game may have gone on
      if (answer.error || now.position !== position || now.moves !== moves) return answer;
      this.trail = [{ result: answer.path[0], scene: answer.scenes[0] }, ...stepsOf(answer)];
      this.#asked = position;
    }
    const kept = answer.fault ? { moves: wordsOf(this.trail.slice(1)) || null } : {};
    amend(kept, { game: entry.game ?? Math.random(), moves: this.moves });
    this.onChange();
    return answer;
  }

  /** Make legal moves. A run of those that follow a path is one entry in the history. */
  make(moves, areGuided = false) {
    this.trail.push(...moves);
    this.#record({ areGuided }, areGuided && inState().areGuided);
  }

  /** Take moves back, until `left` of them remain. */
  undo(left = this.moves - 1) {
    if (left < 0 || left >= this.moves) return;
    this.trail.length = 1 + left;
    this.#record({ areGuided: false }, true);
  }

  /** The headline and the remark for a win. `fewest` is null if it is not known. */
  score(fewest) {
    const best = this.moves === fewest ? "No solution is shorter." : `The fewest is ${fewest}.`;
    return [`Solved in ${count(this.moves, "move")}`, fewest === null ? "" : best];
  }

  #record(state, replace) {
    const game = { position: this.trail[0].result, moves: wordsOf(this.trail.slice(1)) || null };
    record({ ...inAddress(), ...game }, { ...inState(), ...state, moves: this.moves }, replace);
    this.onChange();
  }
}
