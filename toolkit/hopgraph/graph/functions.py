"""The SQL functions: state_id(text), position(id), board(position) and distance(a, b)."""

import sqlite3
from collections.abc import Callable
from functools import cached_property
from typing import Any

from hopgraph.errors import BudgetError, HopgraphError, InputError
from hopgraph.puzzle.position import Position
from hopgraph.puzzle.rules import Rules
from hopgraph.search.solver import solve


class Functions:
    """The functions for one connection.

    SQLite reports only that a function failed, so the latest error is kept in `error`.
    """

    def __init__(self, read_rules: Callable[[], Rules]) -> None:
        self._read_rules = read_rules
        self.error: HopgraphError | None = None

    def register(self, connection: sqlite3.Connection) -> None:
        for function, arity in (
            (self.state_id, 1),
            (self.position, 1),
            (self.board, 1),
            (self.distance, 2),
        ):
            connection.create_function(function.__name__, arity, self._guarded(function))

    def state_id(self, position: object) -> int:
        return self.rules.position(str(position)).id

    def position(self, state: object) -> str:
        if isinstance(state, str) and state.strip().isdecimal() and len(state) < 20:
            state = int(state)  # parameters arrive as text
        if not isinstance(state, int):
            raise InputError(f"{state!r} is no state id")
        return str(self.rules.from_id(state))

    def board(self, position: object) -> str:
        return self._read(position).draw()

    def distance(self, start: object, goal: object) -> int | None:
        """The fewest moves in the puzzle, whatever is stored, or null if there is no path."""
        try:
            return solve(self._read(start), self._read(goal)).moves
        except BudgetError:
            raise BudgetError("too many states; try `hopgraph solve --max-states`") from None

    @cached_property
    def rules(self) -> Rules:
        return self._read_rules()

    def _read(self, value: object) -> Position:
        """An integer is a state id, and text is a position."""
        if not isinstance(value, int):
            return self.rules.position(str(value))
        try:
            return self.rules.from_id(value)
        except InputError as error:
            raise InputError(f"{error}; a packed key goes in quotes") from None

    def _guarded(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object) -> Any:
            try:
                return None if None in arguments else function(*arguments)
            except HopgraphError as error:
                self.error = type(error)(f"{function.__name__}(): {error}")
                raise
            except Exception as error:  # or it would be mistaken for Ctrl-C, which leaves no trace
                self.error = HopgraphError(f"{function.__name__}(): {error!r}")
                raise

        return call
