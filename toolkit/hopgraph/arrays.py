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
