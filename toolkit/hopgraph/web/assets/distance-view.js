// The map's distances view: states counted by their distance from the start (x) and to the goal (y).
// A cell is `[from start, to goal, states]`, where -1 means no path.

import { Backdrop } from "./backdrop.js";
import { setup } from "./dom.js";
import { SHADES, fontOf, ink, onShade, scaleOf, shade, stamper, strokeCased, trace } from "./ink.js";
import { goalName } from "./map-words.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [50, 14, 14, 44];
const BATCH = 2000;

/**
 * The split of a bidirectional search that visits the fewest states: each half's depth and size.
 * A directed graph is split in the middle. Its backward search also visits states that the start
 * cannot reach, which no cell counts, so the cells cannot tell which split is cheapest.
 */
function halves(cells, moves) {
  const within = [0, 1].map((axis) => {
    const sums = new Array(moves + 1).fill(0);
    for (const cell of cells)
      if (cell[axis] >= 0 && cell[axis] <= moves) sums[cell[axis]] += cell[2];
    for (let depth = 1; depth <= moves; depth++) sums[depth] += sums[depth - 1];
    return sums;
  });
  const cost = (depth) => within[0][depth] + within[1][moves - depth];
  const cheapest = [...within[0].keys()].reduce((best, each) =>
    cost(each) < cost(best) ? each : best,
  );
  const depth = setup.terrain.directed ? Math.ceil(moves / 2) : cheapest;
  return {
    forward: { depth, states: within[0][depth] },
    backward: { depth: moves - depth, states: within[1][moves - depth] },
    meeting: cells.find((cell) => cell[0] === depth && cell[1] === moves - depth)[2],
    oneSided: within[0][moves],
  };
}

export class DistanceView {
  /** Which of the symbols are drawn. */
  shown = { path: true, forward: true, backward: true, meeting: true };

  constructor(viewport, { counts, moves }) {
    Object.assign(this, { viewport, cells: counts, moves });
    this.backdrop = new Backdrop(viewport, (context, camera) => this.#draw(context, camera));
    this.scale = scaleOf(
      counts.map((cell) => cell[2]),
      true,
    );
    this.lengths = [0, 1].map(
      (axis) => 1 + counts.reduce((most, cell) => Math.max(most, cell[axis]), 0),
    );
    // States with no path to the goal have a row of their own, at the bottom.
    this.lowest = counts.some((cell) => cell[1] < 0) ? -1 : 0;
    if (moves !== null) this.lengths[1] -= this.lowest;
    this.mostZoom = Math.max(2, Math.max(...this.lengths) / 4);
    this.halves = moves ? halves(counts, moves) : null;
  }

  pointOf([fromStart, toGoal], camera = this.viewport) {
    const [wide, high] = this.#cellSize(camera);
    const [left, bottom] = [
      camera.x + camera.k * LEFT,
      camera.y + camera.k * (camera.height - BOTTOM),
    ];
    return [left + wide * (fromStart + 0.5), bottom - high * (toGoal - this.lowest + 0.5)];
  }

  /** Where a position from the server is on the canvas, if the start reaches it. */
  locate({ from_start, to_goal }) {
    return from_start === null ? null : this.pointOf([from_start, to_goal ?? -1]);
  }

  /** The cell at or near a point of the canvas, or null. */
  nearest([x, y], reach) {
    const [wide, high] = this.#cellSize(this.viewport);
    let [best, least] = [null, reach];
    for (const cell of this.cells) {
      const [cx, cy] = this.pointOf(cell);
      const gap = Math.hypot(
        Math.max(0, Math.abs(cx - x) - wide / 2),
        Math.max(0, Math.abs(cy - y) - high / 2),
      );
      if (gap < least) [best, least] = [cell, gap];
    }
    return best;
  }

  paint(context) {
    const { moves, viewport } = this;
    this.backdrop.paint(context);
    // Numbers are written in cells that have the room, and a line through those would hide them.
    if (moves !== null && !this.#hasNumbers(viewport)) {
      const ends = [this.pointOf([0, moves]), this.pointOf([moves, 0])];
      if (this.shown.path) trace(context, ends);
      stamper(context, "start")(ends[0]);
      stamper(context, "goal", 1.45)(ends[1]);
    }
    if (this.halves && this.shown.meeting) {
      const [x, y] = this.pointOf([this.halves.forward.depth, this.halves.backward.depth]);
      const [wide, high] = this.#cellSize(viewport).map((side) => Math.max(side, 14));
      Object.assign(context, { strokeStyle: ink("band"), lineWidth: 3.5 });
      context.strokeRect(x - wide / 2, y - high / 2, wide, high);
    }
  }

  /** The marker goes round a cell's number, if it has one. */
  mark(context, [x, y]) {
    if (!this.#hasNumbers(this.viewport)) return stamper(context, "marker")([x, y]);
    context.beginPath();
    context.roundRect(x - 18, y - 10, 36, 20, 10);
    strokeCased(context, "accent", 2.5, 2.5);
  }

  /** Draw the axes, which stay at the canvas's edges as the cells move. */
  frame(context) {
    const { width, height } = this.viewport;
    context.clearRect(0, 0, LEFT, height);
    context.clearRect(0, height - BOTTOM, width, BOTTOM);
    Object.assign(context, {
      fillStyle: ink("quiet"),
      font: fontOf(12),
      textAlign: "center",
      textBaseline: "middle",
    });
    this.#cellSize(this.viewport).forEach((size, axis) => {
      const least = (axis ? 20 : 34) / size;
      const unit = 10 ** Math.max(0, Math.floor(Math.log10(least)));
      const gap = unit * [1, 2, 5, 10].find((times) => times * unit >= least);
      const lowest = axis ? this.lowest : 0;
      const ticks = Array.from({ length: this.lengths[axis] }, (_, index) => index + lowest);
      // Where rows are thin, the label 0 would overlap the ∞ below it, and is left out.
      for (const tick of ticks.filter(
        (n) => n < 0 || (n % gap === 0 && (n || gap === 1 || !lowest)),
      )) {
        const [x, y] = this.pointOf([tick, tick]);
        if (!axis && x > LEFT) context.fillText(tick, x, height - BOTTOM + 12);
        if (axis && y < height - BOTTOM) context.fillText(tick < 0 ? "∞" : tick, LEFT - 14, y);
      }
    });
    context.fillText("moves from the start", (LEFT + width) / 2, height - 13);
    context.rotate(-Math.PI / 2);
    context.fillText(`moves to the ${goalName}`, -(height - BOTTOM) / 2, 13);
    context.rotate(Math.PI / 2);
  }

  #cellSize({ k, width, height }) {
    return [width - LEFT - RIGHT, height - TOP - BOTTOM].map(
      (side, axis) => (k * side) / this.lengths[axis],
    );
  }

  #hasNumbers(camera) {
    const [wide, high] = this.#cellSize(camera);
    return wide > 33 && high > 16;
  }

  *#draw(context, camera) {
    const [wide, high] = this.#cellSize(camera);
    const box = (first, last) => {
      const [[left, bottom], [right, top]] = [first, last].map((cell) =>
        this.pointOf(cell, camera),
      );
      return [left - wide / 2, top - high / 2, right - left + wide, bottom - top + high];
    };
    const sides = Object.entries({ forward: "accent", backward: "goal" }).flatMap(
      ([name, edge], axis) => {
        if (!this.halves || !this.shown[name]) return [];
        const last = this.lengths.map((length, n) =>
          n === axis ? this.halves[name].depth : length - 1 + n * this.lowest,
        );
        return [{ name, edge, area: box([0, axis ? 0 : this.lowest], last) }];
      },
    );
    for (const { name, area } of sides) {
      context.fillStyle = ink(name);
      context.fillRect(...area);
    }
    const gap = Math.min(wide, high) > 7 ? 1 : 0;
    const hasNumbers = this.#hasNumbers(camera);
    Object.assign(context, { font: fontOf(11), textAlign: "center", textBaseline: "middle" });
    const compact = new Intl.NumberFormat("en", { notation: "compact" });
    for (const [index, cell] of this.cells.entries()) {
      const [x, y] = box(cell, cell);
      if (index % BATCH === 0) yield;
      if (x > camera.width || y > camera.height || x + wide < 0 || y + high < 0) continue;
      const share = this.scale.level(cell[2]) / (SHADES - 1);
      context.fillStyle = shade(share);
      context.fillRect(x + gap / 2, y + gap / 2, Math.max(1, wide - gap), Math.max(1, high - gap));
      if (!hasNumbers) continue;
      context.fillStyle = onShade(share);
      context.fillText(compact.format(cell[2]), x + wide / 2, y + high / 2 + 0.5);
    }
    for (const { edge, area } of sides) {
      Object.assign(context, { strokeStyle: ink(edge), lineWidth: 1.5 });
      context.strokeRect(...area);
    }
    if (!hasNumbers || !this.shown.path || this.moves === null) return;
    Object.assign(context, { strokeStyle: ink("text"), lineWidth: 2 });
    for (let step = 0; step <= this.moves; step++) {
      context.strokeRect(...box([step, this.moves - step], [step, this.moves - step]));
    }
  }
}
