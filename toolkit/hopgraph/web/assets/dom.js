// Making elements and text. Strings only ever become text nodes or attributes, never markup.

export const $ = (selector, root = document) => root.querySelector(selector);
export const setup = JSON.parse($("main").dataset.setup);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** SVG path data for a circle. */
export const circle = ([x, y], r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const address = (parameters) => `${setup.root}?${new URLSearchParams(parameters)}`;
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Make a pager's buttons call `onTurn` with -1 or 1. Returns a function that labels or hides it. */
export function pager(root, onTurn) {
  $("button:first-child", root).onclick = () => onTurn(-1);
  $("button:last-child", root).onclick = () => onTurn(1);
  return (label) => {
    root.hidden = !label;
    $("span", root).textContent = label;
  };
}
