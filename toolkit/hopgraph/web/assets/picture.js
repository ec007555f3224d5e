// In place of a Board, where moves are chosen by name: a state's picture, or its text.

import { crops, thumbnail } from "./draw.js";

export class Picture {
  constructor(root) {
    this.root = root;
    root.classList.add("picture");
    root.setAttribute("role", "img");
    root.removeAttribute("tabindex");
  }

  show(text, scene) {
    const [cropped] = crops([scene], Infinity);
    const { width, height } = cropped.crop;
    this.root.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.root.setAttribute("aria-label", text);
    this.root.dataset.position = text;
    this.root.replaceChildren(thumbnail(cropped, { width, height }));
  }

  later(action) {
    action();
  }

  // A picture takes no input.
  aim() {}
  invite() {}
  offer() {}
  restore() {}
  steer() {}
}
