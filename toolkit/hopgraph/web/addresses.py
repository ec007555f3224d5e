"""URLs for Datasette's pages, replacing those that would truncate a result or lose a value."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from datasette.utils.asgi import Request

from hopgraph import InputError
from hopgraph.web.statements import named_queries
from hopgraph.web.visit import current

_PAGING = ("_next", "_size")


def unpaged(address: str, **more: str) -> str:
    """The address without the parameters that choose a page, and with `more`."""
    path, _, query = address.partition("?")
    pairs = [pair for pair in parse_qsl(query, keep_blank_values=True) if pair[0] not in _PAGING]
    return f"{path}?{urlencode([*pairs, *more.items()])}".removesuffix("?")


def with_query(request: Any, change: Callable[[str, str], str | None]) -> Any:
    """The request with each parameter's value changed. None leaves a parameter out."""
    given = parse_qsl(request.query_string, keep_blank_values=True)
    pairs = [(key, new) for key, value in given if (new := change(key, value)) is not None]
    return Request({**request.scope, "query_string": urlencode(pairs).encode()}, request.receive)


def facets(request: Any, columns: list[dict[str, Any]]) -> dict[str, str]:
    """For each column that has no facet yet, the address that adds one."""
    keys = [column["name"] for column in columns if column["is_pk"]]
    left_out = ["Link", "rowid", *request.args.getlist("_facet"), *keys * (len(keys) == 1)]
    names = (column["name"] for column in columns if column["name"] not in left_out)
    return {name: unpaged(f"?{request.query_string}", _facet=name) for name in names}


def editor(sql: str, parameters: dict[str, str]) -> str:
    """A named query in the SQL editor, with its positions in the text that plain SQL can match."""
    puzzle, values = current.get().puzzle, dict(parameters)
    for name in next(each.required for each in named_queries().values() if each.sql == sql):
        with suppress(InputError):
            values[name] = str(puzzle.read_position(values[name]))
    return f"{current.get().root}db?{urlencode({'sql': sql, **values})}"
