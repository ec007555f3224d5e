// Pictures of the server's scenes. A scene has `pieces`, each with a mark, a kind and its squares,
// of which the first is its anchor; and the `route` of the piece that has just moved. A drawn move
// may add what it `pushed`, what was `taken`, and the `walk` of free moves before it. The scene of
// a pattern also has the squares that may hold `anything`. Where pieces are not dragged, a scene
// may have a `board` of its own, or only the state's `text`.

import { circle, clamp, setup, svg } from "./dom.js";
import { TWO_BY_TWO, among, boxAround, cells, cols, hexagonal } from "./lattice.js";
import { minus, plus, pointOf, rows, squaresOf, wholeBoard } from "./lattice.js";

export const SIGNS = { closer: "▼", level: "=", farther: "▲", loses: "✕" };
const { identical, discs, dragged } = setup.terrain;

const FONT_PIXELS = 16; // of all text on a board, before it is scaled

let places = []; // where the goal wants the pieces that it names

/** Take the pieces' colours and the goal's places from a look. The colours change at once. */
export function adopt(look) {
  places = look.places;
  look.paints.forEach((paint, kind) => {
    for (const [part, colour] of Object.entries(paint))
      document.documentElement.style.setProperty(`--${part}-${kind}`, colour ?? "transparent");
  });
}
adopt(setup.look);

function painted(element, kind) {
  for (const part of identical ? [] : ["fill", "ink", "edge"])
    element.style.setProperty(`--${part}`, `var(--${part}-${kind})`);
  return element;
}

/** Text centred on a point. It is scaled down, as WebKit misplaces and clips a very small font. */
export function label(text, point, size, attributes = {}) {
  const transform = `translate(${point}) scale(${size / FONT_PIXELS})`;
  return svg("text", { "font-size": FONT_PIXELS, transform, dy: ".35em", ...attributes }, text);
}

/** The `[from, to]` of each piece that the scene's move has shifted. */
export const shiftsOf = ({ route, pushed = [] }) =>
  route.length ? [[route[0], route.at(-1)], ...pushed] : [];

/** A move's two ends, for a caption, if it has a route. */
export const endsOf = ({ route }) => (route.length ? `${route[0]} → ${route.at(-1)}` : "");

/** The moves, each with its `mark`. If there are more than `most`, the closer ones come first. */
export function byMark(moves, marks, most) {
  const markOf = ({ result }) => (Object.hasOwn(marks, result) ? marks[result] : undefined);
  const marked = moves.map((move) => ({ ...move, mark: markOf(move) }));
  const rank = ({ mark }) => [...Object.keys(SIGNS), undefined].indexOf(mark);
  return moves.length > most ? marked.sort((a, b) => rank(a) - rank(b)) : marked;
}

const inReadingOrder = ({ pieces }) =>
  [...pieces].sort(({ squares: [a] }, { squares: [b] }) => a[0] - b[0] || a[1] - b[1]);

/** The pieces' marks in reading order. Given these, position.json keeps each block's mark. */
export const marksOf = (scene) =>
  inReadingOrder(scene)
    .map(({ mark }) => mark)
    .join("");

/** The scene with these marks on its pieces, in reading order. An empty string changes nothing. */
export function named(scene, marks) {
  const [order, letters] = [inReadingOrder(scene), [...marks]];
  const renamed = (piece) => ({ ...piece, mark: letters[order.indexOf(piece)] ?? piece.mark });
  return { ...scene, pieces: scene.pieces.map(renamed) };
}

function outlinesOf(board) {
  const squares = squaresOf(board);
  return {
    ground: hexagonal ? cells(squares) : `M.5 .5h${board.cols}v${board.rows}H.5z`, // seamless
    ...(hexagonal
      ? { lattice: cells(squares) }
      : { shade: cells(squares.filter(([row, col]) => (row + col) % 2)) }),
    wall: cells(board.walls),
    stone: board.stones.map((at) => `M${pointOf(at)}m0-.38l.38 .38-.38 .38-.38-.38z`).join(""),
  };
}

const usualOutlines = outlinesOf(setup.terrain);
const ownBoard = (scene) => !dragged && scene.board;

const ground = (outlines = usualOutlines) =>
  svg("g", {}, ...Object.entries(outlines).map(([name, d]) => svg("path", { class: name, d })));

const LONGEST_CARD = 96; // characters

/** A state's text, as large as fits on a card three wide and two high. */
function card(text) {
  const letters = [...text];
  if (letters.length > LONGEST_CARD) letters.splice(LONGEST_CARD - 1, Infinity, "…");
  const across = Math.max(12, Math.ceil(Math.sqrt(3.4 * letters.length)));
  const lines =
    letters.join("").match(new RegExp(`.{1,${across}}(?=\\s|$)|.{1,${across}}`, "gsu")) ?? [];
  const longest = Math.max(7, ...lines.map((line) => line.replace(/[^\0-\u2e7f]/gu, "..").length));
  const size = Math.min(4.4 / longest, 1.5 / lines.length);
  const at = (index) => [2, 1.5 + 1.2 * size * (index - (lines.length - 1) / 2)];
  return [
    ground({ ground: usualOutlines.ground }),
    ...lines.map((line, index) => label(line, at(index), size, { class: "name" })),
  ];
}

/** The empty board with its row and column numbers, and the `viewBox` that holds them. */
export function numberedBoard() {
  const { x, y, width, height } = wholeBoard;
  const size = Math.max(width, height, 5) / 30;
  const axis = (x, y, text) => label(text, [x, y], size, { class: "axis" });
  const starts = (length, square) => Array.from({ length }, (_, n) => pointOf(square(n + 1)));
  const edge = size * 1.7;
  return {
    viewBox: `${x - edge} ${y - edge} ${width + edge + 0.05} ${height + edge + 0.05}`,
    elements: [
      ground(),
      ...starts(rows, (row) => [row, 1]).map(([x, y], row) => axis(x - 0.5 - size, y, row + 1)),
      ...starts(cols, (col) => [1, col]).map(([x], col) => axis(x, y - size, col + 1)),
    ],
  };
}

const centreOf = (squares) => squares.reduce(plus).map((sum) => sum / squares.length);
const shapeOf = ({ squares }) => squares.map((square) => minus(square, squares[0]));

/** Where a piece's mark goes, from its anchor: its centre, if that is on the piece. */
export function middleOf(piece) {
  const shape = shapeOf(piece);
  const centre = centreOf(shape);
  const corners = [Math.floor, Math.ceil].flatMap((down) =>
    [Math.floor, Math.ceil].map((right) => [down(centre[0]), right(centre[1])]),
  );
  return corners.every((corner) => among(shape, corner)) ? centre : shape[0];
}

/** What lies under the pieces: the last move's routes and captures, and a pattern's question marks. */
export function underlay({ pieces, route, walk = [], pushed = [], taken = [], anything = [] }) {
  const moved = pieces.find((piece) => piece.moved);
  const ways = moved ? [...walk, route.map((at) => plus(at, middleOf(moved))), ...pushed] : [];
  const crosses = taken.map(({ squares }) => `M${pointOf(squares[0])}m-.25-.25l.5 .5m0-.5l-.5 .5`);
  return [
    svg("path", {
      class: "trail",
      d: ways.map((way) => `M${way.map(pointOf).join(" ")}`).join(""),
    }),
    ...crosses.map((d) => svg("path", { class: "taken", d })),
    ...anything.map((at) => label("?", pointOf(at), 0.34, { class: "anything" })),
  ];
}

const DISC = { d: circle([0, 0], 0.37), width: 0.02 };

/** SVG path data for the sides of a block's squares that face outwards. */
const borderOf = (squares) =>
  squares
    .flatMap((at) =>
      [
        [0, 1],
        [1, 0],
        [0, -1],
        [-1, 0],
      ]
        .filter((way) => !among(squares, plus(at, way)))
        .map(([down, right]) => {
          const [x, y] = pointOf(at);
          return `M${x + (right - down) / 2} ${y + (down - right) / 2}l${down} ${right}`;
        }),
    )
    .join("");

/** Dashed outlines around the squares where a goal wants these pieces. */
export const goalPlaces = (pieces) =>
  pieces.map(({ kind, squares }) => {
    const isRound = hexagonal || (discs && squares.length === 1);
    const d = isRound
      ? squares.map((at) => circle(pointOf(at), 0.455)).join("")
      : borderOf(squares);
    const paths = ["casing", "dashes"].map((name) => svg("path", { class: name, d }));
    return painted(svg("g", { class: "goal-place" }, ...paths), kind);
  });

/** SVG path data for a piece anchored at the origin. A stroke of `width` rounds its corners. */
function outlineOf(shape) {
  if (shape.length === 1 && discs) return DISC;
  const core = hexagonal ? 0 : 0.33; // half the side of a square's own part
  const parts = shape.flatMap((at) => {
    const has = (...offsets) => offsets.every((offset) => among(shape, plus(at, offset)));
    const spans = TWO_BY_TWO.filter((to) => has(to, [to[0], 0], [0, to[1]]));
    const boxes = spans.map(([down, right]) => [
      [-core, -core],
      [-core, right + core],
      [down + core, right + core],
      [down + core, -core],
    ]);
    const slants =
      hexagonal && has([1, -1])
        ? [
            [
              [0, 0],
              [1, -1],
            ],
          ]
        : []; // the third direction
    return [...boxes, ...slants].map((part) => part.map((corner) => pointOf(plus(at, corner))));
  });
  return { d: parts.map((part) => `M${part.join(" ")}z`).join(""), width: core ? 0.24 : 0.78 };
}

/** A piece with its anchor at the origin. Its mark tells its kind without the colour. */
export function figure(piece, markSize = 0.42) {
  const { d, width } = outlineOf(shapeOf(piece));
  const paths = Object.entries({ halo: 0.16, edge: 0.06, body: 0 }).map(([name, swell]) =>
    svg("path", { class: name, d, "stroke-width": width + swell }),
  );
  const element = painted(svg("g", { class: "piece" }, ...paths), piece.kind);
  element.classList.toggle("moved", piece.moved);
  element.classList.toggle("plain", identical);
  if (!identical) element.append(label(piece.mark, pointOf(middleOf(piece)), markSize));
  return element;
}

const [LEAST_SIDE, MOST_SIDE] = [5, 10]; // of a thumbnail's crop, in squares
// The slant of a hexagonal board makes it wide, but is no reason to leave pieces out.
export const isLarge = Math.max(rows, cols) > MOST_SIDE;
const sideOf = ({ width, height }) => Math.max(width, height);

/** The part of the board around these squares, as square as the board allows. */
function around(squares) {
  const box = boxAround([...new Map(squares.map((at) => [String(at), at])).values()]);
  const side = Math.max(LEAST_SIDE, sideOf(box) + 1);
  const [[x, width], [y, height]] = [
    ["x", "width"],
    ["y", "height"],
  ].map(([from, length]) => {
    const spare = wholeBoard[length] - side;
    const first = Math.round(box[from] + (box[length] - side) / 2 - wholeBoard[from]);
    return [
      wholeBoard[from] + clamp(first, 0, Math.max(0, spare)),
      Math.min(side, wholeBoard[length]),
    ];
  });
  return { x, y, width, height };
}

/**
 * Give each scene the `crop` that its thumbnail shows. That is the first of these that is small
 * enough to read: the whole board, a box around the pieces of all the scenes, a box around its own
 * pieces, or a box around its move.
 */
export function crops(scenes, mostSide = MOST_SIDE) {
  const used = ({ pieces, route }) => [...pieces.flatMap(({ squares }) => squares), ...route];
  const all = scenes.flatMap(used);
  const shared = all.length ? [wholeBoard, around(all)] : [wholeBoard];
  return scenes.map((scene) => {
    const board = ownBoard(scene);
    if (board) return { ...scene, crop: { x: 0.5, y: 0.5, width: board.cols, height: board.rows } };
    const own = [used(scene), scene.route].filter((squares) => isLarge && squares.length);
    const choices = [...shared, ...own.map(around)];
    return { ...scene, crop: choices.find((crop) => sideOf(crop) <= mostSide) ?? choices.at(-1) };
  });
}

/** A small picture of a scene that has been through `crops`. */
export function thumbnail(scene, attributes = {}) {
  const { x, y, width, height } = scene.crop;
  const size = identical ? Math.max(1.1, sideOf(scene.crop) / 12) : 1;
  const pieces = scene.pieces.map((piece) => {
    const element = figure(piece, 0.6);
    element.setAttribute("transform", `translate(${pointOf(piece.squares[0])}) scale(${size})`);
    return element;
  });
  // The inner picture is clipped to the crop, even where the outer one is wider.
  const inner = { viewBox: `${x} ${y} ${width} ${height}`, width, height };
  const floor = ground(ownBoard(scene) ? outlinesOf(scene.board) : usualOutlines);
  const parts =
    "text" in scene
      ? card(scene.text)
      : [floor, ...underlay(scene), ...goalPlaces(places), ...pieces];
  return svg(
    "svg",
    { class: "thumbnail", viewBox: `0 0 ${width} ${height}`, "aria-hidden": true, ...attributes },
    svg("svg", inner, ...parts),
  );
}
