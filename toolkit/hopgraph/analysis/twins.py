"""Twins: vertices that a symmetry of the graph exchanges, and that therefore score alike."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels import traverse
from hopgraph.threads import Pool


class Twins(NamedTuple):
    """The vertices sorted into classes, which are numbered in the order of their least members."""

    class_of: Array
    leaders: Array  # each class's least vertex
    sizes: Array

    @classmethod
    def under(cls, graph: Adjacency, candidates: Iterable[Array]) -> "Twins":
        """The classes under those of a group of maps that take this graph onto itself.

        A candidate gives each vertex's image, or -1 where the image is no vertex.
        """
        least = np.arange(graph.vertices)

        def checked(image: Array) -> Array | None:
            fits = image.min() >= 0 and traverse.keeps_edges(graph, image, np.full(len(image), -1))
            return image if fits else None

        with Pool() as pool:
            for image in pool.map(checked, candidates):
                if image is not None:
                    least = np.minimum(least, image)
        is_leader = least == np.arange(graph.vertices)
        class_of = (np.cumsum(is_leader) - 1)[least].astype(np.uint32)
        return cls(class_of, np.flatnonzero(is_leader), np.bincount(class_of))

    @classmethod
    def none(cls, vertices: int) -> "Twins":
        """Each vertex in a class of its own."""
        return cls(
            np.arange(vertices, dtype=np.uint32), np.arange(vertices), np.ones(vertices, np.int64)
        )

    @property
    def leader_of(self) -> Array:
        """The least vertex of each vertex's class."""
        return self.leaders[self.class_of]

    def totals(self, values: Array) -> Array:
        """The sum of the values in each class."""
        return np.bincount(self.class_of, values)

    def share(self, totals: Array) -> Array:
        """Each class's total, divided equally among its vertices."""
        shares: Array = (totals / self.sizes)[self.class_of]
        return shares
