"""Rounds of informed search for chains of jumps, as in Chinese checkers.

Both sides of a search must reach the middle state of a path. If one side can get at most n past
halfway by the middle move, the other may drop every state that must fall more than n short of it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.estimates import Advance
from hopgraph.model.board import STONE, Cells
from hopgraph.model.model import Model
from hopgraph.search.bounds import NO_WAY, work_rows
from hopgraph.search.bracket import Bracket
from hopgraph.search.meeting import Ends, Meeting, Sides
from hopgraph.search.plain import BACKWARD, FORWARD
from hopgraph.search.wave import Cut

_FINEST_SLOPE = 2  # a line's direction is rounded to whole numbers up to this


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
        return lambda: Advance(*tables, moves_left, seen, work_rows(2, model))

    def _levels(self) -> Array:
        levels: Array = np.array(self.model.board.squares, np.int64) @ self.direction
        return levels


class _Run(NamedTuple):
    """What one run has shown. Each list has an entry for each side."""

    meeting: Meeting | None
    reach: list[int]  # no position within half the moves has more progress than this
    dropped: list[int]  # every state that was dropped falls at least this far short of halfway


@dataclass(frozen=True)
class Crossing:
    ends: Ends
    known: Bracket
    line: Line
    positions: Sequence[Sequence[Cells]]  # at each end

    @classmethod
    def of(cls, ends: Ends, known: Bracket) -> "Crossing | None":
        """None unless the moves are chains, and there is a line from the start to the goal."""
        model = ends.target.model
        if model.jumps != "chain" or not ends.target.listed:
            return None
        starts, goals = (list(map(model.decode, ids.tolist())) for ids in ends.seeds)
        line = Line.between(model, starts[0], goals)
        return cls(ends, known, line, (starts, goals)) if line else None

    def round(self, length: int) -> Meeting | None:
        """A first run supposes that neither side gets past halfway, and measures how far they do.

        If that shows it to have dropped too much, a second run uses the measured values.
        """
        half, known = (length + 1) // 2, self.known
        run = self._run(half, [0, 0])
        if run and not all(run.dropped[side] > run.reach[1 - side] for side in (FORWARD, BACKWARD)):
            shortfalls, run = run.reach[::-1], None  # which frees the first run's waves
            run = self._run(half, shortfalls)
        if run is None:
            return None
        known.at_least = run.meeting.moves if run.meeting else max(known.at_least, 2 * half + 1)
        return run.meeting

    def _run(self, half: int, shortfalls: list[int]) -> _Run | None:
        """Grow both sides to `half` moves, keeping what can come near enough to halfway by then.

        It gives None if it stopped early, because `known` already holds the answer.
        """
        known, line, meeting = self.known, self.line, None
        sides, lines = Sides(self.ends, known.budget), (line, line.reversed())
        seen, dropped = [each.flags() for each in lines], [NO_WAY, NO_WAY]
        for moves in range(1, 2 * half + 1):
            side = FORWARD if moves % 2 else BACKWARD
            estimator = lines[side].estimator(half - sides.depths[side] - 1, seen[side])
            if (estimate := known.grow(sides, side, Cut(estimator, shortfalls[side]))) is not None:
                dropped[side] = min(dropped[side], estimate)
                is_exhausted = sides.has_ended(side) and dropped[side] == NO_WAY
                if is_exhausted and not sides.has_seen_other_end(side):
                    known.at_least = NO_WAY
            if moves >= known.at_least and not meeting:
                meeting = known.meet(sides)
            if not known.is_open:
                return None
        # An extra layer often finds a path that is one move longer, which saves the next round.
        if not (meeting or known.wants_all) and known.longest_wanted > 2 * half:
            known.grow(sides, FORWARD, Cut(line.estimator(0, line.flags()), shortfalls[FORWARD]))
            known.meet(sides)

        if self.ends.exchanges:
            seen[BACKWARD], dropped[BACKWARD] = seen[FORWARD], dropped[FORWARD]
        at_ends = [each.progress(own) for each, own in zip(lines, self.positions, strict=True)]
        reach = [
            int(max(-1, -dropped[side], at_ends[side], *np.flatnonzero(seen[side])))
            for side in (FORWARD, BACKWARD)
        ]
        return _Run(meeting, reach, dropped)
