// The first page. The address is the state: every change goes there, and is drawn from there.

import { Board } from "./board.js";
import { $, address, ask, count, latest, setup } from "./dom.js";
import { MOST_SHOWN, drawNeighbourhood } from "./neighbourhood.js";
import { Player } from "./player.js";

const ENDS = ["start", "goal"];
const OVER_BUDGET = 422;

const boards = {};
let goal = null; // its canonical text, or null if it is unreadable
let found = null; // the answer about the path

const state = () => ({
  ...setup.defaults,
  ...Object.fromEntries(new URLSearchParams(location.search)),
});

function addressWith(change) {
  const { start, goal, limit, step } = { ...state(), step: 0, ...change };
  const unusual = { ...(limit !== setup.defaults.limit && { limit }), ...(step && { step }) };
  return address({ start, goal, ...unusual });
}

function visit(target) {
  if (target !== location.pathname + location.search) history.pushState(null, "", target);
  refresh();
}

function complain(name, message = "") {
  $(`#${name}-error`).textContent = message;
  $(name === "limit" ? "#limit" : `#${name} input`).setAttribute("aria-invalid", Boolean(message));
}

function announce(tone, badge, headline, note = "") {
  $("#verdict").className = tone;
  $("#verdict .badge").textContent = badge;
  $("#verdict h1").textContent = headline;
  $("#verdict p").textContent = note;
}

function announceAnswer(answer, limit) {
  if (answer.error) return announce("unknown", "?", "No answer", answer.error);
  const visited = `The search visited ${count(answer.visited, "state")}.`;
  if (answer.reason === "disconnected") {
    announce("no", "NO", "No path, however long", visited);
  } else if (!answer.reachable) {
    const note = "Whether there is a longer path is beyond the explorer's budget.";
    announce("no", "NO", `Not within ${count(limit, "move")}`, note);
  } else if (limit !== null && answer.moves > limit) {
    const headline = `Not within ${count(limit, "move")}: it takes ${answer.moves}`;
    announce("no", "NO", headline, visited);
  } else if (answer.moves === 0) {
    announce("yes", "YES", "The start is the goal");
  } else {
    announce("yes", "YES", `Reachable in ${count(answer.moves, "move")}`, visited);
  }
}

function facts({ held, depth }) {
  if (!held) return "not in the database";
  if (depth === null) return "in the database";
  return depth ? `${count(depth, "move")} from a seed` : "a seed";
}

/** Draw the moves from the start board's position at once, and again when their marks arrive. */
const lookAround = latest(async (signal, position, known) => {
  const note = $("#around-note");
  $("#graph").classList.add("stale");
  const here = known ?? (await ask("position", { position }, signal));
  if (here.error) {
    $("#graph").replaceChildren();
    note.textContent = "";
    return;
  }
  const draw = (marks, remark) => {
    boards.start.offer(here.moves, marks);
    drawNeighbourhood($("#graph"), here, marks, (start) => addressWith({ start }));
    const cut = here.moves.length > MOST_SHOWN ? `, ${MOST_SHOWN} drawn` : "";
    note.textContent = count(here.moves.length, "legal move") + cut + remark;
  };
  $("#graph").classList.remove("stale");
  $("#start .facts").textContent = facts(here);
  draw({}, "");
  if (!goal) return;
  const answer = await ask("marks", { position, goal }, signal);
  if (answer.error) draw({}, `; unmarked, as ${answer.error}`);
  else if (answer.distance === null) draw({}, "; none leads to the goal");
  else draw(answer.marks, `; ${answer.distance} to go`);
});

function showStep(step) {
  $("#start h2").textContent = step ? `After move ${step} of ${found.moves}` : "Start";
  boards.start.show(found.path[step], found.steps[step - 1]?.route);
  lookAround(found.path[step]);
}

const player = new Player((step) => {
  history.replaceState(null, "", addressWith({ step }));
  showStep(step);
});

const refresh = latest(async (signal) => {
  const wanted = state();
  player.pause();
  $("#path").inert = true;
  found = null;
  announce("waiting", "…", "Searching…");
  for (const name of ENDS) $(`#${name} input`).value = wanted[name];
  $("#limit").value = wanted.limit;
  const limit = /^\s*\d{1,9}\s*$/.test(wanted.limit) ? Number(wanted.limit) : null;
  const badLimit = limit === null && !["", "none"].includes(wanted.limit.trim());
  complain("limit", badLimit ? "Write a whole number, or nothing for no limit." : "");

  const read = await Promise.all(
    ENDS.map((name) => ask("position", { position: wanted[name] }, signal)),
  );
  $("#start h2").textContent = "Start";
  ENDS.forEach((name, index) => {
    const { error, field, position } = read[index];
    complain(name, field ? error : "");
    $(`#${name} .facts`).textContent = error ? "" : facts(read[index]);
    if (!error) $(`#${name} input`).value = position;
    // Beside a mistake the last good position stays, so that moving a piece is a way out.
    boards[name].show(position ?? boards[name].root.dataset.position ?? setup.defaults[name]);
  });
  goal = read[1].position ?? null;
  lookAround(read[0].position, read[0]);
  const failed = read.find(({ error }) => error);
  if (failed || badLimit) {
    player.load(null);
    if (failed && !failed.field) announceAnswer(failed);
    else announce("unknown", "?", "Check the marked field");
    return;
  }

  const ends = { start: read[0].position, goal };
  let answer = await ask("path", ends, signal);
  if (answer.status === OVER_BUDGET && limit !== null) {
    answer = await ask("path", { ...ends, max_moves: limit }, signal);
  }
  found = answer;
  announceAnswer(answer, limit);
  $("#path").inert = false;
  player.load(answer, Number.parseInt(wanted.step, 10) || 0);
  if (player.step) showStep(player.step);
});

for (const name of ENDS) {
  const change = (position) => visit(addressWith({ [name]: position }));
  const field = $(`#${name} input`);
  boards[name] = new Board($(`#${name} .board`), change);
  $(`#${name} form`).onsubmit = (event) => {
    event.preventDefault();
    change(field.value);
  };
  field.oninput = (event) => event.inputType === "insertFromPaste" && change(field.value);
}
$("#limit").onchange = (event) => visit(addressWith({ limit: event.target.value }));
$("#swap").onclick = () => visit(addressWith({ start: state().goal, goal: state().start }));
$("#graph").onclick = (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.getAttribute("href"));
};
addEventListener("popstate", () => refresh());
refresh();
