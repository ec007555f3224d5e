"""The explorer's routes: three pages, their JSON, and the Datasette routes that we replace."""

import json
from collections.abc import Awaitable, Callable
from functools import lru_cache, partial
from typing import Any

from datasette.utils.asgi import Response
from datasette.views.database import DatabaseView
from datasette.views.table import TableView

from hopgraph import BudgetError, Info
from hopgraph.model.arrangements import count
from hopgraph.space.space import Space
from hopgraph.store.catalogue import MEASURES
from hopgraph.store.reader import puzzle_in
from hopgraph.web import answers, defaults, filters, scenes
from hopgraph.web.downloads import download, is_download
from hopgraph.web.maps import Maps
from hopgraph.web.overview import Overview
from hopgraph.web.parameters import Arguments, FieldError, goal_text, read_goal, read_position
from hopgraph.web.stamps import stamp
from hopgraph.web.visit import Visit, current

View = Callable[..., Awaitable[Any]]

# The pages have no inline script or style, so a browser can refuse all but the shipped files.
_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'"}
_MOST_SEEDS = 24


async def explorer_page(datasette: Any, request: Any) -> Any:
    info, arguments = await _info(), _arguments(request)
    (start, goal), limit = defaults.ends(info), puzzle_in(info).limit()
    setup = {
        "defaults": {
            "start": str(start),
            "goal": goal_text(info, goal),
            "limit": "" if limit is None else str(limit),
        },
        "scenes": {"start": scenes.of_position(start), "goal": scenes.of_goal(goal)[0]},
    }
    status = 200
    try:
        read_position(info, {"start": str(start), **arguments}, "start")
        read_goal(info, {"goal": str(start), **arguments})
    except FieldError:
        status = 400  # the page still loads, and shows the message beside the field
    return await _page(datasette, request, "explorer", info, setup, status)


async def overview_page(datasette: Any, request: Any) -> Any:
    info = await _info()
    setup = {
        "seeds": [answers.state_keys(seed) for seed in info.seeds[:_MOST_SEEDS]],
        "measures": MEASURES,
        "has_contest_limit": info.rules.contest_limit is not None,
        "arrangements": await current.get().run(lambda _: _arrangements(info.rules)),
    }
    return await _page(datasette, request, "overview", info, setup)


async def map_page(datasette: Any, request: Any) -> Any:
    return await _page(datasette, request, "map", await _info(), {})


async def map_array(datasette: Any, request: Any) -> Any:
    values = await current.get().run(datasette.maps.array, _arguments(request))
    return Response(values, headers=_stamped(), content_type="application/octet-stream")


async def table_or_query(datasette: Any, request: Any, send: Any) -> Any:
    """Datasette's own views, except that we write downloads and read positions in filters."""
    table = request.url_vars.get("table")
    if table in filters.STATE_COLUMNS:
        request = filters.as_stored(request, puzzle_in(await _info()))
    if is_download(request):
        return await download(datasette, request, send)
    return await (TableView if table else DatabaseView)(datasette).dispatch_request(request)


def _stamped() -> dict[str, str]:
    """The header by which an open page learns that the file has changed.

    Take it after the answer, so that a change made during the work is noticed too.
    """
    return {"Hopgraph-Stamp": stamp(current.get().file)}


def _json(answer: Callable[[Visit, Arguments], scenes.Json]) -> View:
    async def view(request: Any) -> Any:
        found = await current.get().run(answer, _arguments(request))
        return Response.json(found, headers=_stamped())

    return view


def _cached_json(owner: str, method: Callable[[Any, Visit, Arguments], scenes.Json]) -> View:
    """As `_json`, for a method of the site's `maps` or `overview`, which hold its caches."""

    async def view(datasette: Any, request: Any) -> Any:
        return await _json(partial(method, getattr(datasette, owner)))(request)

    return view


ROUTES: list[tuple[str, View]] = [
    (r"/$", explorer_page),
    (r"/-/overview$", overview_page),
    (r"/-/map$", map_page),
    (r"/-/map\.json$", _cached_json("maps", Maps.summary)),
    (r"/-/map/cell\.json$", _cached_json("maps", Maps.cell)),
    (r"/-/map/position\.json$", _cached_json("maps", Maps.position)),
    (r"/-/map/array\.bin$", map_array),
    (r"/-/info\.json$", _json(lambda visit, _: visit.info.to_dict())),
    (r"/-/position\.json$", _json(answers.position)),
    (r"/-/path\.json$", _json(answers.path)),
    (r"/-/paths\.json$", _json(answers.all_paths)),
    (r"/-/goal\.json$", _json(answers.goal)),
    (r"/-/state\.json$", _json(answers.state)),
    (r"/-/text\.json$", _json(answers.text)),
    (r"/-/marks\.json$", _json(answers.marks)),
    (r"/-/distances\.json$", _cached_json("overview", Overview.distances)),
    (r"/-/hubs\.json$", _cached_json("overview", Overview.hubs)),
    (r"/(?P<database>db)/(?P<table>[^/.]+)(\.(?P<format>\w+))?$", table_or_query),
    (r"/(?P<database>db)\.(?P<format>csv|json)$", table_or_query),
]


def _arguments(request: Any) -> dict[str, str]:
    return {name: request.args[name] for name in request.args}


async def _info() -> Info:
    info: Info = await current.get().run(lambda visit: visit.info)
    return info


@lru_cache(maxsize=4)
def _arrangements(rules: Space) -> str | None:
    try:
        return f"{count(rules.require_model('the explorer')):,}"
    except BudgetError:  # some blocks have too many to count
        return None


async def _page(
    datasette: Any, request: Any, name: str, info: Info, setup: scenes.Json, status: int = 200
) -> Any:
    setup = {
        "rules": json.dumps(info.rules.to_dict()),  # as text, since Jinja would sort the keys
        "has_goal": bool(info.puzzle and info.puzzle.goal),
        "stamp": current.get().stamp,
        "terrain": scenes.terrain(info.rules),
        "look": scenes.of_look(info.rules, info.puzzle.goal if info.puzzle else None),
        **setup,
    }
    context = {"page": name, "info": info, "setup": setup}
    html = await datasette.render_template(f"{name}.html", context, request)
    return Response.html(html, status=status, headers=dict(_POLICY))
