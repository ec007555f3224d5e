// The overview: seeds, distance distributions and the hub gallery.

import { $, address, ask, count, html, latest, number, setup, svg } from "./dom.js";
import { thumbnail } from "./draw.js";

const MOST_SEEDS = 24;
const note = (...parts) => html("p", { class: "note" }, ...parts);
const short = (value) => value.toLocaleString("en", { notation: "compact" });
const score = (value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });

const tile = (position, ...captions) =>
  html(
    "a",
    { class: "tile", href: address({ start: position }) },
    thumbnail(position),
    ...captions,
    html("code", {}, position),
  );

function standing({ exact, sample, scope }) {
  const how = exact ? "exact" : `estimated from ${count(sample, "source")}, 95% intervals`;
  const where = `scope: ${scope === "stored" ? "stored graph" : scope}`;
  return html("p", { class: "tags" }, html("span", {}, how), html("span", {}, where));
}

/** Fill a section with `draw(figure)`, or with the reason why there is no figure. */
async function load(section, route, parameters, draw, signal) {
  const place = $(".figure", section);
  place.replaceChildren(note("Reading…"));
  const figure = await ask(route, parameters, signal);
  if (figure.error) {
    place.replaceChildren(html("p", { class: "error" }, figure.error));
  } else if (figure.available) {
    place.replaceChildren(standing(figure), ...draw(figure));
  } else {
    const command = html("pre", {}, figure.command);
    place.replaceChildren(note("No result is saved in the database. This computes it:"), command);
  }
}

function chart({ counts, errors }, noun, width) {
  const [left, top, bottom] = [44, 10, 200];
  const most = Math.max(1, ...counts.map((value, moves) => value + (errors?.[moves] ?? 0)));
  const unit = 10 ** Math.floor(Math.log10(most));
  const gap = Math.max(1, unit * (most / unit > 5 ? 2 : most / unit > 2 ? 1 : 0.5));
  const ticks = Math.ceil(most / gap);
  const y = (value) => bottom - ((bottom - top) * value) / (ticks * gap);
  const slot = (width - left) / counts.length;
  const parts = [svg("text", { x: (left + width) / 2, y: bottom + 34 }, "moves")];
  for (let tick = 0; tick <= ticks; tick++) {
    const level = y(tick * gap);
    parts.push(
      svg("line", { class: "rule", x1: left, x2: width, y1: level, y2: level }),
      svg("text", { class: "amount", x: left - 6, y: level }, short(tick * gap)),
    );
  }
  counts.forEach((value, moves) => {
    const x = left + slot * (moves + 0.5);
    const error = errors?.[moves];
    const label = `${count(moves, "move")}: ${count(value, noun)}`;
    const height = value ? Math.max(1, bottom - y(value)) : 0;
    const box = { x: x - slot * 0.4, y: bottom - height, width: slot * 0.8, height };
    const title = svg("title", {}, error ? `${label} ± ${number(error)}` : label);
    parts.push(svg("rect", { class: "column", ...box }, title));
    if (error) {
      const [y1, y2] = [y(Math.max(0, value - error)), y(value + error)];
      parts.push(svg("line", { class: "whisker", x1: x, x2: x, y1, y2 }));
    }
    if (moves % Math.ceil(24 / slot) === 0) parts.push(svg("text", { x, y: bottom + 14 }, moves));
  });
  const label = `${noun}s by moves, from 0: ${counts.map(number).join("; ")}`;
  const frame = { class: "chart", viewBox: `0 0 ${width} 244`, role: "img", "aria-label": label };
  return svg("svg", frame, ...parts);
}

function loadDistances(section, kind, noun) {
  return load(section, "distances", { kind }, (figure) => {
    const { mean, mean_error, within_8, diameter, unreachable, farthest } = figure;
    const facts = [
      mean !== null && `mean ${number(mean)}${mean_error ? ` ± ${number(mean_error)}` : ""}`,
      within_8 !== null && `${number(100 * within_8)}% within 8 moves`,
      unreachable && `${count(unreachable, noun)} with no path`,
      diameter && `diameter ${diameter}`,
    ];
    const among = figure.complete ? "" : `Of the ${noun}s held: `;
    const summary = note(among + facts.filter(Boolean).join(" · "));
    if (diameter) {
      const href = address({ start: farthest[0], goal: farthest[1] });
      summary.append(" · ", html("a", { href }, "a farthest pair"));
    }
    return [chart(figure, noun, Math.max(280, $(".figure", section).clientWidth)), summary];
  });
}

function gallery({ hubs, tied, uncertain }) {
  const tiles = hubs.map((hub) =>
    tile(
      hub.position,
      html("strong", {}, score(hub.score) + (hub.error ? ` ± ${score(hub.error)}` : "")),
      html("span", {}, hub.twins > 1 ? `and ${count(hub.twins - 1, "twin")}` : "no twin"),
    ),
  );
  const doubt = uncertain ? " The order lies within the estimate's error." : "";
  return [
    html("div", { class: "gallery" }, ...tiles),
    note(`Best first; ${count(tied, "state")} at the best score. Twins are symmetric images.`, doubt),
  ];
}

const showHubs = latest((signal) => {
  const asked = new URLSearchParams(location.search).get("by");
  const by = setup.measures.includes(asked) ? asked : setup.measures[0];
  for (const button of $("#hubs .controls").children) {
    button.setAttribute("aria-pressed", button.textContent === by);
  }
  return load($("#hubs"), "hubs", { by }, gallery, signal);
});

for (const by of setup.measures) {
  const button = html("button", {}, by);
  button.onclick = () => {
    history.pushState(null, "", `?${new URLSearchParams({ by })}`);
    showHubs();
  };
  $("#hubs .controls").append(button);
}
addEventListener("popstate", () => showHubs());

const charts = [loadDistances($("#pairs"), "pairs", "pair")];
if (setup.seeds.length) {
  $("#seeds").append(...setup.seeds.slice(0, MOST_SEEDS).map((seed) => tile(seed)));
  if (setup.seeds.length > MOST_SEEDS) {
    $("#seeds").after(note(html("a", { href: "/db/seeds" }, `All ${setup.seeds.length} seeds`)));
  }
  charts.push(loadDistances($("#depths"), "seeds", "state"));
}
// The server reads one figure at a time, and the hubs take the longest.
await Promise.all(charts);
showHubs();
