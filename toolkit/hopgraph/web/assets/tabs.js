// The links at the top of every page carry the start, the goal and the position between the
// explorer and the map. The pages that have no such question pass on the last one.

const key = `question about ${document.querySelector(".bar .file").textContent}`;

function point(query) {
  for (const link of document.querySelectorAll(".bar [data-carries]:not([aria-current])"))
    link.search = query;
}

/** Point the links at a start, a goal and a position. Any that is false or empty is left out. */
export function carry(question) {
  const query = String(new URLSearchParams(Object.entries(question).filter(([, text]) => text)));
  point(query);
  try {
    sessionStorage.setItem(key, query);
  } catch {
    // Storage is turned off, and the links of this page are right without it.
  }
}

try {
  point(sessionStorage.getItem(key) ?? "");
} catch {
  // Storage is turned off.
}
