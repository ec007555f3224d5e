"""The explorer's routes: its pages, their JSON, and the Datasette routes that we replace."""

from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from datasette.utils.asgi import Response
from datasette.views.database import DatabaseView

from hopgraph import BudgetError, InputError
from hopgraph.model.arrangements import count
from hopgraph.model.model import Model
from hopgraph.store.catalogue import MEASURES
from hopgraph.web import answers, defaults, filters, gallery, maps, overview, scenes
from hopgraph.web.downloads import download, is_download
from hopgraph.web.paging import MendedTableView
from hopgraph.web.parameters import goal_text, read_goal, read_position
from hopgraph.web.visit import Visit, current

View = Callable[..., Awaitable[Any]]

# The pages have no inline script or style, so a browser can refuse all but the shipped files.
_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'"}
_MOST_SEEDS = 24


async def first_page(datasette: Any, request: Any) -> Any:
    visit = current.get()
    if visit.served:
        return await _page("explorer", _explorer)(datasette, request)
    tiles = await visit.run(gallery.tiles)
    return await _render(datasette, request, "gallery", {"setup": {"root": "/"}, "tiles": tiles})


async def _render(
    datasette: Any, request: Any, page: str, context: scenes.Json, status: int = 200
) -> Any:
    html = await datasette.render_template(f"{page}.html", {"page": page, **context}, request)
    return Response.html(html, status=status, headers=dict(_POLICY))


def _explorer(visit: Visit) -> scenes.Json:
    info = visit.info
    (start, goal), limit = defaults.ends(info), visit.puzzle.limit()
    return {
        "defaults": {
            "start": str(start),
            "goal": goal_text(info, goal),
            "limit": "" if limit is None else str(limit),
        },
        "scenes": {"start": scenes.of_position(start), "goal": scenes.of_goal(goal)[0]},
    }


def _overview(visit: Visit) -> scenes.Json:
    info = visit.info
    return {
        "seeds": [answers.state_keys(seed) for seed in info.seeds[:_MOST_SEEDS]],
        "measures": MEASURES,
        "has_contest_limit": info.rules.contest_limit is not None,
        "arrangements": info.rules.model and _arrangements(info.rules.model),
    }


def _page(name: str, own_setup: Callable[[Visit], scenes.Json] = lambda _: {}) -> View:
    def setup(visit: Visit) -> scenes.Json:
        shared = scenes.setup(visit.info)
        return shared | {"root": visit.root, "stamp": visit.stamp} | own_setup(visit)

    async def view(datasette: Any, request: Any) -> Any:
        visit, status = current.get(), 200
        context = {"setup": await visit.run(setup), "info": visit.info}
        try:
            if ends := await visit.run(_ends_of_level):
                return Response.redirect(f"?{urlencode(visit.arguments | ends)}")
        except InputError:
            status = 400  # the page still loads, and shows the message
        return await _render(datasette, request, name, context, status)

    return view


def _ends_of_level(visit: Visit) -> dict[str, str] | None:
    """Check the address's start and goal. If the start draws its own goal, return both as text."""
    start = read_position(visit, "start") if "start" in visit.arguments else None
    if "goal" in visit.arguments:
        read_goal(visit)
    elif start and (drawn := answers.goal_drawn(visit.info, visit.argument("start"))):
        return {"start": str(start), "goal": drawn}
    return None


async def map_array() -> Any:
    visit = current.get()
    values = await visit.run(maps.array)
    return Response(values, headers=visit.headers(), content_type="application/octet-stream")


async def table_or_query(datasette: Any, request: Any, send: Any) -> Any:
    """Datasette's own views, except that we write downloads, and mend filters and paging."""
    if table := request.url_vars.get("table"):
        request = await current.get().run(filters.as_stored, request)
    if is_download(request):
        return await download(datasette, request, send)
    return await (MendedTableView if table else DatabaseView)(datasette).dispatch_request(request)


def _json(answer: Callable[[Visit], scenes.Json]) -> View:
    async def view() -> Any:
        visit = current.get()
        return Response.json(await visit.run(answer), headers=visit.headers())

    return view


ROUTES: list[tuple[str, View]] = [
    (r"/$", first_page),
    (r"/-/overview$", _page("overview", _overview)),
    (r"/-/map$", _page("map")),
    (r"/-/map\.json$", _json(maps.summary)),
    (r"/-/map/cell\.json$", _json(maps.cell)),
    (r"/-/map/position\.json$", _json(maps.position)),
    (r"/-/map/array\.bin$", map_array),
    (r"/-/info\.json$", _json(lambda visit: visit.info.to_dict())),
    (r"/-/position\.json$", _json(answers.position)),
    (r"/-/game\.json$", _json(answers.game)),
    (r"/-/find\.json$", _json(answers.find)),
    (r"/-/path\.json$", _json(answers.path)),
    (r"/-/paths\.json$", _json(answers.all_paths)),
    (r"/-/goal\.json$", _json(answers.goal)),
    (r"/-/state\.json$", _json(answers.state)),
    (r"/-/text\.json$", _json(answers.text)),
    (r"/-/marks\.json$", _json(maps.marks)),
    (r"/-/distances\.json$", _json(overview.distances)),
    (r"/-/hubs\.json$", _json(overview.hubs)),
    (r"/(?P<database>db)/(?P<table>[^/.]+)(\.(?P<format>\w+))?$", table_or_query),
    (r"/(?P<database>db)\.(?P<format>csv|json)$", table_or_query),
]


@lru_cache(maxsize=4)
def _arrangements(model: Model) -> str | None:
    try:
        return f"{count(model):,}"
    except BudgetError:  # some blocks have too many to count
        return None
