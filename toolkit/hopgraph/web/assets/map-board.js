// The playable board beside the map. Its marks come from the map's own distances. Each position
// is an entry in the history, so that Back undoes a move.

import { Board } from "./board.js";
import { $, address, setup } from "./dom.js";
import { afterMove, beforeMove, movesIn, onUndo, winInWords } from "./game.js";
import { inAddress, inState, record } from "./history.js";
import { distancesInWords } from "./map-words.js";
import { ask, latest } from "./requests.js";
import { carry } from "./tabs.js";

const MILLISECONDS_A_MOVE = 450;

export class MapBoard {
  /** The position shown, from map/position.json. */
  here = null;
  #timer = null;

  /** `ends` are the map's parameters, and `onMove` is called for each new position. */
  constructor(ends, summary, onMove) {
    Object.assign(this, { ends, summary, onMove });
    this.board = new Board($("#here .board"), {
      onTouch: () => this.#pause(),
      onMove: (move) => this.#make(move),
    });
    this.board.aim({ look: summary.look, pieces: [] });
    if (!summary.goal_is_farthest)
      ask("goal", { goal: summary.goal }).then(({ scenes }) => scenes && this.board.aim(scenes[0]));
    $("#restart").onclick = () => this.go(summary.start);
    $("#next").onclick = () => (this.#pause(), this.#advance());
    $("#play").onclick = () => (this.#timer ? this.#pause() : this.#play());
    $("#here .game").addEventListener("click", () => this.board.invite());
    this.board.invite();
    onUndo(() => movesIn(inState()) && this.go(...beforeMove(inState())));
  }

  /** Put a position on the board. Without a `game`, a new one begins there. */
  go(position, game = {}) {
    this.#pause();
    return this.#load(position, game);
  }

  /** Show the position in the address. If that is invalid, show the start, and keep the message. */
  async resume() {
    const { position, start = this.summary.start } = inAddress();
    this.#pause();
    await this.#load(position ?? start, inState(), true);
    const message = $("#here-error").textContent;
    if (this.here || !message) return;
    await this.#load(this.summary.start, {}, true);
    $("#here-error").textContent = message;
  }

  #load = latest(async (signal, position, game, replace = false) => {
    const here = await ask(
      "map/position",
      { ...this.ends, position, marks: game.marks ?? "" },
      signal,
    );
    $("#here-error").textContent = here.error ?? "";
    if (here.error) {
      this.#pause();
      return this.here && this.#show();
    }
    const query = new URLSearchParams({ ...inAddress(), position: here.position });
    record(`?${query}`, game, replace || here.position === this.here?.position);
    this.here = here;
    this.onMove();
    this.#show();
  });

  #show() {
    const { here, ends, summary } = this;
    const game = inState();
    $("#here .facts").textContent = here.held
      ? distancesInWords(here.from_start ?? -1, here.to_goal ?? -1, here.lost).join(", ")
      : "not in the database, so off the map";
    $("#here .facts").classList.toggle("error", here.lost);
    $("#won").textContent = here.solved && movesIn(game) ? winInWords(game) : "";
    $("#here code").textContent = here.position;
    $("#next").setAttribute("aria-disabled", !here.onward);
    $("#undo").setAttribute("aria-disabled", !movesIn(game));
    // The explorer has the puzzle's own goal, if there is one, and never its stand-in.
    const goal = ends.goal ?? (!setup.has_goal && summary.goal);
    carry({
      start: summary.start,
      goal,
      position: here.position !== summary.start && here.position,
    });
    $("#explore").href = address({ start: here.position, ...(goal && { goal }) });
    for (const end of ["start", "goal"]) {
      const link = $(`#as-${end}`);
      if (here.held) link.href = `?${new URLSearchParams({ ...ends, [end]: here.position })}`;
      else link.removeAttribute("href");
    }
    this.board.show(here.position, here.scene);
    this.board.offer(here.position, here.moves, here.marks);
  }

  #make(move) {
    return this.#load(move.result, afterMove(inState(), this.here.position, this.here.scene, move));
  }

  async #advance() {
    const move = this.here?.moves.find(({ result }) => result === this.here.onward);
    if (move) await this.#make(move);
  }

  #play() {
    const turn = async () => {
      const timer = this.#timer;
      await (this.here?.onward ? this.#advance() : this.#load(this.summary.start, {}));
      if (this.#timer !== timer) return;
      if (this.here?.onward) this.#timer = setTimeout(turn, MILLISECONDS_A_MOVE);
      else this.#pause();
    };
    this.#timer = setTimeout(turn);
    $("#play").textContent = "Pause";
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    $("#play").textContent = "Play";
  }
}
