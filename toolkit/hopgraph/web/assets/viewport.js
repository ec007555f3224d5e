// A canvas to pan and zoom by mouse, touch and keyboard. It knows nothing of what is drawn: a point
// (px, py) of the picture as fitted is at (k * px + x, k * py + y), in CSS pixels.

import { clamp } from "./dom.js";

const DRAG_PIXELS = 5;
const KEY_PIXELS = 40;
const KEY_ZOOM = 1.5;
const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [1, 0], ArrowRight: [-1, 0] };

export class Viewport {
  k = 1;
  x = 0;
  y = 0;
  mostZoom = 1;
  #pointers = new Map();
  #isClick = false; // until the present gesture moves, or gains a second finger
  #frame = null;

  /** `onPoint` (hover) and `onPick` get a point and a radius. `onPoint(null)` ends the hover. */
  constructor(canvas, { onPaint, onPoint, onPick }) {
    Object.assign(this, { canvas, onPaint, onPoint, onPick });
    const listen = (name, handler) => canvas.addEventListener(name, handler, { passive: false });
    listen("pointerdown", (event) => this.#down(event));
    listen("pointermove", (event) => this.#move(event));
    listen("pointerup", (event) => this.#up(event));
    listen("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    listen("pointerleave", () => onPoint(null));
    listen("keydown", (event) => this.#key(event));
    for (const name of ["focus", "blur"]) listen(name, () => (onPoint(null), this.repaint()));
    listen("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      // A pinch on a trackpad comes as small turns of the wheel, with Ctrl.
      this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.#pointOf(event));
    });
    new ResizeObserver(() => this.#measure()).observe(canvas);
    this.#measure();
  }

  get centre() {
    return [this.width / 2, this.height / 2];
  }

  fit() {
    this.#set(1, 0, 0);
  }

  zoom(factor, [x, y] = this.centre) {
    const by = clamp(this.k * factor, 1, this.mostZoom) / this.k;
    this.#set(this.k * by, x - (x - this.x) * by, y - (y - this.y) * by);
  }

  pan(right, down) {
    this.#set(this.k, this.x + right, this.y + down);
  }

  /** Bring a point of the canvas to the centre, unless it is in sight. */
  reveal([x, y]) {
    if (x > 0 && x < this.width && y > 0 && y < this.height) return;
    this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  repaint() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      const context = this.canvas.getContext("2d");
      context.clearRect(0, 0, this.canvas.width, this.canvas.height);
      context.save();
      context.scale(this.density, this.density);
      this.onPaint(context);
      context.restore();
    });
  }

  /** The offset is clamped so that the centre of the canvas is always on the picture. */
  #set(k, x, y) {
    const kept = (value, length) => clamp(value, length / 2 - k * length, length / 2);
    Object.assign(this, { k, x: kept(x, this.width), y: kept(y, this.height) });
    this.onPoint(null);
    this.repaint();
  }

  #measure() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === this.width && height === this.height) return;
    // The zoom stays, and so does the part of the picture that is in the centre.
    const [x, y] = [(this.x * width) / (this.width || 1), (this.y * height) / (this.height || 1)];
    Object.assign(this, { width, height, x, y, density: Math.min(devicePixelRatio, 2) });
    this.canvas.width = Math.round(width * this.density);
    this.canvas.height = Math.round(height * this.density);
    this.repaint();
  }

  #pointOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #down(event) {
    if (event.button) return;
    this.#isClick = !this.#pointers.size;
    this.#pointers.set(event.pointerId, this.#pointOf(event));
    this.canvas.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const [now, before] = [this.#pointOf(event), this.#pointers.get(event.pointerId)];
    if (!before) return this.onPoint(now, 12);
    const shift = [now[0] - before[0], now[1] - before[1]];
    if (this.#isClick && Math.hypot(...shift) < DRAG_PIXELS) return;
    this.#isClick = false;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (!other) return this.pan(...shift);
    const span = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    this.pan(shift[0] / 2, shift[1] / 2);
    this.zoom(span(now) / span(before), [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2]);
  }

  #up(event) {
    if (!this.#pointers.delete(event.pointerId) || !this.#isClick) return;
    this.onPick(this.#pointOf(event), event.pointerType === "touch" ? 24 : 12);
  }

  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key, shiftKey } = event;
    if (ARROWS[key]) this.pan(...ARROWS[key].map((way) => way * KEY_PIXELS * (shiftKey ? 0.2 : 1)));
    else if (key === "+" || key === "=") this.zoom(KEY_ZOOM);
    else if (key === "-") this.zoom(1 / KEY_ZOOM);
    else if (key === "0") this.fit();
    else if (key === "Enter" || key === " ") this.onPick(this.centre, Infinity);
    else return;
    event.preventDefault();
    this.onPoint(this.centre, KEY_PIXELS);
  }
}
