"""The Datasette hooks. They are process-wide, so each ignores other Datasette instances."""

from collections.abc import Generator
from typing import Any

from datasette import hookimpl

from hopgraph import Info
from hopgraph.sql.queries import Query
from hopgraph.web import cells, errors, views
from hopgraph.web.database import GraphDatabase
from hopgraph.web.statements import named_queries
from hopgraph.web.visit import current


def register_routes(datasette: Any) -> Any:
    return views.ROUTES if _is_ours(datasette) else []


async def canned_queries(datasette: Any, database: str) -> Any:
    if not _is_ours(datasette) or datasette.graph.name != database:
        return {}
    # Tables and queries share their addresses, and Datasette would let the query win.
    taken = {*await datasette.graph.table_names(), *await datasette.graph.view_names()}
    info = await current.get().run(lambda visit: visit.info)
    canned = {}
    for name, query in named_queries().items():
        while name in taken:
            name += "_query"
        canned[name] = _canned(query, info)
    return canned


def render_cell(value: object, column: str, table: str | None, datasette: Any) -> Any:
    return cells.render(value, table, column) if _is_ours(datasette) else None


def handle_exception(
    datasette: Any, request: Any, exception: Exception
) -> Generator[None, Any, None]:
    """Replace Datasette's handler, which prints a traceback even for a mistyped address."""
    outcome = yield
    if _is_ours(datasette):
        outcome.force_result([errors.respond(datasette, request, exception)])


# `hookimpl` has no types, so as a decorator it would hide these functions from the type checker.
for _hook in register_routes, canned_queries, render_cell:
    hookimpl(_hook)
hookimpl(handle_exception, hookwrapper=True)


def _is_ours(datasette: Any) -> bool:
    return isinstance(getattr(datasette, "graph", None), GraphDatabase)


def _canned(query: Query, info: Info) -> dict[str, Any]:
    parameters = "".join(f" {name}: {about}." for name, about in query.parameters.items())
    return {
        "sql": query.sql,
        "title": f"{query.name}: {query.summary.rstrip('.')}",
        "description": parameters.strip(),
        "params": list(query.parameters),
        "hide_sql": True,
        "objection": query.objection(info),  # these two are for pages/query.html
        "needs_no_parameter": not query.required,
    }
