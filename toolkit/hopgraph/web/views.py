"""The explorer's routes: its pages, their JSON, and the Datasette routes that we replace."""

from collections.abc import Awaitable, Callable
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlencode

from datasette.utils.asgi import Response
from datasette.views.database import DatabaseView

from hopgraph import BudgetError, InputError
from hopgraph.model.arrangements import count
from hopgraph.model.model import Model
from hopgraph.store.catalogue import MEASURES
from hopgraph.store.reader import puzzle_in
from hopgraph.web import answers, defaults, filters, gallery, scenes
from hopgraph.web.downloads import download, is_download
from hopgraph.web.maps import Maps
from hopgraph.web.overview import Overview
from hopgraph.web.paging import Table
from hopgraph.web.parameters import Arguments, goal_text, read_goal, read_position
from hopgraph.web.visit import Visit, current

View = Callable[..., Awaitable[Any]]

# The pages have no inline script or style, so a browser can refuse all but the shipped files.
_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'"}
_MOST_SEEDS = 24


async def first_page(datasette: Any, request: Any) -> Any:
    visit = current.get()
    if visit.served:
        return await _page("explorer", _explorer)(datasette, request)
    context = {"page": "gallery", "setup": {"root": "/"}, "tiles": await visit.run(gallery.tiles)}
    html = await datasette.render_template("gallery.html", context, request)
    return Response.html(html, headers=dict(_POLICY))


def _explorer(visit: Visit) -> scenes.Json:
    info = visit.info
    (start, goal), limit = defaults.ends(info), puzzle_in(info).limit()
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
    def prepare(visit: Visit, arguments: Arguments) -> tuple[int, dict[str, str], scenes.Json]:
        """The status, any ends that the address should have instead, and the scripts' setup."""
        info, status, ends = visit.info, 200, {}
        try:
            if "goal" in arguments:
                read_goal(info, arguments)
            if "start" in arguments:
                start = read_position(info, arguments, "start")
                if "goal" not in arguments and (
                    drawn := answers.goal_drawn(info, arguments["start"])
                ):
                    ends = {"start": str(start), "goal": drawn}
        except InputError:
            status = 400  # the page still loads, and shows the message
        facts = {"root": visit.root, "stamp": visit.stamp}
        return status, ends, scenes.setup(info) | facts | own_setup(visit)

    async def view(datasette: Any, request: Any) -> Any:
        visit, arguments = current.get(), _arguments(request)
        status, ends, setup = await visit.run(prepare, arguments)
        if ends:
            return Response.redirect(f"?{urlencode(arguments | ends)}")
        context = {"page": name, "info": visit.info, "setup": setup}
        html = await datasette.render_template(f"{name}.html", context, request)
        return Response.html(html, status=status, headers=dict(_POLICY))

    return view


async def map_array(datasette: Any, request: Any) -> Any:
    visit = current.get()
    values = await visit.run(datasette.maps.array, _arguments(request))
    return Response(values, headers=visit.headers(), content_type="application/octet-stream")


async def table_or_query(datasette: Any, request: Any, send: Any) -> Any:
    """Datasette's own views, except that we write downloads, and mend filters and paging."""
    if table := request.url_vars.get("table"):
        request = await current.get().run(filters.as_stored, request)
    if is_download(request):
        return await download(datasette, request, send)
    return await (Table if table else DatabaseView)(datasette).dispatch_request(request)


def _json(answer: Callable[[Visit, Arguments], scenes.Json]) -> View:
    async def view(request: Any) -> Any:
        found = await current.get().run(answer, _arguments(request))
        return Response.json(found, headers=current.get().headers())

    return view


def _cached_json(owner: str, method: Callable[[Any, Visit, Arguments], scenes.Json]) -> View:
    """As `_json`, for a method of the site's `maps` or `overview`, which hold its caches."""

    async def view(datasette: Any, request: Any) -> Any:
        return await _json(partial(method, getattr(datasette, owner)))(request)

    return view


ROUTES: list[tuple[str, View]] = [
    (r"/$", first_page),
    (r"/-/overview$", _page("overview", _overview)),
    (r"/-/map$", _page("map")),
    (r"/-/map\.json$", _cached_json("maps", Maps.summary)),
    (r"/-/map/cell\.json$", _cached_json("maps", Maps.cell)),
    (r"/-/map/position\.json$", _cached_json("maps", Maps.position)),
    (r"/-/map/array\.bin$", map_array),
    (r"/-/info\.json$", _json(lambda visit, _: visit.info.to_dict())),
    (r"/-/position\.json$", _json(answers.position)),
    (r"/-/game\.json$", _json(answers.game)),
    (r"/-/find\.json$", _json(answers.find)),
    (r"/-/path\.json$", _json(answers.path)),
    (r"/-/paths\.json$", _json(answers.all_paths)),
    (r"/-/goal\.json$", _json(answers.goal)),
    (r"/-/state\.json$", _json(answers.state)),
    (r"/-/text\.json$", _json(answers.text)),
    (r"/-/marks\.json$", _cached_json("maps", Maps.marks)),
    (r"/-/distances\.json$", _cached_json("overview", Overview.distances)),
    (r"/-/hubs\.json$", _cached_json("overview", Overview.hubs)),
    (r"/(?P<database>db)/(?P<table>[^/.]+)(\.(?P<format>\w+))?$", table_or_query),
    (r"/(?P<database>db)\.(?P<format>csv|json)$", table_or_query),
]


def _arguments(request: Any) -> dict[str, str]:
    return {name: request.args[name] for name in request.args}


@lru_cache(maxsize=4)
def _arrangements(model: Model) -> str | None:
    try:
        return f"{count(model):,}"
    except BudgetError:  # some blocks have too many to count
        return None
