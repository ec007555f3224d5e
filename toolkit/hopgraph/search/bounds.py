"""The tables of the admissible bounds, derived from the model. `kernels.estimates` applies them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.estimates import Advance, Estimator, Matching, Tally
from hopgraph.kernels.numbering import unshared
from hopgraph.kernels.rewrite_tables import as_words
from hopgraph.model.board import STONE, Cells
from hopgraph.model.model import Model
from hopgraph.model.moves import mask_of
from hopgraph.model.target import Pattern
from hopgraph.search import lone_piece

NO_WAY = 1 << 40
"""The distance of a goal that a piece can never reach. Sums of many still fit 64 bits."""

_GUIDE_SCALE = 1 << 18  # more than the guides of a position add up to
_FINEST_SLOPE = 2  # a line's direction is rounded to whole numbers up to this


def matching(model: Model, patterns: Sequence[Pattern]) -> Callable[[], Matching]:
    """A factory of estimators, one for each thread, of the moves to the nearest pattern.

    It counts single steps and jumps. So where the model `has_long_moves` it is no bound, and can
    only guide a beam search.
    """
    ways, places = lone_piece.arrivals(model, patterns), lone_piece.goal_places(model, patterns)
    costs = {goals: lone_piece.costs_to(goals, ways) for goals in set(places)}
    # An estimate subtracts prices from these, and with twice NO_WAY it still stays above NO_WAY.
    by_goal = [
        [costs[goals].get(kind * model.cells + cell, 2 * NO_WAY) for cell in range(model.cells)]
        for kind, goals in zip(model.kind_of, places, strict=True)
    ]
    fewest = np.array(by_goal, np.int64).reshape(-1, model.cells).T.copy()
    return lambda: Matching(fewest, _work(6, model))


def to_patterns(
    model: Model, patterns: Sequence[Pattern], *, as_guide: bool = False
) -> Callable[[], Estimator]:
    """The matching, joined for drawn moves by the bound from counts.

    `as_guide` gives no bound, but an order in which a beam search should prefer the states.
    """
    matched = matching(model, patterns)
    if model.flips is None:
        return matched
    kinds = as_words(model, (model.placements_by_kind[kind] for kind in model.varying))
    by_number = [_by_number(model, kind, patterns) for kind in model.varying]
    counts = kinds, np.array(by_number, np.int64).reshape(-1, model.cells + 1)
    scale, guide = (_GUIDE_SCALE if as_guide else 1), _guide(model)
    return lambda: Tally(matched(), *counts, scale, guide)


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


def _by_number(model: Model, kind: int, patterns: Sequence[Pattern]) -> list[int]:
    """The moves needed from each number of a kind's pieces, if any row could always be applied."""
    own, wanted = model.placements_by_kind[kind], set[int]()
    for required, forbidden, counted, total in patterns:
        if counted == own:
            wanted.add(total)
        elif counted & own and model.varying == [kind]:
            wanted.add(total - model.pieces)
        else:
            wanted.update(range((own & required).bit_count(), (own & ~forbidden).bit_count() + 1))
    ways: lone_piece.Arrivals = {number: {} for number in range(model.cells + 1)}
    for cost, gain in sorted(set(model.gains(kind))):
        for number in ways:
            if number - gain in ways:
                ways[number].setdefault(number - gain, cost)
    costs = lone_piece.costs_to(mask_of(wanted & ways.keys()), ways)
    return [costs.get(number, NO_WAY) for number in ways]


def _guide(model: Model) -> Array:
    """Outlying squares are the hardest to clear or to fill later, so those should come first."""
    squares = np.array(model.board.squares)
    spread = np.square(squares - squares.mean(axis=0)).sum(axis=1).round().astype(np.int64)
    guide = np.zeros((len(model.kinds), model.cells), np.int64)
    for kind in model.varying:
        guide[kind] = spread * -np.sign(sum(gain for _, gain in model.gains(kind)))
    return guide.ravel()


def _work(rows: int, model: Model) -> Array:
    return unshared(rows * (model.pieces + 1), np.int64).reshape(rows, -1)
