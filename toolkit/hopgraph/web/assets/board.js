// A board to edit by drag, click or keyboard. It knows no rules: a piece may go to any free place
// that the server lists for its kind, and the moves to mark as legal are handed to it.

import { $, clamp, setup, svg } from "./dom.js";
import { SIGNS, after, figure, numberedBoard, underlay } from "./draw.js";
import { among, apart, cells, cols, minus, nearestSquare, placeAt, plus } from "./lattice.js";
import { pointOf, rows, same } from "./lattice.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const DRAG_PIXELS = 5;
const { kinds, walls, stones, identical } = setup.terrain;

const anchorOf = (piece) => piece.squares[0];
const squaresAt = (piece, anchor) =>
  piece.squares.map((at) => plus(at, minus(anchor, anchorOf(piece))));
/** A key that is equal for scenes with the same kinds of piece on the same squares. */
const arrangement = (scene) =>
  String(scene?.pieces.map((p) => [p.kind, anchorOf(p)].join()).sort());

function translate(element, square) {
  const [x, y] = pointOf(square);
  element.style.transform = `translate(${x}px,${y}px)`;
}

/** Clamp a dragged piece to the box around its kind's places, which keeps a vehicle on its line. */
const withinReach = ({ kind }, wanted) =>
  wanted.map((value, axis) => {
    const all = kinds[kind].places.map((anchor) => anchor[axis]);
    return clamp(value, Math.min(...all), Math.max(...all));
  });

export class Board {
  #scene = null;
  #given = null; // the arguments of the last `show`
  #pieces = []; // the scene's, each with its `element`
  #moves = [];
  #marks = {};
  #selected = null;
  #cursor = null;
  #press = null;

  /**
   * `onChange` gets each new scene, and the result if a legal move made it. `onTouch` is called when
   * the user starts on an edit. With `legalOnly`, a piece makes only the moves on offer.
   */
  constructor(root, { onChange, onTouch, legalOnly = false }) {
    Object.assign(this, { root, onChange, onTouch, legalOnly });
    this.layers = { under: svg("g"), pieces: svg("g"), targets: svg("g") };
    this.ring = svg("path", { class: "cursor", d: cells([[0, 0]]) });
    const { viewBox, elements } = numberedBoard();
    root.setAttribute("viewBox", viewBox);
    root.append(...elements, ...Object.values(this.layers), this.ring);
    root.addEventListener("pointerdown", (event) => this.#down(event));
    root.addEventListener("pointermove", (event) => this.#drag(event));
    root.addEventListener("pointerup", (event) => this.#up(event));
    root.addEventListener("pointercancel", () => this.#release());
    root.addEventListener("keydown", (event) => this.#key(event));
    // A finger on a piece drags it; anywhere else it scrolls the page.
    root.addEventListener("touchstart", (event) => this.#press?.piece && event.preventDefault(), {
      passive: false,
    });
  }

  /** Show the scene of a position or a goal. Its text is never parsed here. */
  show(text, scene) {
    this.#given = [text, scene];
    this.root.dataset.position = text;
    this.#arrange(scene);
  }

  /** Take back what was edited since the last `show`. */
  undo() {
    this.show(...this.#given);
  }

  /** The legal moves of the position shown, and their marks by result. */
  offer(moves, marks) {
    if (arrangement(this.#scene) !== arrangement(this.#given?.[1])) return; // edited since
    this.#moves = moves;
    this.#marks = marks;
    this.#draw();
  }

  /** Pieces keep their elements, so that the one that moves glides. */
  #arrange(scene) {
    if (arrangement(scene) !== arrangement(this.#scene)) [this.#selected, this.#moves] = [null, []];
    const spare = new Set(this.#pieces);
    const take = (fits) => {
      const found = [...spare].find(fits);
      spare.delete(found);
      return found;
    };
    const stayed = scene.pieces.map((piece) =>
      take((old) => old.kind === piece.kind && same(anchorOf(old), anchorOf(piece))),
    );
    this.#pieces = scene.pieces.map((piece, index) => {
      const kept = stayed[index] ?? take((old) => old.kind === piece.kind);
      const drawn = figure(piece);
      if (!kept) return { ...piece, element: this.layers.pieces.appendChild(drawn) };
      if (kept.mark !== piece.mark) kept.element.replaceChildren(...drawn.children);
      kept.element.classList.toggle("moved", piece.moved);
      return Object.assign(kept, piece);
    });
    for (const { element } of spare) element.remove();
    this.#scene = scene;
    this.#cursor ??= scene.pieces[0]?.squares[0] ?? [1, 1];
    this.layers.under.replaceChildren(...underlay(scene));
    this.#draw();
  }

  #at(square) {
    return this.#pieces.find((piece) => among(piece.squares, square));
  }

  /**
   * The lifted piece's moves, each with the `spot` where its mark is drawn and can be clicked. That
   * is a square that the piece would newly cover and, if possible, not another move's spot.
   */
  #offered() {
    const piece = this.#selected;
    const own = this.#moves.filter(({ route }) => piece && same(route[0], anchorOf(piece)));
    const length = ({ route }) => apart(route[0], route.at(-1));
    const away = (square) => Math.min(...piece.squares.map((each) => apart(each, square)));
    const spots = [];
    return own
      .sort((a, b) => length(a) - length(b))
      .map((move) => {
        const ahead = squaresAt(piece, move.route.at(-1)).sort((a, b) => away(b) - away(a));
        spots.push(ahead.find((square) => away(square) && !among(spots, square)) ?? ahead[0]);
        return { ...move, spot: spots.at(-1) };
      });
  }

  #draw() {
    for (const piece of this.#pieces) {
      if (!(this.#press?.dragging && this.#press.piece === piece))
        translate(piece.element, anchorOf(piece));
      piece.element.classList.toggle("selected", piece === this.#selected);
    }
    if (this.#cursor) translate(this.ring, this.#cursor);
    const targets = this.#offered().map((move) => {
      const mark = this.#marks[move.result];
      return svg(
        "g",
        { class: `target ${mark ?? "unmarked"}`, transform: `translate(${pointOf(move.spot)})` },
        svg("title", {}, mark ? `${move.text}: ${mark}` : move.text),
        svg("circle", { r: 0.3 }),
        svg("text", {}, SIGNS[mark] ?? ""),
      );
    });
    this.layers.targets.replaceChildren(...targets);
  }

  #point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.root.getScreenCTM().inverse(),
    );
    return placeAt(x, y);
  }

  #down(event) {
    if (event.button) return;
    const point = this.#point(event);
    const square = nearestSquare(point);
    // A piece that is still gliding can be caught where it is drawn.
    const piece =
      this.#pieces.find(({ element }) => element.contains(event.target)) ?? this.#at(square);
    if (piece) this.onTouch();
    // A block is held where it was caught, and a single square by its centre.
    const grip =
      piece?.squares.length > 1 && among(piece.squares, square)
        ? minus(point, anchorOf(piece))
        : [0, 0];
    this.#press = { square, piece, grip, x: event.clientX, y: event.clientY };
    this.root.setPointerCapture(event.pointerId);
  }

  /** Where the anchor of the dragged piece is. */
  #dragged(event) {
    const { piece, grip } = this.#press;
    const wanted = minus(this.#point(event), grip);
    return piece.squares.length > 1 ? withinReach(piece, wanted) : wanted;
  }

  #drag(event) {
    const press = this.#press;
    if (!press?.piece) return;
    if (!press.dragging) {
      if (Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_PIXELS) return;
      press.dragging = true;
      press.piece.element.classList.add("dragged");
      this.layers.pieces.append(press.piece.element); // above the others
      this.#selected = press.piece;
      this.#draw();
    }
    translate(press.piece.element, this.#dragged(event));
  }

  #up(event) {
    const press = this.#press;
    if (!press) return;
    const square = nearestSquare(press.dragging ? this.#dragged(event) : this.#point(event));
    this.#release();
    if (press.dragging) this.#drop([square]);
    else if (same(square, press.square)) this.#choose(square);
  }

  #release() {
    this.#press?.piece?.element.classList.remove("dragged");
    this.#press = null;
    this.#draw();
  }

  /** Lift the piece on a square, or move the lifted one as little as will cover that square. */
  #choose(square) {
    const [piece, lifted] = [this.#at(square), this.#selected];
    if (piece) {
      this.onTouch();
      this.#selected = piece === lifted ? null : piece;
      this.#cursor = square;
      this.#draw();
    } else if (lifted) {
      const marked = this.#offered().filter(({ spot }) => same(spot, square));
      const covering = lifted.squares.map((own) => plus(anchorOf(lifted), minus(square, own)));
      covering.sort((a, b) => apart(a, anchorOf(lifted)) - apart(b, anchorOf(lifted)));
      this.#drop([...marked.map(({ route }) => route.at(-1)), ...covering], square);
    }
  }

  /** Put the lifted piece's anchor on the first of these squares where it may stand. */
  #drop(anchors, cursor) {
    const piece = this.#selected;
    if (!piece) return;
    const moveTo = (anchor) => this.#offered().find(({ route }) => same(route.at(-1), anchor));
    const isFree = (anchor) =>
      among(kinds[piece.kind].places, anchor) &&
      !same(anchor, anchorOf(piece)) &&
      squaresAt(piece, anchor).every((square) => (this.#at(square) ?? piece) === piece);
    const anchor = anchors.find(this.legalOnly ? moveTo : isFree);
    if (!anchor) return;
    const result = moveTo(anchor)?.result;
    const { pieces, anything } = after(this.#scene, [anchorOf(piece), anchor]);
    const scene = { pieces: pieces.map((each) => ({ ...each, moved: false })), route: [] };
    // In a pattern, what a piece leaves behind may hold anything.
    const covered = squaresAt(piece, anchor);
    if (anything)
      scene.anything = [...anything, ...piece.squares].filter((at) => !among(covered, at));
    this.#cursor = cursor ?? anchor;
    this.#arrange(scene);
    this.onChange(scene, result);
  }

  #key(event) {
    if (!this.#cursor || event.altKey || event.ctrlKey || event.metaKey) return;
    const arrow = ARROWS[event.key];
    const [row, col] = this.#cursor;
    if (arrow) this.#cursor = [clamp(row + arrow[0], 1, rows), clamp(col + arrow[1], 1, cols)];
    else if (event.key === "Enter" || event.key === " ") this.#choose(this.#cursor);
    else if (event.key === "Escape") this.#selected = null;
    else return;
    event.preventDefault();
    this.#draw();
    $("#spoken").textContent = `Row ${this.#cursor[0]}, column ${this.#cursor[1]}: ${this.#what()}`;
  }

  #what() {
    const piece = this.#at(this.#cursor);
    const name = identical ? "piece" : `piece ${piece?.mark}`;
    if (piece) return piece === this.#selected ? `lifted ${name}` : name;
    const move = this.#offered().find(({ spot }) => same(spot, this.#cursor));
    if (move) return `legal ${move.kind} ${this.#marks[move.result] ?? ""}`;
    if (among([...walls, ...stones], this.#cursor)) return "obstacle";
    return among(this.#scene.anything ?? [], this.#cursor) ? "anything" : "empty";
  }
}
