// The links at the top of every page. They carry the question and the game between the explorer and
// the map, and lead through the levels of a collection that was opened in the gallery.

const $ = (selector) => document.querySelector(selector);
const root = $(".bar").dataset.root;
const key = `question about ${root}${$(".bar .file").textContent}`;

/** The value under a key in the tab's storage, after storing any new one. Storage may be off. */
export function kept(name, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(name, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return null;
  }
}

function point(query) {
  for (const link of document.querySelectorAll(".bar [data-carries]:not([aria-current])"))
    link.search = query;
}

/** Point the links at these parameters. Any that is false or empty is left out. */
export function carry(question) {
  const query = String(new URLSearchParams(Object.entries(question).filter(([, text]) => text)));
  point(query);
  kept(key, query);
}

function showLevel() {
  const levels = kept("collection")?.levels.filter(({ address }) => address) ?? [];
  const fits = ({ address }) => `${location.pathname}/`.startsWith(address.split("?")[0]);
  // A collection may hold one level twice, so look first at the place of the last link followed.
  const at = fits(levels[kept("level")] ?? { address: "none" })
    ? kept("level")
    : levels.findIndex(fits);
  if (at < 0 || levels.length < 2 || !$("#levels")) return;
  const [before, label, after] = $("#levels").children;
  label.textContent = `${at + 1} of ${levels.length}${levels[at].name ? `: ${levels[at].name}` : ""}`;
  for (const [link, to] of [
    [before, at - 1],
    [after, at + 1],
  ]) {
    if (levels[to]) link.href = levels[to].address;
    link.onclick = () => void kept("level", to);
  }
  $("#levels").hidden = false;
}

point(kept(key) ?? "");
showLevel();
