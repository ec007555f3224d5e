"""Running SQL for a visit: read-only, with hopgraph's functions, and within a time budget."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any

from datasette.database import QueryInterrupted

from hopgraph import BudgetError, InputError
from hopgraph.search.budget import Budget
from hopgraph.sql import queries
from hopgraph.sql.functions import Functions, T
from hopgraph.store import files, formats
from hopgraph.web.budgets import Deadline
from hopgraph.web.visit import Visit

_STEPS_BETWEEN_CHECKS = 20_000
_LONGEST_VALUE = 50_000_000

named_queries = cache(queries.every)


class OutOfTime(QueryInterrupted, sqlite3.OperationalError):  # type: ignore[misc]
    """A statement passed its deadline.

    As a QueryInterrupted, it makes Datasette leave out a count or a facet. As an OperationalError,
    it makes the query page show the message.
    """

    def __init__(self, seconds: float) -> None:
        self.args = (
            f"the statement needs more than the explorer's {seconds:g} seconds; "
            "`hopgraph sql` has no limit",
        )

    def __str__(self) -> str:
        return str(self.args[0])


class _BudgetedFunctions(Functions):
    """SQLite cannot interrupt a function, so a search checks the deadline itself."""

    def __init__(self, visit: Visit, deadline: Deadline) -> None:
        budget = Budget(visit.budgets.search_states, stop=visit.stop)
        super().__init__(lambda: visit.puzzle, budget)
        self._visit, self._deadline = visit, deadline

    def search(self, ask: Callable[[int, int], T], start: object, goal: object) -> T:
        self._deadline.check("the statement")
        with self._visit.searching():
            return super().search(ask, start, goal)


def connection_of(visit: Visit) -> sqlite3.Connection:
    """The connection for the user's SQL. It is not the Store's, which has other settings."""
    if visit.connection is None:
        visit.info  # noqa: B018 (checks the file, and rolls back what a killed writer left)
        connection = visit.opened.enter_context(closing(files.connect_read_only(visit.file)))
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        connection.row_factory = sqlite3.Row
        connection.text_factory = lambda text: text.decode(errors="replace")
        formats.adapt_for_queries(connection)
        visit.connection = connection
    return visit.connection


@contextmanager
def running(visit: Visit, sql: str, params: Any, seconds: float) -> Iterator[sqlite3.Cursor]:
    """The statement's cursor. Any failure is an OperationalError whose message names the cause."""
    connection, deadline = connection_of(visit), Deadline(seconds, visit.stop)
    functions = _BudgetedFunctions(visit, deadline)
    functions.register(connection)
    connection.set_progress_handler(deadline.has_passed, _STEPS_BETWEEN_CHECKS)
    try:
        with closing(connection.cursor()) as cursor:  # an unfinished cursor holds the read lock
            yield cursor.execute(queries.Query("", sql).statement, _bound(visit, sql, params))
    except (InputError, OverflowError, UnicodeEncodeError) as error:
        raise sqlite3.OperationalError(str(error)) from None
    except sqlite3.Error as error:
        gave_up = isinstance(functions.error, BudgetError) and deadline.has_passed()
        if gave_up or error.args == ("interrupted",):
            raise OutOfTime(seconds) from None
        raise sqlite3.OperationalError(str(functions.error or error)) from None
    finally:
        connection.set_progress_handler(None, 0)


def _bound(visit: Visit, sql: str, params: Any) -> Any:
    """The parameters to bind, which for a named query are checked first.

    A query is known by its first line, so that it is still checked once it has been edited.
    A blank parameter takes its default. If all are blank, the form has just been opened, so the
    query gives no rows instead of an error.
    """
    first = sql.partition("\n")[0].rstrip()  # a browser's form sends CRLF
    query = next((each for each in named_queries().values() if first == f"-- {each.summary}"), None)
    if query is None:
        return params or {}
    given = {name: value for name in query.parameters if (value := params.get(name, "").strip())}
    if not given and query.required:
        return {**params, **dict.fromkeys(query.parameters, "")}
    return {**params, **query.bind(visit.store, given)}
