"""The built-in puzzles and their levels, for a server that was given no database.

Each has its pages under `/p/NAME/`, or `/p/NAME~LEVEL/` with the level's text in base64. So an
address holds the whole question, and outlives the server. NAME is looked up among the built-in
puzzles and LEVEL is read as a position: neither is ever a path or code.
"""

import io
import re
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import ExitStack
from functools import cache
from typing import Any
from urllib.parse import urlencode

from datasette.utils.asgi import NotFound
from markupsafe import Markup

from hopgraph import InputError, Puzzle, sources
from hopgraph.errors import CodeError
from hopgraph.inputs.levels import Level, puzzle_of, read_levels
from hopgraph.space import svg
from hopgraph.web.served import Served, temporary
from hopgraph.web.visit import Visit
from hopgraph.wording import quoted

ROOT = re.compile(r"/p/([\w-]+)(?:~([\w-]*))?/", re.ASCII)
MOST_BYTES = 2_000_000
"""The largest collection."""

_LONGEST_LEVEL = 4000  # characters, which must fit in an address


class Gallery:
    """Builds a database when a puzzle is first visited, and keeps the `most` used last."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[str, tuple[Served, ExitStack]] = {}
        self._using, self._building = threading.Lock(), threading.Lock()

    def served(self, visit: Visit, root: re.Match[str]) -> Served:
        if found := self._used(root[0]):
            return found
        puzzle = _level(*root.groups())
        with self._building:
            if found := self._used(root[0]):  # another request built it during the wait
                return found
            stack = ExitStack()
            found = stack.enter_context(temporary(root[1], puzzle, lambda *_: visit.heed_stop()))
            with self._using:
                self._kept[root[0]] = found, stack
                if len(self._kept) > self._most:
                    self._kept.pop(next(iter(self._kept)))[1].close()
            return found

    def close(self) -> None:
        for _, stack in self._kept.values():
            stack.close()

    def _used(self, root: str) -> Served | None:
        with self._using:
            if root not in self._kept:
                return None
            self._kept[root] = self._kept.pop(root)  # now the newest
            return self._kept[root][0]


def tiles(_: Visit) -> list[dict[str, Any]]:
    """What the gallery's page shows of each puzzle."""
    return [
        {"name": name, "puzzle": puzzle, "picture": scene and Markup(svg.svg(scene, puzzle.look()))}
        for name in sources.built_in()
        for puzzle in [_built_in(name)]
        for scene in [puzzle.start.scene]
    ]


def levels(visit: Visit, content: bytes) -> dict[str, Any]:
    """The levels in a file or a paste, each with its address or else its fault."""
    name, source = visit.argument("puzzle"), visit.arguments.get("source", "the text")
    notes: list[str] = []

    def listed(level: Level) -> dict[str, Any]:
        found = {"name": level.name, "line": level.line}
        if level.fault or len(level.text) > _LONGEST_LEVEL:
            return found | {"error": level.fault or _too_long()}
        code = urlsafe_b64encode(level.text.encode()).decode().rstrip("=")
        query = f"?{urlencode({'goal': level.goal})}" if level.goal else ""
        return found | {"address": f"/p/{name}~{code}/{query}"}

    read = read_levels(io.BytesIO(content), source, _built_in(name), notes.append)
    return {"levels": list(map(listed, read)), "notes": notes}


@cache
def _built_in(name: str) -> Puzzle:
    if name not in sources.built_in():
        raise NotFound(f"no built-in puzzle is named {quoted(name)}")
    return Puzzle.load(name)


def _level(name: str, code: str | None) -> Puzzle:
    puzzle = _built_in(name)
    if code is None:
        return puzzle
    try:
        text = urlsafe_b64decode(f"{code}==").decode()
    except ValueError:
        raise InputError("the level in this address is damaged; was it copied whole?") from None
    if len(text) > _LONGEST_LEVEL:
        raise InputError(_too_long())
    try:
        level = puzzle_of(Level("", 0, text), puzzle, lambda _: None)
        level.start.scene, level.rules.moves(level.start)  # a Python puzzle may fail on any state
    except CodeError:
        raise InputError(f"{quoted(text)} is no state; they look like {puzzle.start}") from None
    return level


def _too_long() -> str:
    return f"a level may have at most {_LONGEST_LEVEL:,} characters"
