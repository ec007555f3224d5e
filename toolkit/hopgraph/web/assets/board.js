// A board to play on or to set up, by drag, click or keyboard. It knows no rules. In play, the
// legal moves are handed to it. In setting up, a piece may go to any free place of its kind.
// Each drag, click or key becomes a "wish" (see wishes.js). In play, wishes queue until the legal
// moves of their position have arrived, so quick input is never lost.

import { $, clamp, setup, svg } from "./dom.js";
import {
  SIGNS,
  figure,
  goalPlaces,
  label,
  middleOf,
  numberedBoard,
  shiftsOf,
  underlay,
} from "./draw.js";
import { among, apart, cells, cols, everySquare, minus, nearestSquare } from "./lattice.js";
import { placeAt, plus, pointOf, rows, same } from "./lattice.js";
import { anchorOf, isIdle, optionFor, optionsFor, pieceAt, placed, squaresAt } from "./wishes.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const DRAG_PIXELS = 5;
const MARK_RADIUS = 0.3;
const { kinds, walls, stones, omitted, identical, discs, steers, player } = setup.terrain;

const nameOf = (piece) => (identical || !piece ? "That piece" : piece.mark);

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
  #given = null; // the arguments of the last `show`
  #position = null; // its text, or a legal move's result; null after an edit
  #scene = null;
  #moves = null; // of that position, once they are known
  #marks = {};
  #isPartial = false; // whether there are legal moves besides those
  #wishes = []; // made in play before the moves were known, and drawn as if they were legal
  #pieces = []; // those drawn, each with its `element`
  #selected = null;
  #cursor = null;
  #press = null;
  #playing = false;

  /**
   * `onMove` gets each legal move, and `onEdit` each scene that is set up. `onTouch` is called
   * when the user starts on either. `hint` follows the message for an illegal move.
   */
  constructor(root, { onMove, onEdit, onTouch, hint = "" }) {
    Object.assign(this, { root, onMove, onEdit, onTouch, hint });
    this.refusal = $(".refusal", root.parentElement);
    this.layers = { under: svg("g"), goal: svg("g"), pieces: svg("g"), targets: svg("g") };
    this.playing = Boolean(onMove);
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

  set playing(isOn) {
    this.#playing = isOn;
    this.#wishes = [];
    this.root.classList.toggle("setting-up", !isOn);
    this.refusal.textContent = "";
    if (this.#scene) this.#arrange();
  }

  /** Show the scene of a position or a goal. Its text is never parsed here. */
  show(text, scene) {
    if (text !== this.#position) {
      [this.#moves, this.#wishes] = [null, []];
      this.refusal.textContent = "";
    }
    this.#given = [text, scene];
    [this.#position, this.#scene] = this.#given;
    this.root.dataset.position = text;
    this.#arrange();
  }

  /** Take back what was done since the last `show`. */
  restore() {
    this.#wishes = [];
    if (this.#given) this.show(...this.#given);
  }

  /**
   * Outline the squares on which a goal wants pieces. A goal that places every piece is outlined
   * only if there are at most two kinds, as more outlines would clutter the board.
   */
  aim({ look, pieces }) {
    const wanted = look.places.length || kinds.length > 2 ? look.places : pieces;
    this.layers.goal.replaceChildren(...goalPlaces(wanted));
  }

  /** The legal moves of a position, and their marks by result. */
  offer(position, moves, marks, isPartial) {
    if (position !== this.#position) return; // the board has moved on
    [this.#moves, this.#marks, this.#isPartial] = [moves, marks, isPartial];
    this.#settle();
  }

  /** Do something once the wishes that are waiting have been settled. */
  later(action) {
    if (this.#wishes.length) this.#wishes.push({ action });
    else action();
  }

  #wish(wish) {
    if (isIdle(wish, this.#playing)) return;
    this.onTouch();
    this.refusal.textContent = "";
    if (this.#playing) {
      this.#wishes.push(wish);
      if (!wish.way) this.#selected = null;
      return this.#settle();
    }
    const scene = placed(wish, this.#scene);
    if (!scene) {
      this.refusal.textContent = `${nameOf(this.#at(wish.from))} has no room there.`;
      return;
    }
    [this.#position, this.#scene, this.#moves, this.#selected] = [null, scene, null, null];
    this.#arrange();
    this.onEdit(scene);
  }

  /** Grant or refuse the oldest wish, if the legal moves are known. */
  #settle() {
    while (this.#wishes[0]?.action) {
      const [{ action }, ...rest] = this.#wishes;
      action();
      this.#wishes = rest; // the action may have shown another position, which clears the queue
    }
    const scene = this.#scene;
    const wish = this.#moves && this.#wishes.shift();
    const { move, to } = (wish && optionFor(wish, scene, this.#moves)) || {};
    if (move) {
      [this.#position, this.#scene, this.#moves] = [move.result, move.scene, null];
    } else if (wish && !wish.only) {
      const name = nameOf(pieceAt(scene.pieces, wish.from));
      const cause = this.#isPartial ? " on this map." : `: that is not a legal move. ${this.hint}`;
      this.refusal.textContent = `${name} cannot move ${wish.way ? "that way." : `there${cause}`}`;
      // Later drags assumed that it was legal.
      this.#wishes = this.#wishes.filter(({ to, cover }) => !to && !cover);
    }
    const wasLifted = this.#selected;
    this.#arrange();
    if (move && wish.way) {
      this.#cursor = to;
      this.#select(wasLifted && this.#at(to));
    }
    if (move) this.onMove(move);
    else if (wish && !wish.way && !this.#press) this.#select(this.#at(wish.from)); // to show its moves
    if (wish && this.#wishes.length) this.#settle();
  }

  /** Pieces keep their elements, so that those that move glide. */
  #arrange() {
    const scene = this.#wishes.reduce((now, wish) => placed(wish, now) ?? now, this.#scene);
    const lifted = this.#selected && anchorOf(this.#selected);
    const spare = new Set(this.#pieces);
    const origin = (piece) => shiftsOf(scene).find(([, to]) => same(to, anchorOf(piece)))?.[0];
    // Give each piece an old element of its kind: the one that was at its move's origin, or else
    // the one on its square, or else any.
    const tests = [
      (piece, old) => same(anchorOf(old), origin(piece) ?? anchorOf(piece)),
      (piece, old) => same(anchorOf(old), anchorOf(piece)),
      () => true,
    ];
    const kept = [];
    for (const test of tests) {
      scene.pieces.forEach((piece, index) => {
        kept[index] ??= [...spare].find((old) => old.kind === piece.kind && test(piece, old));
        spare.delete(kept[index]);
      });
    }
    this.#pieces = scene.pieces.map((piece, index) => {
      const [old, drawn] = [kept[index], figure(piece)];
      if (!old) return { ...piece, element: this.layers.pieces.appendChild(drawn) };
      if (old.mark !== piece.mark) old.element.replaceChildren(...drawn.children);
      old.element.classList.toggle("moved", piece.moved);
      return Object.assign(old, piece);
    });
    for (const { element } of spare) element.remove();
    if (lifted && this.#at(lifted) !== this.#selected) this.#selected = null;
    const own = this.#playing && steers && this.#pieces.find(({ kind }) => kind === player);
    if (own) this.#cursor = anchorOf(own);
    this.#cursor ??= scene.pieces[0]?.squares[0] ?? [1, 1];
    this.layers.under.replaceChildren(...underlay(scene));
    this.#draw();
  }

  #at(square) {
    return pieceAt(this.#pieces, square);
  }

  #select(piece) {
    this.#selected = piece ?? null;
    this.#draw();
  }

  /**
   * The lifted piece's moves, each with the `spot` of its mark. That is where the move takes the
   * piece's letter or, if a drag has lifted it, the point that is held. So a mark never shifts.
   */
  #offered() {
    const piece = this.#selected;
    if (!piece || !this.#playing || !this.#moves) return [];
    const grip =
      this.#press?.dragging && !this.#press.wasLifted ? this.#press.grip : middleOf(piece);
    return optionsFor(this.#moves, anchorOf(piece)).map((option) => ({
      ...option,
      spot: plus(option.to, grip),
    }));
  }

  #draw() {
    for (const piece of this.#pieces) {
      if (!(this.#press?.dragging && this.#press.piece === piece))
        translate(piece.element, anchorOf(piece));
      piece.element.classList.toggle("selected", piece === this.#selected);
    }
    if (this.#cursor) translate(this.ring, this.#cursor);
    const targets = this.#offered().map(({ move, spot }) => {
      const mark = this.#marks[move.result];
      return svg(
        "g",
        { class: `target ${mark ?? "unmarked"}`, transform: `translate(${pointOf(spot)})` },
        svg("title", {}, mark ? `${move.text}: ${mark}` : move.text),
        svg("circle", { r: MARK_RADIUS }),
        label(SIGNS[mark] ?? "", [0, 0], 0.32),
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
    const wasLifted = piece === this.#selected;
    this.#press = { square, piece, grip, wasLifted, x: event.clientX, y: event.clientY };
    this.root.setPointerCapture(event.pointerId);
  }

  #markedAt(place) {
    return this.#offered().find(({ spot }) => apart(spot, place) < MARK_RADIUS + 0.05);
  }

  /** Where the dragged piece's anchor is. Over a move's mark, it snaps to that move's landing. */
  #dragged(event) {
    const marked = this.#markedAt(this.#point(event));
    if (marked) return marked.to;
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
      this.#select(press.piece);
    }
    translate(press.piece.element, this.#dragged(event));
  }

  #up(event) {
    const press = this.#press;
    if (!press) return;
    const place = press.dragging ? this.#dragged(event) : this.#point(event);
    this.#release();
    if (press.dragging) {
      this.#cursor = nearestSquare(place).map((at, axis) => clamp(at, 1, [rows, cols][axis]));
      return this.#wish({ from: anchorOf(press.piece), to: place });
    }
    if (!same(nearestSquare(place), press.square)) return;
    const marked = this.#markedAt(place);
    const areTiles = !discs && this.#pieces.every(({ squares }) => squares.length === 1);
    if (!marked && areTiles && this.#playing && press.piece && !press.wasLifted) {
      this.#cursor = press.square;
      return this.#wish({ from: anchorOf(press.piece), only: true });
    }
    if (!marked) return this.#choose(press.square);
    this.#cursor = marked.to;
    this.#wish({ from: anchorOf(this.#selected), to: marked.to });
  }

  #release() {
    this.#press?.piece?.element.classList.remove("dragged");
    this.#press = null;
    this.#draw();
  }

  /** The lifted piece's legal move that newly covers a square, if there is one. */
  #moveOnto(square) {
    const lifted = this.#selected;
    if (!lifted || among(lifted.squares, square)) return undefined;
    return this.#offered().find(({ to }) => among(squaresAt(lifted, to), square))?.move;
  }

  /** Lift the piece on a square, or move the lifted one as little as will cover that square. */
  #choose(square) {
    const [piece, lifted] = [this.#at(square), this.#selected];
    if (!among(everySquare, square)) return;
    this.#cursor = square;
    if (piece && !this.#moveOnto(square)) {
      this.onTouch();
      this.refusal.textContent = "";
      this.#select(piece === lifted ? null : piece);
    } else if (lifted) {
      this.#wish({ from: anchorOf(lifted), cover: square });
    }
  }

  /** The piece that the arrow keys move. Without one, they move the cursor. */
  #steered() {
    if (!this.#playing || !steers) return null;
    return this.#pieces.find(({ kind }) => kind === player) ?? this.#selected;
  }

  /** Take the keyboard focus, if the arrow keys play this puzzle. */
  invite() {
    if (this.#playing && steers && player !== null) this.root.focus({ preventScroll: true });
  }

  /** Take an arrow key that was pressed elsewhere in the page, if it moves a piece. */
  steer(event) {
    if (this.#steered()) this.#key(event);
  }

  #key(event) {
    if (!this.#cursor || event.altKey || event.ctrlKey || event.metaKey) return;
    const arrow = ARROWS[event.key];
    const [row, col] = this.#cursor;
    const steered = arrow && this.#steered();
    // An earlier key may yet move the piece, so its square is read when the wish is settled.
    if (steered)
      this.#wish({
        way: arrow,
        get from() {
          return anchorOf(steered);
        },
      });
    else if (arrow) this.#cursor = [clamp(row + arrow[0], 1, rows), clamp(col + arrow[1], 1, cols)];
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
    const move = this.#moveOnto(this.#cursor);
    if (move) return `legal ${move.kind} ${this.#marks[move.result] ?? ""}`;
    if (among([...walls, ...stones, ...omitted], this.#cursor)) return "obstacle";
    return among(this.#scene.anything ?? [], this.#cursor) ? "anything" : "empty";
  }
}
