"""Each thread's handles on the served file."""

import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path

from hopgraph.errors import BudgetError
from hopgraph.graph.functions import Functions
from hopgraph.graph.state_graph import StateGraph
from hopgraph.puzzle.rules import Rules
from hopgraph.search.solver import solve
from hopgraph.store import files
from hopgraph.store.reader import Store
from hopgraph.web.lanes import Allowance

_LONGEST_VALUE = 50_000_000


class NeedsSearch(BudgetError):
    """A statement has called distance() on a thread that is not for searching."""


class BudgetedFunctions(Functions):
    """The SQL functions. SQLite cannot interrupt one, so distance() minds the time itself."""

    def __init__(self, rules: Rules, max_states: int) -> None:
        super().__init__(lambda: rules)
        self._max_states = max_states
        self.allowance: Allowance | None = None  # the statement's, if it may search

    def distance(self, start: object, goal: object) -> int | None:
        if self.allowance is None:
            raise NeedsSearch("it is too slow for a count or a facet")
        self.allowance.require("the statement")
        try:
            return solve(self._read(start), self._read(goal), max_states=self._max_states).moves
        except BudgetError:
            raise beyond_budget(self._max_states) from None


def beyond_budget(max_states: int) -> BudgetError:
    """The library's own message names a flag that a browser does not have."""
    return BudgetError(
        f"the search needs more than the explorer's {max_states:,} states; "
        "`hopgraph solve` goes further"
    )


class Handle(StateGraph):
    """A StateGraph, with a second connection for the statements that Datasette runs."""

    def __init__(
        self, path: Path, prepare: Callable[[sqlite3.Connection], None], max_states: int
    ) -> None:
        super().__init__(path)
        self._prepare, self._max_states = prepare, max_states
        self._open: tuple[sqlite3.Connection, BudgetedFunctions] | None = None
        self._opened: files.Identity | None = None

    @property
    def store(self) -> Store:
        return self._store

    def connection(self) -> tuple[sqlite3.Connection, BudgetedFunctions]:
        rules = self.rules  # notices a replaced file, and rolls back what a killed writer left
        if self._open is None or self._opened != self._store.identity:
            if self._open:
                self._open[0].close()
            connection = files.connect_read_only(self._store.file)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
            self._prepare(connection)
            functions = BudgetedFunctions(rules, self._max_states)
            functions.register(connection)
            self._open, self._opened = (connection, functions), self._store.identity
        return self._open

    def close(self) -> None:
        super().close()
        if self._open:
            self._open[0].close()


class Handles:
    """Opens a Handle for each thread that asks, and closes them all in the end."""

    def __init__(self, open_one: Callable[[], Handle]) -> None:
        self._open_one = open_one
        self._by_thread: dict[int, Handle] = {}

    def mine(self) -> Handle:
        thread = threading.get_ident()
        if thread not in self._by_thread:
            self._by_thread[thread] = self._open_one()
        return self._by_thread[thread]

    def close(self) -> None:
        while self._by_thread:
            self._by_thread.popitem()[1].close()
