// The answer at the top of the first page: asking for it, and putting it into words.

import { $, count } from "./dom.js";
import { movesIn, winInWords } from "./game.js";
import { ask, latest } from "./requests.js";

const OVER_BUDGET = 422;
const MOST_DIGITS = 21; // a longer count of paths is rounded

let searching = null; // the newest search, which resolves to whether it ran out of budget

export function announce(tone, headline, note = "") {
  $("#verdict").className = tone;
  $("#verdict .badge").textContent = {
    yes: "YES",
    won: "WON",
    no: "NO",
    waiting: "…",
    unknown: "?",
  }[tone];
  $("#verdict h1").textContent = headline;
  $("#verdict p").textContent = note;
}

/** A count from paths.json, in words. It comes as text, since a Number would round it. */
function howManyPaths(digits) {
  if (digits === "1") return "the only one";
  if (digits.length <= MOST_DIGITS) return `one of ${BigInt(digits).toLocaleString("en")}`;
  const power = [...String(digits.length - 1)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");
  return `one of about ${digits[0]}.${digits.slice(1, 3)} × 10${power}`;
}

/** The search ran out of budget. It saw a path of `moves`, and proved that `at_least` are needed. */
function announceUnproved({ moves, at_least }, limit) {
  const range = `The fewest is from ${at_least} to ${moves}; settling it is beyond the explorer's budget.`;
  if (limit === null || moves <= limit)
    announce("yes", `Reachable in ${count(moves, "move")} or fewer`, range);
  else if (limit < at_least) announce("no", `Not within ${count(limit, "move")}`, range);
  else announce("unknown", "No answer", range);
}

/** Show why a field's text was refused, and grey the verdict, which is for the old question. */
export function announceRefusal(message) {
  $("#refused").textContent = message;
  $(".summary").classList.toggle("outdated", Boolean(message));
}

function announceWin(game, limit) {
  const [moves, { fewest }] = [movesIn(game), game];
  const best = moves === fewest ? "No solution is shorter." : `The fewest is ${fewest}.`;
  const late = limit !== null && moves > limit ? ` That is over the limit of ${limit}.` : "";
  announce("won", winInWords(game), `${fewest ? best : "Every move was legal."}${late}`);
}

/** Announce an answer from path.json, for a limit or null, in the game that led to its start. */
export function announceAnswer(answer, limit, game = {}) {
  if (answer.error) return announce("unknown", "No answer", answer.error);
  if (answer.at_least !== undefined) return announceUnproved(answer, limit);
  const visited = `The search visited ${count(answer.visited, "state")}.`;
  if (answer.reason === "disconnected" && game.fewest && movesIn(game)) {
    announce("no", "Lost: no path leads to the goal now", "Undo takes a move back.");
  } else if (answer.reason === "disconnected") {
    announce("no", "No path, however long", visited);
  } else if (limit !== null && answer.moves > limit) {
    announce("no", `Not within ${count(limit, "move")}: it takes ${answer.moves}`, visited);
  } else if (answer.moves === 0 && movesIn(game)) {
    announceWin(game, limit);
  } else if (answer.moves === 0) {
    announce("yes", "The start is the goal", "No move was played to get here.");
  } else {
    announce("yes", `Reachable in ${count(answer.moves, "move")}`, visited);
  }
}

/**
 * The answer from path.json, or the best path seen; or null, once the failure has been announced.
 * The search within the limit comes first, since it is small. Only then is a longer path sought.
 */
export async function search(question, limit, signal) {
  announce("waiting", "Searching…");
  const asked = withinOrBeyond(question, limit, signal);
  searching = asked.then(({ status }) => status === OVER_BUDGET).catch(() => false);
  const answer = await asked;
  if (answer.seen || !answer.error) return answer.seen ?? answer;
  if (answer.headline) {
    const beyond = "Whether there is a longer path is beyond the explorer's budget.";
    announce("no", answer.headline, answer.status === OVER_BUDGET ? beyond : answer.error);
  } else {
    announceAnswer(answer, limit);
  }
  return null;
}

async function withinOrBeyond(question, limit, signal) {
  const first = await ask("path", { ...question, max_moves: limit ?? "" }, signal);
  if (first.reason !== "too far") return first;
  const headline = `Not within ${count(limit, "move")}`;
  announce("no", headline, "Looking for a longer path…");
  const answer = await ask("path", question, signal);
  if (answer.seen) answer.seen.at_least = Math.max(answer.seen.at_least, limit + 1);
  return { ...answer, headline };
}

/** Wait for the search, which others would slow down, and say whether it ran out of budget. */
export const ranOutOfBudget = () => searching;

export const countPaths = latest(async (signal, ends, moves) => {
  const note = $("#paths");
  const answer = await ask("paths", { ...ends, max_moves: moves }, signal);
  note.textContent = answer.error ? "how many there are is not known" : howManyPaths(answer.count);
  note.title = answer.error ?? `${answer.count} paths, through ${count(answer.states, "state")}`;
});
