"""The tree of move sequences that IDA* walks, without those that are plainly no use."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.depth_first import Tiles, Turns
from hopgraph.kernels.estimates import Databases
from hopgraph.model.board import Cells
from hopgraph.model.model import Model

_SAMPLED_STATES, _MOST_PATHS_PER_STATE = 500, 1.1


def tree_of(model: Model) -> "MoveTree":
    return _Turning(model) if model.generators else _Sliding(model)


class MoveTree(ABC):
    """`follows` has the moves to try after each move. Its further rows are for the start."""

    carries: Sequence[Sequence[int]]  # for each move, where it takes each cell
    follows: list[list[int]]

    @abstractmethod
    def root(self, cells: Cells) -> int:
        """The row of `follows` that has the moves from this position."""

    @abstractmethod
    def compiled(self, tables: Databases) -> Tiles | Turns: ...

    @abstractmethod
    def places(self, cells: Cells) -> Sequence[int]:
        """A position as a `Trail` has it."""

    @abstractmethod
    def bounds(self, distances: Array) -> Array:
        """Each view's bound, from its distance for each group."""

    def after(self, cells: Cells, move: int) -> Cells:
        return tuple(map(self.carries[move].__getitem__, cells))

    def depth_with_few_repeats(self, cells: Cells) -> int | None:
        """How deep a sample of states around these cells goes. None if many paths lead to each."""
        paths, seen, walked, depth = Counter([(cells, self.root(cells))]), {cells}, 1, 0
        while paths and walked < _MOST_PATHS_PER_STATE * len(seen):
            if len(seen) >= _SAMPLED_STATES:
                return depth
            paths, earlier = Counter(), paths
            for (here, last), count in earlier.items():
                paths.update({(self.after(here, move), move): count for move in self.follows[last]})
            seen.update(here for here, _ in paths)
            walked, depth = walked + paths.total(), depth + 1
        return None


class _Sliding(MoveTree):
    """A move is a cell, and a gap beside it. The next never undoes it."""

    def __init__(self, model: Model) -> None:
        self._cells = cells = range(model.cells)
        self._ends = [(near, gap) for gap in cells for near, _ in model.rays[gap] if near in cells]
        self.carries = [
            [gap if cell == near else cell for cell in cells] for near, gap in self._ends
        ]
        into = [[move for move, ends in enumerate(self._ends) if ends[1] == gap] for gap in cells]
        self.follows = [
            [m for m in into[near] if self._ends[m][0] != gap] for near, gap in self._ends
        ]
        self.follows += into

    def root(self, cells: Cells) -> int:
        return len(self._ends) + sum(self._cells) - sum(cells)

    def compiled(self, tables: Databases) -> Tiles:
        return Tiles(padded(self._ends), tables.distances, tables.weights, tables.group_of)

    def places(self, cells: Cells) -> list[int]:
        return [cells.index(cell) if cell in cells else 0 for cell in self._cells]

    def bounds(self, distances: Array) -> Array:
        return distances.sum(axis=1)  # type: ignore[no-any-return]


class _Turning(MoveTree):
    """A pair of moves is left out if fewer moves, or a pair that sorts earlier, do the same.

    So the first of the shortest paths, in that order, is never left out.
    """

    def __init__(self, model: Model) -> None:
        self.carries, moves = model.generators, range(len(model.generators))
        known, self.follows = {tuple(range(model.cells)), *map(tuple, self.carries)}, []
        for first in self.carries:
            self.follows.append([])
            for move in moves:
                if (both := self.after(tuple(first), move)) not in known:
                    known.add(both)
                    self.follows[-1].append(move)
        self.follows.append(list(moves))

    def root(self, cells: Cells) -> int:
        return len(self.carries)

    def compiled(self, tables: Databases) -> Turns:
        carries, group_of = np.array(self.carries, np.int64), tables.group_of[0]
        members = [np.flatnonzero(group_of == each).tolist() for each in range(group_of.max() + 1)]
        returns = carries.argsort(axis=1)
        return Turns(carries, returns, tables.distances, tables.weights[0], padded(members))

    def places(self, cells: Cells) -> Cells:
        return cells

    def bounds(self, distances: Array) -> Array:
        return distances.max(axis=1)  # type: ignore[no-any-return]


def padded(rows: Sequence[Sequence[int]]) -> Array:
    """The rows as a table, each ending in at least one -1."""
    width = max(map(len, rows)) + 1
    return np.array([[*row, *[-1] * (width - len(row))] for row in rows], np.int64)
