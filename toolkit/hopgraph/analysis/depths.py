"""Distances from one vertex, or from the nearest of several."""

import numpy as np

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import traverse


def depths_from(graph: Adjacency, source: int) -> Array:
    """Each vertex's distance from the source, or -1."""
    depths = np.full(graph.vertices, -1, np.int32)
    traverse.breadth_first(graph, int(source), depths, np.empty(len(depths) + 1, np.uint32))
    return depths


def two_edges_away(graph: Adjacency, vertices: Array) -> Array:
    """How many vertices are at distance 2 from each of these."""
    counts = np.empty(len(vertices), np.int64)
    traverse.count_two_away(graph, vertices.astype(np.int64), np.full(graph.vertices, -1), counts)
    return counts


def depths_from_nearest(graph: Adjacency, sources: Array) -> Array:
    """Add a vertex with an edge to every source, and search from that."""
    if len(sources) == 1:
        return depths_from(graph, sources.item(0))
    targets = np.concatenate([graph.targets, sources.astype(np.uint32)])
    depths = depths_from(Adjacency(np.append(graph.offsets, len(targets)), targets), graph.vertices)
    depths[depths > 0] -= 1
    return depths[:-1]
