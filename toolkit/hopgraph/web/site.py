"""Datasette, set up to serve one hopgraph database."""

import asyncio
import logging
import re
import sqlite3
import threading
from functools import wraps
from pathlib import Path
from typing import Any

from datasette.app import Datasette
from datasette.plugins import pm
from datasette.utils.asgi import Base400, NotFound, Response
from datasette.views.base import DatasetteError

from hopgraph import __version__
from hopgraph.errors import BudgetError, HopgraphError, InputError
from hopgraph.web import plugin
from hopgraph.web.database import GraphDatabase, wants_csv
from hopgraph.web.lanes import Budgets, client_gone
from hopgraph.web.overview import Overview

# Datasette would lend folders named `templates` and `static` to every instance in the process.
_PAGES, _ASSETS = (str(Path(__file__).with_name(name)) for name in ("pages", "assets"))
_SETTINGS = {
    "suggest_facets": False,  # each suggestion scans the table
    "allow_download": False,
    "default_page_size": 50,
    "default_cache_ttl": 0,  # a builder may replace the file at any moment
}


class Site(Datasette):  # type: ignore[misc]
    """`Site(path).app()` is the ASGI application. Close the site when it has stopped."""

    def __init__(self, path: Path, budgets: Budgets | None = None) -> None:
        if not pm.is_registered(plugin):
            pm.register(plugin)
        super().__init__(
            template_dir=_PAGES, static_mounts=[("-/assets", _ASSETS)], settings=_SETTINGS
        )
        budgets = budgets or Budgets()
        self.graph = GraphDatabase(self, path, budgets)
        self.overview = Overview(path, self.graph.lanes.overview, budgets)
        self.remove_database("_memory")
        self.add_database(self.graph, route="db")
        self.jinja_env.globals.update(file_name=self.graph.path, hopgraph_version=__version__)

    def close(self) -> None:
        self.graph.close()
        self.executor.shutdown()

    def _routes(self) -> list[tuple[Any, Any]]:
        routes = [*super()._routes(), (re.compile(""), _no_such_page)]
        return [(route, self._guarded(view)) for route, view in routes]

    def _guarded(self, view: Any) -> Any:
        """The view, told when its client leaves, and with its errors answered here.

        Datasette's own handler prints a traceback for any error, even a mistyped address.
        """

        @wraps(view)
        async def guarded(request: Any, send: Any) -> Any:
            if request.method not in ("GET", "HEAD"):
                return await self._error(request, InputError("the explorer is read-only"), 405)
            gone = threading.Event()
            client_gone.set(gone)  # each request has a context of its own
            wants_csv.set(request.path.endswith(".csv"))
            watcher = asyncio.create_task(_watch(request, gone))
            try:
                return await view(request, send)
            except Exception as error:
                return await self._error(request, error, _status(error))
            finally:
                watcher.cancel()

        return guarded

    async def _error(self, request: Any, error: Exception, status: int) -> Any:
        if status == 500:
            logging.getLogger("hopgraph").error("%r failed: %r", request.path, error)
        message = str(getattr(error, "message", error)).encode(errors="replace").decode()
        if request.path.endswith(".json"):
            body = {"ok": False, "status": status, "error": message}
            return Response.json({**body, "field": getattr(error, "field", None)}, status=status)
        context = {"status": status, "error": message}
        return Response.html(await self.render_template("error.html", context), status=status)


async def _no_such_page(request: Any, send: Any) -> None:
    raise NotFound("there is no such page")


async def _watch(request: Any, gone: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    gone.set()


def _status(error: Exception) -> int:
    if isinstance(error, Base400 | DatasetteError):
        return int(error.status)
    if isinstance(error, BudgetError):
        return 422
    if isinstance(error, HopgraphError):
        return 400 if isinstance(error, InputError) else 503
    # Datasette lets a ValueError out for a parameter such as `_timelimit=soon`.
    return 400 if isinstance(error, sqlite3.OperationalError | ValueError) else 500
