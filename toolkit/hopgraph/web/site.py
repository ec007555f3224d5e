"""Datasette, set up to serve one hopgraph database, or the gallery."""

import asyncio
from pathlib import Path
from typing import Any

from datasette.app import Datasette
from datasette.plugins import pm
from datasette.utils.asgi import Request, Response

from hopgraph import InputError, __version__
from hopgraph.web import addresses, cells, errors, gallery, plugin
from hopgraph.web.budgets import Budgets
from hopgraph.web.database import GraphDatabase
from hopgraph.web.served import Served
from hopgraph.web.visit import Visit, Workers, current
from hopgraph.web.words import how_to_play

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
    """`Site(served).app()` is the ASGI application. Close the site when it has stopped.

    With nothing to serve, it has a `gallery`, and each request's path says which puzzle it is for.
    """

    def __init__(self, served: Served | None, budgets: Budgets | None = None) -> None:
        if not pm.is_registered(plugin):
            pm.register(plugin)
        super().__init__(
            template_dir=_PAGES, static_mounts=[("-/assets", _ASSETS)], settings=_SETTINGS
        )
        budgets = budgets or Budgets()
        self.served, self.gallery = served, None if served else gallery.Gallery(budgets.databases)
        self.graph = GraphDatabase(self, path=served.name if served else "puzzle.db")
        self.workers = Workers(budgets)
        self.remove_database("_memory")
        self.add_database(self.graph, route="db")
        self.jinja_env.globals.update(
            visit=current.get,
            has_gallery=bool(self.gallery),
            how_to_play=how_to_play,
            hopgraph_version=__version__,
            draw_keys=cells.draw_keys,
            addresses=addresses,
        )

    def setting(self, key: str) -> Any:
        visit = current.get(None)
        return visit.root if visit and key == "base_url" else super().setting(key)

    def close(self) -> None:
        self.workers.close()
        self.executor.shutdown()
        if self.gallery:
            self.gallery.close()

    def app(self) -> Any:
        """Datasette's application, with each request made a Visit."""
        datasette = super().app()

        async def application(scope: Any, receive: Any, send: Any) -> None:
            if scope["type"] != "http":
                await datasette(scope, receive, send)
                return
            request = Request(scope, receive)
            visit = Visit(self.served, self.workers, request)
            with visit:
                if request.method not in ("GET", "HEAD"):
                    await (await self._posted(visit)).asgi_send(send)
                    return
                watcher = asyncio.create_task(_stop_when_client_leaves(visit))
                try:
                    if refusal := await self._choose_puzzle(visit):
                        await refusal.asgi_send(send)
                    else:
                        await datasette(scope, receive, send)
                finally:
                    watcher.cancel()

        return application

    async def _choose_puzzle(self, visit: Visit) -> Any:
        """Serve the puzzle that `/p/NAME/` names, and remove that prefix. Returns any refusal."""
        scope = visit.request.scope
        if not (self.gallery and (root := gallery.ROOT.match(scope["path"]))):
            return None
        try:
            visit.served = await visit.run(self.gallery.served, root)
        except Exception as error:
            return await self._refuse(visit, error)
        visit.root = root[0]
        scope["path"] = scope["path"][root.end() - 1 :]
        scope["raw_path"] = b"/" + scope["raw_path"].split(b"/", 3)[-1]
        return None

    async def _posted(self, visit: Visit) -> Any:
        """A collection is too long for an address, so it is posted. It is read, and not kept."""
        request, content, has_more = visit.request, bytearray(), True
        if not (self.gallery and (request.method, request.path) == ("POST", "/-/levels.json")):
            return await self._refuse(visit, InputError("the explorer is read-only"), 405)
        try:
            while has_more:
                message = await request.receive()
                content += message.get("body", b"")
                has_more = message.get("more_body", False)
                if len(content) > gallery.MOST_BYTES:
                    raise InputError(f"a collection may have at most {gallery.MOST_BYTES:,} bytes")
            return Response.json(await visit.run(gallery.levels, bytes(content)))
        except Exception as error:
            return await self._refuse(visit, error)

    async def _refuse(self, visit: Visit, error: Exception, status: int | None = None) -> Any:
        await self.invoke_startup()
        return await errors.respond(self, visit.request, error, status)


async def _stop_when_client_leaves(visit: Visit) -> None:
    while (await visit.request.receive())["type"] != "http.disconnect":
        pass
    visit.stop.set()
