"""Answering a request that failed, with its cause and no traceback."""

import logging
import sqlite3
from typing import Any

from datasette.utils import InvalidSql, derive_named_parameters
from datasette.utils.asgi import Base400, Response
from datasette.views.base import DatasetteError

from hopgraph import BudgetError, HopgraphError, InputError
from hopgraph.web.answers import path_keys
from hopgraph.web.statements import OutOfTime
from hopgraph.web.visit import current


async def respond(datasette: Any, request: Any, error: Exception, status: int | None = None) -> Any:
    # Datasette wraps a timeout in an HTML message about its own settings, which do not apply here.
    if isinstance(error.__context__, OutOfTime):
        error = error.__context__
    status = status or _status(error)
    if status == 500:
        logging.getLogger("hopgraph").error("%r failed: %r", request.path, error)
    message = str(getattr(error, "message", error)).encode(errors="replace").decode()
    if request.path.endswith((".json", ".bin")):
        body = {"ok": False, "status": status, "error": message}
        if isinstance(error, BudgetError) and error.path:
            way = path_keys(error.path, current.get().argument("marks"))
            body["seen"] = {"at_least": error.at_least, **way}
        body["field"] = getattr(error, "field", None)
        return Response.json(body, status=status, headers=current.get().headers())
    template, context = "error.html", {"status": status, "error": message}
    if request.path == "/db" and request.args.get("sql"):
        template, context = "query.html", context | await _editor(datasette.graph, request.args)
    return Response.html(await datasette.render_template(template, context), status=status)


async def _editor(database: Any, args: Any) -> dict[str, Any]:
    """What Datasette's query page needs to show a statement that it refused to run."""
    names = await derive_named_parameters(database, args["sql"])
    return {
        "database": database.name,
        "database_color": lambda _: "",
        "metadata": {},
        "query": {"sql": args["sql"]},
        "named_parameter_values": {name: args.get(name, "") for name in names},
        **dict.fromkeys(("editable", "allow_execute_sql", "query_error"), True),
    }


def _status(error: Exception) -> int:
    if isinstance(error, Base400 | DatasetteError):
        # Datasette leaves some of a user's mistakes, such as `_sort=nosuch`, at its default of 500.
        return 400 if error.status == 500 else int(error.status)
    if isinstance(error, BudgetError):
        return 422
    if isinstance(error, HopgraphError):
        return 400 if isinstance(error, InputError) else 503
    # Datasette lets a ValueError out for a parameter such as `_timelimit=soon`.
    return 400 if isinstance(error, sqlite3.OperationalError | InvalidSql | ValueError) else 500
