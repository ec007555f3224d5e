// The page's entry in the browser's history: its address, and a state that is not in the address.
// Browsers refuse more than about 100 updates in a short time. An entry that is refused waits
// here, and is tried again.

const RETRY_MILLISECONDS = 1000;

let waiting = null;
let timer = null;

export const inAddress = () => Object.fromEntries((waiting?.url ?? new URL(location)).searchParams);
export const inState = () => waiting?.state ?? history.state ?? {};

/** Add an entry, or with `replace` change the present one. */
export function record(address, state = {}, replace = false) {
  waiting = {
    url: new URL(address, location),
    state,
    replace: replace && (waiting?.replace ?? true),
  };
  send();
}

function send() {
  clearTimeout(timer);
  if (!waiting) return;
  const { url, state, replace } = waiting;
  try {
    history[replace ? "replaceState" : "pushState"](state, "", url);
    if (location.href === url.href) waiting = null; // Chromium refuses without an error
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
  timer = setTimeout(send, RETRY_MILLISECONDS);
}

addEventListener("popstate", () => (waiting = null));
