"""The served file, as Datasette sees it.

Every statement first gets a glance on the threads that pages depend on. One whose rows a user has
asked for starts again in a slower lane if that was not enough; a count or a facet is left out.
"""

import re
import sqlite3
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from datasette.database import Database, QueryInterrupted, Results

from hopgraph.errors import BudgetError, InputError
from hopgraph.graph import queries
from hopgraph.graph.state_graph import StateGraph
from hopgraph.web.handles import Handle, Handles, NeedsSearch
from hopgraph.web.lanes import Allowance, Budgets, Lanes

T = TypeVar("T")

_WHOLE_COUNT = re.compile(r"""select count\(\*\) from ["\[]?(states|edges|moves|pieces)["\]]? *""")
_STEPS_BETWEEN_CHECKS = 20_000

wants_csv = ContextVar("wants_csv", default=False)
"""Datasette shows a SQLite error beside its statement, but in CSV gives an empty success."""


class GraphDatabase(Database):  # type: ignore[misc]
    def __init__(self, datasette: Any, file: Path, budgets: Budgets) -> None:
        # Datasette only shows the path, and cannot show one that is not valid Unicode.
        super().__init__(datasette, path=file.name.encode(errors="replace").decode())
        with StateGraph.open(file) as graph:
            self.rules = graph.rules  # as of the latest statement: for drawing its rows
        self.file, self.budgets, self.lanes = file.absolute(), budgets, Lanes(budgets)
        self.handles = Handles(lambda: Handle(self.file, self._prepare, budgets.search_states))
        self.queries = queries.every()
        self._by_sql = {query.sql: query for query in self.queries.values()}

    @property
    def size(self) -> int:
        return self.file.stat().st_size

    @property
    def mtime_ns(self) -> int:
        return self.file.stat().st_mtime_ns

    def connect(self, write: bool = False) -> sqlite3.Connection:
        raise InputError("the explorer is read-only")  # only Datasette's writer calls this

    def close(self) -> None:
        self.lanes.close()
        self.handles.close()

    async def execute_fn(self, fn: Callable[[sqlite3.Connection], T]) -> T:
        return await self.lanes.pages.run(lambda _: fn(self.handles.mine().connection()[0]))

    async def execute(
        self,
        sql: str,
        params: Any = None,
        truncate: bool = False,
        custom_time_limit: int | None = None,
        page_size: int | None = None,
        log_sql_errors: bool = True,
    ) -> Any:
        """Datasette sets `truncate` for the rows that a page is about, and for nothing else."""
        lanes, budgets = self.lanes, self.budgets
        most = None
        if truncate:
            most = self.ds.max_returned_rows
            most += most == (page_size or self.ds.page_size)  # the row that shows a next page
        run = partial(self._run, sql, {} if params is None else params, most)
        limit = custom_time_limit / 1000 if custom_time_limit else float("inf")
        seconds = min(limit, budgets.sql_seconds)
        try:
            try:
                try:
                    return await lanes.pages.run(run, min(limit, budgets.glance_seconds))
                except QueryInterrupted:
                    if not truncate:
                        raise
                return await lanes.sql.run(run, seconds)
            except NeedsSearch as error:
                if not truncate:
                    raise QueryInterrupted(error, sql, params) from None
            seconds = min(limit, budgets.distance_seconds)
            return await lanes.distance.run(partial(run, may_search=True), seconds)
        except QueryInterrupted:
            if not truncate:
                raise
            raise _failure(
                f"the statement needs more than the explorer's {seconds:g} seconds; "
                "`hopgraph sql` has no limit"
            ) from None

    def _prepare(self, connection: sqlite3.Connection) -> None:
        self.ds._prepare_connection(connection, self.name)

    def _run(
        self,
        sql: str,
        params: Any,
        most: int | None,
        allowance: Allowance,
        may_search: bool = False,
    ) -> Any:
        handle = self.handles.mine()
        connection, functions = handle.connection()
        self.rules = functions.rules
        if most is None and (whole := _WHOLE_COUNT.fullmatch(sql)):
            sql = f"select {_row_count(handle, whole[1])}"
        functions.error, functions.allowance = None, allowance if may_search else None
        connection.set_progress_handler(allowance.is_spent, _STEPS_BETWEEN_CHECKS)
        cursor = connection.cursor()
        try:
            if query := self._by_sql.get(sql):
                params = _bound(query, handle, params)
            cursor.execute(sql, params)
            rows = cursor.fetchall() if most is None else cursor.fetchmany(most + 1)
            return Results(rows[:most], most is not None and len(rows) > most, cursor.description)
        except (InputError, OverflowError, UnicodeEncodeError) as error:
            raise _failure(str(error)) from None
        except sqlite3.Error as error:
            failure = functions.error
            if isinstance(failure, NeedsSearch):
                raise failure from None
            out_of_time = isinstance(failure, BudgetError) and allowance.is_spent()
            if out_of_time or error.args == ("interrupted",):
                raise QueryInterrupted(error, sql, params) from None
            raise _failure(str(failure or error)) from None
        finally:
            cursor.close()  # a half-read result would keep writers out
            connection.set_progress_handler(None, 0)


def _failure(message: str) -> Exception:
    return InputError(message) if wants_csv.get() else sqlite3.OperationalError(message)


def _row_count(handle: Handle, table: str) -> int:
    """From the stored totals. SQLite's own count reads a whole table, and cannot be stopped."""
    info = handle.info()
    per_state = {"states": 1, "pieces": info.rules.pieces}
    return info.states * per_state[table] if table in per_state else 2 * info.edges


def _bound(query: queries.Query, handle: Handle, params: Any) -> Any:
    """A named query's checked parameters. A blank is a default, or a form not yet filled in."""
    given = {name: value for name in query.parameters if (value := params.get(name, "").strip())}
    if not given and query.required:
        return dict.fromkeys(query.parameters, "")
    return query.bind(handle.store, given)
