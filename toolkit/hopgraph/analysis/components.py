"""Connected components."""

from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import traverse


class Partition(NamedTuple):
    """Components are numbered from 0, largest first, and then by their least vertices."""

    labels: Array  # each vertex's component
    sizes: Array
    least: Array  # each component's least vertex


def components(graph: Adjacency) -> Partition:
    roots = np.empty(graph.vertices, np.uint32)
    traverse.least_connected(graph, roots)
    sizes = np.bincount(roots)
    least = np.flatnonzero(sizes)
    least = least[np.argsort(-sizes[least], kind="stable")]
    numbers = np.empty(len(sizes), np.int32)
    numbers[least] = np.arange(len(least))
    return Partition(numbers.take(roots), sizes[least], least)
