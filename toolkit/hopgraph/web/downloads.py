"""CSV that is whole, or else an error.

Datasette cuts a query's CSV at 1,000 rows, and ends a stream that fails as if it were finished.
Here the statement runs once into a temporary file, and nothing is sent until that is complete.
"""

import csv
import io
import tempfile
from collections import defaultdict
from itertools import chain
from typing import IO, Any

from datasette.utils import escape_sqlite, tilde_decode, validate_sql_select
from datasette.utils.asgi import Request, Response
from datasette.views.table import TableView

from hopgraph import BudgetError, InputError
from hopgraph.web import statements
from hopgraph.web.visit import Visit, current

_ROWS_AT_ONCE = 100
_BYTES_AT_ONCE = 1 << 20


async def download_csv(datasette: Any, request: Any, send: Any) -> Any:
    """A query, a named query, or a table with its filters and its order."""
    name = request.url_vars.get("table")
    params: Any = defaultdict(str, {key: request.args[key] for key in request.args})
    if name is None:
        if not (sql := params["sql"]):
            raise InputError("there is no CSV of a whole database; name a table, or give `sql`")
        validate_sql_select(sql)
    elif query := await datasette.get_canned_query(datasette.graph.name, tilde_decode(name), None):
        sql = query["sql"]
    else:
        page = await TableView(datasette).data(_for_no_rows(request))
        if isinstance(page, Response):
            # Datasette redirects the parameters of its filter form. Ask again with the original
            # request, so that the new address does not carry our `_size=0`.
            return await TableView(datasette).data(request)
        sql, params = await _table_statement(page[0], request.args)
    visit = current.get()
    file = await visit.run(_write, sql, params)
    headers = {"content-type": "text/plain; charset=utf-8", "content-length": str(file.tell())}
    if request.args.get("_dl"):
        headers["content-type"] = "text/csv; charset=utf-8"
        headers["content-disposition"] = f'attachment; filename="{name or "db"}.csv"'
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


def _write(visit: Visit, sql: str, params: Any) -> IO[bytes]:
    budgets = visit.budgets
    file = visit.opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    text = visit.opened.enter_context(io.TextIOWrapper(file, encoding="utf-8", newline=""))
    writer = csv.writer(text)
    with statements.running(visit, sql, params, budgets.download_seconds) as cursor:
        cursor.row_factory = None  # plain tuples are quicker
        if visit.request.args.get("_header") != "off":
            writer.writerow(column[0] for column in cursor.description)
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            if bytes in set(map(type, chain.from_iterable(rows))):
                rows = [[v.hex() if isinstance(v, bytes) else v for v in row] for row in rows]
            writer.writerows(rows)
            if file.tell() > budgets.download_bytes:
                raise BudgetError(
                    f"the file needs more than the explorer's {budgets.download_bytes:,} bytes; "
                    "`hopgraph sql --csv` has no limit"
                )
    text.flush()
    return file
