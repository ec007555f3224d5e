"""The served file, as Datasette sees it. Every statement runs in the current visit."""

import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from datasette.database import Database, Results

from hopgraph import Info, InputError
from hopgraph.store.reader import row_counts
from hopgraph.web import paging, statements
from hopgraph.web.visit import Visit, current

T = TypeVar("T")

# These JSON shapes are bare rows with no `truncated` key, so a result must be whole or an error.
_BARE_SHAPES = ("array", "arrayfirst", "object")


class GraphDatabase(Database):  # type: ignore[misc]
    """Datasette only shows its `path`. The file is the one that the current visit is for."""

    @property
    def size(self) -> int:
        return current.get().file.stat().st_size

    @property
    def mtime_ns(self) -> int:
        return current.get().file.stat().st_mtime_ns

    def connect(self, write: bool = False) -> sqlite3.Connection:
        raise InputError("the explorer is read-only")  # only Datasette's writer calls this

    async def execute_fn(self, fn: Callable[[sqlite3.Connection], T]) -> T:
        return await current.get().run(lambda visit: fn(statements.connection_of(visit)))

    async def execute(
        self,
        sql: str,
        params: Any = None,
        truncate: bool = False,
        custom_time_limit: int | None = None,
        page_size: int | None = None,
        log_sql_errors: bool = True,
    ) -> Any:
        """Datasette sets `truncate` for a page's main query, and not for counts or facets."""
        visit, sql = current.get(), paging.mend.get()(sql, params, truncate)
        seconds = min(visit.budgets.sql_seconds, (custom_time_limit or float("inf")) / 1000)
        if not truncate:
            return await visit.run(_fetch, sql, params, seconds, None)
        if visit.request.args.get("_shape") not in _BARE_SHAPES:
            most = self.ds.max_returned_rows
            if most == (page_size or self.ds.page_size):
                most += 1  # Datasette fetches one extra row, to learn whether there is a next page
            return await visit.run(_fetch, sql, params, seconds, most)
        results = await visit.run(_fetch, sql, params, seconds, visit.budgets.array_rows)
        if results.truncated:
            raise InputError(
                f"the result has more than {visit.budgets.array_rows:,} rows; ask for it as CSV"
            )
        return results


def _fetch(visit: Visit, sql: str, params: Any, seconds: float, most: int | None) -> Any:
    sql = _counts_from_totals(visit.info).get(sql, sql) if most is None else sql
    with statements.running(visit, sql, params, seconds) as cursor:
        rows = cursor.fetchall() if most is None else cursor.fetchmany(most + 1)
        return Results(rows[:most], most is not None and len(rows) > most, cursor.description)


def _counts_from_totals(info: Info) -> dict[str, str]:
    """Replacements for Datasette's `count(*)` statements, which would scan our large tables."""
    return {
        f"select count(*) from {name}": f"select {count}"
        for table, count in row_counts(info).items()
        for name in (f"[{table}]", f"{table} ")
    }
