"""Breadth-first search from 512 sources at once.

After Then et al., "The More the Merrier: Efficient Multi-Source Graph Traversal", VLDB 2014. Each
vertex has a lane for each source, and one pass over the edges moves all the searches on a level.

There are two ways to take that step, as in the paper. In an undirected graph every search soon
reaches a vertex once the first has, so it is quickest for a band of vertices to `advance` by
pulling lanes from their neighbours. In a directed graph most searches never reach most vertices,
and none would leave the band. There the vertices that have just gained lanes `push` them.
"""

from typing import NamedTuple

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import simd
from hopgraph.kernels.bits import prefetch
from hopgraph.kernels.jit import kernel, unsigned
from hopgraph.kernels.traverse import look_ahead

ASLEEP, AWAKE, FINISHED = 0, 1, 3  # waking sets a bit, and so leaves FINISHED as it is
BLOCK = 8
"""Rows are padded to a multiple of this, so that the loop over one is seldom mispredicted."""

_AHEAD = 8


class Sweep(NamedTuple):
    """The vertices' state in one sweep. Only a band of them is at work on any level.

    A vertex sleeps until some search reaches a neighbour, and is finished once all have reached
    it. The closer together the sources lie, the fewer levels it spends in between.
    """

    status: Array
    reached: Array  # how many of its lanes are set
    moves: Array  # the sum of its distances from those sources, ...
    farthest: Array  # ... and the greatest
    band: Array  # room to list the vertices that are awake, ...
    changed: Array  # ... and for `push`, those that gained lanes on the latest level


@kernel
def advance(
    graph: Adjacency,
    sweep: Sweep,
    before: Array,
    after: Array,
    sources: int,
    level: int,
) -> int:
    """Move on to `level`, and return how many (source, vertex) pairs are that far apart.

    Invariant: for a vertex that is awake, or next to one, `before` has the lanes of the sources
    within `level - 1` moves. A finished vertex goes stale, but only after its neighbours finish.
    """
    offsets, targets = graph
    status, reached, moves, farthest, band, _ = sweep
    awake = 0
    for vertex in range(len(status)):
        band[unsigned(awake)] = vertex
        awake += status[vertex] == AWAKE
    pairs = 0
    for index in range(awake):
        vertex = band[index]
        first, end = offsets[vertex], offsets[vertex + 1]
        # The rows are too many to stay in the cache, so prefetch them some vertices ahead.
        soon = band[unsigned(min(index + _AHEAD, awake - 1))]
        ahead = min(offsets[soon] - first, len(targets) - end)
        later = offsets[band[unsigned(min(index + 4 * _AHEAD, awake - 1))]]
        prefetch(targets, later)
        prefetch(targets, later + 15)
        prefetch(before, soon * simd.WORDS)
        prefetch(after, soon * simd.WORDS)
        found = simd.load(before, vertex)
        block = first
        while block < end:
            for edge in range(BLOCK):
                prefetch(before, targets[unsigned(block + edge + ahead)] * simd.WORDS)
                found = simd.union(found, simd.load(before, targets[unsigned(block + edge)]))
            block += BLOCK
        simd.store(after, vertex, found)

        total, known = simd.count(found), reached[vertex]
        if known == 0:
            for edge in range(first, end):
                neighbour = targets[unsigned(edge)]
                status[neighbour] |= AWAKE
        status[vertex] = AWAKE + (FINISHED - AWAKE) * (total == sources)
        reached[vertex] = total
        moves[vertex] += (total - known) * level
        farthest[vertex] += (total > known) * (level - farthest[vertex])
        pairs += total - known
    return pairs


@kernel
def push(
    graph: Adjacency, sweep: Sweep, rows: Array, frontier: Array, count: int, level: int
) -> tuple[int, int]:
    """Move on to `level` along the edges of `count` changed vertices.

    Return how many (source, vertex) pairs are that far apart, and how many vertices changed.
    Invariant: between calls, `rows` has every vertex's lanes so far. `frontier` has a copy for the
    changed ones, in their order, so that no lane travels two edges on one level.
    """
    offsets, targets = graph
    status, reached, moves, farthest, band, changed = sweep
    awake = 0
    for index in range(count):
        look_ahead(graph, changed, index + _AHEAD, count)
        soon = changed[unsigned(min(index + _AHEAD, count - 1))]
        for edge in range(offsets[soon], offsets[soon + 1]):
            prefetch(rows, targets[unsigned(edge)] * simd.WORDS)
        vertex, lanes = changed[index], simd.load(frontier, index)
        for edge in range(offsets[vertex], offsets[vertex + 1]):
            neighbour = targets[unsigned(edge)]
            simd.store(rows, neighbour, simd.union(lanes, simd.load(rows, neighbour)))
            band[unsigned(awake)] = neighbour
            awake += status[neighbour] == ASLEEP
            status[neighbour] = AWAKE
    pairs = count = 0
    for index in range(awake):
        prefetch(rows, band[unsigned(min(index + 2 * _AHEAD, awake - 1))] * simd.WORDS)
        vertex = band[index]
        lanes = simd.load(rows, vertex)
        simd.store(frontier, count, lanes)
        total, known = simd.count(lanes), reached[vertex]
        status[vertex], reached[vertex] = ASLEEP, total
        moves[vertex] += (total - known) * level
        farthest[vertex] += (total > known) * (level - farthest[vertex])
        pairs += total - known
        changed[unsigned(count)] = vertex
        count += total > known
    return pairs, count
