// A position and those one move away, as a graph of small boards.

import { $, count, pager, svg } from "./dom.js";
import { SIGNS, byMark, crops, endsOf, isLarge, label, thumbnail } from "./draw.js";

const MOST_ON_A_PAGE = 20; // more boards would be too small to read
const HALF = 196; // of the picture's side
const ONE_RING = 14; // more boards than this alternate between two rings

/** The box, centred on the origin, that a cropped board fills if its longer side is `side`. */
function boxFor({ width: across, height: down }, side) {
  const [width, height] = [across, down].map((length) => (side * length) / Math.max(across, down));
  return { x: -width / 2, y: -height / 2, width, height };
}

const framed = (scene, box) => [
  svg("rect", { class: "backing", ...box }), // hides the lines where hexagons leave a gap
  thumbnail(scene, box),
  svg("rect", { class: "frame", rx: 2, ...box }),
];

/** Returns a function that waits until no click is under way in `root`, as a redraw would lose it. */
function betweenClicks(root) {
  let released = Promise.resolve();
  root.addEventListener("pointerdown", () => {
    released = new Promise((resolve) => {
      for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
        addEventListener(name, () => setTimeout(resolve), { once: true });
      }
    });
  });
  return () => released;
}

/** Make the boards one stop for Tab, with the arrows to go round them. */
function walkByArrows(root) {
  const turns = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  root.addEventListener("keydown", (event) => {
    if (!turns[event.key] || event.altKey) return;
    const nodes = [...root.querySelectorAll("a")];
    nodes.at((nodes.indexOf(event.target) + turns[event.key]) % nodes.length).focus();
    event.preventDefault();
  });
}

/** Draw `here` in `root`, with the moves that are `shown` in a ring around it. */
function drawRing(root, here, shown, linkTo) {
  const staggered = shown.length > ONE_RING;
  const side = staggered ? Math.min(54, 1020 / shown.length) : Math.min(72, 700 / shown.length);
  const places = new Map(
    shown.map(({ index }, turn) => {
      const radius = HALF - side / 2 - (staggered && turn % 2 ? side * 1.2 : 0);
      const angle = (2 * Math.PI * turn) / shown.length;
      const [x, y] = [Math.sin(angle), -Math.cos(angle)];
      // The ring is a squircle, whose corners have the room that square boards need.
      const stretch = radius / (x ** 4 + y ** 4) ** 0.25;
      return [index, [x * stretch, y * stretch]];
    }),
  );
  const line = (name, [x1, y1], [x2, y2]) => svg("line", { class: name, x1, y1, x2, y2 });
  const links = here.links
    .filter((ends) => ends.every((end) => places.has(end)))
    .map(([a, b]) => line("link", places.get(a), places.get(b)));
  const spokes = shown.map(({ index, mark }) =>
    line(`spoke ${mark ?? "unmarked"}`, [0, 0], places.get(index)),
  );
  const results = shown.map(({ scene }) => scene);
  const [middle, ...scenes] = crops([here.scene, ...results]);
  const nodes = shown.map(({ index, mark, result, text, route, kind }, turn) => {
    // A cropped board does not show where its move is, nor does any picture show a move's name.
    const caption = route.length ? isLarge && endsOf({ route }) : kind;
    const title = mark ? `${text}: ${mark}` : text;
    const box = boxFor(scenes[turn].crop, side);
    const sign = svg(
      "g",
      { class: "sign", transform: `translate(${-box.x + 2} ${box.y - 2})` },
      svg("circle", { r: 6.5 }),
      label(SIGNS[mark] ?? "", [0, 0], 7.5),
    );
    return svg(
      "a",
      {
        class: `node ${mark ?? "unmarked"}`,
        href: linkTo(result),
        tabindex: turn ? -1 : 0,
        "aria-label": title,
        "data-position": result,
      },
      svg(
        "g",
        { transform: `translate(${places.get(index).join(" ")})` },
        svg("title", {}, title),
        ...framed(scenes[turn], box),
        ...(caption
          ? [label(caption, [0, 8 - box.y], route.length ? 7.5 : 11, { class: "caption" })]
          : []),
        ...(mark ? [sign] : []),
      ),
    );
  });
  const focused = [...root.querySelectorAll("a")].indexOf(document.activeElement);
  const centre = svg("g", { class: "centre" }, ...framed(middle, boxFor(middle.crop, 78)));
  root.replaceChildren(...links, ...spokes, centre, ...nodes);
  if (focused >= 0) (nodes[focused] ?? nodes[0])?.focus({ preventScroll: true });
}

export class Neighbourhood {
  #graph = $("#graph");
  #noClick = betweenClicks(this.#graph);
  #label = pager($("#around .pager"), (turn) => this.#draw(this.#page + turn));
  #here = null;
  #moves = [];
  #page = 0;

  /**
   * `linkTo` gives the address that starts from a neighbour, and `onWalk` is called with the move
   * that is clicked and the position that it is from. `onTouch` is called when a press begins.
   */
  constructor({ linkTo, onWalk, onTouch }) {
    this.linkTo = linkTo;
    this.#graph.onclick = (event) => {
      const link = event.target.closest("a");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const move = this.#moves.find(({ result }) => result === link.dataset.position);
      if (event.detail < 2) onWalk(move, this.#here); // a double click walks once
    };
    $("#around").addEventListener("pointerdown", onTouch);
    walkByArrows(this.#graph);
  }

  /** Fade the picture, and take no clicks, until the next `show`. */
  outdate() {
    this.#graph.classList.add("stale");
  }

  clear(reason) {
    this.#graph.replaceChildren();
    this.#label("");
    $("#around-note").textContent = reason;
  }

  /** Show a position from position.json, with its moves' marks if they are known yet. */
  async show(here, marks, remark, signal) {
    await this.#noClick();
    signal.throwIfAborted();
    const page = here === this.#here ? this.#page : 0;
    this.#here = here;
    // Boards keep their places when the marks arrive, unless a closer one could be on a later page.
    this.#moves = byMark(here.moves, marks, MOST_ON_A_PAGE);
    this.#draw(page);
    this.#graph.classList.remove("stale");
    $("#around-note").textContent = count(here.moves.length, "legal move") + remark;
  }

  #draw(page) {
    const total = this.#moves.length;
    const pages = Math.ceil(total / MOST_ON_A_PAGE) || 1;
    this.#page = (page + pages) % pages;
    const [first, end] = [0, 1].map((next) => Math.ceil(((this.#page + next) * total) / pages));
    drawRing(this.#graph, this.#here, this.#moves.slice(first, end), this.linkTo);
    this.#label(pages > 1 ? `${first + 1} to ${end} of ${total}` : "");
  }
}
