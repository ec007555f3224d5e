"""PageRank with networkx's defaults, by power iteration on the adjacency arrays."""

import numpy as np

from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Array, Digraph
from hopgraph.kernels import traverse

_DAMPING = 0.85
_TOLERANCE = 1e-13
_MOST_STEPS = 250  # the error shrinks by the damping each step, so this is past rounding


def pagerank(graph: Digraph, twins: Twins) -> Array:
    """A vertex without successors spreads its rank evenly over all vertices."""
    size, degrees = graph.vertices, graph.forward.degrees
    sinks, share = np.flatnonzero(degrees == 0), 1 / np.maximum(degrees, 1)
    rank, incoming = np.full(size, 1 / size), np.empty(size)
    for _ in range(_MOST_STEPS):
        traverse.sum_neighbours(graph.backward, rank * share, incoming)
        before = rank
        rank = _DAMPING * (incoming + rank[sinks].sum() / size) + (1 - _DAMPING) / size
        if np.abs(rank - before).sum() < _TOLERANCE:
            break
    return twins.share(twins.totals(rank))  # so that twins agree to the last bit
