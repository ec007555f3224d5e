// The answer at the top of the first page: asking for it, and putting it into words.

import { $, count, setup } from "./dom.js";
import { latest } from "./latest.js";
import { ask } from "./requests.js";

export const OVER_BUDGET = 422;
const MOST_DIGITS = 21; // a longer count of paths is rounded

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
function announceUnproved({ moves, at_least }, limit, played) {
  const range = `The fewest is from ${at_least} to ${moves}; settling it is beyond the explorer's budget.`;
  if (limit === null || played + moves <= limit)
    announce("yes", `Reachable in ${count(moves, "move")} or fewer`, range);
  else if (limit < played + at_least) announce("no", `Not within ${count(limit, "move")}`, range);
  else announce("unknown", "No answer", range);
}

/** Show why a field's text was refused, and grey the verdict, which is for the old question. */
export function announceRefusal(message) {
  $("#refused").textContent = message;
  $(".summary").classList.toggle("outdated", Boolean(message));
}

/**
 * Announce an answer from `search`. The limit, which may be null, also counts the game's moves.
 * `fewest` is the best from the game's beginning, if that is known.
 */
export function announceAnswer(answer, limit, game, fewest) {
  const [{ moves, error }, played] = [answer, game.moves];
  if (answer.isBeyond && error) {
    const beyond = "Whether there is a longer path is beyond the explorer's budget.";
    const note = answer.status === OVER_BUDGET ? beyond : error;
    return announce("no", `Not within ${count(limit, "move")}`, note);
  }
  if (error) return announce("unknown", "No answer", error);
  if (moves === 0 && played) {
    const [headline, remark] = game.score(fewest);
    const late = limit !== null && played > limit ? ` That is over the limit of ${limit}.` : "";
    return announce("won", headline, `${remark || "Every move was legal."}${late}`);
  }
  if (answer.at_least !== undefined) return announceUnproved(answer, limit, played);
  const visited = `The search visited ${count(answer.visited, "state")}.`;
  const note = played ? `${played} played and ${moves} to go: ${played + moves} in all.` : visited;
  if (moves === null && played && setup.terrain.directed) {
    announce("no", "Lost: no path leads to the goal now", "Undo takes a move back.");
  } else if (moves === null) {
    announce("no", "No path, however long", visited);
  } else if (limit !== null && played + moves > limit) {
    announce("no", `Not within ${count(limit, "move")}: it takes ${played + moves}`, note);
  } else if (moves === 0) {
    announce("yes", "The start is the goal", "No move was played to get here.");
  } else {
    announce("yes", `Reachable in ${count(moves, "move")}`, note);
  }
}

/**
 * The answer from path.json, or the best path that it saw. The search within the limit comes first,
 * since it is small. Only then is a longer path sought, and the answer says that it `isBeyond`.
 */
export async function search(question, limit, game, signal) {
  announce("waiting", "Searching…");
  const left = limit === null ? "" : Math.max(0, limit - game.moves);
  let answer = await ask("path", { ...question, max_moves: left }, signal);
  if (answer.reason === "too far") {
    announce("no", `Not within ${count(limit, "move")}`, "Looking for a longer path…");
    answer = { ...(await ask("path", question, signal)), isBeyond: true };
    if (answer.seen) answer.seen.at_least = Math.max(answer.seen.at_least, left + 1);
  }
  return answer.seen ? { ...answer.seen, status: answer.status } : answer;
}

export const countPaths = latest(async (signal, ends, moves) => {
  const note = $("#paths");
  const answer = await ask("paths", { ...ends, max_moves: moves }, signal);
  note.textContent = answer.error ? "how many there are is not known" : howManyPaths(answer.count);
  note.title = answer.error ?? `${answer.count} paths, through ${count(answer.states, "state")}`;
});
