"""The in-memory solver: a pure search first, and an informed one if that grows large."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal, get_args

from hopgraph.errors import (
    BudgetError,
    require_choice,
    whole_or_none,
    within_memory,
)
from hopgraph.model import arrangements
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern, Target
from hopgraph.progress import Progress, silent
from hopgraph.search import counts, engine, invariants, plain
from hopgraph.search.apart import Apart
from hopgraph.search.budget import MAX_STATES as MAX_STATES, Budget
from hopgraph.search.lone_piece import moves_alone, without_dead_ends
from hopgraph.space.space import Goal, Position
from hopgraph.wording import plural

if TYPE_CHECKING:
    from threading import Event

    from hopgraph.search.abstractions import Tables
    from hopgraph.search.compiled import Searcher
    from hopgraph.search.depth_first import DepthFirst
    from hopgraph.search.informed import InformedSearch


Method = Literal["auto", "bidirectional", "bfs", "any"]
METHODS = get_args(Method)

SMALL_PUZZLE, SMALL_SEARCH = 1 << 20, 1 << 16
"""`auto` never uses bounds in a puzzle of up to SMALL_PUZZLE positions. In a larger one it
considers them once the pure search has visited SMALL_SEARCH states."""

SHALLOW = 20
"""If a bound puts the goal more moves away than this, IDA* or a dive comes before that search."""


def is_large(model: Model) -> bool:
    """Whether a search can grow enough to repay the start-up cost of informed search."""
    return (arrangements.count(model) if model.all_squares else model.id_limit) > SMALL_PUZZLE


def gains_from_bounds(model: Model) -> bool:
    """Whether informed search can beat the pure one. Long slides have no bound, only symmetry."""
    if model.slides == "step":
        return is_large(model)
    return is_large(model) and not model.is_wide and len(model.symmetries) > 1


class Solver:
    """Searches between state ids. The plain and the compiled search give the same result."""

    def __init__(self, method: str, max_moves: int | None, budget: Budget) -> None:
        self.method, self.max_moves, self.budget = method, max_moves, budget
        # None leaves the budget to each question's space, which knows what a state costs.
        self._max_states = None if budget.max_states == MAX_STATES else budget.max_states
        # How many more moves plain Python may look at, over all of this solver's searches.
        self._allowance = engine.plain_allowance()
        self._searcher: tuple[object, Searcher] | None = None
        self._tables: Tables | None = None
        self._depth_first: DepthFirst | None = None

    @classmethod
    def checked(
        cls,
        method: str,
        max_moves: int | None,
        max_states: int | None,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> Solver:
        """A solver for arguments as a caller of the public API gave them."""
        require_choice("method", method, METHODS)
        budget = Budget(MAX_STATES, progress=progress or silent, stop=stop)
        solver = cls(
            "auto" if method == "any" else method, whole_or_none("max_moves", max_moves), budget
        )
        solver._max_states = whole_or_none("max_states", max_states, 1)
        return solver

    def expect_many(self) -> None:
        """Say that seconds of work will follow. It changes no answer."""
        self._allowance = engine.plain_allowance(is_long_run=True)

    def between(self, start: Position, goal: Goal) -> plain.Found[int]:
        """A shortest path in any space."""
        space = goal.rules
        if (most := space.budget(self._max_states, MAX_STATES)) != self.budget.max_states:
            self.budget = replace(self.budget, max_states=most)
        return self._find(start, goal)

    def _find(self, start: Position, goal: Goal) -> plain.Found[int]:
        space = goal.rules
        if space.model:
            return self.find(space.id_of(start.state), goal.target)
        from hopgraph.search import uncompiled

        question = start.state, goal, self.method, self.max_moves, self.budget
        with space.faults_named():
            found = _first_to_finish([partial(uncompiled.find, *question)])
        return found._replace(path=list(map(space.id_of, found.path)))

    def find(self, start: int, target: Target) -> plain.Found[int]:
        """The same in a model. Only a pure search has `layers` to show."""
        if self.method != "auto":
            return _first_to_finish([partial(self._pure, start, target, self.budget)])
        if proof := invariants.separating(start, target):
            return plain.Found([], plain.DISCONNECTED, 1, proof=proof)
        pruned = without_dead_ends(target)
        pure = partial(self._pure, start, pruned, self.budget)
        # Whatever the plain bidirectional search can answer in this budget, `auto` answers too.
        last_resort = [partial(self._pure, start, target, self.budget)] * (pruned is not target)
        deep = partial(self._deep, start, target)
        if self._is_deep(start, target):
            return _first_to_finish([deep, pure])
        if dived := self._dive(start, pruned):
            return dived
        has_tables = target.model.are_shuffled and is_large(target.model)
        if not (has_tables or gains_from_bounds(target.model)):
            return _first_to_finish([pure, *last_resort])
        most = min(self.budget.max_states, SMALL_SEARCH)
        try:
            with within_memory("the search"):
                return self._pure(start, pruned, replace(self.budget, max_states=most))
        except BudgetError as error:
            at_least = error.at_least or 1
        if self._suits_depth_first(target):
            return _first_to_finish([deep, pure])
        if not gains_from_bounds(target.model):
            return _first_to_finish([pure])
        search, apart = self._search_for(start, pruned, at_least)
        informed = partial(_shortest, search, apart, most)
        if search.is_weak():
            return _first_to_finish([pure, informed, *last_resort])
        return _first_to_finish([informed, *(last_resort or [pure])])

    def informed(self, start: int, target: Target, at_least: int, visited: int) -> plain.Found[int]:
        """Go on from a pure search, which has `visited` some states and shown `at_least`."""
        if self._suits_depth_first(target):
            return _first_to_finish([partial(self._deep, start, target)])
        search, apart = self._search_for(start, without_dead_ends(target), at_least)
        return _first_to_finish([partial(_shortest, search, apart, visited)])

    def _is_deep(self, start: int, target: Target) -> bool:
        """Whether IDA* suits, and the goal is too far for a small search to be worth a try."""
        model = target.model
        is_far = model.are_tiles and moves_alone(model.placements_of(start), target) > SHALLOW
        return is_far and is_large(model) and self._suits_depth_first(target)

    def _dive(self, start: int, target: Target) -> plain.Found[int] | None:
        """A shortest path, if the number of pegs tells its length and a beam finds one so long."""
        moves = counts.moves_by_clock(start, target)
        if moves <= SHALLOW or (self.max_moves is not None and moves > self.max_moves):
            return None
        width = counts.beam_width(counts.NARROW_BEAM, self.budget)
        path, visited = counts.dive(start, target, width, self.budget)
        return plain.Found(path, None, visited) if path else None

    def _suits_depth_first(self, target: Target) -> bool:
        if not (target.model.are_tiles or target.model.are_shuffled):
            return False
        from hopgraph.search.depth_first import DepthFirst

        question = target.model, target.patterns, self.budget.max_states
        if self._depth_first is None or self._depth_first.question != question:
            self._depth_first = DepthFirst(target, self.budget.max_states)
        return self._depth_first.pays

    def _deep(self, start: int, target: Target, hasty: bool = False) -> plain.Found[int]:
        assert self._depth_first
        here = target.model.placements_of(start)
        found = self._depth_first.find(here, self.max_moves, self.budget, hasty)
        return found._replace(path=list(map(target.model.id_of, found.path)))

    def _search_for(
        self, start: int, target: Target, at_least: int
    ) -> tuple[InformedSearch, Apart]:
        from hopgraph.search.abstractions import Tables
        from hopgraph.search.informed import InformedSearch

        if self._tables is None or self._tables.question != (target.model, target.patterns):
            self._tables = Tables(target, self.budget.max_states)
        apart, limits = Apart(target.model, self.budget), (self.max_moves, self.budget)
        return InformedSearch(
            *apart.question(start, target), *limits, at_least, self._tables
        ), apart

    def _pure(self, start: int, target: Target, budget: Budget) -> plain.Found[int]:
        if target.fits(target.model.placements_of(start)):
            return plain.Found([start], None, 1)
        # Only the compiled search counts the states that free moves wander through.
        if self._allowance >= 0 and not target.model.may_wander:
            found = self._plain(start, target, budget)
            if found.reason != plain.GAVE_UP:
                return found
        with Apart(target.model, budget) as apart:
            found = self._compiled(*apart.question(start, target), budget)
            return found._replace(path=apart.outer_path(found.path))

    def _plain(self, start: int, target: Target, budget: Budget) -> plain.Found[int]:
        model, overhead = target.model, target.model.overhead

        def expand(frontier: list[int], model: Model = model) -> Iterator[tuple[int, list[int]]]:
            budget.heed_stop()
            for state in frontier:
                neighbours = model.neighbours(state)
                self._allowance -= len(neighbours) + overhead
                yield state, neighbours

        here = model.placements_of(start)
        limits = self.max_moves, budget.max_states, lambda: self._allowance < 0
        backward = partial(expand, model=model.backward)
        if target.listed is None:
            found = plain.unidirectional(expand, here, target.fits, *limits)
        elif self.method == "bfs":
            found = plain.unidirectional(expand, here, set(target).__contains__, *limits)
        else:
            found = plain.bidirectional(expand, here, list(target), *limits, backward)
        return found._replace(path=list(map(model.id_of, found.path)))

    def _compiled(self, start: int, target: Target, budget: Budget) -> plain.Found[int]:
        goals = target.listed
        if goals is None and target.ends_freely:  # the kernels only match patterns

            def fits(state: int) -> bool:
                return target.fits(target.model.placements_of(state))

            def expand(frontier: list[int]) -> Iterator[tuple[int, list[int]]]:
                budget.heed_stop()
                return engine.neighbours(target.model, frontier)

            return plain.unidirectional(expand, start, fits, self.max_moves, budget.max_states)
        searcher = self._searcher_for(target.model, target.patterns if goals is None else ())
        from_start = self.method == "bfs" or goals is None
        return searcher.find(start, goals or [], self.max_moves, budget, from_start)

    def _searcher_for(self, model: Model, patterns: Sequence[Pattern]) -> Searcher:
        from hopgraph.search.compiled import Searcher

        if self._searcher is None or self._searcher[0] != (model, patterns):
            self._searcher = (model, patterns), Searcher.by_rules(model, patterns)
        return self._searcher[1]


def _shortest(search: InformedSearch, apart: Apart, visited: int) -> plain.Found[int]:
    from hopgraph.search.bounds import NO_WAY

    known = search.known
    with apart:
        try:
            with within_memory("the search"):
                path = apart.outer_path(search.shortest_path())
        except BudgetError as error:
            error.at_least, error.path = known.at_least, apart.outer_path(known.best)
            raise
    reason = plain.DISCONNECTED if known.at_least >= NO_WAY else plain.TOO_FAR
    return plain.Found(path, None if path else reason, visited + known.visited)


def _first_to_finish(searches: Sequence[Callable[[], plain.Found[int]]]) -> plain.Found[int]:
    """Try each in turn. If all run out of budget, the error says the most that any found out."""
    errors = []
    for search in searches:
        try:
            with within_memory("the search"):
                return search()
        except BudgetError as error:
            error.__traceback__ = error.__context__ = None  # frees what the search held
            errors.append(error)
    best = next((error.path for error in errors if error.path), ())
    raise with_proof(errors[0], max(error.at_least or 1 for error in errors), best)


def with_proof(error: BudgetError, at_least: int, path: Sequence[int] = ()) -> BudgetError:
    """The error of a search that ran out of budget, saying also what it did find out.

    Its `path` holds state ids, until `questions.solve.as_positions` converts them.
    """
    known = f"the goal is at least {plural(at_least, 'move')} away"
    if path:
        known += f" and at most {len(path) - 1}"
    error.args = (f"{known}, but {error}",)
    error.at_least, error.path = at_least, path or None
    return error
