"""The in-memory solver: plain Python for small searches, compiled code for large ones."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, get_args

from hopgraph.errors import (
    BudgetError,
    InputError,
    require_choice,
    whole,
    whole_or_none,
    within_memory,
)
from hopgraph.model.model import Model
from hopgraph.notation.coordinates import count
from hopgraph.progress import Progress, silent
from hopgraph.puzzle.goal import Goal, Pattern, fits, listed, patterns_of
from hopgraph.puzzle.implied import rules_for
from hopgraph.puzzle.position import Path, Position
from hopgraph.puzzle.rules import GoalLike, PositionLike, Rules, model_of
from hopgraph.search import plain
from hopgraph.search.budget import Budget

if TYPE_CHECKING:
    from threading import Event

    from hopgraph.search.compiled import Searcher

MAX_STATES = 40_000_000
"""The default budget of one search: about 1 GB."""

Method = Literal["auto", "bidirectional", "bfs"]
METHODS = get_args(Method)

SMALL_PUZZLE, SMALL_SEARCH = 1 << 20, 1 << 16
"""`auto` never uses bounds in a puzzle of up to SMALL_PUZZLE ids. In a larger one it turns to them
once the pure search has visited SMALL_SEARCH states."""

# Plain Python looks at this many moves in about half the time that numba takes to load. Changing
# engines then keeps any search within twice the time of the better one.
_MOVES_BEFORE_LOADING = 500_000
_MOVES_ONCE_LOADED = 500
# The same break-even points for `neighbours_by_rules`, in states.
_STATES_BEFORE_LOADING, _STATES_ONCE_LOADED = 4000, 32


@dataclass(frozen=True)
class Solution:
    """A shortest path, or the reason why there is none.

    `reason` is "too far" if there is no path within `max_moves`, which claims nothing about longer
    ones, or "disconnected" if there is none at all within `scope`.
    """

    path: Path
    reason: str | None
    visited: int
    scope: str
    max_moves: int | None

    @property
    def reachable(self) -> bool:
        return bool(self.path)

    @property
    def moves(self) -> int | None:
        return len(self.path) - 1 if self.path else None

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        path = [str(position) for position in self.path]
        return {"reachable": self.reachable, "moves": self.moves, **vars(self), "path": path}

    def __bool__(self) -> bool:
        return self.reachable

    def _repr_html_(self) -> str:
        return self.path._repr_html_() or f"No path: {self.reason}."


def solve(
    start: PositionLike,
    goal: GoalLike,
    rules: Rules | None = None,
    *,
    max_moves: int | None = None,
    method: Method = "auto",
    max_states: int = MAX_STATES,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Solution:
    """Find a shortest path to a position, to a pattern, or to the nearest in a list of them.

    Without `rules`, the classic ones apply with the start's pieces. Out of budget, the BudgetError
    has `at_least`, the moves proved necessary, and `path`, the shortest that was seen. Setting
    `stop` from another thread ends the search with `Stopped`.

    >>> solve("4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6").moves
    7
    >>> solve("4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6", max_moves=6).reason
    'too far'
    """
    solver = Solver.checked(method, max_moves, max_states, progress, stop)
    return solver.solution(*ends_of(start, goal, rules))


def solve_many(
    pairs: Iterable[tuple[PositionLike, GoalLike]],
    rules: Rules | None = None,
    *,
    max_moves: int | None = None,
    method: Method = "auto",
    max_states: int = MAX_STATES,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Iterator[Solution]:
    """`solve` for each (start, goal), lazily. A long run moves to the compiled search for good."""
    solver = Solver.checked(method, max_moves, max_states, progress, stop)

    def answer(pair: tuple[PositionLike, GoalLike]) -> Solution:
        try:
            start, goal = pair
        except (TypeError, ValueError):
            raise InputError(f"each of `pairs` is a start and a goal, not {pair!r}") from None
        return solver.solution(*ends_of(start, goal, rules))

    return map(answer, pairs)


def ends_of(start: PositionLike, goal: GoalLike, rules: Rules | None) -> tuple[Position, Goal]:
    rules = rules_for((start, goal), rules)
    return rules.position(start), rules.goal(goal)


def neighbours_by_rules(rules: Rules, states: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Each state id with its neighbours' ids, ascending. Many states go to the compiled code."""
    model = model_of(rules)
    most = _STATES_ONCE_LOADED if compiled_is_loaded() else _STATES_BEFORE_LOADING
    if len(states) < most:
        for state in states:
            found = model.neighbours(model.placements(model.decode(state)))
            yield state, sorted(model.encode(model.cells_of(each)) for each in found)
    else:
        from hopgraph.search.expansion import neighbour_lists

        yield from zip(states, neighbour_lists(rules, states), strict=True)


def is_large(model: Model) -> bool:
    """Whether a search can grow enough to repay the start-up cost of informed search."""
    return model.id_limit > SMALL_PUZZLE


def gains_from_bounds(model: Model) -> bool:
    """Whether informed search can beat the pure one. Long slides have no bound, only symmetry."""
    return is_large(model) and (model.slides == "step" or len(model.symmetries) > 1)


def compiled_is_loaded() -> bool:
    return "hopgraph.kernels.jit" in sys.modules


class Solver:
    """Chooses the engine. The plain and the compiled search give the same path and counts."""

    def __init__(self, method: str, max_moves: int | None, budget: Budget) -> None:
        self.method, self.max_moves, self.budget = method, max_moves, budget
        # How many more moves plain Python may look at, over all of this solver's searches.
        self._allowance = _MOVES_ONCE_LOADED if compiled_is_loaded() else _MOVES_BEFORE_LOADING
        self._searcher: tuple[object, Searcher] | None = None

    @classmethod
    def checked(
        cls,
        method: str,
        max_moves: int | None,
        max_states: int,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> Solver:
        """A solver for arguments as a caller of the public API gave them."""
        require_choice("method", method, METHODS)
        budget = Budget(whole("max_states", max_states, 1), progress=progress or silent, stop=stop)
        return cls(method, whole_or_none("max_moves", max_moves), budget)

    def solution(self, start: Position, goal: Goal) -> Solution:
        path, reason, visited, _ = self.find(start, goal)
        return Solution(Path(path), reason, visited, "puzzle", self.max_moves)

    def find(self, start: Position, goal: Goal) -> plain.Found[Position]:
        """Only a pure search has `layers` to show."""
        may_use_bounds = self.method == "auto" and gains_from_bounds(model_of(start.rules))
        most = (
            min(self.budget.max_states, SMALL_SEARCH) if may_use_bounds else self.budget.max_states
        )
        with within_memory("the search"):
            try:
                return self._pure(start, goal, replace(self.budget, max_states=most))
            except plain.Unfinished as error:
                if not may_use_bounds:
                    raise with_proof(error, error.at_least or 0) from None
                at_least = error.at_least or 0
            return self.informed(start, goal, at_least, most)

    def informed(
        self, start: Position, goal: Goal, at_least: int, visited: int
    ) -> plain.Found[Position]:
        """Go on from a pure search, which has `visited` some states and shown `at_least`."""
        from hopgraph.search.bounds import NO_WAY
        from hopgraph.search.informed import InformedSearch

        search = InformedSearch(start, goal, self.max_moves, self.budget, at_least)
        try:
            with within_memory("the search"):
                path = search.shortest_path()
        except BudgetError as error:
            best = list(map(start.rules.from_id, search.best))
            raise with_proof(error, search.at_least, best) from None
        reason = plain.DISCONNECTED if search.at_least >= NO_WAY else plain.TOO_FAR
        positions = list(map(start.rules.from_id, path))
        return plain.Found(positions, None if path else reason, visited + search.visited)

    def _pure(self, start: Position, goal: Goal, budget: Budget) -> plain.Found[Position]:
        found = self._plain(start, goal, budget)
        return self._compiled(start, goal, budget) if found.reason == plain.GAVE_UP else found

    def _plain(self, start: Position, goal: Goal, budget: Budget) -> plain.Found[Position]:
        model = model_of(start.rules)
        overhead = model.pieces * (1 if model.only_hops else 6)  # a state's own cost, in moves

        def expand(frontier: list[int]) -> Iterator[tuple[int, list[int]]]:
            budget.heed_stop()
            for state in frontier:
                neighbours = model.neighbours(state)
                self._allowance -= len(neighbours) + overhead
                yield state, neighbours

        here, goals = model.placements(start.cells), listed(goal)
        limits = self.max_moves, budget.max_states, lambda: self._allowance < 0
        if goals is None:
            found = plain.unidirectional(expand, here, partial(fits, patterns_of(goal)), *limits)
        elif self.method == "bfs":
            is_goal = set(map(model.placements, goals)).__contains__
            found = plain.unidirectional(expand, here, is_goal, *limits)
        else:
            found = plain.bidirectional(expand, here, list(map(model.placements, goals)), *limits)
        path = [Position(start.rules, model.cells_of(state)) for state in found.path]
        return plain.Found(path, *found[1:])

    def _compiled(self, start: Position, goal: Goal, budget: Budget) -> plain.Found[Position]:
        model, goals = model_of(start.rules), listed(goal)
        searcher = self._searcher_for(model, patterns_of(goal) if goals is None else [])
        from_start = self.method == "bfs" or goals is None
        ids = list(map(model.encode, goals or []))
        found = searcher.find(start.id, ids, self.max_moves, budget, from_start)
        return plain.Found(list(map(start.rules.from_id, found.path)), *found[1:])

    def _searcher_for(self, model: Model, patterns: list[Pattern]) -> Searcher:
        from hopgraph.search.compiled import Searcher

        if self._searcher is None or self._searcher[0] != (model, patterns):
            self._searcher = (model, patterns), Searcher.by_rules(model, patterns)
        return self._searcher[1]


def with_proof(error: BudgetError, at_least: int, path: Sequence[Position] = ()) -> BudgetError:
    """The error of a search that ran out of budget, saying also what it did find out."""
    known = f"the goal is at least {count(at_least, 'move')} away"
    if path:
        known += f" and at most {len(path) - 1}"
    error.args = (f"{known}, but {error}",)
    error.at_least, error.path = at_least, Path(path) or None
    return error
