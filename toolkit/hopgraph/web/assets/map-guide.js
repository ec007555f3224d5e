// Playing beside the map. The marks, the way onwards and the score come from the map's distances.

import { $, address, setup } from "./dom.js";
import { marksOf } from "./draw.js";
import { inAddress } from "./history.js";
import { latest } from "./latest.js";
import { distancesInWords, goalName, noPath } from "./map-words.js";
import { Play } from "./play.js";
import { ask } from "./requests.js";
import { carry } from "./tabs.js";

export class MapGuide {
  /** The position on the board, from map/position.json. */
  here = null;
  #looking = null;

  /** `ends` are the map's parameters, and `onMove` is called when `here` has changed. */
  constructor(ends, summary, onMove) {
    Object.assign(this, { ends, summary, onMove });
    this.play = new Play($("#here"), this);
    if (summary.target) this.play.board.aim(summary.target);
  }

  /** Show the game in the address. If that is invalid, show the start, and keep the message. */
  resume = latest(async (signal) => {
    const { error } = await this.play.resume(inAddress().start ?? this.start(), signal);
    if (error && !this.play.game.here) await this.play.begin(this.start());
    if (error) this.play.complain(error);
  });

  start() {
    return this.summary.start;
  }

  onChange() {
    const { ends, summary } = this;
    const [{ result }, { position, moves }] = [this.play.game.here, inAddress()];
    // The explorer has the puzzle's own goal, if there is one, and never its stand-in.
    const goal = ends.goal ?? (!setup.has_goal && summary.goal);
    carry({ start: summary.start, goal, position, moves });
    $("#explore")?.setAttribute("href", address({ start: result, ...(goal && { goal }) }));
    $("#here code").textContent = result;
    $("#won").textContent = "";
  }

  async look(signal, offer) {
    const { game } = this.play;
    const at = ({ result, scene }) =>
      ask("map/position", { ...this.ends, position: result, marks: marksOf(scene) }, signal);
    const here = await (this.#looking = at(game.here));
    this.here = here.error ? null : here;
    this.#describe(here);
    this.onMove();
    offer(here);
    if (!here.solved || !game.moves || signal.aborted) return;
    const { to_goal = null } = await at(game.trail[0]);
    const isExact = this.summary.scope !== "stored" && !this.summary.goal_is_farthest;
    const [headline, remark] = game.score(isExact ? to_goal : null);
    $("#won").textContent = `${headline}. ${remark}`.trim();
  }

  async onward() {
    const here = await this.#looking.catch(() => ({}));
    const move = here.moves?.find(({ result }) => result === here.onward);
    if (move) return { move, isLast: here.to_goal === 1 };
    if (here.error) return { why: `No path is known: ${here.error}` };
    if (here.to_goal === 0) return { why: `This is the ${goalName}.` };
    const cause = here.held
      ? `${noPath} leads from here to the ${goalName}`
      : "this position is off the map";
    return {
      why: `Nothing to play: ${here.lost ? "the game is lost" : cause}. Undo takes a move back.`,
    };
  }

  #describe({ error, held, from_start, to_goal, lost, position }) {
    const facts = held
      ? distancesInWords(from_start ?? -1, to_goal ?? -1, lost).join(", ")
      : "not in the database, so off the map";
    $("#here .facts").textContent = error ? "" : facts;
    $("#here .facts").classList.toggle("error", Boolean(lost));
    for (const end of ["start", "goal"]) {
      const query = new URLSearchParams({ ...this.ends, [end]: position });
      if (held) $(`#as-${end}`)?.setAttribute("href", `?${query}`);
      else $(`#as-${end}`)?.removeAttribute("href");
    }
  }
}
