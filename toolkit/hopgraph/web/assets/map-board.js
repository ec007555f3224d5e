// The playable board beside the map. Its marks come from the map's own distances.

import { Board } from "./board.js";
import { $, address, count, number } from "./dom.js";
import { after, marksOf } from "./draw.js";
import { ask, latest } from "./requests.js";

const MILLISECONDS_A_MOVE = 450;

/** A phrase for each of a state's two distances, where -1 means no path. */
export function distancesInWords(fromStart, toGoal) {
  const first = fromStart ? `${count(fromStart, "move")} from the start` : "the start";
  const second = toGoal ? `${number(toGoal)} to the goal` : "at the goal";
  return [
    fromStart < 0 ? "no path from the start" : first,
    toGoal < 0 ? "no path to the goal" : second,
  ];
}

export class MapBoard {
  /** The position shown, from map/position.json. */
  here = null;
  #timer = null;

  /** `ends` are the map's parameters, and `onMove` is called for each new position. */
  constructor(ends, summary, onMove) {
    Object.assign(this, { ends, summary, onMove });
    this.board = new Board($("#here .board"), {
      legalOnly: true,
      onTouch: () => this.#pause(),
      onChange: (scene, result) => this.#load(result, scene),
    });
    $("#restart").onclick = () => this.go(summary.start);
    $("#next").onclick = () => (this.#pause(), this.#advance());
    $("#play").onclick = () => (this.#timer ? this.#pause() : this.#play());
  }

  go(position) {
    this.#pause();
    return this.#load(position);
  }

  /** With the `scene` that a move has made, each block keeps its mark. */
  #load = latest(async (signal, position, scene) => {
    const here = await ask(
      "map/position",
      { ...this.ends, position, marks: scene ? marksOf(scene) : "" },
      signal,
    );
    $("#here .error").textContent = here.error ?? "";
    if (here.error) {
      this.#pause();
      return this.here && this.#show();
    }
    this.here = here;
    this.#show();
    this.onMove();
  });

  #show() {
    const { here, ends, summary } = this;
    this.board.show(here.position, here.scene);
    this.board.offer(here.moves, here.marks);
    $("#here .facts").textContent = here.held
      ? distancesInWords(here.from_start ?? -1, here.to_goal ?? -1).join(", ")
      : "not in the database, so off the map";
    $("#here code").textContent = here.position;
    $("#next").setAttribute("aria-disabled", !here.onward);
    $("#explore").href = address({ start: here.position, goal: summary.goal });
    for (const end of ["start", "goal"]) {
      const link = $(`#as-${end}`);
      if (here.held) link.href = `?${new URLSearchParams({ ...ends, [end]: here.position })}`;
      else link.removeAttribute("href");
    }
  }

  async #advance() {
    const move = this.here?.moves.find(({ result }) => result === this.here.onward);
    if (move) await this.#load(move.result, after(this.here.scene, move.route));
  }

  #play() {
    const turn = async () => {
      const timer = this.#timer;
      await (this.here?.onward ? this.#advance() : this.#load(this.summary.start));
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
