// A text field that shows part of the page's state, unless the user has a draft in it.

import { $ } from "./dom.js";

export class Field {
  #input;
  #error;
  #shown = "";
  /** What the user has typed or pasted and the page has not taken yet, or null. */
  draft = null;
  /** The message about the draft, if the page has refused it. */
  refusal = "";

  /**
   * `onSubmit` is called for Enter, and for a paste that fills the whole field. `onMessage` is
   * called when `refusal` may have changed.
   */
  constructor(input, onSubmit, onMessage) {
    this.onMessage = onMessage;
    this.#input = input;
    this.#error = $(`#${input.getAttribute("aria-describedby")}`);
    input.addEventListener("input", () => this.#setDraft(input.value));
    input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.discard();
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      onSubmit();
    });
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text");
      if (!text || !this.#pasteReplacesAll()) return;
      event.preventDefault();
      input.value = text.trim().replace(/\s*\n\s*/g, " ");
      this.#setDraft(text); // with its line breaks, which the field cannot hold
      onSubmit();
    });
    // The first click selects the text, as in an address bar. A second one places the caret.
    let hadFocus;
    input.addEventListener("pointerdown", () => (hadFocus = document.activeElement === input));
    input.addEventListener("click", () => {
      if (!hadFocus && input.selectionStart === input.selectionEnd) input.select();
    });
  }

  /** Take the page's value, with the message about it if any. While there is a draft, neither shows. */
  show(text, message = "") {
    this.#shown = text;
    if (this.draft !== null) return;
    if (this.#input.value !== text) this.#input.value = text; // or the caret would jump
    this.complain(message);
  }

  complain(message) {
    this.#error.textContent = message;
    this.#input.setAttribute("aria-invalid", Boolean(message));
    this.refusal = this.draft === null ? "" : message;
    this.onMessage();
    if (message) this.#error.scrollIntoView({ block: "nearest" });
  }

  discard() {
    this.#setDraft(null);
    this.show(this.#shown);
  }

  /** The page has taken `draft`, as `text`. Anything typed since then is a new draft. */
  accept(draft, text) {
    this.#shown = text;
    if (this.draft === draft) this.discard();
  }

  #setDraft(draft) {
    this.draft = draft;
    this.#input.classList.toggle("draft", draft !== null);
    this.complain("");
  }

  /** A paste replaces all the text, unless a part is selected or the user is still typing. */
  #pasteReplacesAll() {
    const { selectionStart, selectionEnd, value } = this.#input;
    if (selectionEnd - selectionStart === value.length) return true;
    const typing = this.draft !== null && !this.#error.textContent;
    return selectionStart === selectionEnd && !typing;
  }
}
