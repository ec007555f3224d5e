"""Filters on tables. In ours, a state may be written as a position in any notation."""

import json
import re
from contextlib import suppress
from typing import Any

from hopgraph import InputError
from hopgraph.notation.coordinates import id_hint
from hopgraph.space.puzzle import Puzzle
from hopgraph.store.schema import ID_COLUMNS
from hopgraph.web.addresses import with_query
from hopgraph.web.visit import Visit
from hopgraph.wording import quoted

_STATE_COLUMNS = {**ID_COLUMNS, "states": ("id", "position", "symmetry_class")}
_OF_ONE, _OF_SEVERAL = ("", "exact", "not"), ("in", "notin")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")


def as_stored(visit: Visit, request: Any) -> Any:
    """The request, with each state in a filter written as its column stores it.

    A value that names no state matches no row. `scope["unread"]` says why, for the page.
    """
    puzzle, unread = visit.puzzle, []

    def stored(key: str, value: str) -> str:
        column, _, operator = key.partition("__")
        items = _listed(column, value) if operator in _OF_SEVERAL else None
        if column in _STATE_COLUMNS.get(request.url_vars["table"], ()):
            try:
                if operator in _OF_ONE:
                    return _one(value, column, puzzle)
                if operator in _OF_SEVERAL:
                    return json.dumps(_several(value, items, column, puzzle))
            except InputError as error:
                if (model := puzzle.rules.model) and id_hint(value, model.id_limit):
                    raise
                unread.append(f"The filter on {column} names no state: {error}")
        return value

    request = with_query(request, stored)
    request.scope["unread"] = unread
    return request


def _listed(column: str, text: str) -> list[Any] | None:
    """Datasette's list is JSON if it begins with a bracket. Otherwise this returns None."""
    if not text.startswith("["):
        return None
    with suppress(ValueError, RecursionError):
        items: list[Any] = json.loads(text)
        if not any(isinstance(item, list | dict) for item in items):
            return items
    raise InputError(
        f"the filter on {column} takes a list, and {quoted(text)} is none; "
        'write it as 1, 2, 3 or as [1, "two"]'
    )


def _one(text: str, column: str, puzzle: Puzzle) -> str:
    if column == "position":
        return str(puzzle.read_position(text))
    model = puzzle.rules.model
    if re.fullmatch(r"\s*[0-9]{1,19}\s*", text) and (not model or int(text) < model.id_limit):
        return text
    position = puzzle.read_position(text)
    return str((position.images()[0] if column == "symmetry_class" else position).id)


def _several(text: str, items: list[Any] | None, column: str, puzzle: Puzzle) -> list[str]:
    """A position may have commas too, so the whole text may be one item."""
    if items is not None:
        return [_one(str(item), column, puzzle) for item in items]
    try:
        return [_one(item.strip(), column, puzzle) for item in _COMMA_OUTSIDE_BRACKETS.split(text)]
    except InputError:
        with suppress(InputError):
            return [_one(text, column, puzzle)]
        raise
