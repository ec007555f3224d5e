// The gallery: reading a pasted level or a file of levels. The browser sends only the content.

import { $, count, html } from "./dom.js";
import { latest } from "./latest.js";
import { kept } from "./tabs.js";

function show({ source, levels, notes, puzzle }) {
  $("#puzzle").value = puzzle;
  $("#collection h2").textContent = `${count(levels.length, "level")} in ${source}`;
  $("#collection .note").textContent = notes.join(" ");
  const playable = new Map(levels.filter(({ address }) => address).map((each, at) => [each, at]));
  const list = new DocumentFragment();
  for (const level of levels) {
    const { name, line, address, error } = level;
    const item = error
      ? html("span", { class: "error" }, `line ${line}: ${error}`)
      : html("a", { href: address }, name || `Level ${playable.get(level) + 1}`);
    item.onclick = () => void kept("level", playable.get(level) ?? null);
    list.append(html("li", {}, item));
  }
  $("#collection ol").replaceChildren(list);
  $("#collection").hidden = false;
}

const read = latest(async (signal, body, source) => {
  const puzzle = $("#puzzle").value;
  const url = `/-/levels.json?${new URLSearchParams({ puzzle, source })}`;
  const answer = await fetch(url, { method: "POST", body, signal })
    .then((response) => response.json())
    .catch(() => (signal.throwIfAborted(), { error: "the server does not answer" }));
  $("#own .error").textContent = answer.error ?? "";
  $("#collection").hidden = true;
  if (answer.error) return;
  const collection = { ...answer, source, puzzle };
  kept("collection", collection);
  show(collection);
  const [only, ...others] = answer.levels;
  if (only.address && !others.length) location.assign(only.address);
  else $("#collection").scrollIntoView({ block: "nearest" });
});

$("#own").onsubmit = (event) => (event.preventDefault(), read($("#level").value, "the text"));
$("#file").onchange = ({ target }) => {
  const [file] = target.files;
  if (file) read(file, file.name).then(() => (target.value = "")); // so that it can be chosen again
};
if (kept("collection")) show(kept("collection"));
