"""A shortest path between two ends."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hopgraph import sources
from hopgraph.errors import BudgetError, InputError
from hopgraph.progress import Progress
from hopgraph.search.solver import Method, Solver
from hopgraph.space.path import Path
from hopgraph.space.space import Goal, GoalLike, Move, Position, PositionLike, Space

if TYPE_CHECKING:
    from threading import Event


@dataclass(frozen=True)
class Solution:
    """A shortest path, or the reason why there is none.

    `reason` is "too far" if there is no path within `max_moves`, which claims nothing about longer
    ones, or "disconnected" if there is none at all within `scope`. `proof` names the argument that
    showed that without a search, if one did. `assumes` has the claims of a Python puzzle that the
    answer rests on. Only the method "any" sets `at_least`, the moves proved necessary.
    """

    path: Path
    reason: str | None
    visited: int
    scope: str
    max_moves: int | None
    proof: str | None = field(default=None, kw_only=True)
    assumes: tuple[str, ...] = field(default=(), kw_only=True)
    at_least: int | None = field(default=None, kw_only=True)

    @property
    def shortest(self) -> bool:
        """Whether there is a path, and it is proved to be a shortest one."""
        return self.reachable and self.at_least in (None, self.moves)

    @property
    def reachable(self) -> bool:
        return bool(self.path)

    @property
    def moves(self) -> int | None:
        return len(self.path) - 1 if self.path else None

    @property
    def steps(self) -> list[Move]:
        return self.path.moves

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        steps = [move.to_dict() for move in self.steps]
        path = [*map(str, self.path[:1]), *(step["result"] for step in steps)]
        first = {"reachable": self.reachable, "moves": self.moves, "path": path}
        return first | verdict_of(self) | {"steps": steps}

    def __bool__(self) -> bool:
        return self.reachable

    def _repr_html_(self) -> str:
        return self.path._repr_html_() or f"No path: {self.reason}."


def solve(
    start: PositionLike,
    goal: GoalLike,
    rules: Space | None = None,
    *,
    max_moves: int | None = None,
    method: Method = "auto",
    max_states: int | None = None,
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
    solver = solver_for(method, max_moves, max_states, progress, stop)
    return solution_by(solver, *ends_of(start, goal, rules))


def solve_many(
    pairs: Iterable[tuple[PositionLike, GoalLike]],
    rules: Space | None = None,
    *,
    max_moves: int | None = None,
    method: Method = "auto",
    max_states: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Iterator[Solution]:
    """`solve` for each (start, goal), lazily. A long run moves to the compiled search for good."""
    solver = solver_for(method, max_moves, max_states, progress, stop)

    def answer(pair: tuple[PositionLike, GoalLike]) -> Solution:
        try:
            start, goal = pair
        except (TypeError, ValueError):
            raise InputError(f"each of `pairs` is a start and a goal, not {pair!r}") from None
        return solution_by(solver, *ends_of(start, goal, rules))

    return map(answer, pairs)


def solver_for(method: str, *limits: Any) -> Solver:
    """As `Solver.checked`, for any method."""
    if method != "any":
        return Solver.checked(method, *limits)
    from hopgraph.search.any_path import HastySolver

    return HastySolver.checked(method, *limits)


def ends_of(start: PositionLike, goal: GoalLike, rules: Space | None) -> tuple[Position, Goal]:
    rules = sources.rules_for((start, goal), rules)
    return rules.position(start), rules.goal(goal)


@contextmanager
def as_positions(goal: Goal) -> Iterator[None]:
    """Convert the path of ids that a search leaves in its BudgetError."""
    try:
        yield
    except BudgetError as error:
        error.path = error.path and Path.to(goal, error.path)
        raise


def verdict_of(solution: Solution) -> dict[str, Any]:
    """A solution's JSON without its path."""
    fields = {name: value for name, value in vars(solution).items() if name != "path"}
    fields["assumes"] = list(solution.assumes)
    fields = {name: v for name, v in fields.items() if v or name not in ("proof", "assumes")}
    if fields.pop("at_least") is not None:
        fields |= {"shortest": solution.shortest, "at_least": solution.at_least}
    return {"reachable": solution.reachable, "moves": solution.moves, **fields}


def unfinished(error: BudgetError) -> dict[str, Any]:
    """The JSON of a search that ran out of budget. It has no key in common with a verdict."""
    path = [str(position) for position in error.path or ()]
    at_most = len(path) - 1 if path else None
    return {"complete": False, "at_least": error.at_least, "at_most": at_most, "best_path": path}


def solution_by(solver: Solver, start: Position, goal: Goal) -> Solution:
    with as_positions(goal):
        found = solver.between(start, goal)
    facts = found.reason, found.visited, "puzzle", solver.max_moves
    path, proof, assumes = Path.to(goal, found.path), found.proof, found.assumes
    return Solution(path, *facts, proof=proof, assumes=assumes, at_least=found.at_least)
