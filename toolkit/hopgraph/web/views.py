"""The explorer's routes: two pages, and the JSON that they ask for."""

from collections.abc import Awaitable, Callable
from typing import Any

from datasette.utils.asgi import Response

from hopgraph.graph.reports import CONTEST_MOVES, MEASURES
from hopgraph.store.reader import Info
from hopgraph.web import answers

# The pages have no inline script or style, so a browser can refuse all but the shipped files.
_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'"}


async def explorer_page(datasette: Any, request: Any) -> Any:
    info, arguments = await _info(datasette), _arguments(request)
    start, goal = answers.example(info)
    setup = {"start": str(start), "goal": str(goal), "limit": str(CONTEST_MOVES)}
    status = 200
    try:
        for field in arguments.keys() & {"start", "goal"}:
            answers.read_position(info.rules, arguments, field)
    except answers.FieldError:
        status = 400  # the page still loads, and shows the message beside the field
    return await _page(datasette, request, "explorer", info, {"defaults": setup}, status)


async def overview_page(datasette: Any, request: Any) -> Any:
    info = await _info(datasette)
    setup = {"seeds": [str(seed) for seed in info.seeds], "measures": MEASURES}
    return await _page(datasette, request, "overview", info, setup)


async def info_json(datasette: Any) -> Any:
    return Response.json((await _info(datasette)).to_dict())


async def position_json(datasette: Any, request: Any) -> Any:
    db, arguments = datasette.graph, _arguments(request)
    return Response.json(
        await db.lanes.pages.run(lambda _: answers.position(db.handles.mine(), arguments))
    )


async def path_json(datasette: Any, request: Any) -> Any:
    db, arguments = datasette.graph, _arguments(request)
    return Response.json(
        await db.lanes.paths.run(lambda _: answers.path(db.handles.mine(), arguments, db.budgets))
    )


async def marks_json(datasette: Any, request: Any) -> Any:
    db, arguments = datasette.graph, _arguments(request)
    return Response.json(
        await db.lanes.marks.run(
            lambda allowance: answers.marks(db.handles.mine(), arguments, db.budgets, allowance),
            db.budgets.marks_seconds,
        )
    )


async def distances_json(datasette: Any, request: Any) -> Any:
    return Response.json(await datasette.overview.distances(request.args.get("kind", "pairs")))


async def hubs_json(datasette: Any, request: Any) -> Any:
    return Response.json(await datasette.overview.hubs(request.args.get("by", "degree")))


ROUTES: list[tuple[str, Callable[..., Awaitable[Any]]]] = [
    (r"/$", explorer_page),
    (r"/-/overview$", overview_page),
    (r"/-/info\.json$", info_json),
    (r"/-/position\.json$", position_json),
    (r"/-/path\.json$", path_json),
    (r"/-/marks\.json$", marks_json),
    (r"/-/distances\.json$", distances_json),
    (r"/-/hubs\.json$", hubs_json),
]


def _arguments(request: Any) -> dict[str, str]:
    return {name: request.args[name] for name in request.args}


async def _info(datasette: Any) -> Info:
    db = datasette.graph
    info: Info = await db.lanes.pages.run(lambda _: db.handles.mine().info())
    return info


async def _page(
    datasette: Any, request: Any, name: str, info: Info, setup: answers.Json, status: int = 200
) -> Any:
    context = {"page": name, "info": info, "setup": {"board": info.rules.board.marks, **setup}}
    html = await datasette.render_template(f"{name}.html", context, request)
    return Response.html(html, status=status, headers=dict(_POLICY))
