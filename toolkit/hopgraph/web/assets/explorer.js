// The first page. All that it shows follows from the parameters in its address. A change goes into
// the address once it is known to be valid. Until then, what the user types is a draft in its field.
// A legal move makes its result the start, and the history's state keeps the game that led there.

import { Board } from "./board.js";
import { $, address, count, pager, setup } from "./dom.js";
import { adopt, marksOf } from "./draw.js";
import { Field } from "./field.js";
import { afterMove, beforeMove, movesIn, onUndo } from "./game.js";
import { inAddress, inState, record } from "./history.js";
import { Neighbourhood } from "./neighbourhood.js";
import { Player } from "./player.js";
import { ask, latest, reload, rulesHaveChanged } from "./requests.js";
import { carry } from "./tabs.js";
import { announce, announceAnswer, announceRefusal, countPaths } from "./verdict.js";
import { ranOutOfBudget, search } from "./verdict.js";

const ENDS = ["start", "goal"];
const MARKS = { start: "marks", goal: "goalMarks" }; // the keys, in the history's state
const BAD_LIMIT = "Write a whole number, or nothing for no limit.";

const boards = {};
const fields = {};
const editors = {};
let drawn = null; // the parameters that the page was last drawn from
let ends = null; // their start and goal in canonical text, once the server has read both
let found = null; // a path between them, or the answer that there is none
let goalRead = null; // the goal as the server has read it, from goal.json
let hasFailed = false; // whether the server failed to read the ends
let part = 0; // which of the goal's scenes is drawn

// The address and the history

const parameters = () => ({ ...setup.defaults, step: 0, ...inAddress() });

function addressOf({ start, goal, limit, step }) {
  const unusual = { ...(limit !== setup.defaults.limit && { limit }), ...(+step && { step }) };
  return address({ start, goal, ...unusual });
}

/** The parameters after a change. New ends have a new path, which starts at its first step. */
function parametersAfter(change) {
  const now = { ...parameters(), ...ends };
  const anew = "start" in change || (change.goal ?? now.goal) !== now.goal;
  return { ...now, ...(anew && { step: 0 }), ...change };
}

/** The game in the history's state. It began at `origin`, and `fewest` is the best from there. */
function gameNow() {
  const { stepping, ...game } = inState();
  return game;
}

/**
 * Make a change one entry in the history, unless it leaves everything as it was. Unless a `game` is
 * given, a new start or goal ends the one in progress.
 */
function commit(change, game) {
  const { marks, goalMarks } = gameNow();
  const kept = { ...(!change.start && { marks }), ...(!change.goal && { goalMarks }) };
  const state = { ...(change.start || change.goal ? kept : gameNow()), ...game };
  const next = addressOf(parametersAfter(change));
  if (next !== addressOf(parametersAfter({}))) record(next, state);
  refresh();
}

/** Stepping along the path adds one entry to the history, which later steps replace. */
function commitStep(step) {
  record(
    addressOf(parametersAfter({ step })),
    { ...inState(), stepping: true },
    inState().stepping,
  );
  drawn = parameters();
  showStep(step);
}

// What the user does

/** The limit as a number, null for none, or undefined if the text is neither. */
function readLimit(text) {
  if (/^\s*\d{1,9}\s*$/.test(text)) return Number(text);
  return ["", "none"].includes(text.trim()) ? null : undefined;
}

const drafts = () =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([name, { draft }]) => (draft === null ? [] : [[name, draft]])),
  );

/** A draft as `{text}` for the address, or as `{error}`. */
async function readDraft(name, draft, signal) {
  if (name === "limit") {
    return readLimit(draft) === undefined ? { error: BAD_LIMIT } : { text: draft.trim() };
  }
  return readEnd(name, draft, signal);
}

/** What the server knows of a start or a goal, with its canonical `text`. */
async function readEnd(name, text, signal, marks = "") {
  const route = name === "start" ? "position" : "goal";
  const read = await ask(route, { [route]: text, marks }, signal);
  return { ...read, text: read[route] };
}

/** Load the page afresh if the database now has other rules. Drafts go into its address. */
async function followRules(signal) {
  if (!(await rulesHaveChanged(signal))) return;
  const kept = new URLSearchParams({ ...inAddress(), ...drafts() });
  record(String(kept) ? `/?${kept}` : "/", {}, true);
  await reload();
}

/** Take all the drafts, or none if one is invalid. `adjust` makes the change from their texts. */
const submit = latest(async (signal, adjust = (change) => change) => {
  const typed = Object.entries(drafts());
  const [read] = await Promise.all([
    Promise.all(typed.map(([name, draft]) => readDraft(name, draft, signal))),
    followRules(signal),
  ]);
  typed.forEach(([name, draft], index) => {
    if (fields[name].draft === draft) fields[name].complain(read[index].error ?? "");
  });
  if (read.some(({ error }) => error)) return;
  typed.forEach(([name, draft], index) => fields[name].accept(draft, read[index].text));
  commit(adjust(Object.fromEntries(typed.map(([name], index) => [name, read[index].text]))));
});

/** A position made on a board, or reached by a move, needs no check. It replaces its own draft. */
function setEnd(name, position, game) {
  submit.abort();
  fields[name].discard();
  commit({ [name]: position }, game);
}

/** Make a legal move from the position drawn. Any steps along the path to there count as moves. */
function play(move, position, scene) {
  const fewest = found?.at_least === undefined ? found?.moves : null;
  let game = { origin: parameters().start, ...(!movesIn(gameNow()) && { fewest }), ...gameNow() };
  for (let step = 0; step < player.step; step++)
    game = afterMove(game, found.path[step], found.scenes[step], { scene });
  setEnd("start", move.result, afterMove(game, position, scene, move));
}

function undo() {
  if (movesIn(gameNow())) setEnd("start", ...beforeMove(gameNow()));
}

/** A handler for scenes that are set up on a board. It asks the server for each scene's text. */
function editor(name) {
  return latest(async (signal, scene) => {
    drawEnds.abort(); // or its answer would put the piece back
    const within = name === "goal" && goalRead ? { goal: goalRead.goal, part } : {};
    const { text, error } = await ask("text", { scene: JSON.stringify(scene), ...within }, signal);
    if (!error) return setEnd(name, text, { [MARKS[name]]: marksOf(scene) });
    boards[name].restore();
    if (!ends) await drawEnds();
    fields[name].complain(error);
  });
}

function setMode(mode) {
  for (const button of $("#modes").children)
    button.setAttribute("aria-pressed", button.value === mode);
  boards.start.playing = mode === "play";
}

// Drawing

function facts({ held, depth }) {
  if (held === null) return "";
  if (!held) return "not in the database";
  if (depth === null) return "in the database";
  return depth ? `${count(depth, "move")} from a seed` : "a seed";
}

/** Draw the moves from the start board's position at once, and again when their marks arrive. */
const lookAround = latest(async (signal, position, scene, known) => {
  neighbourhood.outdate();
  const [here] = known
    ? [known]
    : await Promise.all([
        ask("position", { position, marks: marksOf(scene) }, signal),
        followRules(signal),
      ]);
  if (here.error) return neighbourhood.clear(known ? "" : here.error); // `drawEnds` shows its own
  const draw = (marks, remark) => {
    boards.start.offer(here.position, here.moves, marks);
    return neighbourhood.show(here, marks, remark, signal);
  };
  $("#start .facts").textContent = facts(here);
  await draw({}, "");
  if (!ends) return;
  // The marks begin with the same search as the verdict, and would run out of budget again.
  if ((await ranOutOfBudget()) && position === ends?.start)
    return draw({}, "; unmarked, as the search ran out of budget");
  signal.throwIfAborted();
  const answer = await ask("marks", { position, goal: ends.goal }, signal);
  if (answer.error) await draw({}, `; unmarked, as ${answer.error}`);
  else if (answer.distance === null) await draw({}, "; none leads to the goal");
  else await draw(answer.marks, `; ${answer.distance} to go`);
});

/** Say what the first board shows, and let the links to the other pages follow it. */
function showProgress() {
  const [game, { step }] = [gameNow(), player];
  const played = movesIn(game) ? `After ${count(movesIn(game), "move")}` : "Start";
  $("#start h2").textContent = step ? `After move ${step} of ${found.moves}` : played;
  $("#undo").setAttribute("aria-disabled", !movesIn(game));
  if (!ends) return;
  const [start, position] = [game.origin ?? ends.start, step ? found.path[step] : ends.start];
  $("#restart").setAttribute("aria-disabled", start === position);
  const isUsual = setup.has_goal && ends.goal === setup.defaults.goal;
  carry({ start, goal: !isUsual && ends.goal, position: position !== start && position });
}

function showStep(step) {
  showProgress();
  boards.start.show(found.path[step], found.scenes[step]);
  fields.start.show(found.path[step]);
  lookAround(found.path[step], found.scenes[step]);
}

/** A goal such as `o=1`. */
function countInWords(text) {
  const [mark, total] = text.split("=");
  const squares = count(Number(total), mark === "." ? "empty square" : "square");
  return `exactly ${squares}${mark === "." ? "" : ` with ${mark}`}, anywhere`;
}

/** Draw one part of the goal. A goal that is a list has several. */
function showGoal(wanted) {
  const { goal, scenes, parts } = goalRead;
  part = (wanted + scenes.length) % scenes.length;
  adopt(scenes[part].look);
  boards.goal.show(goal, scenes[part]);
  boards.start.aim(scenes[part]);
  const cut = scenes.length < parts ? ` (${scenes.length} drawn)` : "";
  labelParts(parts > 1 ? `${part + 1} of ${parts}${cut}; the nearest counts` : "");
  const pattern = scenes[part].count
    ? countInWords(scenes[part].count)
    : "a pattern: ? is anything";
  $("#goal .facts").textContent = scenes[part].anything ? pattern : facts(goalRead);
}

/** Bring the player to the step in the address. */
function showPath() {
  const before = player.step;
  player.load(found, Number.parseInt(parameters().step, 10) || 0);
  $("#path").inert = false;
  if (player.step !== before) showStep(player.step);
}

/** Give the verdict for the limit in the address, and search only if no path is known yet. */
const decide = latest(async (signal) => {
  const limit = readLimit(parameters().limit);
  if (limit === undefined) {
    if (!found) player.load(null);
    return announce("unknown", "Check the marked field");
  }
  if (!found) {
    found = await search({ ...ends, marks: gameNow().marks ?? "" }, limit, signal);
    if (!found) return player.load(null);
    const isShortest = found.at_least === undefined;
    $("#path h2").textContent = isShortest ? "Shortest path" : "Shortest path seen";
    if (isShortest && found.moves) countPaths(ends, found.moves);
    showPath();
  }
  announceAnswer(found, limit, gameNow());
});

const drawEnds = latest(async (signal) => {
  const wanted = parameters();
  ends = found = null;
  hasFailed = false;
  decide.abort();
  lookAround.abort();
  countPaths.abort();
  $("#paths").textContent = "";
  player.reset();
  $("#path").inert = true;
  neighbourhood.outdate();
  showProgress();
  announce("waiting", "Searching…");
  for (const name of ENDS) fields[name].show(wanted[name]);
  const [read] = await Promise.all([
    Promise.all(ENDS.map((name) => readEnd(name, wanted[name], signal, gameNow()[MARKS[name]]))),
    followRules(signal),
  ]);
  ENDS.forEach((name, index) => {
    const { error, field, text } = read[index];
    fields[name].show(text ?? wanted[name], field ? error : "");
    $(`#${name} .facts`).textContent = error ? "" : facts(read[index]);
    // A link had an invalid position. Draw the default, so that moving a piece sets a valid one.
    if (error && !boards[name].root.dataset.position) {
      boards[name].show(setup.defaults[name], setup.scenes[name]);
      if (name === "start") setMode("set-up");
    }
  });
  if (!read[0].error) boards.start.show(read[0].text, read[0].scene);
  goalRead = read[1].error ? null : read[1];
  if (goalRead) showGoal(part);
  else labelParts("");
  $("#swap").disabled = goalRead?.held === null; // a pattern or a list cannot be a start
  const failed = read.find(({ error }) => error);
  hasFailed = Boolean(failed && !failed.field);
  if (failed) {
    if (read[0].error) boards.start.restore();
    player.load(null);
    if (failed.field) announce("unknown", "Check the marked field");
    else announceAnswer(failed);
  } else {
    ends = { start: read[0].text, goal: read[1].text };
    showProgress();
    decide();
  }
  lookAround(read[0].text, read[0].scene, read[0]);
});

/** Redraw only what differs from the address, so that a click or a drag elsewhere goes on. */
function refresh() {
  const [before, now] = [drawn, (drawn = parameters())];
  fields.limit.show(now.limit, readLimit(now.limit) === undefined ? BAD_LIMIT : "");
  if (!ends || ENDS.some((name) => now[name] !== ends[name] && now[name] !== before[name])) {
    drawEnds();
  } else {
    showProgress();
    if (found && +now.step !== +before.step) showPath();
    if (!found || now.limit !== before.limit) decide();
  }
}

const player = new Player(commitStep);
const pause = () => player.pause();
const showRefusals = () =>
  announceRefusal(
    Object.entries(fields)
      .flatMap(([name, { refusal }]) =>
        refusal ? [`The ${name} has not changed: ${refusal}`] : [],
      )
      .join(" "),
  );
const labelParts = pager($("#goal .pager"), (turn) => showGoal(part + turn));
const neighbourhood = new Neighbourhood({
  linkTo: (start) => addressOf({ ...parameters(), start, step: 0 }),
  onWalk: (move, { position, scene }) => play(move, position, scene),
  onTouch: pause,
});
for (const name of ENDS) {
  // While stepping, the start field holds the position drawn, and Set makes that the start.
  const onward = (change) =>
    name === "start" && player.step ? { start: found.path[player.step], ...change } : change;
  editors[name] = editor(name);
  boards[name] = new Board($(`#${name} .board`), {
    onEdit: editors[name],
    onTouch: () => (hasFailed ? drawEnds() : pause()),
    ...(name === "start" && { onMove: play, hint: "To put it anywhere, choose Set up." }),
  });
  fields[name] = new Field($(`#${name} input`), () => submit(onward), showRefusals);
  $(`#${name} input`).addEventListener("focus", pause);
  $(`#${name} form`).onsubmit = (event) => {
    event.preventDefault();
    submit(onward);
  };
}
fields.limit = new Field($("#limit"), () => submit(), showRefusals);
$("#limit").onblur = () => {
  const { draft } = fields.limit;
  if (draft === null) return;
  if (readLimit(draft) === undefined) return fields.limit.complain(BAD_LIMIT);
  fields.limit.accept(draft, draft.trim());
  commit({ limit: draft.trim() });
};
$("#swap").onclick = () =>
  submit((change) => {
    const { start, goal } = parametersAfter(change);
    return { ...change, start: goal, goal: start };
  });
for (const button of $("#modes").children) button.onclick = () => setMode(button.value);
onUndo(undo);
$("#start .game").addEventListener("click", () => boards.start.invite());
boards.start.invite();
$("#restart").onclick = () => setEnd("start", gameNow().origin ?? parameters().start);
addEventListener("popstate", () => {
  // A walk that has returned to its first step leaves two equal entries. Back skips the second.
  const unchanged = addressOf(parameters()) === addressOf(drawn);
  if (unchanged && !inState().stepping) history.back();
  submit.abort();
  for (const name of ENDS) editors[name].abort();
  for (const field of Object.values(fields)) field.discard();
  refresh();
});
addEventListener("focus", () => followRules());
// The map's link has the start of its game, and the position that was on its board.
if (inAddress().position) {
  const { position, start } = parameters();
  record(addressOf({ ...parameters(), start: position }), { origin: start }, true);
}
refresh();
