"""CSV and JSON downloads, which are either complete or an error.

Datasette cuts a query's result at 1,000 rows, and ends a stream that fails as if it were finished.
Here the statement runs once into a temporary file, and nothing is sent until that is complete.
"""

import csv
import io
import json
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from datasette.utils import (
    CustomJSONEncoder,
    escape_sqlite,
    path_from_row_pks,
    remove_infinites,
    tilde_decode,
    validate_sql_select,
)
from datasette.utils.asgi import Request, Response

from hopgraph import BudgetError, InputError
from hopgraph.errors import require_choice
from hopgraph.web import statements
from hopgraph.web.paging import MendedTableView
from hopgraph.web.visit import Visit, current
from hopgraph.wording import as_cell

_ROWS_AT_ONCE = 100
_BYTES_AT_ONCE = 1 << 20
_SHAPES = ("arrays", "array", "object")


def is_download(request: Any) -> bool:
    form = request.url_vars["format"]
    return bool(form == "csv" or (form == "json" and request.args.get("_all")))


async def download(datasette: Any, request: Any, send: Any) -> Any:
    """A query, a named query, or a table with its filters and its order."""
    name, form = request.url_vars.get("table"), request.url_vars["format"]
    keys: list[str] = []
    params: Any = defaultdict(str, {key: request.args[key] for key in request.args})
    if name is None:
        if not (sql := params["sql"]):
            raise InputError(
                f"there is no {form.upper()} of a whole database; name a table, or give `sql`"
            )
        validate_sql_select(sql)
    elif query := await datasette.get_canned_query(datasette.graph.name, tilde_decode(name), None):
        sql = query["sql"]
    else:
        page = await MendedTableView(datasette).data(_for_no_rows(request))
        if isinstance(page, Response):
            # Datasette redirects the parameters of its filter form. Ask again with the original
            # request, so that the new address does not carry our `_size=0`.
            return await MendedTableView(datasette).data(request)
        sql, params = await _table_statement(page[0], request.args)
        keys = page[0]["primary_keys"]
    visit = current.get()
    file = await visit.run(_write, request, sql, params, keys)
    is_saved = request.args.get("_dl")
    kind = "text/csv" if is_saved else "text/plain"  # which a browser shows
    if form == "json" and not request.args.get("_nl"):
        kind = "application/json"
    headers = {"content-type": f"{kind}; charset=utf-8", "content-length": str(file.tell())}
    if is_saved:
        headers["content-disposition"] = f'attachment; filename="{name or "db"}.{form}"'
    pairs = [(key.encode(), value.encode()) for key, value in headers.items()]
    await send({"type": "http.response.start", "status": 200, "headers": pairs})
    file.seek(0)
    while not visit.stop.is_set() and (chunk := file.read(_BYTES_AT_ONCE)):
        await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await send({"type": "http.response.body", "body": b""})
    return None


def _for_no_rows(request: Any) -> Any:
    """The same request for an empty page, which is enough to learn Datasette's statement."""
    query = b"_size=0&_nocount=1&_nofacet=1&" + request.scope["query_string"]
    return Request({**request.scope, "query_string": query}, request.receive)


async def _table_statement(page: Any, args: Any) -> tuple[str, Any]:
    """The page's statement for all its rows, or for as many as `_size` asks."""
    size = "max" if args.get("_stream") else args.get("_size") or "max"
    if size != "max" and not size.isdecimal():
        raise InputError("_size must be a whole number, or max")
    # For a page of no rows, Datasette's statement ends in `limit 1` and perhaps an offset.
    select, _, offset = page["query"]["sql"].rpartition(" limit 1")
    sql = f"{select} limit {-1 if size == 'max' else int(size)}{offset}"
    labels = {}  # `_labels` asks for a column with the label of each foreign key's row
    for key, label in page["expandable_columns"]:
        if key["column"] in page["expanded_columns"]:
            own, table, other = (
                escape_sqlite(key[part]) for part in ("column", "other_table", "other_column")
            )
            shown = escape_sqlite(label) if label else other
            title = escape_sqlite(f"{key['column']}_label")
            labels[key["column"]] = (
                f", (select {shown} from {table} where {other} = page.{own}) as {title}"
            )
    if labels:
        columns = ", ".join(escape_sqlite(each) + labels.get(each, "") for each in page["columns"])
        sql = f"select {columns} from ({sql}) as page"
    return sql, page["query"]["params"]


def _write(visit: Visit, request: Any, sql: str, params: Any, keys: list[str]) -> IO[bytes]:
    budgets = visit.budgets
    file = visit.opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with statements.running(visit, sql, params, budgets.download_seconds) as cursor:
        cursor.row_factory = None  # plain tuples are quicker
        is_csv = request.url_vars["format"] == "csv"
        for text in _csv(cursor, request.args) if is_csv else _json(cursor, request.args, keys):
            file.write(text.encode())
            if file.tell() > budgets.download_bytes:
                raise BudgetError(
                    f"the file needs more than the explorer's {budgets.download_bytes:,} bytes; "
                    "`hopgraph sql --csv` has no limit"
                )
    return file


def _csv(cursor: sqlite3.Cursor, args: Any) -> Iterator[str]:
    def lines(rows: Any) -> str:
        csv.writer(text := io.StringIO()).writerows(rows)
        return text.getvalue()

    if args.get("_header") != "off":
        yield lines([[as_cell(column[0]) for column in cursor.description]])
    while rows := cursor.fetchmany(_ROWS_AT_ONCE):
        if {bytes, str} & set(map(type, chain.from_iterable(rows))):
            rows = [[v.hex() if isinstance(v, bytes) else as_cell(v) for v in row] for row in rows]
        yield lines(rows)


def _json(cursor: sqlite3.Cursor, args: Any, keys: list[str]) -> Iterator[str]:
    """The rows in one of the shapes that Datasette's pages link to. `keys` is the primary key."""
    shape, encode = args.get("_shape", "arrays"), CustomJSONEncoder().encode
    require_choice("_shape", shape, _SHAPES if keys else _SHAPES[:-1])
    columns = [column[0] for column in cursor.description]
    opening, between, closing = {
        "arrays": (
            f'{{"columns": {json.dumps(columns)}, "truncated": false, "rows": [',
            ", ",
            "]}",
        ),
        "array": ("", "\n", "") if args.get("_nl") else ("[", ", ", "]"),
        "object": ("{", ", ", "}"),
    }[shape]
    yield opening
    for number, row in enumerate(map(remove_infinites, cursor)):
        item = row if shape == "arrays" else dict(zip(columns, row, strict=True))
        key = f"{encode(path_from_row_pks(item, keys, False))}: " if shape == "object" else ""
        yield between * (number > 0) + key + encode(item)
    yield closing
