"""Datasette's table view, mended so that its pages show every row once and its filters find them.

Datasette pages by key. That loses rows when a table is sorted, because the first page does not
break ties by the primary key and the later ones do. It also makes a later page's facets count only
the rows from there on. So a sorted or faceted table is paged by offset here.

It also binds a filter's value as text, which equals no number in a column without affinity. Such
columns are common: a view's expressions, and the further columns of a list of edges.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from math import isfinite
from typing import Any

from datasette.utils import escape_sqlite, path_with_replaced_args, tilde_decode
from datasette.views.table import TableView

from hopgraph import InputError
from hopgraph.web.addresses import with_query

Mend = Callable[[str, Any, bool], str]
"""Takes a statement, its parameters and whether it fetches the page's rows. Returns SQL to run."""

mend: ContextVar[Mend] = ContextVar("mend", default=lambda sql, *_: sql)

_OFFSET = "@"  # begins our tokens. Datasette escapes this character in its own.
_BY_OFFSET = "_sort", "_sort_desc", "_facet"
_COMPARED = re.compile(r"(!=|[<>]=?|=|in \(|,) ?:(p\d+)\b")


class MendedTableView(TableView):  # type: ignore[misc]
    async def data(self, request: Any, **options: Any) -> Any:
        database, table = self.ds.graph, tilde_decode(request.url_vars["table"])
        is_table = await database.table_exists(table)
        if not (is_table or await database.get_view_definition(table)):
            return await super().data(request, **options)  # a named query
        offset = _offset_in(request) if is_table else None
        keys = ", ".join(map(escape_sqlite, await database.primary_keys(table))) or "rowid"

        def mended(sql: str, params: Any, is_main: bool) -> str:
            if is_main and offset is not None:
                ordered, _, size = sql.rpartition(" limit ")
                sql = f"{ordered}, {keys} limit {size} offset {offset}"
            return _with_numbers(sql, params) if isinstance(params, dict) else sql

        if offset is not None:
            request = with_query(request, lambda key, value: None if key == "_next" else value)
        token = mend.set(mended)
        try:
            found = await super().data(request, **options)
        finally:
            mend.reset(token)
        if isinstance(found, tuple):  # otherwise it is a redirect
            page = found[0]
            page["query"]["sql"] = mended(page["query"]["sql"], page["query"]["params"], True)
            if offset is not None and page["next"]:
                page["next"] = f"{_OFFSET}{offset + len(page['rows'])}"
                path = path_with_replaced_args(request, {"_next": page["next"]})
                page["next_url"] = self.ds.absolute_url(request, self.ds.urls.path(path))
        return found


def _offset_in(request: Any) -> int | None:
    """The rows before this page, or None if it is paged by key."""
    token = request.args.get("_next") or ""
    if not token.startswith(_OFFSET):
        return 0 if not token and any(map(request.args.get, _BY_OFFSET)) else None
    if not re.fullmatch("[0-9]{1,18}", token[1:]):
        raise InputError("_next must be as a page's link gives it")
    return int(token[1:])


def _with_numbers(sql: str, params: dict[str, Any]) -> str:
    """The statement, with each parameter that spells a number also compared as that number."""

    def compared(match: re.Match[str]) -> str:
        before, name = match.groups()
        if not _is_number(number := params.get(name)):
            return match[0]
        if before[0] in "<>":
            return f"{before} {number}"
        either = f":{name}, {number}"
        return {"=": f"in ({either})", "!=": f"not in ({either})"}.get(before, before + either)

    return _COMPARED.sub(compared, sql)


def _is_number(text: object) -> bool:
    """Whether this is text that Python would print for a number, so `7` but not `007`."""
    with suppress(ValueError):
        if isinstance(text, str) and isfinite(number := float(text)):
            return text == str(number) or text == str(int(text))
    return False
