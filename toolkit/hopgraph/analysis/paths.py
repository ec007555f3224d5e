"""Distances from one vertex."""

import numpy as np

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import traverse


def depths_from(graph: Adjacency, source: int) -> Array:
    """Each vertex's distance from the source, or -1."""
    depths = np.full(graph.vertices, -1, np.int32)
    traverse.breadth_first(graph, int(source), depths, np.empty(len(depths) + 1, np.uint32))
    return depths
