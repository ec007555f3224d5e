"""Informed search: two waves that keep only the states which a bound allows on a short path.

Each round tries one length, and either finds a path or proves that there is none so short. This is
breadth-first heuristic search with iterative deepening, from both ends.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hopgraph.errors import BudgetError
from hopgraph.kernels.estimates import Estimator
from hopgraph.kernels.tables import symmetry_table
from hopgraph.model.board import Cells
from hopgraph.model.target import Target
from hopgraph.search import bounds
from hopgraph.search.abstractions import Tables
from hopgraph.search.beam import beam_path
from hopgraph.search.bounds import NO_WAY, Line
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import targets_of
from hopgraph.search.meeting import Ends, Meeting, Sides
from hopgraph.search.plain import BACKWARD, FORWARD
from hopgraph.search.wave import Cut

_NARROW_BEAM, _WIDE_BEAM = 200, 20_000
_MOST_GROWTH = 6  # the largest factor by which a round is expected to outgrow the last
_STATES_PER_BEAM_STATE = 8
_COSTLY_ROUND = 50_000  # states


class _LineRun(NamedTuple):
    """What one run along a line has shown. Each list has an entry for each side."""

    meeting: Meeting | None
    reach: list[int]  # no position within half the moves has more progress than this
    dropped: list[int]  # every state that was dropped falls at least this far short of halfway


class InformedSearch:
    """The search for one question. `at_least` and `best` say what is known so far."""

    def __init__(
        self,
        start: int,
        target: Target,
        max_moves: int | None,
        budget: Budget,
        at_least: int,
        tables: Tables | None = None,
    ) -> None:
        self.at_least = at_least  # no path is shorter; NO_WAY or more if there is none
        self.best: list[int] = []  # the shortest path seen
        self.visited = 0

        self._ends, self._model = Ends.of(start, target), target.model
        self._end_cells: list[list[Cells]] = []  # for a line, the positions at each end
        self._callers_budget, self._budget = budget, replace(budget, progress=self._report)
        self._most = NO_WAY - 1 if max_moves is None else min(max_moves, NO_WAY - 1)
        self._matching = bounds.to_patterns(self._model, target.patterns)
        self._tables = tables or Tables(target, budget.max_states)
        self._widest = 0  # the width of the widest beam search so far
        self._wants_all = False  # whether no shortest path may be dropped, even if another is found

    def shortest_path(self) -> list[int]:
        """A path within the limit, or an empty one: `at_least` then says how far the goal is."""
        if self._first_bound == NO_WAY:
            self.at_least = NO_WAY
            return []
        self._try_beam(_NARROW_BEAM)
        try:
            self._rounds()
        except BudgetError as error:
            error.__traceback__ = None  # frees the waves
            self._try_beam(_WIDE_BEAM)
            if len(self.best) - 1 != self.at_least:
                raise
        return self.best if len(self.best) - 1 == self.at_least <= self._most else []

    def is_weak(self) -> bool:
        """Whether the bound says less than a small search has shown. A pure one is then quicker."""
        if self._model.has_long_moves or self._tables.are_possible:
            return False
        with suppress(BudgetError):  # from free moves; whichever search comes first will report it
            return self._first_bound < self.at_least
        return False

    def meeting(self) -> Meeting | None:
        """Where all the shortest paths cross the middle, if they are within the limit."""
        self._wants_all = True
        return self._rounds()

    def _rounds(self) -> Meeting | None:
        """Raise `at_least` until a path has that length."""
        line = None
        if self._model.jumps == "chain" and self._ends.target.listed:
            starts, goals = (
                list(map(self._model.decode, ids.tolist())) for ids in self._ends.seeds
            )
            line, self._end_cells = Line.between(self._model, starts[0], goals), [starts, goals]
        slack = cost = 0
        while self.at_least <= self._longest_wanted():
            length, before = min(self.at_least + slack, self._longest_wanted()), self.visited
            if meeting := self._along(line, length) if line else self._within(length):
                return meeting
            # Where the bound is weak, rounds hardly grow. Raising the length faster keeps them few.
            cost, last_cost = self.visited - before, cost
            slack = 2 * slack + 1 if _COSTLY_ROUND < cost < 2 * last_cost else 0
            expected = cost * min(cost // max(last_cost, 1), _MOST_GROWTH)
            self._tables.spend(cost)
            if self._tables.build_if_due(expected, self._callers_budget):
                slack = cost = expected = 0  # rounds under another bound cannot be compared
            # A beam that finds a path as short as the bound saves the last and largest round.
            width = min(expected // (_STATES_PER_BEAM_STATE * self.at_least), _WIDE_BEAM)
            if self._tables.estimator and not self._wants_all and width > 2 * self._widest:
                self._try_beam(width)
        return None

    def _within(self, length: int) -> Meeting | None:
        """A round that drops each state whose depth and matching add up to more than `length`.

        Invariant: `dropped` has each side's least such sum, so the sides hold every shorter path.
        """
        sides = Sides(self._ends, self._budget, self._tables.held)
        to_goal = self._matching if self._to_start else None  # it holds both ways or neither
        estimators = self._tables.estimator or to_goal, self._to_start
        dropped = [NO_WAY, NO_WAY]
        while self.at_least < min(dropped) and self.at_least <= self._longest_wanted():
            if sum(sides.depths) == self.at_least:
                if meeting := self._meeting(sides):
                    return meeting
                self.at_least += 1
                continue
            side = sides.cheaper()
            depth = sides.depths[side] + 1
            estimator = estimators[side]
            cut = Cut(estimator, max(length, self.at_least) - depth) if estimator else None
            if (estimate := self._grow(sides, side, cut)) is not None:
                dropped[side] = min(dropped[side], depth + estimate)
            if sides.has_ended(side):  # so every path leaves by a state that this side dropped
                self.at_least = max(self.at_least, dropped[side])
                break
        return None

    def _along(self, line: Line, length: int) -> Meeting | None:
        """A round that drops each state which cannot make enough progress by the middle move.

        Both sides must reach the middle state of a path. If the other side can get at most n past
        halfway, this side may therefore drop every state that falls more than n short of halfway.
        A first run supposes that n is 0, and measures it. If that shows the run to have dropped
        too much, a second run uses the measured values.
        """
        half = (length + 1) // 2
        run = self._run_along(line, half, [0, 0])
        if run and not all(run.dropped[side] > run.reach[1 - side] for side in (FORWARD, BACKWARD)):
            shortfalls, run = run.reach[::-1], None  # which frees the first run's waves
            run = self._run_along(line, half, shortfalls)
        if run is None:
            return None
        self.at_least = run.meeting.moves if run.meeting else max(self.at_least, 2 * half + 1)
        return run.meeting

    def _run_along(self, line: Line, half: int, shortfalls: list[int]) -> _LineRun | None:
        """Grow both sides to `half` moves, keeping what can come near enough to halfway by then.

        It gives None if it stopped early, because `at_least` and `best` already hold the answer.
        """
        sides, lines, meeting = Sides(self._ends, self._budget), (line, line.reversed()), None
        seen, dropped = [each.flags() for each in lines], [NO_WAY, NO_WAY]
        for moves in range(1, 2 * half + 1):
            side = FORWARD if moves % 2 else BACKWARD
            estimator = lines[side].estimator(half - sides.depths[side] - 1, seen[side])
            if (estimate := self._grow(sides, side, Cut(estimator, shortfalls[side]))) is not None:
                dropped[side] = min(dropped[side], estimate)
                is_exhausted = sides.has_ended(side) and dropped[side] == NO_WAY
                if is_exhausted and not sides.has_seen_other_end(side):
                    self.at_least = NO_WAY
            if moves >= self.at_least and not meeting:
                meeting = self._meeting(sides)
            if self.at_least > self._longest_wanted():
                return None
        # An extra layer often finds a path that is one move longer, which saves the next round.
        if not (meeting or self._wants_all) and self._longest_wanted() > 2 * half:
            self._grow(sides, FORWARD, Cut(line.estimator(0, line.flags()), shortfalls[FORWARD]))
            self._meeting(sides)

        if self._ends.exchanges:
            seen[BACKWARD], dropped[BACKWARD] = seen[FORWARD], dropped[FORWARD]
        ends = self._end_cells
        reach = [
            max(-1, -dropped[side], lines[side].progress(ends[side]), *np.flatnonzero(seen[side]))
            for side in (FORWARD, BACKWARD)
        ]
        return _LineRun(meeting, list(map(int, reach)), dropped)

    @cached_property
    def _to_start(self) -> Callable[[], Estimator] | None:
        if self._model.has_long_moves:
            return None
        home = Target.of_state(self._model, self._ends.start)
        return bounds.to_patterns(self._model.backward, home.patterns)

    @cached_property
    def _first_bound(self) -> int:
        """What the matching says of the start: NO_WAY if a piece could not arrive even alone."""
        start, no_symmetries = self._ends.seeds[FORWARD], symmetry_table(self._model, ())
        runs = targets_of(
            self._model, start, no_symmetries, self._matching(), NO_WAY - 1, self._budget.max_states
        )
        return min(int(estimates.min(initial=NO_WAY - 1)) + 1 for _, estimates, _ in runs)

    def _longest_wanted(self) -> int:
        """The most moves still worth a search: the limit, or one fewer than the best path has."""
        needs_shorter = self.best and not self._wants_all
        return min(self._most, len(self.best) - 2) if needs_shorter else self._most

    def _grow(self, sides: Sides, side: int, cut: Cut | None) -> int | None:
        held, dropped = sides.held, sides.grow(side, cut)
        self.visited += sides.held - held
        return dropped

    def _meeting(self, sides: Sides) -> Meeting | None:
        meeting = sides.meeting()
        if meeting and not self._wants_all:
            self._offer(meeting.one_path())
        return meeting

    def _try_beam(self, width: int) -> None:
        self._widest = width
        width = max(1, min(width, self._budget.max_states // 200))
        start, target = self._ends.start, self._ends.target
        guide = self._tables.estimator or self._matching
        if self._model.varying:
            guide = bounds.to_patterns(self._model, target.patterns, as_guide=True)
        self._offer(beam_path(start, target, guide(), width, self._budget))

    def _offer(self, path: list[int]) -> None:
        """Keep a path if it is the shortest so far."""
        if path and not 0 < len(self.best) <= len(path):
            self.best = path

    def _report(self, stage: str, done: int, total: int | None) -> None:
        at_most = f", at most {len(self.best) - 1}" if self.best else ""
        stage = f"At least {self.at_least} moves{at_most}"
        self._callers_budget.progress(stage, self.visited + done, None)
