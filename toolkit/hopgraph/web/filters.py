"""Filters on our tables, in which a state may be written as a position in any notation."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from datasette.utils.asgi import Request

from hopgraph import InputError
from hopgraph.notation.coordinates import id_hint
from hopgraph.space.puzzle import Puzzle
from hopgraph.store.schema import ID_COLUMNS

STATE_COLUMNS = {**ID_COLUMNS, "states": ("id", "position", "symmetry_class")}

_OF_ONE, _OF_SEVERAL = ("", "exact", "not"), ("in", "notin")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")


def as_stored(request: Any, puzzle: Puzzle) -> Any:
    """The request, with each state in a filter written as its column stores it.

    A value that names no state matches no row. `scope["unread"]` says why, for the page.
    """
    pairs, unread = [], []
    for key, value in parse_qsl(request.query_string, keep_blank_values=True):
        column, _, operator = key.partition("__")
        if column in STATE_COLUMNS[request.url_vars["table"]]:
            try:
                if operator in _OF_ONE:
                    value = _one(value, column, puzzle)
                elif operator in _OF_SEVERAL:
                    value = _several(value, column, puzzle)
            except InputError as error:
                if id_hint(value, puzzle.rules.require_model("the explorer").id_limit):
                    raise
                unread.append(f"The filter on {column} names no state: {error}")
        pairs.append((key, value))
    scope = {**request.scope, "query_string": urlencode(pairs).encode(), "unread": unread}
    return Request(scope, request.receive)


def _one(text: str, column: str, puzzle: Puzzle) -> str:
    if column == "position":
        return str(puzzle.read_position(text))
    if (
        re.fullmatch(r"\s*[0-9]{1,19}\s*", text)
        and int(text) < puzzle.rules.require_model("the explorer").id_limit
    ):
        return text
    return str(puzzle.read_position(text).id)


def _several(text: str, column: str, puzzle: Puzzle) -> str:
    """Datasette's list is JSON, or has commas between its items. A position may have commas too."""
    if text.startswith("["):
        return json.dumps([_one(str(item), column, puzzle) for item in json.loads(text)])
    try:
        items = _COMMA_OUTSIDE_BRACKETS.split(text)
        return json.dumps([_one(item.strip(), column, puzzle) for item in items])
    except InputError:
        with suppress(InputError):
            return json.dumps([_one(text, column, puzzle)])
        raise
