// The map's colours and symbols, for the canvas and for its legend alike.

import { circle, svg } from "./dom.js";

export const SHADES = 48;
export const darkness = matchMedia("(prefers-color-scheme: dark)");
const style = getComputedStyle(document.documentElement);
export const ink = (name) => style.getPropertyValue(`--${name}`).trim();
export const fontOf = (pixels) => `${pixels}px ${getComputedStyle(document.body).fontFamily}`;

// The ramp runs from violet to yellow-green and grows steadily lighter, so it needs no colour
// vision. It stops short of the page's own lightness at either end.
const lightness = (share) => (darkness.matches ? 0.5 + 0.43 * share : 0.33 + 0.49 * share);
export const shade = (share) =>
  `oklch(${lightness(share)} ${0.115 + 0.2 * (share - 0.5) ** 2} ${305 - 195 * share})`;
export const onShade = (share) => (lightness(share) > 0.6 ? "#000" : "#fff");

/** The range of the values that are not negative, and `level`, from a value to one of the shades. */
export function scaleOf(values, mayBeLogarithmic) {
  let [least, positive, most] = [Infinity, Infinity, 0];
  for (const value of values) {
    if (value >= 0) [least, most] = [Math.min(least, value), Math.max(most, value)];
    if (value > 0) positive = Math.min(positive, value);
  }
  const logarithmic = mayBeLogarithmic && most > 50 * positive;
  const floor = logarithmic ? Math.max(positive, most / 1e6) : least;
  const stretch = logarithmic ? Math.log : (value) => value;
  const range = stretch(most) - stretch(floor) || 1;
  const level = (value) =>
    Math.round(((stretch(Math.max(value, floor)) - stretch(floor)) / range) * (SHADES - 1));
  return { least: floor, most, logarithmic, level };
}

// Each differs in shape as well as in colour.
const SYMBOLS = {
  start: { d: "M-6-6h12v12h-12z", fill: "text", stroke: "card", width: 1.5 },
  goal: { d: "M0-6 6 0 0 6-6 0z", fill: "goal", stroke: "card", width: 1 },
  hub: { d: "M0-7.5 6.5 4.5h-13z", fill: "card", stroke: "text", width: 1.5 },
  marker: { d: circle([0, 0], 9), stroke: "accent", width: 3, halo: true },
  pointed: { d: circle([0, 0], 7), stroke: "text", width: 1.5 },
  cross: { d: "M-12 0h8m8 0h8M0-12v8m0 8v8", stroke: "text", width: 1.5, halo: true },
  meeting: { d: "M-7-7h14v14h-14z", stroke: "band", width: 3, halo: true },
  nowhere: { d: circle([0, 0], 5), fill: "nowhere" },
  apart: { d: circle([0, 0], 5), fill: "apart" },
  path: { d: "M-9 0h18", stroke: "text", width: 2 },
  band: { d: "M-9 0h18", stroke: "band", width: 6 },
  forward: { d: "M-8-8h16v16h-16z", fill: "forward", stroke: "accent", width: 1 },
  backward: { d: "M-8-8h16v16h-16z", fill: "backward", stroke: "goal", width: 1 },
};

export function key(name) {
  const { d, fill, stroke, width = 0 } = SYMBOLS[name];
  const shape = svg("path", { d, "stroke-width": width });
  shape.style.fill = fill ? `var(--${fill})` : "none";
  shape.style.stroke = stroke ? `var(--${stroke})` : "none";
  return svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": true }, shape);
}

/** Returns a function that draws this symbol at a point. */
export function stamper(context, name, size = 1) {
  const { d, fill, stroke, width, halo } = SYMBOLS[name];
  const [shape, paper, inside, outside] = [new Path2D(d), ink("card"), ink(fill), ink(stroke)];
  return ([x, y]) => {
    context.save();
    context.transform(size, 0, 0, size, x, y);
    Object.assign(context, { fillStyle: inside, strokeStyle: paper, lineWidth: width + 3 });
    if (halo) context.stroke(shape);
    if (fill) context.fill(shape);
    Object.assign(context, { strokeStyle: outside, lineWidth: width });
    context.stroke(shape);
    context.restore();
  };
}

/** Stroke the current path over a wider line of the page's colour, so that it shows on anything. */
export function strokeCased(context, colour, width, casing) {
  Object.assign(context, { strokeStyle: ink("card"), lineWidth: width + casing }).stroke();
  Object.assign(context, { strokeStyle: ink(colour), lineWidth: width }).stroke();
}

/** Draw a shortest path through these points. */
export function trace(context, points) {
  context.lineJoin = context.lineCap = "round";
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  strokeCased(context, "text", 1.6, 1.5);
}
