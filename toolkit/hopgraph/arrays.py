"""The array shapes that the layers pass each other, and set operations on sorted arrays."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Adjacency(NamedTuple):
    """A graph on vertices 0..n-1: v's neighbours are `targets[offsets[v]:offsets[v + 1]]`."""

    offsets: NDArray[np.int64]
    targets: NDArray[np.uint32]

    @property
    def vertices(self) -> int:
        return len(self.offsets) - 1

    @property
    def degrees(self) -> Array:
        return np.diff(self.offsets)

    @property
    def sources(self) -> Array:
        """The vertex that each entry of `targets` belongs to."""
        return np.repeat(np.arange(self.vertices, dtype=np.uint32), self.degrees)

    @classmethod
    def of_edges(cls, vertices: int, sources: Array, targets: Array) -> "Adjacency":
        """Each row is ascending, and an edge that is given twice counts once."""
        keys = sources.astype(np.int64)  # the rest is done in place, as these can be huge
        keys <<= 32
        keys |= targets
        keys = keys.ravel()
        keys.sort()
        keys = keys[np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)]]
        return cls(keys.searchsorted(np.arange(vertices + 1) << 32), keys.astype(np.uint32))

    def rows(self, vertices: Array) -> "Adjacency":
        """Only these vertices' rows, in the order given. The targets keep their numbers."""
        sizes = self.offsets[vertices + 1] - self.offsets[vertices]
        offsets = offsets_of(sizes)
        shifts = np.repeat(self.offsets[vertices] - offsets[:-1], sizes)
        return Adjacency(offsets, self.targets[shifts + np.arange(offsets[-1])])

    def transposed(self) -> "Adjacency":
        """The graph with every edge turned round."""
        return self.of_edges(self.vertices, self.targets, self.sources)


class Digraph(NamedTuple):
    """Each vertex's successors and predecessors. In an undirected graph they are one object."""

    forward: Adjacency
    backward: Adjacency

    @property
    def vertices(self) -> int:
        return self.forward.vertices

    @property
    def directed(self) -> bool:
        return self.forward is not self.backward

    @property
    def ways(self) -> int:
        """How many ordered pairs count as one pair, and how many adjacency entries as one edge."""
        return 1 if self.directed else 2

    def undirected(self) -> Adjacency:
        """Each vertex's neighbours in either direction."""
        if not self.directed:
            return self.forward
        ends = self.forward.sources, self.forward.targets
        return Adjacency.of_edges(self.vertices, np.concatenate(ends), np.concatenate(ends[::-1]))


def offsets_of(sizes: Array) -> Array:
    """Where rows of these sizes begin when laid end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def distinct(values: Array) -> Array:
    """The sorted distinct values. Several times as fast as `np.unique` on large integer arrays."""
    values = np.sort(values)
    first = np.ones(len(values), bool)
    first[1:] = values[1:] != values[:-1]
    return values[first]


def locate(members: Array, values: Array) -> Array:
    """Each value's index in the sorted, distinct `members`, or -1."""
    if len(members) == 0:
        return np.full(len(values), -1)
    if members[0] == 0 and members[-1] == len(members) - 1:  # each member is its own index
        return np.where((values >= 0) & (values < len(members)), values, -1)
    index = np.searchsorted(members, values).clip(max=len(members) - 1)
    return np.where(members[index] == values, index, -1)


def chunks(values: Array, size: int) -> Iterator[Array]:
    return (values[at : at + size] for at in range(0, len(values), size))


def frozen(values: Array) -> Array:
    """The same array, read-only, to go into a frozen result."""
    values.setflags(write=False)
    return values
