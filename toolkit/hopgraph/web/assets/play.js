// The place to play, on every page that has one: a board or a picture, buttons for the moves that
// cannot be dragged, and Restart, Undo, Next and Play. Its markup is in pages/_play.html.

import { Board } from "./board.js";
import { $, count, html, setup } from "./dom.js";
import { SIGNS, byMark } from "./draw.js";
import { Game } from "./game.js";
import { inAddress, inState, record } from "./history.js";
import { latest } from "./latest.js";
import { Picture } from "./picture.js";

const MILLISECONDS_A_MOVE = 600;
const MOST_BUTTONS = 60;
const TYPING = "input:not([type=checkbox]), textarea, select";

const collator = new Intl.Collator("en", { numeric: true });
const nameOf = ({ kind, result, route, text }) => (route.length ? text : kind || result);

/** What shows a scene of this puzzle. */
export const boardIn = (root, options) =>
  new (setup.terrain.dragged ? Board : Picture)(root, options);

export class Play {
  game = new Game(() => this.#show());
  #timer = null;
  #turn = Promise.resolve(); // the last press of Next, which those after it wait for
  #hasFailed = false; // whether the moves from here could not be had

  /**
   * The page is the `guide`, which knows the goal:
   *   `start()`             the position that Restart goes to
   *   `onChange()`          called at once for every change of the game
   *   `look(signal, offer)` finds the moves from `game.here`, and calls `offer` with the answer of
   *                         position.json; again with `marks`, if those come later
   *   `onward()`            resolves to the `move` that leads towards the goal, or else to `why` not
   *   `onEdit(scene)`       if it has this, pieces can also be set up
   */
  constructor(root, guide) {
    Object.assign(this, { root, guide });
    this.board = boardIn($(".board", root), {
      onMove: (move) => this.game.make([move]),
      onEdit: guide.onEdit,
      onTouch: () => this.#touch(),
      hint: guide.onEdit && "To put it anywhere, choose Set up.",
    });
    // A button waits for the drags and the arrow keys that came before it.
    const inTurn = (action) => () => (this.#touch(), this.board.later(action));
    const [undo, next] = [inTurn(() => this.game.undo()), inTurn(() => this.#advance())];
    const play = () => (this.#timer ? this.pause() : this.#play());
    const buttons = { undo, next, play, restart: inTurn(() => this.begin(guide.start())) };
    for (const [id, action] of Object.entries(buttons))
      $(`#${id}`).onclick = () => this.game.here && action();
    const keys = {
      u: undo,
      "[": inTurn(() => this.#after(() => this.game.undo())),
      "]": next,
      p: play,
    };
    document.addEventListener("keydown", (event) => {
      if (event.defaultPrevented || event.target.matches(TYPING) || !this.game.here) return;
      const key = event.key.toLowerCase();
      // AltGr, with which many keyboards type brackets, may come as Ctrl and Alt together.
      if (event.metaKey || (event.ctrlKey && !event.altKey)) return key === "z" && undo();
      if (key.startsWith("arrow")) this.board.steer(event);
      else if (!event.altKey || "[]".includes(key)) keys[key]?.();
    });
    // Some controls use the arrow keys themselves. After a click on one, they play again.
    let byPointer = false;
    for (const name of ["pointerdown", "keydown"])
      addEventListener(name, () => (byPointer = name === "pointerdown"), true);
    for (const name of ["click", "change"]) {
      addEventListener(name, ({ target }) => {
        const isKept =
          name === "click"
            ? target.closest(`${TYPING}, label:has(select), .board`)
            : !target.matches("select");
        if (byPointer && !isKept) this.board.invite();
      });
    }
    this.board.invite();
  }

  /** Show the game in the address. Returns the answer of game.json, with any `error`. */
  async resume(start, signal) {
    this.pause();
    const answer = await this.game.resume(start, signal);
    if (answer.fault) this.complain(answer.fault);
    return answer;
  }

  /** Begin a new game. Back returns to the old one. */
  begin = latest(async (signal, position) => {
    const isThere = position === this.game.here?.result && !this.game.moves;
    if (isThere) return;
    const marks = position === this.game.trail[0]?.result ? inState().marks : undefined;
    const [before, state] = [inAddress(), inState()];
    const begun = { position: position === this.guide.start() ? null : position, moves: null };
    record({ ...before, ...begun }, { goalMarks: state.goalMarks, marks });
    const { error } = await this.resume(position, signal);
    if (!error) return;
    record(before, state, true);
    this.complain(error);
  });

  /** Make moves that were chosen elsewhere, unless the game has left the position they are `from`. */
  make(moves, from, areGuided = false) {
    this.pause();
    if (from === this.game.here.result) this.game.make(moves, areGuided);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    $("#play").textContent = "Play";
  }

  complain(message) {
    $(".trouble", this.root).textContent = message;
  }

  #touch() {
    this.pause();
    if (this.#hasFailed) this.#show();
  }

  #show() {
    const { here, moves } = this.game;
    this.#hasFailed = false;
    this.complain("");
    this.board.show(here.result, here.scene);
    this.guide.onChange();
    $("#undo").setAttribute("aria-disabled", !moves);
    $("#restart").setAttribute("aria-disabled", !moves && here.result === this.guide.start());
    $(".moves", this.root).inert = true;
    this.#look();
  }

  #look = latest((signal) =>
    this.guide.look(signal, ({ error, position, moves = [], marks = {}, missing }) => {
      this.#hasFailed = Boolean(error);
      if (error) this.complain(`The moves from here are not known: ${error}`);
      $(".missing", this.root).textContent = missing
        ? `Not shown: ${count(missing, "legal move")} out of the stored graph.`
        : "";
      this.#list(position, moves, marks);
      // A result may be any text, even one that names a property of every object.
      const own = Object.assign(Object.create(null), marks);
      if (error) this.board.restore();
      else this.board.offer(position, moves, own, Boolean(missing));
    }),
  );

  /** A button for each move, unless pieces are dragged. They stay in place when their marks arrive. */
  #list(position, moves, marks) {
    const list = $(".moves", this.root);
    const byName = (a, b) => collator.compare(nameOf(a), nameOf(b));
    const named = byMark(setup.terrain.dragged ? [] : [...moves].sort(byName), marks, MOST_BUTTONS);
    const shown = named.slice(0, MOST_BUTTONS);
    const hadFocus = list.contains(document.activeElement) || list.dataset.chosen;
    while (list.children.length > shown.length) list.lastChild.remove();
    shown.forEach(({ mark, ...move }, index) => {
      const button =
        list.children[index] ?? list.appendChild(html("button", {}, html("i"), html("span")));
      button.className = mark ?? "unmarked";
      button.title = mark ? `${move.text}: ${mark}` : move.text;
      button.firstChild.textContent = SIGNS[mark] ?? "";
      button.lastChild.textContent = nameOf(move);
      button.onclick = ({ detail }) => {
        if (!detail) list.dataset.chosen = index; // by the keyboard, which should keep its place
        this.make([move], position);
      };
    });
    list.inert = false;
    if (hadFocus && !list.contains(document.activeElement))
      (list.children[list.dataset.chosen] ?? list.firstChild)?.focus({ preventScroll: true });
    delete list.dataset.chosen;
    if (named.length > shown.length)
      $(".missing", this.root).append(
        ` These are the best ${shown.length} of ${count(named.length, "move")}.`,
      );
  }

  #after(action) {
    return (this.#turn = this.#turn.then(action));
  }

  /** Make one move towards the goal, or say why not. Resolves to whether more may follow. */
  #advance(isWanted = () => true) {
    return this.#after(async () => {
      const here = this.game.here;
      const { move, why, isLast } = await this.guide.onward();
      if (here !== this.game.here || !isWanted()) return false;
      if (move) this.game.make([move], true);
      else this.complain(why);
      return Boolean(move) && !isLast;
    });
  }

  #play() {
    const turn = async () => {
      const timer = this.#timer;
      const goesOn = await this.#advance(() => this.#timer === timer);
      if (this.#timer !== timer) return;
      if (goesOn) this.#timer = setTimeout(turn, MILLISECONDS_A_MOVE);
      else this.pause();
    };
    this.#timer = setTimeout(turn);
    $("#play").textContent = "Pause";
  }
}
