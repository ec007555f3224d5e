"""The tables of the admissible bounds, derived from the model. `kernels.estimates` applies them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.estimates import Advance, Matching
from hopgraph.kernels.tables import unshared
from hopgraph.model.board import STONE, Cells
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern

NO_WAY = 1 << 40
"""The distance of a goal that a piece can never reach. Sums of many still fit 64 bits."""

_FINEST_SLOPE = 2  # a line's direction is rounded to whole numbers up to this


def matching_holds(model: Model) -> bool:
    """A matching counts single steps and jumps, so it is a bound only if a move is one of those."""
    return model.slides == "step" and model.jumps != "chain"


def matching(model: Model, patterns: Sequence[Pattern]) -> Callable[[], Matching]:
    """A factory of estimators, one for each thread, of the moves to the nearest pattern.

    A pattern has a goal for each piece: a placement that it requires, or else any that it allows.
    With several patterns, the n-th goal is wherever the n-th goal of any of them is.
    """
    places: list[set[int]] = [set() for _ in range(model.pieces)]
    for required, forbidden in patterns:
        for kind, (span, anchors) in enumerate(zip(model.spans, model.anchors, strict=True)):
            fixed = [[cell] for cell in anchors if model.placement(kind, cell) & required]
            barred = required | forbidden
            free = [cell for cell in anchors if not model.placement(kind, cell) & barred]
            for goal, cells in zip(places[span], fixed + [free] * model.pieces, strict=False):
                goal.update(cells)
    by_goal = [
        _fewest(model, kind, cells) for kind, cells in zip(model.kind_of, places, strict=True)
    ]
    fewest = np.array(by_goal, np.int64).T.copy()
    return lambda: Matching(fewest, _work(6, model))


@dataclass(frozen=True)
class Line:
    """A way to measure progress from one end towards the other, for chains of jumps.

    The matching cannot bound a chain, which may cross the board. But a chain needs pieces to jump
    over, so the pieces can only advance together.
    """

    model: Model
    direction: tuple[int, int]
    halfway: int  # the sum of the pieces' levels there

    @classmethod
    def between(cls, model: Model, start: Cells, goals: Sequence[Cells]) -> "Line | None":
        """The line from the start's centre of mass to the goals', if the bound holds along it."""
        squares = np.array(model.board.squares)
        here, there = squares[list(start)].sum(axis=0), squares[np.array(goals)].sum(axis=(0, 1))
        shift = there - here * len(goals)
        if model.slides != "step" or not model.all_squares or not shift.any():
            return None
        # Doubling makes `halfway` exact, so that the bound treats both ends alike.
        direction = 2 * np.rint(_FINEST_SLOPE * shift / np.abs(shift).max()).astype(int)
        halfway = (here @ direction + there @ direction // len(goals)) // 2
        return cls(model, tuple(direction.tolist()), int(halfway))

    def reversed(self) -> "Line":
        """The same measure for the other end: each position's progress is negated."""
        return Line(self.model, (-self.direction[0], -self.direction[1]), -self.halfway)

    def progress(self, positions: Sequence[Cells]) -> int:
        """The greatest progress of any of these positions."""
        return int(self._levels()[np.array(positions)].sum(axis=1).max()) - self.halfway

    def flags(self) -> Array:
        """A new `Advance.seen`: a flag for each value that progress can take, from 0 up."""
        most = np.sort(self._levels())[-self.model.pieces :].sum() - self.halfway
        return np.zeros(max(most, 0) + 1, bool)

    def estimator(self, moves_left: int, seen: Array) -> Callable[[], Advance]:
        model, level = self.model, self._levels()
        stones = [
            (row, col)
            for row, marks in enumerate(model.board.marks, 1)
            for col, mark in enumerate(marks, 1)
            if mark == STONE
        ]
        tables = (
            level,
            np.sort(level)[::-1].copy(),
            int((np.array(model.offsets) @ self.direction).max()),
            max((int(np.dot(stone, self.direction)) for stone in stones), default=-NO_WAY),
            self.halfway,
        )
        return lambda: Advance(*tables, moves_left, seen, _work(2, model))

    def _levels(self) -> Array:
        levels: Array = np.array(self.model.board.squares, np.int64) @ self.direction
        return levels


def _fewest(model: Model, kind: int, goals: Iterable[int]) -> list[int]:
    """The moves that a piece needs from each cell, if there were always something to jump over.

    Where that is no bound anyway, a jump counts as two steps, which guides a beam search better.
    """
    costs = 1, 1 if matching_holds(model) else 2
    fits, reached = set(model.anchors[kind]), list(goals)
    moves = dict.fromkeys(reached, 0)
    for cell in reached:  # a queue, which a cell joins whenever its distance falls
        for ray in model.rays[cell]:
            for landing, cost in zip(ray, costs, strict=True):
                if landing in fits and moves[cell] + cost < moves.get(landing, NO_WAY):
                    moves[landing] = moves[cell] + cost
                    reached.append(landing)
    # An estimate subtracts prices from these, and with twice NO_WAY it still stays above NO_WAY.
    return [moves.get(cell, 2 * NO_WAY) for cell in range(model.cells)]


def _work(rows: int, model: Model) -> Array:
    return unshared(rows * (model.pieces + 1), np.int64).reshape(rows, -1)
