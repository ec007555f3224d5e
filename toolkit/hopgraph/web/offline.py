"""The map page as one HTML file, which needs no server.

It has the served page's template, styles and scripts. Only `requests.js` is exchanged, for
`offline.js`, which answers the same routes from the tables that are packed here.
"""

import gzip
import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Hashable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2

from hopgraph import InputError, __version__
from hopgraph.arrays import Array
from hopgraph.errors import within_memory
from hopgraph.graph import survey
from hopgraph.graph.map import Map, draw
from hopgraph.progress import Progress
from hopgraph.store import columns
from hopgraph.store.reader import Store
from hopgraph.web import maps, scenes
from hopgraph.web.scenes import Json
from hopgraph.web.words import how_to_play
from hopgraph.wording import plural
from hopgraph.writing import require_writable, write_text

MOST_STATES, MOST_EDGES = 100_000, 500_000

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'from "\./([\w-]+\.js)"')
_COLOURS = {"start": "from_start", "goal": "to_goal"}


def write(
    db: Path,
    file: Path,
    progress: Progress,
    *,
    start: str | None,
    goal: str | None,
    view: str,
    by: str | None,
    random_seed: int | None,
    recompute: bool,
) -> Map:
    """The options are those of `StateGraph.map`."""
    require_writable(file)
    with closing(Store(db)) as store, within_memory("the map", budgeted=False):
        _require_small(store)
        drawn = draw(store, None, (start, goal), view, by, random_seed, recompute, progress)
        with store.snapshot():
            if (store.info.states, store.info.edges) != (drawn.states, drawn.edges):
                raise InputError(f"{db} was rebuilt in the meantime; ask again")
            info, packed = store.info, _map(store, drawn, start, goal) | _states(store, progress)
            setup = scenes.setup(info) | {"root": "", "colour": _COLOURS.get(by or "", by)}
    scripts = json.dumps({"imports": _modules("map.js", {})})
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE / "pages"), autoescape=True)
    offline = {
        "icon": _data("image/svg+xml", _asset("icon.svg")),
        "styles": "".join(_asset(f"{name}.css") for name in ("theme", "pages", "map")),
        "scripts": scripts,
        "digest": b64encode(hashlib.sha256(scripts.encode()).digest()).decode(),
        "tables": b64encode(gzip.compress(json.dumps(packed).encode(), 6, mtime=0)).decode(),
    }
    page = pages.get_template("map.html").render(
        page="map",
        info=info,
        setup=setup,
        offline=offline,
        how_to_play=how_to_play,
        hopgraph_version=__version__,
    )
    write_text(file, page)
    return replace(drawn, file=file)


def _require_small(store: Store) -> None:
    with store.snapshot():
        info = store.info
    if info.states > MOST_STATES or info.edges > MOST_EDGES:
        raise InputError(
            f"an HTML map holds at most {MOST_STATES:,} states and {MOST_EDGES:,} edges, and "
            f"{store.path} has {info.states:,} and {info.edges:,}; build a database with a smaller "
            "--radius, draw a .png, or run `hopgraph serve`"
        )


def _map(store: Store, drawn: Map, start: str | None, goal: str | None) -> Json:
    """The answers of `map.json` and `array.bin`. A layout is packed only for its own view."""
    found = maps.surveyed(store, start, goal)
    arrays = {name: getattr(found, name) for name in maps.OF_SURVEY}
    scores: dict[str, Array] = {}
    why_no_layout = f"this file has only the distances of {plural(drawn.states, 'state')}"
    if drawn.places is not None:
        scores, why_no_layout = survey.scores(store), ""
        arrays |= {"places": drawn.places, "edges": survey.edges(store), **scores}
    summary = maps.summary_of(store, found, scores)
    return {
        "summary": summary | {"view": drawn.view, "why_no_layout": why_no_layout or None},
        "ids": list(map(str, found.ids.tolist())),
        # Adding 0 makes numbers of booleans. JSON has no NaN, so a missing score is -1.
        "arrays": {
            name: [v if v == v else -1 for v in (values + 0).ravel().tolist()]
            for name, values in arrays.items()
        },
    }


def _states(store: Store, progress: Progress) -> Json:
    """For each state: its text, its pieces, its moves, and how many more lead out of the graph.

    Few pieces and few kinds of move recur in all the states, so each is an index into a table. A
    state's moves are a flat list of such an index and the vertex of the result.
    """
    rules, ids = store.info.rules, columns.ids(store).tolist()
    positions = list(map(rules.from_id, ids))
    vertices = {position.state: vertex for vertex, position in enumerate(positions)}
    texts, degrees = rules.texts_of(list(vertices)), columns.integers(store, "degree").tolist()
    pieces: dict[Any, int] = {}
    ways: dict[Hashable, tuple[int, Json]] = {}
    states = []
    for vertex, position in enumerate(positions):
        if vertex % 1000 == 0:
            progress("Writing the states", vertex, len(ids))
        moves: list[int] = []
        for move in rules.moves(position):
            if (target := vertices.get(move.result.state)) is not None:
                if (key := (move.route, move.kind, move.effects)) not in ways:
                    text = str(replace(move, mark=None)) if move.route else None
                    way = {"kind": move.kind, "route": move.route, "text": text}
                    ways[key] = len(ways), way | {"effects": scenes.of_effects(move.effects)}
                moves += ways[key][0], target
        scene = position.scene
        own = scene and [pieces.setdefault(piece, len(pieces)) for piece in scene.pieces]
        states.append([texts[vertex], own, moves, degrees[vertex] - len(moves) // 2])
    return {
        "states": states,
        "pieces": list(map(scenes.of_piece, pieces)),
        "ways": [way for _, way in ways.values()],
    }


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """An import map of a script and all that it imports, each as a data URL."""
    if name not in found:
        source = _asset("offline.js" if name == "requests.js" else name)
        found[name] = _data("text/javascript", _IMPORT.sub(r'from "\1"', source))
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
    return found


def _asset(name: str) -> str:
    return (_HERE / "assets" / name).read_text(encoding="utf-8")


def _data(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"
