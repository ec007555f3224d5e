// In place of requests.js: the map's routes, answered from the tables that web/offline.py packs.

import { $ } from "./dom.js";
import { named } from "./draw.js";
import { same } from "./lattice.js";

const [BOARDS_AT_ONCE, MOST_FOUND] = [24, 12];

let summary, ids, arrays, states, pieces, ways, byText, byId;

const unpacked = (async () => {
  const bytes = Uint8Array.from(atob($("#tables").textContent), (each) => each.charCodeAt());
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  ({ summary, ids, arrays, states, pieces, ways } = await new Response(stream).json());
  byText = new Map(states.map(([text], vertex) => [text, vertex]));
  byId = new Map(ids.map((id, vertex) => [id, vertex]));
})();

function stateAt(vertex, marks = "") {
  const [position, own] = states[vertex];
  const scene = own
    ? named({ pieces: own.map((index) => pieces[index]), route: [] }, marks)
    : { pieces: [], route: [], text: position };
  return { position, id: ids[vertex], scene };
}

/** A state's moves. Each block keeps the letter that it has in `scene`. */
function movesFrom(vertex, scene) {
  const flat = states[vertex][2];
  return Array.from({ length: flat.length / 2 }, (_, index) => {
    const [{ kind, route, text, effects }, target] = [ways[flat[2 * index]], flat[2 * index + 1]];
    const { position: result, scene: after } = stateAt(target);
    const lettered = after.pieces.map((piece) => {
      const moved = same(piece.squares[0], route.at(-1));
      const from = moved ? route[0] : piece.squares[0];
      const old = scene.pieces.find(
        (each) => each.kind === piece.kind && same(each.squares[0], from),
      );
      return { ...piece, moved, mark: ((route.length && old) || piece).mark };
    });
    const shown = { ...after, pieces: lettered, route, ...effects };
    return {
      index,
      target,
      kind,
      route,
      result,
      scene: shown,
      text: text ?? (kind ? `${kind} -> ${result}` : result),
    };
  });
}

function markOf(from, to) {
  const { to_goal, lost } = arrays;
  if (lost[to] && !lost[from]) return "loses";
  if (to_goal[from] < 0 || to_goal[to] < 0) return undefined;
  return ["closer", "level", "farther"][Math.sign(to_goal[to] - to_goal[from]) + 1];
}

const routes = {
  map: () => summary,
  state: ({ id }) => stateAt(byId.get(String(id))),

  find({ name }) {
    const found = [...byText.keys()].filter((text) =>
      text.toLowerCase().includes(name.toLowerCase()),
    );
    return { positions: found.sort((a, b) => a.length - b.length).slice(0, MOST_FOUND) };
  },

  "map/cell"({ from_start, to_goal = -1, offset }) {
    const inCell = (v) => arrays.from_start[v] === from_start && arrays.to_goal[v] === to_goal;
    const vertices = [...ids.keys()].filter(inCell).slice(offset, offset + BOARDS_AT_ONCE);
    return { states: vertices.map((vertex) => stateAt(vertex)) };
  },

  "map/position"({ marks }, vertex) {
    const here = stateAt(vertex, marks);
    const moves = movesFrom(vertex, here.scene);
    const marked = [...moves]
      .sort((a, b) => a.target - b.target)
      .map(({ result, target }) => [result, markOf(vertex, target)]);
    const [from_start, to_goal] = [arrays.from_start[vertex], arrays.to_goal[vertex]];
    return {
      ...here,
      moves,
      held: true,
      missing: states[vertex][3],
      from_start: from_start < 0 ? null : from_start,
      to_goal: to_goal < 0 ? null : to_goal,
      lost: Boolean(arrays.lost[vertex]),
      solved: to_goal === 0 && !summary.goal_is_farthest,
      marks: Object.fromEntries(marked),
      onward: marked.find(([, mark]) => mark === "closer")?.[0] ?? null,
    };
  },

  game({ moves, marks }, vertex) {
    const { position, scene } = stateAt(vertex, marks);
    const game = { path: [position], scenes: [scene], steps: [], fault: null };
    for (const word of moves ? moves.split(".") : []) {
      const move = /^\d+$/.test(word) && movesFrom(vertex, game.scenes.at(-1))[Number(word)];
      if (!move) return { ...game, fault: `move ${game.path.length} in the address is not legal` };
      game.path.push(move.result);
      game.scenes.push(move.scene);
      game.steps.push(move);
      vertex = move.target;
    }
    return game;
  },
};

export async function ask(route, parameters, signal) {
  await unpacked;
  signal?.throwIfAborted();
  const { position } = parameters;
  if (position !== undefined && !byText.has(position))
    return { error: `this map has no state "${position}"`, field: "position" };
  return routes[route](parameters, byText.get(position));
}

export async function askArray(Type, { name }) {
  await unpacked;
  return { values: Type.from(name === "ids" ? ids.map(BigInt) : arrays[name]) };
}
