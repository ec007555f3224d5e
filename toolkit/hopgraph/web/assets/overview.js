// The overview: seeds, distance distributions and the hub gallery.

import { distribution } from "./chart.js";
import { $, address, count, html, number, setup } from "./dom.js";
import { crops, thumbnail } from "./draw.js";
import { inAddress, onArrival, record } from "./history.js";
import { latest } from "./latest.js";
import { ask } from "./requests.js";
import { kept } from "./tabs.js";

// The figures arrive after the page has loaded, too late for the browser to restore its place.
const [{ type }] = performance.getEntriesByType("navigation");
let place = type === "navigate" ? null : kept("place in the overview");
addEventListener("pagehide", () => kept("place in the overview", place ?? scrollY));
for (const name of ["pointerdown", "wheel", "keydown"])
  addEventListener(name, () => (place = null));

const note = (...parts) => html("p", { class: "note" }, ...parts);
const score = (value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });

/** A position's text, which may wrap after each row of a drawing. */
const code = (position) =>
  html("code", {}, ...position.split(/(?<=\/)/).flatMap((row) => [row, html("wbr")]));

const tile = ({ position, scene }, ...captions) =>
  html(
    "a",
    { class: "tile", href: address({ start: position }) },
    thumbnail(crops([scene])[0]),
    ...captions,
    code(position),
  );

function tags({ exact, sample, scope }) {
  const how = exact ? "exact" : `estimated from ${count(sample, "source")}, 95% intervals`;
  const where = `scope: ${scope === "stored" ? "stored graph" : scope}`;
  return html("p", { class: "tags" }, html("span", {}, how), html("span", {}, where));
}

/** Fill a section with `draw(figure)`, or with the reason why there is no figure. */
async function load(section, route, parameters, draw, signal) {
  const fill = (...parts) => $(".figure", section).replaceChildren(...parts);
  fill(note("Reading…"));
  const figure = await ask(route, parameters, signal);
  if (figure.error) fill(html("p", { class: "error" }, figure.error));
  else if (figure.available) fill(tags(figure), ...(await draw(figure, signal)));
  else fill(note(figure.reason), html("pre", {}, figure.command));
}

function loadDistances(section, kind, noun) {
  return load(section, "distances", { kind }, (figure) => {
    const { mean, mean_error, within_8, diameter, unreachable, lost, farthest } = figure;
    const facts = [
      mean !== null && `mean ${number(mean)}${mean_error ? ` ± ${number(mean_error)}` : ""}`,
      setup.has_contest_limit && within_8 !== null && `${number(100 * within_8)}% within 8 moves`,
      unreachable && `${count(unreachable, noun)} with no path`,
      lost && `${count(lost, noun)} proved lost`,
      diameter && `diameter ${diameter}`,
    ];
    const among = figure.complete ? "" : `Of the ${noun}s held: `;
    const summary = note(among + facts.filter(Boolean).join(" · "));
    if (diameter) {
      const href = address({ start: farthest[0], goal: farthest[1] });
      summary.append(" · ", html("a", { href }, "a farthest pair"));
    }
    return [
      summary,
      ...distribution(figure, noun, Math.max(280, $(".figure", section).clientWidth)),
    ];
  });
}

async function gallery({ hubs, tied, uncertain }, signal) {
  const states = await Promise.all(hubs.map(({ position }) => ask("state", { position }, signal)));
  const failed = states.find(({ error }) => error);
  if (failed) return [html("p", { class: "error" }, failed.error)];
  const tiles = hubs.map((hub, index) =>
    tile(
      states[index],
      html("strong", {}, score(hub.score) + (hub.error ? ` ± ${score(hub.error)}` : "")),
      html("span", {}, hub.twins > 1 ? `and ${count(hub.twins - 1, "twin")}` : "no twin"),
    ),
  );
  const doubt = uncertain ? " The order lies within the estimate's error." : "";
  return [
    html("div", { class: "gallery" }, ...tiles),
    note(
      `Best first; ${count(tied, "state")} at the best score. Twins are symmetric images.`,
      doubt,
    ),
  ];
}

const showHubs = latest((signal) => {
  const asked = inAddress().by;
  const by = setup.measures.includes(asked) ? asked : setup.measures[0];
  for (const button of $("#hubs .controls").children) {
    button.setAttribute("aria-pressed", button.textContent === by);
  }
  return load($("#hubs"), "hubs", { by }, gallery, signal);
});

for (const by of setup.measures) {
  const button = html("button", {}, by);
  button.onclick = () => {
    if (button.getAttribute("aria-pressed") !== "true") {
      record({ by });
    }
    showHubs();
  };
  $("#hubs .controls").append(button);
}
onArrival(showHubs);

const charts = [loadDistances($("#pairs"), "pairs", "pair")];
if (setup.seeds.length) {
  $("#seeds").append(...setup.seeds.map((seed) => tile(seed)));
  charts.push(loadDistances($("#depths"), "seeds", "state"));
}
if ($("#to-goal")) charts.push(loadDistances($("#to-goal"), "goal", "state"));
// The hubs take the longest, and would slow the charts down.
await Promise.all(charts);
await showHubs();
if (place) scrollTo(0, place);
place = null;
