// The page's entry in the browser's history: its address, and a state that is not in the address.
// Browsers refuse more than about 100 updates in a short time. An entry that is refused waits
// here, and is tried again.

const RETRY_MILLISECONDS = 1000;

const present = () => ({ url: new URL(location), state: history.state ?? {} });
const listeners = [];
let entry = present();
let waiting = null; // "pushState" or "replaceState", until the browser has taken `entry`
let timer = null;

export const inAddress = () => Object.fromEntries(entry.url.searchParams);
export const inState = () => entry.state;

/** Call `listener` when Back or Forward has arrived at another entry. */
export const onArrival = (listener) => listeners.push(listener);

/** Add an entry with these parameters, or `replace` the present one. Null ones are left out. */
export function record(parameters, state = {}, replace = false) {
  const url = new URL(entry.url);
  url.search = new URLSearchParams(
    Object.entries(parameters).filter(([, value]) => value !== null),
  );
  entry = { url, state: { ...state, serial: (entry.state.serial ?? 0) + !replace } };
  waiting = replace ? (waiting ?? "replaceState") : "pushState";
  send();
}

/** Change some of the present entry's parameters. */
export const amend = (change, state = {}) =>
  record({ ...inAddress(), ...change }, { ...inState(), ...state }, true);

function send() {
  clearTimeout(timer);
  if (!waiting) return;
  try {
    history[waiting](entry.state, "", entry.url);
    if (location.href === entry.url.href) waiting = null; // Chromium refuses without an error
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
  timer = setTimeout(send, RETRY_MILLISECONDS);
}

// Undo rewrites only the present entry, so the earlier ones of that game may still hold the moves
// that it took back. Back must never make a move: it overwrites such an entry, and goes on.
addEventListener("popstate", () => {
  const [left, { game, moves, serial }] = [entry, present().state];
  waiting = null;
  if (game && game === left.state.game && serial < left.state.serial && moves >= left.state.moves) {
    entry = { url: left.url, state: { ...left.state, serial } };
    waiting = "replaceState";
    send();
    history.back();
  } else {
    entry = present();
    for (const listener of listeners) listener();
  }
});
