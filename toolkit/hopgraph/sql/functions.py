"""The SQL functions: state_id(text), position(id), board(position), distance(a, b), path(a, b)."""

import json
import re
import sqlite3
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

from hopgraph.errors import BudgetError, HopgraphError, InputError
from hopgraph.notation.patterns import is_pattern
from hopgraph.search.budget import Budget
from hopgraph.search.solver import MAX_STATES
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position
from hopgraph.sql.distance_cache import DistanceCache

T = TypeVar("T")

_ID_AS_TEXT = re.compile(r"\s*(?:id:)?(\d{1,19})\s*")


class Functions:
    """The functions for one connection.

    The puzzle is read when a function first needs it. The `budget` bounds and stops the searches of
    distance() and path(). SQLite reports only that a function failed, so the latest error is kept
    in `error`.
    """

    def __init__(self, read_puzzle: Callable[[], Puzzle], budget: Budget | None = None) -> None:
        self._read_puzzle, self._budget = read_puzzle, budget or Budget(MAX_STATES)
        self.error: HopgraphError | None = None
        self._id_of_text = lru_cache(maxsize=64)(lambda value: self._read(value).id)
        # SQLite swallows a KeyboardInterrupt, so we detect one as a call that never returned. It
        # may strike before a call's first line, so calls are counted in C, by a cache of size 0.
        self._counted = lru_cache(maxsize=0)(self._call)
        self._returned = 0

    def register(self, connection: sqlite3.Connection) -> None:
        for function, arity in (
            (self.state_id, 1),
            (self.position, 1),
            (self.board, 1),
            (self.distance, 2),
            (self.path, 2),
            (self.hopgraph_is_won, 1),
        ):
            connection.create_function(function.__name__, arity, partial(self._counted, function))

    def reset(self) -> None:
        """Forget any earlier failure."""
        self.error, self._returned = None, self._counted.cache_info().misses

    @property
    def was_interrupted(self) -> bool:
        """Whether Ctrl-C has ended a call since `reset`."""
        return self.error is None and self._counted.cache_info().misses > self._returned

    def state_id(self, position: object) -> int:
        return self._named(str(position)).id

    def position(self, state: object) -> str:
        if isinstance(state, str) and (digits := _ID_AS_TEXT.fullmatch(state)):
            state = int(digits[1])  # parameters arrive as text
        if not isinstance(state, int):
            raise InputError(f"{state!r} is no state id")
        return str(self._puzzle.rules.from_id(state))

    def board(self, position: object) -> str:
        return self._read(position).draw()

    def distance(self, start: object, goal: object) -> int | None:
        """The fewest moves in the puzzle, whatever is stored, or null if there is no path."""
        return self.search(self._distances.distance, start, goal)

    def path(self, start: object, goal: object) -> str | None:
        """The positions along a shortest path as a JSON array, or null if there is no path."""
        found = self.search(self._distances.path, start, goal)
        texts = list(map(str, found))
        return json.dumps(texts, ensure_ascii=False, separators=(",", ":")) if found else None

    def search(self, ask: Callable[[int, int], T], start: object, goal: object) -> T:
        """Ask about the state ids of two ends. All the work that may take long happens here."""
        first = start if isinstance(start, int) else self._id_of_text(str(start))
        second = goal if isinstance(goal, int) else self._id_of_text(str(goal))
        try:
            return ask(first, second)
        except InputError as error:
            raise InputError(f"{error}; {self._in_quotes}") from None
        except BudgetError as error:
            error.args = ("too many states; try `hopgraph solve --max-states`",)
            raise

    def hopgraph_is_won(self, state: int) -> bool:
        """What the table `hopgraph_goals` holds, for a file that lacks it."""
        goal = self._puzzle.goal
        return goal is not None and goal.arrival(self._read(state)) is not None

    @cached_property
    def _puzzle(self) -> Puzzle:
        return self._read_puzzle()

    @property
    def _in_quotes(self) -> str:
        return f"a {'packed key' if self._puzzle.rules.model else 'name'} goes in quotes"

    @cached_property
    def _distances(self) -> DistanceCache:
        return DistanceCache(self._puzzle.rules, self._budget)

    def _named(self, text: str) -> Position:
        """A position in any notation, or the one that the word `start` or `goal` stands for."""
        try:
            return self._puzzle.read_position(text)
        except InputError:
            goal = self._puzzle.goal if text == "goal" else None
            if goal is None and not (self._puzzle.rules.model and is_pattern(text)):
                raise
            goal = self._puzzle.rules.goal(goal or text)  # a faulty pattern has its own error
            raise InputError(
                f"this needs one position, and many may fit {goal}; for the moves to the "
                "nearest, run `hopgraph distances --to` with `--save`, and join saved_distances"
            ) from None

    def _read(self, value: object) -> Position:
        """An integer is a state id, and text is a position."""
        if not isinstance(value, int):
            return self._named(str(value))
        try:
            return self._puzzle.rules.from_id(value)
        except InputError as error:
            raise InputError(f"{error}; {self._in_quotes}") from None

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            result = None if None in arguments else function(*arguments)
        except HopgraphError as error:
            self.error = type(error)(f"{function.__name__}(): {error}")
            raise
        except Exception as error:
            self.error = HopgraphError(f"{function.__name__}(): {error!r}")
            raise
        self._returned += 1
        return result
