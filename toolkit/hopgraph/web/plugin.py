"""The Datasette hooks. They are registered for the whole process, so each checks who calls it."""

from typing import Any

from datasette import hookimpl

from hopgraph.graph.queries import Query
from hopgraph.web import cells, views
from hopgraph.web.database import GraphDatabase


def register_routes(datasette: Any) -> Any:
    return views.ROUTES if _graph(datasette) else []


def canned_queries(datasette: Any, database: str) -> Any:
    graph = _graph(datasette)
    if graph is None or graph.name != database:
        return None
    return {name: _canned(query) for name, query in graph.queries.items()}


def render_cell(value: object, column: str, table: str | None, datasette: Any) -> Any:
    graph = _graph(datasette)
    return cells.render(graph.rules, value, table, column) if graph else None


# As decorators, these untyped marks would hide the functions from the type checker.
for _hook in register_routes, canned_queries, render_cell:
    hookimpl(_hook)


def _graph(datasette: Any) -> GraphDatabase | None:
    graph = getattr(datasette, "graph", None)
    return graph if isinstance(graph, GraphDatabase) else None


def _canned(query: Query) -> dict[str, Any]:
    parameters = "".join(f" {name}: {about}." for name, about in query.parameters.items())
    return {
        "sql": query.sql,
        "title": f"{query.name}: {query.summary.rstrip('.')}",
        "description": parameters.strip(),
        "params": list(query.parameters),
        "hide_sql": True,
    }
