// The first page. All that it shows follows from the parameters in its address. A change goes into
// the address once it is known to be valid. Until then, what the user types is a draft in its field.

import { $, address, count, pager, setup } from "./dom.js";
import { adopt, marksOf } from "./draw.js";
import { Field } from "./field.js";
import { stepsOf } from "./game.js";
import { amend, inAddress, inState, onArrival, record } from "./history.js";
import { latest } from "./latest.js";
import { Neighbourhood } from "./neighbourhood.js";
import { Play, boardIn } from "./play.js";
import { ask } from "./requests.js";
import { outdateStrip, showStrip } from "./strip.js";
import { suggestIn } from "./suggest.js";
import { carry } from "./tabs.js";
import { OVER_BUDGET, announce, announceAnswer, announceRefusal } from "./verdict.js";
import { countPaths, search } from "./verdict.js";

const ENDS = ["start", "goal"];
const BAD_LIMIT = "Write a whole number, or nothing for no limit.";

const fields = {};
let goal = null; // as the server has read it, from goal.json, and the text that was `asked`
let part = 0; // which of the goal's scenes is drawn
let found = null; // the last search's answer, and the position that it was `from`
let deciding = null; // resolves when the verdict is given
let fewest = null; // `{from, moves}`: the game's first position, and its distance to the goal

// The address

const parameters = () => ({ ...setup.defaults, ...inAddress() });

/** Leave the defaults out of the address, so that a replaced database can bring new ones. */
const unusual = (given) =>
  Object.fromEntries(
    Object.entries(given).map(([name, text]) => [
      name,
      text === setup.defaults[name] ? null : text,
    ]),
  );

/** A new start or goal begins a new game, from the position on the board. A limit does not. */
function commit(change, marks = {}) {
  const { start, goal: aim, limit } = parameters();
  const now = { start: game.here?.result ?? start, goal: goal?.goal ?? aim, limit };
  const isSame = (name) => (change[name] ?? now[name]) === now[name];
  if (goal && game.here && ENDS.every(isSame) && !(change.start && game.moves)) {
    amend(unusual({ limit: change.limit ?? limit }));
    return (showLimit(), (deciding = decide()));
  }
  const kept = {
    marks: change.start ? undefined : game.here && marksOf(game.here.scene),
    goalMarks: change.goal ? undefined : inState().goalMarks,
  };
  record(unusual({ ...now, ...change }), { ...kept, ...marks });
  refresh();
}

// What the user does

/** The limit as a number, null for none, or undefined if the text is neither. */
function readLimit(text) {
  if (/^\s*\d{1,9}\s*$/.test(text)) return Number(text);
  return ["", "none"].includes(text.trim()) ? null : undefined;
}

const drafts = () =>
  Object.entries(fields).flatMap(([name, { draft }]) => (draft === null ? [] : [[name, draft]]));

/** A draft's canonical `text`, or an `error`. A start may also bring the `goal` that it draws. */
async function readDraft(name, draft, signal) {
  if (name === "limit")
    return readLimit(draft) === undefined ? { error: BAD_LIMIT } : { text: draft.trim() };
  const route = name === "start" ? "position" : "goal";
  const read = await ask(route, { [route]: draft }, signal);
  return { ...read, text: read[route] };
}

/** Take all the drafts, or none if one is invalid. `adjust` makes the change from their texts. */
const submit = latest(async (signal, adjust = (change) => change) => {
  const typed = drafts();
  const read = await Promise.all(typed.map(([name, draft]) => readDraft(name, draft, signal)));
  typed.forEach(([name, draft], index) => {
    if (fields[name].draft === draft) fields[name].complain(read[index].error ?? "");
  });
  if (read.some(({ error }) => error)) return;
  const change = {};
  typed.forEach(([name, draft], index) => {
    fields[name].accept(draft, read[index].text);
    if (read[index].goal) change.goal ??= read[index].goal;
    change[name] = read[index].text;
  });
  commit(adjust(change));
});

/** A handler for scenes that are set up on a board. It asks the server for each scene's text. */
const editor = (name) =>
  latest(async (signal, scene) => {
    refresh.abort(); // or its answer would put the piece back
    const within = name === "goal" && goal ? { goal: goal.goal, part } : {};
    const { text, error } = await ask("text", { scene: JSON.stringify(scene), ...within }, signal);
    if (error) {
      (name === "goal" ? goalBoard : play.board).restore();
      await refresh();
      return fields[name].complain(error);
    }
    submit.abort();
    fields[name].discard();
    commit({ [name]: text }, { [name === "goal" ? "goalMarks" : "marks"]: marksOf(scene) });
  });

function setMode(mode) {
  for (const button of $("#modes")?.children ?? [])
    button.setAttribute("aria-pressed", button.value === mode);
  play.board.playing = mode === "play";
}

// The verdict, and the path

/** The last search's answer, from the board's position on, if that lies on its path. */
function fromHere() {
  const { result, scene } = game.here;
  if (!found?.steps?.length) return found?.from === result ? found : null;
  const at = found.path.indexOf(result);
  if (at < 0 || marksOf(found.scenes[at]) !== marksOf(scene)) return null;
  const proved = "at_least" in found && { at_least: Math.max(0, found.at_least - at) };
  return { ...found, ...proved, moves: found.moves - at, ahead: found.ahead.slice(at) };
}

function showSteps() {
  const { ahead = [], at_least } = fromHere() ?? {};
  const path = at_least === undefined ? "shortest path" : "shortest path seen";
  const played = ahead.length ? `Moves played, then a ${path}` : "Moves played";
  $("#path h2").textContent = game.moves ? played : `S${path.slice(1)}`;
  showStrip([...game.trail, ...ahead], game.moves, (step) => {
    play.pause();
    if (step <= game.moves) game.undo(step);
    else play.make(ahead.slice(0, step - game.moves), game.here.result, true);
  });
}

/** Give the verdict for the limit in the address, and search only if no path is known yet. */
const decide = latest(async (signal) => {
  const [limit, position] = [readLimit(parameters().limit), game.here.result];
  if (found?.error || (found && !fromHere()) || !goal) found = null;
  countPaths.abort();
  $("#paths").textContent = "";
  showSteps();
  if (!goal || limit === undefined) return announce("unknown", "Check the marked field");
  const ends = { start: position, goal: goal.goal };
  if (!found) {
    const answer = await search({ ...ends, marks: marksOf(game.here.scene) }, limit, game, signal);
    found = { ...answer, from: position, ahead: answer.steps ? stepsOf(answer) : [] };
    showSteps();
  }
  const answer = fromHere();
  const isShortest = !answer.error && answer.at_least === undefined;
  const beginning = { start: game.trail[0].result, goal: goal.goal };
  if (isShortest && !game.moves) fewest = { from: beginning.start, moves: answer.moves };
  if (isShortest && answer.moves) countPaths(ends, answer.moves);
  const known = () => (fewest?.from === beginning.start ? fewest.moves : null);
  announceAnswer(answer, limit, game, known());
  if (answer.moves !== 0 || !game.moves || known() !== null) return;
  // The game came from a link, so nothing has been asked about its beginning.
  const { moves = null } = await ask("path", beginning, signal);
  fewest = { from: beginning.start, moves };
  announceAnswer(answer, limit, game, moves);
});

async function onward() {
  for (let waited; waited !== deciding;) await (waited = deciding);
  const { ahead = [], error, moves } = fromHere() ?? { error: "check the marked field" };
  if (ahead.length) return { move: ahead[0], isLast: ahead.length === 1 };
  if (error) return { why: `No path is known: ${error}` };
  return { why: moves === 0 ? "This is the goal." : "No path leads from here to the goal." };
}

// Drawing

function facts({ held, depth, error }) {
  if (error || held === null) return "";
  if (!held) return "not in the database";
  if (depth === null) return "in the database";
  return depth ? `${count(depth, "move")} from a seed` : "a seed";
}

/** Draw the moves from the board's position at once, and again when their marks arrive. */
async function look(signal, offer) {
  const { result: position, scene } = game.here;
  neighbourhood.outdate();
  const here = await ask("position", { position, marks: marksOf(scene) }, signal);
  $("#start .facts").textContent = facts(here);
  if (here.error) return (offer(here), neighbourhood.clear(here.error));
  const draw = (marks, remark) => {
    offer({ ...here, marks });
    return neighbourhood.show(here, marks, remark, signal);
  };
  await draw({}, "");
  // The marks wait for the verdict's search. They would slow it down, or repeat it if it failed.
  await deciding;
  signal.throwIfAborted();
  if (!goal) return;
  if (found?.status === OVER_BUDGET) return draw({}, "; unmarked, as the search ran out of budget");
  const answer = await ask("marks", { position, goal: goal.goal }, signal);
  if (answer.error) await draw({}, `; unmarked, as ${answer.error}`);
  else if (answer.distance === null) await draw({}, "; none leads to the goal");
  else await draw(answer.marks, `; ${answer.distance} to go`);
}

/** The start in canonical text, if the game began there. */
const startNow = () => (inAddress().position ? parameters().start : game.trail[0].result);

function onChange() {
  const { moves = null, position = null } = inAddress();
  $("#start h2").textContent = game.moves ? `After ${count(game.moves, "move")}` : "Start";
  fields.start.show(game.here.result);
  const isUsual = !goal || (setup.has_goal && goal.goal === setup.defaults.goal);
  carry({ start: startNow(), goal: !isUsual && goal.goal, position, moves });
  deciding = decide();
}

/** A goal such as `o=1`. */
function countInWords(text) {
  const [mark, total] = text.split("=");
  const squares = count(Number(total), mark === "." ? "empty square" : "square");
  return `exactly ${squares}${mark === "." ? "" : ` with ${mark}`}, anywhere`;
}

/** Draw one part of the goal. A goal that is a list has several. */
function showGoal(wanted) {
  const { scenes, parts } = goal;
  part = (wanted + scenes.length) % scenes.length;
  adopt(scenes[part].look);
  outdateStrip(game.trail);
  goalBoard.show(goal.goal, scenes[part]);
  play.board.aim(scenes[part]);
  const cut = scenes.length < parts ? ` (${scenes.length} drawn)` : "";
  labelParts(parts > 1 ? `${part + 1} of ${parts}${cut}; the nearest counts` : "");
  const pattern = scenes[part].count
    ? countInWords(scenes[part].count)
    : "a pattern: ? is anything";
  $("#goal .facts").textContent = scenes[part].anything ? pattern : facts(goal);
}

function showLimit() {
  const { limit } = parameters();
  fields.limit.show(limit, readLimit(limit) === undefined ? BAD_LIMIT : "");
}

/** If a link's end is invalid, draw the default, so that moving a piece sets a valid one. */
function refuse(name, board, { error, field }) {
  fields[name].show((name === "start" && inAddress().position) || parameters()[name], error);
  if (!board.root.dataset.position) {
    board.show(setup.defaults[name], setup.scenes[name]);
    if (name === "start" && field) setMode("set-up");
  }
  if (field) announce("unknown", "Check the marked field");
  else announce("unknown", "No answer", error);
}

/** Bring the page to its address. */
const refresh = latest(async (signal) => {
  const wanted = parameters();
  showLimit();
  if (![goal?.asked, goal?.goal].includes(wanted.goal)) {
    decide.abort();
    announce("waiting", "Searching…");
    const read = await ask("goal", { goal: wanted.goal, marks: inState().goalMarks ?? "" }, signal);
    found = fewest = null;
    goal = read.error ? null : { ...read, asked: wanted.goal };
    $("#swap").disabled = goal?.held === null; // a pattern or a list cannot be a start
    if (goal) (showGoal(part), fields.goal.show(goal.goal));
    else (labelParts(""), refuse("goal", goalBoard, read));
  }
  const answer = await play.resume(wanted.start, signal);
  if (answer.error) (decide.abort(), refuse("start", play.board, answer));
});

const editors = { start: editor("start"), goal: editor("goal") };
const play = new Play($("#start"), {
  start: startNow,
  onChange,
  look,
  onward,
  onEdit: editors.start,
});
const { game } = play;
const pause = () => play.pause();
const goalBoard = boardIn($("#goal .board"), { onEdit: editors.goal, onTouch: pause });
const labelParts = pager($("#goal .pager"), (turn) => showGoal(part + turn));
const neighbourhood = new Neighbourhood({
  linkTo: (start) => address({ start, goal: parameters().goal }),
  onWalk: (move, { position }) => play.make([move], position),
  onTouch: pause,
});

function showRefusals() {
  const refused = Object.entries(fields).filter(([, { refusal }]) => refusal);
  announceRefusal(
    refused.map(([name, { refusal }]) => `The ${name} has not changed: ${refusal}`).join(" "),
  );
}

for (const name of ENDS) {
  // The start field holds the position on the board, and Set makes that the start.
  const own = () => (name === "start" && game.here ? { start: game.here.result } : {});
  const set = () => submit((change) => ({ ...own(), ...change }));
  const input = $(`#${name} input`);
  fields[name] = new Field(input, set, showRefusals);
  if (!setup.terrain.drawn) suggestIn(input);
  input.addEventListener("focus", pause);
  $(`#${name} form`).onsubmit = (event) => (event.preventDefault(), set());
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
  submit(({ start = game.here?.result, goal: aim = goal?.goal, ...rest }) =>
    start && aim ? { ...rest, start: aim, goal: start } : rest,
  );
for (const button of $("#modes")?.children ?? []) button.onclick = () => setMode(button.value);
onArrival(() => {
  submit.abort();
  for (const name of ENDS) editors[name].abort();
  for (const field of Object.values(fields)) field.discard();
  refresh();
});
addEventListener("outdated", () => amend(Object.fromEntries(drafts())));
refresh();
