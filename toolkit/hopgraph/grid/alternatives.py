"""Telling one position on a board from a list of several."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral

from hopgraph.errors import InputError
from hopgraph.notation.patterns import alternatives
from hopgraph.notation.rows import TILES
from hopgraph.space.space import Goal, Position, PositionLike
from hopgraph.wording import quoted

_SMALL_ID = 19**2  # a list of numbers that are mostly below this may be squares, and not ids


def several(value: object) -> list[PositionLike]:
    """One position or pattern, or a list of them, as a list. `(row, col)` pairs are one."""
    if isinstance(value, Goal):
        return value.texts
    if isinstance(value, str):
        return list(alternatives(value))
    if isinstance(value, Position) or not isinstance(value, Iterable):
        return [value]
    items = [each if isinstance(each, str | Position | Goal) else _as_list(each) for each in value]
    if not items:
        raise InputError("the list of positions is empty")
    if _are_tiles(items):
        return [items]
    small = sum(isinstance(each, Integral) and int(each) < _SMALL_ID for each in items)
    if len(items) > 1 and 2 * small > len(items):
        numbers = quoted(", ".join(map(str, items)))
        raise InputError(
            f"{numbers} could be state ids, or the squares of one position; "
            f"write each as in 'id:{items[0]}', or give (row, col) pairs"
        )
    if any(_is_whole_position(each) for each in items):
        return [part for each in items for part in several(each)]
    return [items]


def _are_tiles(items: list[object]) -> bool:
    """Whether a list has each number from 0 up once, as a tile puzzle's position has."""
    numbers = {int(each) for each in items if isinstance(each, Integral)}
    return 4 <= len(items) <= len(TILES) and numbers == set(range(len(items)))


def _as_list(value: object) -> object:
    return list(value) if isinstance(value, Iterable) else value


def _is_whole_position(value: object) -> bool:
    """Whether an item of a list is a whole position, and not one `(row, col)` pair."""
    if isinstance(value, list):
        return any(isinstance(each, Iterable) and not isinstance(each, str) for each in value)
    return isinstance(value, str | Position | Goal | Integral)
