"""Connected components, and strongly connected ones."""

from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Adjacency, Array, Digraph
from hopgraph.kernels import traverse


class Partition(NamedTuple):
    """Components are numbered from 0, largest first, and then by their least vertices."""

    labels: Array  # each vertex's component
    sizes: Array
    least: Array  # each component's least vertex


def components(graph: Adjacency) -> Partition:
    roots = np.empty(graph.vertices, np.uint32)
    traverse.least_connected(graph, roots)
    return _partition(roots)


def strong_components(graph: Digraph) -> Partition:
    """The classes of vertices that can all reach each other."""
    if not graph.directed:
        return components(graph.forward)
    import igraph

    edges = zip(graph.forward.sources.data, graph.forward.targets.data, strict=True)
    found = igraph.Graph(graph.vertices, edges, directed=True).connected_components("strong")
    _, least, labels = np.unique(found.membership, return_index=True, return_inverse=True)
    return _partition(least[labels])


def _partition(roots: Array) -> Partition:
    """`roots` has the least vertex of each vertex's component."""
    sizes = np.bincount(roots)
    least = np.flatnonzero(sizes)
    least = least[np.argsort(-sizes[least], kind="stable")]
    numbers = np.empty(len(sizes), np.int32)
    numbers[least] = np.arange(len(least))
    return Partition(numbers.take(roots), sizes[least], least)
