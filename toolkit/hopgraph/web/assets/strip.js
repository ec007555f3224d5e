// The list of moves, as small boards: those that were played, and then a path onwards.

import { $, html } from "./dom.js";
import { crops, endsOf, thumbnail } from "./draw.js";

const items = new WeakMap(); // by scene, since a long list is shown again after every move

/** Show the steps, and mark the one at index `played`. `onChoose` gets a clicked step's index. */
export function showStrip(steps, played, onChoose) {
  const strip = $("#steps");
  const shown = crops(steps.map(({ scene }) => scene)).map((scene, index) => {
    const step = steps[index];
    const key = JSON.stringify([index, scene.crop]);
    if (items.get(step.scene)?.key !== key) {
      const button = html(
        "button",
        { title: index ? step.text : "The start" },
        thumbnail(scene),
        index ? [index, step.kind].filter(Boolean).join(" · ") : "start",
        html("small", {}, (index && endsOf(step)) || "\u00a0"),
      );
      items.set(step.scene, { key, item: html("li", {}, button) });
    }
    const { item } = items.get(step.scene);
    item.firstChild.onclick = () => onChoose(index);
    item.firstChild.setAttribute("aria-current", index === played ? "step" : "false");
    return item;
  });
  // An item that stays in the page keeps the focus, and a click that has begun on it.
  shown.forEach((item, index) => {
    if (strip.children[index] === item) return;
    if (strip.children[index]) strip.children[index].replaceWith(item);
    else strip.append(item);
  });
  while (strip.children.length > shown.length) strip.lastChild.remove();
  $("#path").hidden = steps.length < 2;
  $("#move").textContent = played ? `Move ${played}: ${steps[played].text}` : "";
  strip.scrollLeft = shown[played].offsetLeft - (strip.clientWidth - shown[played].clientWidth) / 2;
}

/** Forget the small boards, whose colours or goal have changed. */
export function outdateStrip(steps) {
  for (const { scene } of steps) items.delete(scene);
}
