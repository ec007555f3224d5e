"""Playing a list of moves, and judging it against the shortest solutions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hopgraph.errors import BudgetError, InputError
from hopgraph.progress import Progress
from hopgraph.questions.solve import ends_of
from hopgraph.search.solver import Solver
from hopgraph.space.path import Path
from hopgraph.space.space import Goal, GoalLike, Position, PositionLike, Space

if TYPE_CHECKING:
    from threading import Event

BRIEF_BUDGET = 200_000
"""The default budget for judging a game on a large Sokoban level."""

_MANY_IDS = 2**40


@dataclass(frozen=True)
class Replay:
    """What became of a list of moves, which are numbered from 1. It is true if they solve it.

    The fields from `fewest` on need searches. If one ran out of budget, `complete` is false, and a
    None among them may mean "unknown".
    """

    path: Path  # up to the last legal move
    illegal: int | None
    why: str | None  # the reason that the move is illegal
    solved: bool  # whether all the moves are legal, and the last position fits the goal
    solves_as_tiles: bool  # whether the list does so only when read as the tiles' directions
    complete: bool
    fewest: int | None = None  # None if the start has no way to the goal
    remaining: int | None = None  # the same from the last position
    first_waste: int | None = None  # the first move that left every shortest path
    lost_at: int | None = None  # the move after which the goal was out of reach

    @property
    def played(self) -> int:
        return len(self.path) - 1

    @property
    def position(self) -> Position:
        return finish.end if (finish := self.path.finish) else self.path[-1]

    @property
    def wasted(self) -> int | None:
        """The moves beyond the fewest, if any that remain are played without fault."""
        if self.fewest is None or self.remaining is None:
            return None
        return self.played + self.remaining - self.fewest

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        texts = {"position": str(self.position), "path": list(map(str, self.path))}
        return {"played": self.played, **vars(self), "wasted": self.wasted, **texts}

    def __bool__(self) -> bool:
        return self.solved

    def _repr_html_(self) -> str:
        return self.path._repr_html_()


def replay(
    moves: str | Iterable[str],
    start: PositionLike,
    goal: GoalLike,
    rules: Space | None = None,
    *,
    max_states: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Replay:
    """Play moves that are written in any notation, and judge them.

    An illegal move is a result. Only text that cannot be read as moves is an InputError.

    >>> game = replay("1,1-1,2 1,2-1,1 1,1-1,2 1,2-1,3", "1 1", "1 3")
    >>> game.solved, game.played, game.fewest, game.first_waste
    (True, 4, 2, 2)
    """
    origin, end = ends_of(start, goal, rules)
    if max_states is None and _is_slow_to_search(origin.rules):
        max_states = BRIEF_BUDGET
    solver = Solver.checked("auto", None, max_states, progress, stop)
    stops, last, fault, solved, as_tiles = origin.rules.play(origin, end, _text_of(moves))
    found: dict[str, int | None] = {"remaining": 0} if end.arrival(stops[-1]) else {}
    try:
        found.update(_judged(solver, stops, end))  # which keeps what came before an error
        complete = True
    except BudgetError:
        complete = False
    path = Path(stops).walked_on(last)
    return Replay(path, len(path) if fault else None, fault, solved, as_tiles, complete, **found)


def _is_slow_to_search(space: Space) -> bool:
    """Whether this is like a large Sokoban level, where the usual budget lasts tens of minutes.

    The search then seldom finishes, and the verdict on the moves should not wait for it.
    """
    model = space.model
    if not model or model.id_limit <= _MANY_IDS:
        return False
    return model.directed and not (model.varying or model.generators)


def _text_of(moves: str | Iterable[str]) -> str:
    try:
        return moves if isinstance(moves, str) else "\n".join(moves)
    except TypeError:
        raise InputError("`moves` must be text; `Path.to_text` writes a path's") from None


def _judged(
    solver: Solver, path: Sequence[Position], goal: Goal
) -> Iterator[tuple[str, int | None]]:
    """The fields of a Replay that need a search.

    A move brings the goal at most one move nearer. So a game that has left the shortest paths
    never returns to them, a lost one stays lost, and bisection finds the first such move.
    """

    def distance(move: int, limit: int | None = None) -> int | None:
        if limit is not None and limit < 0:
            return None
        solver.max_moves = limit
        ids = solver.between(path[move], goal).path
        return len(ids) - 1 if ids else None

    played = len(path) - 1
    arrives = goal.arrival(path[-1])
    fewest = distance(0, played - 1 if arrives else None)
    if fewest is None and not arrives:
        return
    best = played if fewest is None else fewest
    yield "fewest", best

    def has_strayed(move: int) -> bool:
        return distance(move, best - move) is None

    def is_lost(move: int) -> bool:
        return distance(move) is None

    if not has_strayed(played):
        yield "remaining", best - played
        return
    strayed = bisect_left(range(min(played, best + 1)), True, 1, key=has_strayed)
    yield "first_waste", strayed
    yield "remaining", (remaining := distance(played))
    if remaining is None:
        yield "lost_at", bisect_left(range(played), True, strayed, key=is_lost)
