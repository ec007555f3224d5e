"""Exact distances between all pairs of vertices, from one source for each class of twins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from hopgraph.analysis.batches import Runner, Totals
from hopgraph.analysis.paths import depths_from
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import lanes, sweep
from hopgraph.kernels.pool import Pool

_LANDMARKS = 24


@dataclass(frozen=True)
class AllPairs:
    counts: list[int]  # unordered pairs at each distance
    closeness: Array
    eccentricity: Array  # within each vertex's component
    farthest: tuple[int, int]


def all_pairs(graph: Adjacency, twins: Twins, runner: Runner) -> AllPairs:
    totals = runner.run("Sweeping all pairs", sweep_from, graph, twins, plan(graph, twins))
    # The distances from every source to a class are those from the class to every source.
    moves, others = twins.share(totals["moves"]), twins.share(totals["reached"]) - 1
    eccentricity = totals["max_moves"][twins.class_of].astype(np.int64)
    # Wasserman and Faust's closeness, as in networkx: scaled by the share of the graph in reach.
    closeness = others / np.maximum(moves, 1) * (others / max(graph.vertices - 1, 1))
    one_end = int(eccentricity.argmax())
    farthest = one_end, int(depths_from(graph, one_end).argmax())
    return AllPairs((totals["pairs"] // 2).tolist(), closeness, eccentricity, farthest)


def sweep_from(graph: Adjacency, twins: Twins, sources: Array, stop: Array) -> Totals:
    """Search from up to 512 sources, each standing for its class. The classes are of one size."""
    size, classes = graph.vertices, len(twins.sizes)
    before, after = _aligned_rows(size), _aligned_rows(size)
    state = sweep.Sweep(
        np.zeros(size, np.uint8), np.zeros(size, np.int16), np.empty(size + 1, np.uint32)
    )
    tally = sweep.Tally(twins.class_of, np.zeros(classes, np.int64), np.zeros(classes, np.int32))
    word, bit = np.divmod(np.arange(len(sources)), 64)
    before[sources, word] = 1 << bit
    state.reached[sources] = 1
    state.status[sources] = sweep.AWAKE
    for source in sources:
        state.status[graph.targets[graph.offsets[source] : graph.offsets[source + 1]]] = sweep.AWAKE

    pairs = [0]
    while not stop[0] and (
        found := sweep.advance(graph, state, before, after, len(sources), len(pairs), tally)
    ):
        pairs.append(found)
        before, after = after, before
    weight = twins.sizes[twins.class_of[sources[0]]]
    return {
        "pairs": weight * np.array(pairs),
        "moves": weight * tally.moves,
        "reached": weight * twins.totals(state.reached).astype(np.int64),
        "max_moves": tally.farthest,
    }


def plan(graph: Adjacency, twins: Twins) -> list[Array]:
    """One source from each class, in sweeps whose sources lie close together.

    Distances from a few landmarks serve as coordinates. Each class sends the member nearest to the
    first landmark, which gathers the sources in one part of the graph.
    """
    landmarks = np.random.default_rng(0).integers(graph.vertices, size=_LANDMARKS)
    with Pool() as pool:
        coordinates = np.column_stack([*pool.map(partial(depths_from, graph), landmarks)])
    by_class = np.lexsort((*coordinates.T[2::-1], twins.class_of))
    sources = by_class[np.cumsum(twins.sizes) - twins.sizes]
    return [
        cluster
        for size in np.unique(twins.sizes)
        for cluster in _halve(sources[twins.sizes == size], coordinates)
    ]


def _halve(sources: Array, coordinates: Array) -> Iterator[Array]:
    """Cut across the direction in which the sources spread most, until each part is one sweep."""
    sweeps = -(-len(sources) // lanes.WIDTH)
    if sweeps == 1:
        yield sources
        return
    points = coordinates[sources] - coordinates[sources].mean(axis=0)
    axis = np.linalg.eigh(points.T @ points).eigenvectors[:, -1]
    for part in np.split(sources[np.argsort(points @ axis)], [sweeps // 2 * lanes.WIDTH]):
        yield from _halve(part, coordinates)


def _aligned_rows(count: int) -> Array:
    """Empty lanes for each vertex, each row within one cache line."""
    words = np.zeros((count + 1) * lanes.WORDS, np.int64)
    first = -words.ctypes.data // 8 % lanes.WORDS
    return words[first : first + count * lanes.WORDS].reshape(count, lanes.WORDS)
