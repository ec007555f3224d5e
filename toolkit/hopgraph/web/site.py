"""Datasette, set up to serve one hopgraph database."""

import asyncio
from pathlib import Path
from typing import Any

from datasette.app import Datasette
from datasette.plugins import pm
from datasette.utils.asgi import Request

from hopgraph import InputError, __version__
from hopgraph.web import addresses, cells, errors, plugin
from hopgraph.web.budgets import Budgets
from hopgraph.web.database import GraphDatabase
from hopgraph.web.maps import Maps
from hopgraph.web.overview import Overview
from hopgraph.web.visit import Visit, Workers

# Datasette adds a plugin's `templates` and `static` folders to every instance in the process, so
# ours have other names.
_PAGES, _ASSETS = (str(Path(__file__).with_name(name)) for name in ("pages", "assets"))
_SETTINGS = {
    "suggest_facets": False,  # each suggestion scans the table
    "facet_time_limit_ms": 0,  # a facet that the user asks for gets the budget of any statement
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
        self.graph = GraphDatabase(self, path)
        self.workers = Workers(budgets or Budgets())
        self.overview, self.maps = Overview(), Maps()
        self.remove_database("_memory")
        self.add_database(self.graph, route="db")
        self.jinja_env.globals.update(
            file_name=self.graph.path,
            hopgraph_version=__version__,
            draw_keys=cells.draw_keys,
            addresses=addresses,
        )

    def close(self) -> None:
        self.workers.close()
        self.executor.shutdown()

    def app(self) -> Any:
        """Datasette's application, with each request made a Visit."""
        datasette = super().app()

        async def application(scope: Any, receive: Any, send: Any) -> None:
            if scope["type"] != "http":
                await datasette(scope, receive, send)
                return
            request = Request(scope, receive)
            if request.method not in ("GET", "HEAD"):
                await self.invoke_startup()
                refusal = InputError("the explorer is read-only")
                await (await errors.respond(self, request, refusal, 405)).asgi_send(send)
                return
            visit = Visit(self.graph.file, self.workers, request)
            watcher = asyncio.create_task(_stop_when_client_leaves(visit))
            try:
                with visit:
                    await datasette(scope, receive, send)
            finally:
                watcher.cancel()

        return application


async def _stop_when_client_leaves(visit: Visit) -> None:
    while (await visit.request.receive())["type"] != "http.disconnect":
        pass
    visit.stop.set()
