"""Breadth-first search from 512 sources at once.

After Then et al., "The More the Merrier: Efficient Multi-Source Graph Traversal", VLDB 2014. Each
vertex has a lane for each source, and one pass over the edges moves all the searches on a level.
"""

from typing import NamedTuple

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import lanes
from hopgraph.kernels.bits import prefetch
from hopgraph.kernels.jit import kernel

ASLEEP, AWAKE, FINISHED = 0, 1, 2
_AHEAD = 8


class Sweep(NamedTuple):
    """The vertices' state in one sweep. Only a band of them is at work on any level.

    A vertex sleeps until some search reaches a neighbour, and is finished once all have reached
    it. The closer together the sources lie, the fewer levels it spends in between.
    """

    status: Array
    reached: Array  # how many of its lanes are set
    band: Array  # room to list the vertices that are awake


class Tally(NamedTuple):
    """Totals over the sources, for each class of vertices."""

    class_of: Array
    moves: Array  # the sum of the distances
    farthest: Array  # the greatest


@kernel
def advance(
    graph: Adjacency,
    sweep: Sweep,
    before: Array,
    after: Array,
    sources: int,
    level: int,
    tally: Tally,
) -> int:
    """Move on to `level`, and return how many (source, vertex) pairs are that far apart.

    Invariant: for a vertex that is awake, or next to one, `before` has the lanes of the sources
    within `level - 1` moves. A finished vertex goes stale, but only after its neighbours finish.
    """
    offsets, targets = graph
    status, reached, band = sweep
    awake = 0
    for vertex in range(len(status)):
        band[awake] = vertex
        awake += status[vertex] == AWAKE
    pairs = 0
    for index in range(awake):
        vertex = band[index]
        neighbours = targets[offsets[vertex] : offsets[vertex + 1]]
        # The rows are too many to stay in the cache, so ask for them some vertices ahead.
        soon = band[min(index + _AHEAD, awake - 1)]
        prefetch(after, soon * lanes.WORDS)
        upcoming = targets[min(offsets[soon], len(targets) - len(neighbours)) :]
        found = lanes.load(before, vertex)
        for at, neighbour in enumerate(neighbours):
            prefetch(before, upcoming[at] * lanes.WORDS)
            found = lanes.union(found, lanes.load(before, neighbour))
        lanes.store(after, vertex, found)
        total = lanes.count(found)
        new = total - reached[vertex]
        if new:
            if new == total:
                for neighbour in neighbours:
                    status[neighbour] = max(status[neighbour], AWAKE)
            if total == sources:
                status[vertex] = FINISHED
            reached[vertex] = total
            tally.moves[tally.class_of[vertex]] += new * level
            tally.farthest[tally.class_of[vertex]] = level
            pairs += new
    return pairs
