// The map's layout view: every state and edge. A vertex is an index into the server's arrays.

import { Backdrop } from "./backdrop.js";
import { clamp, count, number, setup } from "./dom.js";
import { SHADES, fontOf, ink, scaleOf, shade, stamper, trace } from "./ink.js";

export const DISTANCES = ["from_start", "to_goal"];
export const MOST_EDGES_DRAWN = 400_000;
export const MOST_BOARDS = 80; // with so few states in sight, each is drawn as its board
const { directed } = setup.terrain;
const [MARGIN, WIDE_MARGIN] = [22, 42]; // the second leaves room for a small graph's boards
const MOST_ARROWS = 1500; // edges in sight
const LEAST_LAYER_PIXELS = 15; // for a label on each
const BATCH = 500; // lines or dots in one path
const GOALS_MARKED_APART = 12; // more than these are drawn small

const [LOST, APART, FIRST_SHADE] = [0, 1, 2]; // levels; a state is apart if it has no value

/** The indexes below `length`, grouped by their level. */
function grouped(length, levelOf) {
  const groups = Array.from({ length: FIRST_SHADE + SHADES }, () => []);
  for (let index = 0; index < length; index++) groups[levelOf(index)].push(index);
  return groups;
}

const colourOf = (level) =>
  level < FIRST_SHADE
    ? ink(level === LOST ? "nowhere" : "apart")
    : shade((level - FIRST_SHADE) / (SHADES - 1));

export class LayoutView {
  /** Which of the symbols are drawn. */
  shown = { path: true, band: true, goal: true, hub: true };
  mostZoom = 400;
  #levels = [];
  #dots = [];
  #lines = [];

  constructor(viewport, summary, arrays) {
    Object.assign(this, { viewport }, arrays);
    const { ids, places, edges, from_start, to_goal } = arrays;
    this.backdrop = new Backdrop(viewport, (context, camera) => this.#draw(context, camera));
    this.size = [0, 1].map((axis) =>
      places.reduce((most, at, n) => (n % 2 === axis && at > most ? at : most), 0),
    );
    this.path = summary.path.map((id) => this.vertexOf(id));
    this.hubs = summary.hubs.map((id) => this.vertexOf(id));
    this.start = from_start.indexOf(0);
    this.goals = [];
    this.band = [];
    const inBand = (v) =>
      Math.min(from_start[v], to_goal[v]) >= 0 && from_start[v] + to_goal[v] === summary.moves;
    let pointDown = directed;
    for (let v = 0; v < ids.length; v++) if (to_goal[v] === 0) this.goals.push(v);
    for (let edge = 0; edge < edges.length / 2; edge++) {
      const [a, b] = [edges[2 * edge], edges[2 * edge + 1]];
      const gain = from_start[b] - from_start[a];
      if (inBand(a) && inBand(b) && (directed ? gain : Math.abs(gain)) === 1) this.band.push(edge);
      pointDown &&= places[2 * a + 1] < places[2 * b + 1];
    }
    /** Each layer's counts, if every edge points down; otherwise null. */
    this.layers = pointDown ? this.#layers() : null;
    this.shown.hub = !this.layers;
    // In layers the band is usually every state that is not lost, which the colours already show.
    this.shown.band = !this.layers;
  }

  #layers() {
    const layers = new Map();
    this.from_start.forEach((moves, vertex) => {
      const y = this.places[2 * vertex + 1];
      const layer = layers.get(y) ?? layers.set(y, { vertex, moves, states: 0, lost: 0 }).get(y);
      layer.states++;
      layer.lost += this.lost?.[vertex] ?? 0;
      if (moves !== layer.moves) layer.moves = -1;
    });
    return [...layers.values()];
  }

  /** Whether an edge has no reverse. The edges are sorted, so this is a binary search. */
  #isOneWay(edge) {
    const { edges } = this;
    const order = (at) =>
      edges[2 * at] - edges[2 * edge + 1] || edges[2 * at + 1] - edges[2 * edge];
    let [low, high] = [0, edges.length / 2];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (order(middle) < 0) low = middle + 1;
      else high = middle;
    }
    return order(low) !== 0;
  }

  colourOf(vertex) {
    return colourOf(this.#levels[vertex]);
  }

  /** The points of the vertices on the canvas, by vertex; or null if there are more than `most`. */
  inSight(most) {
    const { scale, left, top } = this.#projection(this.viewport);
    const { width, height } = this.viewport;
    const points = new Map();
    for (let vertex = 0; vertex < this.ids.length; vertex++) {
      const x = left + scale * this.places[2 * vertex];
      const y = top + scale * this.places[2 * vertex + 1];
      if (x < 0 || x > width || y < 0 || y > height) continue;
      if (points.set(vertex, [x, y]).size > most) return null;
    }
    return points;
  }

  /** Label the layers at the canvas's left edge. */
  frame(context) {
    const { k, height, width } = this.viewport;
    if (!this.layers || (k * height) / this.layers.length < LEAST_LAYER_PIXELS) return;
    Object.assign(context, { font: fontOf(11), textBaseline: "middle", fillStyle: ink("quiet") });
    Object.assign(context, { strokeStyle: ink("card"), lineWidth: 4, lineJoin: "round" });
    for (const { vertex, moves, states, lost } of this.layers) {
      const sizes = count(states, "state") + (lost ? `, ${number(lost)} lost` : "");
      const parts = [moves >= 0 && `move ${moves}`, width > 700 && sizes];
      const text = [parts.filter(Boolean).join(": "), 8, this.pointOf(vertex)[1]];
      context.strokeText(...text);
      context.fillText(...text);
    }
  }

  /** The vertex of a state id, which comes as text since a Number would round it; or -1. */
  vertexOf(id) {
    return id === null ? -1 : this.ids.indexOf(BigInt(id));
  }

  /** Colour by these values. */
  colour(name, values) {
    const scale = scaleOf(values, !DISTANCES.includes(name));
    this.colouring = { name, values, scale };
    const levels = Uint8Array.from(values, (value, vertex) =>
      this.lost?.[vertex] ? LOST : value >= 0 ? FIRST_SHADE + scale.level(value) : APART,
    );
    this.#levels = levels;
    this.hasGaps = levels.includes(APART);
    const { edges } = this;
    this.#dots = grouped(levels.length, (vertex) => levels[vertex]);
    this.#lines = grouped(edges.length / 2, (n) =>
      Math.min(levels[edges[2 * n]], levels[edges[2 * n + 1]]),
    );
    this.backdrop.outdate();
  }

  pointOf(vertex) {
    const { scale, left, top } = this.#projection(this.viewport);
    return [left + scale * this.places[2 * vertex], top + scale * this.places[2 * vertex + 1]];
  }

  /** Where a position from the server is on the canvas, if it is held. */
  locate({ id }) {
    const vertex = this.vertexOf(id);
    return vertex < 0 ? null : this.pointOf(vertex);
  }

  /** The vertex nearest to a point of the canvas, or null. One with a symbol is easier to hit. */
  nearest([x, y], reach) {
    const { scale, left, top } = this.#projection(this.viewport);
    const [px, py] = [(x - left) / scale, (y - top) / scale];
    const among = (vertices, pixels) => {
      let [best, least] = [null, (pixels / scale) ** 2];
      for (const vertex of vertices) {
        const squared =
          (this.places[2 * vertex] - px) ** 2 + (this.places[2 * vertex + 1] - py) ** 2;
        if (squared < least) [best, least] = [vertex, squared];
      }
      return best;
    };
    const marked = [this.start, ...this.path.slice(-1), ...(this.shown.hub ? this.hubs : [])];
    return among(marked, 5) ?? among(this.ids.keys(), reach);
  }

  paint(context) {
    this.backdrop.paint(context);
    const points = (vertices) => vertices.map((vertex) => this.pointOf(vertex));
    if (this.shown.path) trace(context, points(this.path));
    if (this.shown.hub) points(this.hubs).forEach(stamper(context, "hub", 0.85));
    const goals = this.goals.length > GOALS_MARKED_APART ? this.path.slice(-1) : this.goals;
    if (this.shown.goal) points(goals).forEach(stamper(context, "goal", 1.45));
    stamper(context, "start")(this.pointOf(this.start));
  }

  mark(context, point) {
    stamper(context, "marker")(point);
  }

  #projection({ k, x, y, width, height }) {
    const [across, down] = this.size;
    const margin = this.ids.length <= MOST_BOARDS ? WIDE_MARGIN : MARGIN;
    const labels = !this.layers ? 0 : width > 700 ? 170 : 36; // room on the left
    const fitted = Math.min(
      (width - labels - 2 * margin) / (across || 1),
      (height - 2 * margin) / (down || 1),
    );
    const [left, top] = [(width + labels - fitted * across) / 2, (height - fitted * down) / 2];
    return { scale: k * fitted, left: k * left + x, top: k * top + y };
  }

  *#draw(context, camera) {
    const { places, edges } = this;
    const { width, height, density } = camera;
    const { scale, left, top } = this.#projection(camera);
    const xs = new Float32Array(places.length / 2).map((_, v) => left + scale * places[2 * v]);
    const ys = xs.map((_, v) => top + scale * places[2 * v + 1]);
    // Cohen-Sutherland outcodes: a bit for each side of the canvas that a vertex lies beyond. An edge
    // is out of sight if its ends share one.
    const beyond = new Uint8Array(xs.length).map(
      (_, v) =>
        (xs[v] < -9) |
        ((xs[v] > width + 9) << 1) |
        ((ys[v] < -9) << 2) |
        ((ys[v] > height + 9) << 3),
    );
    const inSight = (edge) => !(beyond[edges[2 * edge]] & beyond[edges[2 * edge + 1]]);
    // The distance between neighbouring vertices, if they were spread evenly.
    const spacing = camera.k * Math.sqrt((width * height) / xs.length);
    const radius = clamp(0.3 * spacing ** 0.75, 0.45, 5.5);

    function* batches(items, add, finish) {
      for (let first = 0; first < items.length; first += BATCH) {
        context.beginPath();
        items.slice(first, first + BATCH).forEach(add);
        finish?.();
        yield;
      }
    }
    const line = (edge) => {
      context.moveTo(xs[edges[2 * edge]], ys[edges[2 * edge]]);
      context.lineTo(xs[edges[2 * edge + 1]], ys[edges[2 * edge + 1]]);
    };
    const dot = (v) => {
      if (radius < 1.2)
        return context.fillRect(xs[v] - radius, ys[v] - radius, 2 * radius, 2 * radius);
      context.moveTo(xs[v] + radius, ys[v]);
      context.arc(xs[v], ys[v], radius, 0, 2 * Math.PI);
    };
    const [stroke, fill] = [() => context.stroke(), () => context.fill()];

    const lines = [];
    for (const group of this.#lines) yield lines.push(group.filter(inSight));
    const total = lines.reduce((sum, group) => sum + group.length, 0);
    const stride = Math.ceil(total / MOST_EDGES_DRAWN);
    // A line of at most one device pixel is many times quicker to draw than a wider one.
    context.lineWidth = total < 5000 ? 1.2 : 1 / density;
    context.globalAlpha = clamp((0.22 * density * spacing * xs.length) / edges.length, 0.1, 0.6);
    for (const [level, group] of lines.entries()) {
      context.strokeStyle = colourOf(level);
      yield* batches(
        group.filter((_, index) => index % stride === 0),
        line,
        stroke,
      );
    }
    const head = (edge) => {
      const [a, b] = [edges[2 * edge], edges[2 * edge + 1]];
      const length = Math.hypot(xs[b] - xs[a], ys[b] - ys[a]);
      if (length < 16) return;
      const [dx, dy] = [(xs[b] - xs[a]) / length, (ys[b] - ys[a]) / length];
      const back = Math.min(0.4 * length, 70); // so that it is in sight with its target
      const [x, y] = [xs[b] - back * dx, ys[b] - back * dy];
      context.moveTo(x + 4 * dx, y + 4 * dy);
      context.lineTo(x - 4 * dx - 3 * dy, y - 4 * dy + 3 * dx);
      context.lineTo(x - 4 * dx + 3 * dy, y - 4 * dy - 3 * dx);
    };
    const hasArrows = directed && total <= MOST_ARROWS;
    this.viewport.canvas.dataset.arrows = hasArrows;
    Object.assign(context, { globalAlpha: 1, fillStyle: ink("quiet") });
    if (hasArrows)
      yield* batches(
        lines.flat().filter((edge) => this.#isOneWay(edge)),
        head,
        fill,
      );
    const isLarge = this.band.length > edges.length / 12; // then a wide line would hide the graph
    const drawBand = function* (band) {
      const lineWidth =
        band.length > 1500 ? 1 / density : isLarge ? 2 : clamp(2.6 * radius, 4.5, 10);
      Object.assign(context, {
        globalAlpha: 0.85,
        strokeStyle: ink("band"),
        lineCap: "round",
        lineWidth,
      });
      yield* batches(band, line, stroke);
    };
    const band = this.shown.band ? this.band.filter(inSight) : [];
    // The band goes under large dots, and over small ones, whose crowd would hide it.
    if (radius >= 2) yield* drawBand(band);
    context.globalAlpha = radius < 1.2 ? 0.8 : 1;
    for (const [level, group] of this.#dots.entries()) {
      context.fillStyle = colourOf(level);
      yield* batches(
        group.filter((v) => !beyond[v]),
        dot,
        fill,
      );
    }
    if (radius < 2) yield* drawBand(band);
    context.globalAlpha = 1;
    const stamp = stamper(context, "goal", clamp(radius / 3.4, 0.42, 1.3));
    const goals = this.shown.goal ? this.goals.filter((v) => !beyond[v]) : [];
    yield* batches(goals, (v) => stamp([xs[v], ys[v]]));
  }
}
