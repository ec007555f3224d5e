// The strip of a path's positions, and the buttons and keys that step through it.

import { $, clamp, html } from "./dom.js";
import { crops, endsOf, thumbnail } from "./draw.js";

const MILLISECONDS_A_MOVE = 800;

export class Player {
  #found = null;
  #timer = null;
  step = 0;

  constructor(onStep) {
    this.onStep = onStep;
    const actions = {
      back: () => this.#jump(this.step - 1),
      next: () => this.#jump(this.step + 1),
      play: () => (this.#timer ? this.pause() : this.#play()),
    };
    for (const [id, action] of Object.entries(actions)) $(`#${id}`).onclick = action;
    const keys = { "[": actions.back, "]": actions.next, p: actions.play };
    document.addEventListener("keydown", (event) => {
      if (!this.#found || $("#path").inert) return;
      if (event.target.matches("input") || event.ctrlKey || event.metaKey) return;
      keys[event.key.toLowerCase()]?.();
    });
  }

  /** Take a path from path.json, or null for none. */
  load(found, step = 0) {
    this.reset();
    this.#found = found?.moves ? found : null;
    $("#path").hidden = !this.#found;
    if (!this.#found) return;
    const items = crops(found.scenes).map((scene, index) => {
      const move = found.steps[index - 1];
      const button = html(
        "button",
        { title: move?.text ?? "The start" },
        thumbnail(scene),
        move ? `${index} · ${move.kind}` : "start",
        html("small", {}, move ? endsOf(move) : "\u00a0"),
      );
      button.onclick = () => this.#jump(index);
      return html("li", {}, button);
    });
    $("#steps").replaceChildren(...items);
    this.#select(step);
  }

  /** Stop, and go back to the start without drawing it. */
  reset() {
    this.pause();
    this.step = 0;
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    $("#play").textContent = "Play";
  }

  #play() {
    const advance = () => {
      this.#go(this.step === this.#found.moves ? 0 : this.step + 1);
      if (this.step === this.#found.moves) this.pause();
    };
    this.#timer = setInterval(advance, MILLISECONDS_A_MOVE);
    $("#play").textContent = "Pause";
    advance();
  }

  #jump(step) {
    this.pause();
    this.#go(step);
  }

  #go(step) {
    const before = this.step;
    this.#select(step);
    if (this.step !== before) this.onStep(this.step);
  }

  #select(step) {
    const { moves, steps } = this.#found;
    this.step = clamp(step, 0, moves);
    $("#back").setAttribute("aria-disabled", this.step === 0);
    $("#next").setAttribute("aria-disabled", this.step === moves);
    $("#move").textContent = this.step ? `Move ${this.step}: ${steps[this.step - 1].text}` : "";
    const strip = $("#steps");
    [...strip.children].forEach((item, index) => {
      item.firstChild.setAttribute("aria-current", index === this.step ? "step" : "false");
    });
    const item = strip.children[this.step];
    strip.scrollLeft = item.offsetLeft - (strip.clientWidth - item.clientWidth) / 2;
  }
}
