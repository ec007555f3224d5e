"""Exact distances between all pairs of vertices, from one source for each class of twins.

This is a multi-source breadth-first search. One *sweep* searches from up to 512 sources at once,
and each vertex has a row with a bit for each source. The searches follow edges backwards, so the
bits that a vertex gains on level d are the sources that it reaches in d moves. A sweep's sources
are chosen close together: they then arrive at about the same time, and a vertex is updated on
eight or nine levels out of twenty or more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, takewhile

import numpy as np

from hopgraph.analysis.batches import Runner, Totals
from hopgraph.analysis.depths import depths_from
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Array, Digraph, offsets_of
from hopgraph.kernels import simd, sweep
from hopgraph.threads import Pool

_LANDMARKS, _CANDIDATES = 24, 72


@dataclass(frozen=True)
class AllPairs:
    counts: list[int]  # pairs at each distance, which are ordered in a directed graph
    closeness: Array
    eccentricity: Array  # the distance to the farthest vertex that each can reach
    farthest: tuple[int, int]
    in_reach: Array  # how many other vertices each can reach


def all_pairs(graph: Digraph, twins: Twins, runner: Runner) -> AllPairs:
    task = partial(sweep_from, spare=[])
    sweeps = plan(graph, twins)
    swept = graph if graph.directed else Digraph(*[padded(graph.forward)] * 2)
    totals = runner.run("Sweeping all pairs", task, swept, twins, sweeps, maxima={"max_moves"})
    # The distances from a class to every source stand for those from each member to all.
    moves, others = twins.share(totals["moves"]), twins.share(totals["reached"]) - 1
    eccentricity = totals["max_moves"][twins.class_of].astype(np.int64)
    # Wasserman and Faust's closeness, as in networkx: scaled by the share of the graph in reach.
    closeness = others / np.maximum(moves, 1) * (others / max(graph.vertices - 1, 1))
    one_end = int(eccentricity.argmax())
    farthest = one_end, int(depths_from(graph.forward, one_end).argmax())
    counts = (totals["pairs"] // graph.ways).tolist()
    return AllPairs(counts, closeness, eccentricity, farthest, np.rint(others).astype(np.int64))


def sweep_from(
    graph: Digraph, twins: Twins, sources: Array, stop: Array, spare: list[Array]
) -> Totals:
    """Search from up to 512 sources, each standing for its class.

    The searches run against the edges, so that a vertex collects its distances to the sources.
    The classes must be of one size, and an undirected graph `padded`. Sweeps hand their rows on
    through `spare`, because clearing memory is much quicker than getting it from the system.
    """
    size = graph.vertices
    try:
        rows = spare.pop()
        rows.fill(0)
    except IndexError:
        rows = simd.empty_rows(2 * size)
    before, after = np.split(rows, 2)
    per_vertex = (np.zeros(size, dtype) for dtype in (np.uint8, np.int16, np.int64, np.int32))
    state = sweep.Sweep._make((*per_vertex, *np.empty((2, size + 1), np.uint32)))
    word, bit = np.divmod(np.arange(len(sources)), 64)
    before[sources, word] = 1 << bit
    state.reached[sources] = 1
    levels = (_pushed if graph.directed else _pulled)(graph.backward, state, before, after, sources)
    pairs = [0, *takewhile(lambda found: found and not stop[0], levels)]
    spare.append(rows)
    farthest = np.zeros(len(twins.sizes), np.int32)
    np.maximum.at(farthest, twins.class_of, state.farthest)
    weight = twins.sizes[twins.class_of[sources[0]]]
    return {
        "pairs": weight * np.array(pairs),
        "moves": weight * twins.totals(state.moves),
        "reached": weight * twins.totals(state.reached),
        "max_moves": farthest,
    }


def _pulled(
    graph: Adjacency, state: sweep.Sweep, before: Array, after: Array, sources: Array
) -> Iterator[int]:
    """The pairs found on each level."""
    state.status[sources] = sweep.AWAKE
    for source in sources:
        state.status[graph.targets[graph.offsets[source] : graph.offsets[source + 1]]] = sweep.AWAKE
    for level in count(1):
        yield sweep.advance(graph, state, before, after, len(sources), level)
        before, after = after, before


def _pushed(
    graph: Adjacency, state: sweep.Sweep, rows: Array, frontier: Array, sources: Array
) -> Iterator[int]:
    changed = len(sources)
    frontier[:changed], state.changed[:changed] = rows[sources], sources
    for level in count(1):
        found, changed = sweep.push(graph, state, rows, frontier, changed, level)
        yield found


def padded(graph: Adjacency) -> Adjacency:
    """The same distances, with loops added until each degree is a multiple of the sweep's block."""
    loops = -graph.degrees % sweep.BLOCK
    offsets = offsets_of(graph.degrees + loops)
    targets = np.repeat(np.arange(graph.vertices, dtype=np.uint32), np.diff(offsets))
    runs = np.column_stack((graph.degrees, loops)).ravel()
    targets[np.repeat(np.tile([True, False], graph.vertices), runs)] = graph.targets
    return Adjacency(offsets, targets)


def plan(graph: Digraph, twins: Twins) -> list[Array]:
    """One source from each class, in sweeps whose sources lie close together.

    Distances from a few landmarks serve as coordinates. A class's source is its member that lies
    farthest along their principal axis, which gathers the sources in one part of the graph.
    """
    coordinates = _coordinates(graph)
    by_class = np.lexsort((_along_widest(coordinates), twins.class_of))
    sources = by_class[np.cumsum(twins.sizes) - twins.sizes]
    return [
        cluster
        for size in np.unique(twins.sizes)
        for cluster in _halve(sources[twins.sizes == size], coordinates)
    ]


def _coordinates(graph: Digraph) -> Array:
    """A row for each vertex, of its distances from the landmarks.

    In a directed graph most vertices reach few others, so the landmarks are the farthest-reaching
    of a larger draw. A vertex that one does not reach lies just beyond its farthest.
    """

    def reach(landmark: int) -> int:
        return int((depths_from(graph.forward, landmark) >= 0).sum())

    drawn = _CANDIDATES if graph.directed else _LANDMARKS
    landmarks = np.random.default_rng(0).integers(graph.vertices, size=drawn)
    with Pool() as pool:
        if graph.directed:
            ranks = np.argsort(list(pool.map(reach, landmarks)), kind="stable")
            landmarks = landmarks[ranks[-_LANDMARKS:]]
        depths = np.column_stack(list(pool.map(partial(depths_from, graph.forward), landmarks)))
    if graph.directed:
        depths = np.where(depths < 0, depths.max(axis=0) + 1, depths)
    return depths.astype(np.float32)


def _halve(sources: Array, coordinates: Array) -> Iterator[Array]:
    """Cut across the direction in which the sources spread most, until each part is one sweep."""
    sweeps = -(-len(sources) // simd.WIDTH)
    if sweeps == 1:
        yield sources
        return
    in_line = sources[np.argsort(_along_widest(coordinates[sources]))]
    for part in np.split(in_line, [sweeps // 2 * simd.WIDTH]):
        yield from _halve(part, coordinates)


def _along_widest(points: Array) -> Array:
    """Where each point lies on their first principal axis."""
    centred = points - points.mean(axis=0)
    places: Array = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    return places
