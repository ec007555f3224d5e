// A distribution of path lengths: a bar chart on a linear or a log scale, and its counts.

import { count, html, number, svg } from "./dom.js";

const [LEFT, TOP, BOTTOM] = [44, 10, 200];
const MOST_TICKS = 6;
const MOST_UNFOLDED = 40; // a longer list of counts would push the hubs far down the page
const short = (value) => value.toLocaleString("en", { notation: "compact" });

// A scale has `ticks`, and `share`, which maps a value to a fraction of the chart's height.

function linear(most) {
  const unit = 10 ** Math.floor(Math.log10(most));
  const gap = Math.max(1, unit * (most / unit > 5 ? 2 : most / unit > 2 ? 1 : 0.5));
  const ticks = Array.from({ length: Math.ceil(most / gap) + 1 }, (_, tick) => tick * gap);
  return { ticks, share: (value) => value / ticks.at(-1) };
}

function logarithmic(most) {
  const decades = Math.max(1, Math.ceil(Math.log10(most)));
  const gap = Math.ceil(decades / MOST_TICKS);
  const ticks = Array.from({ length: Math.ceil(decades / gap) + 1 }, (_, n) => 10 ** (n * gap));
  const level = (value) => Math.max(0, Math.log10(value) + 0.5); // so that a count of 1 has a bar
  return { ticks, share: (value) => level(value) / level(ticks.at(-1)) };
}

function chart({ counts, errors }, noun, width, scale) {
  const most = Math.max(1, ...counts.map((value, moves) => value + (errors?.[moves] ?? 0)));
  const { ticks, share } = scale(most);
  const y = (value) => BOTTOM - (BOTTOM - TOP) * share(value);
  const slot = (width - LEFT) / counts.length;
  const labelEvery = Math.ceil((counts.length > 100 ? 34 : 24) / slot);
  const parts = [svg("text", { x: (LEFT + width) / 2, y: BOTTOM + 38 }, "moves")];
  for (const tick of ticks) {
    parts.push(
      svg("line", { class: "rule", x1: LEFT, x2: width, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "amount", x: LEFT - 6, y: y(tick) + 4 }, short(tick)),
    );
  }
  counts.forEach((value, moves) => {
    const x = LEFT + slot * (moves + 0.5);
    const error = errors?.[moves];
    const height = value ? Math.max(1, BOTTOM - y(value)) : 0;
    const box = { x: x - slot * 0.4, y: BOTTOM - height, width: slot * 0.8, height };
    const title = svg("title", {}, `${count(moves, "move")}: ${count(value, noun)}`);
    parts.push(svg("rect", { class: "column", ...box }, title));
    if (error) {
      const [y1, y2] = [y(Math.max(0, value - error)), y(value + error)];
      parts.push(svg("line", { class: "whisker", x1: x, x2: x, y1, y2 }));
    }
    if (moves % labelEvery === 0) parts.push(svg("text", { x, y: BOTTOM + 18 }, moves));
  });
  const label = `${noun}s by moves; the counts follow`;
  const frame = { class: "chart", viewBox: `0 0 ${width} 244`, role: "img", "aria-label": label };
  return svg("svg", frame, ...parts);
}

/** The elements for a figure from distances.json. */
export function distribution(figure, noun, width) {
  const { counts, errors } = figure;
  const place = html("div");
  const log = html("input", { type: "checkbox" });
  // Start on the log scale if some bar would be under a pixel high on the linear one.
  log.checked = Math.max(...counts) > (BOTTOM - TOP) * Math.min(...counts.filter(Boolean));
  log.onchange = () =>
    place.replaceChildren(chart(figure, noun, width, log.checked ? logarithmic : linear));
  log.onchange();
  const rows = counts.map((value, moves) =>
    html(
      "div",
      {},
      html("dt", {}, count(moves, "move")),
      html("dd", {}, number(value) + (errors?.[moves] ? ` ± ${short(errors[moves])}` : "")),
    ),
  );
  const list = html("details", {}, html("summary", { class: "note" }, "Counts"));
  list.append(html("dl", { class: "counts" }, ...rows));
  list.open = counts.length <= MOST_UNFOLDED;
  return [html("label", { class: "scale note" }, log, "log scale"), place, list];
}
