"""Informed search: two waves that keep only the states which a bound allows on a short path.

Each round tries one length, and either finds a path or proves that there is none so short. This is
breadth-first heuristic search with iterative deepening, from both ends. Unlike IDA*, it expands a
state once however many paths lead to it. Chains of jumps have the rounds of `crossing` instead.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from hopgraph import crossovers
from hopgraph.errors import BudgetError
from hopgraph.kernels.estimates import Estimator
from hopgraph.kernels.tables import symmetry_table
from hopgraph.model.target import Target
from hopgraph.search import bounds, counts
from hopgraph.search.abstractions import Tables
from hopgraph.search.beam import beam_path
from hopgraph.search.bounds import NO_WAY
from hopgraph.search.bracket import Bracket
from hopgraph.search.budget import Budget
from hopgraph.search.crossing import Crossing
from hopgraph.search.expansion import targets_of
from hopgraph.search.meeting import Ends, Meeting, Sides
from hopgraph.search.plain import FORWARD
from hopgraph.search.wave import Cut


class InformedSearch:
    """The search for one question."""

    def __init__(
        self,
        start: int,
        target: Target,
        max_moves: int | None,
        budget: Budget,
        at_least: int,
        tables: Tables | None = None,
    ) -> None:
        self.known = Bracket(at_least, max_moves, budget)
        self._ends, self._model, self._budget = Ends.of(start, target), target.model, budget
        self._matching = bounds.to_patterns(self._model, target.patterns)
        self._tables = tables or Tables(target, budget.max_states)

    def shortest_path(self) -> list[int]:
        """A path within the limit, or an empty one: `known` then says how far the goal is."""
        if self._first_bound == NO_WAY:
            self.known.at_least = NO_WAY
            return []
        self._try_beam(counts.NARROW_BEAM)  # its path often saves the last and largest round
        try:
            self._rounds()
        except BudgetError as error:
            error.__traceback__ = None  # frees the waves
            self._try_beam(counts.WIDE_BEAM)
            if not self.known.is_met:
                raise
        return self.known.shortest

    def meeting(self) -> Meeting | None:
        """Where all the shortest paths cross the middle, if they are within the limit."""
        self.known.wants_all = True
        return self._rounds()

    def is_weak(self) -> bool:
        """Whether the bound says less than a small search has shown. A pure one is then quicker."""
        if self._model.has_long_moves or self._tables.are_possible:
            return False
        with suppress(BudgetError):  # from free moves; whichever search comes first will report it
            return self._first_bound < self.known.at_least
        return False

    def _rounds(self) -> Meeting | None:
        """Raise `at_least` until a path has that length."""
        known, crossing = self.known, Crossing.of(self._ends, self.known)
        slack = cost = 0
        while known.is_open:
            length, before = min(known.at_least + slack, known.longest_wanted), known.visited
            if meeting := crossing.round(length) if crossing else self._round(length):
                return meeting
            # Where the bound is weak, rounds hardly grow. Raising the length faster keeps them few.
            cost, last_cost = known.visited - before, cost
            slack = 2 * slack + 1 if crossovers.COSTLY_ROUND < cost < 2 * last_cost else 0
            self._tables.spend(cost)
            if self._tables.build_if_due(cost, self._budget):
                slack = cost = 0  # rounds under another bound cannot be compared
        return None

    def _round(self, length: int) -> Meeting | None:
        """Drop each state whose depth and estimate add up to more than `length`.

        Invariant: `dropped` has each side's least such sum, so the sides hold every shorter path.
        """
        known, sides = self.known, Sides(self._ends, self.known.budget, self._tables.held)
        # With long moves the matching is not admissible, in either direction.
        to_goal = self._matching if self._to_start else None
        estimators = self._tables.estimator or to_goal, self._to_start
        dropped = [NO_WAY, NO_WAY]
        while known.at_least < min(dropped) and known.is_open:
            if sum(sides.depths) == known.at_least:
                if meeting := known.meet(sides):
                    return meeting
                known.at_least += 1
                continue
            side = sides.cheaper()
            depth, estimator = sides.depths[side] + 1, estimators[side]
            cut = Cut(estimator, max(length, known.at_least) - depth) if estimator else None
            if (estimate := known.grow(sides, side, cut)) is not None:
                dropped[side] = min(dropped[side], depth + estimate)
            if sides.has_ended(side):  # so every path leaves by a state that this side dropped
                known.at_least = max(known.at_least, dropped[side])
                break
        return None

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

    def _try_beam(self, width: int) -> None:
        question = self._ends.start, self._ends.target
        limits = counts.beam_width(width, self._budget), self._budget
        estimator = (self._tables.estimator or self._matching)()
        path, _ = counts.dive(*question, *limits)
        self.known.offer(path or beam_path(*question, estimator, *limits))
