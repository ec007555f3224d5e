"""The directions in which pieces move."""

import operator
from collections.abc import Iterable
from typing import Any, Literal

from hopgraph.errors import InputError
from hopgraph.model.board import MAX_SIDE
from hopgraph.model.kinds import Offset

Directions = int | Literal["knight"] | tuple[Offset, ...]

_ORTHOGONAL = ((-1, 0), (0, -1), (0, 1), (1, 0))
NAMED: dict[Directions, tuple[Offset, ...]] = {
    4: _ORTHOGONAL,
    6: (*_ORTHOGONAL, (-1, 1), (1, -1)),
    8: (*_ORTHOGONAL, (-1, 1), (1, -1), (-1, -1), (1, 1)),
    "knight": ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)),
}
UNDIRECTED = "a move that cannot be undone must be drawn, in a [moves] table"


def steps_of(directions: Directions) -> tuple[Offset, ...]:
    return directions if isinstance(directions, tuple) else NAMED[directions]


def checked(value: Any, *, needs_opposites: bool = True) -> Directions:
    """The canonical form of some directions: their name if they have one, or sorted offsets."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        for name in NAMED:
            if value in (name, str(name)):
                return name
        raise InputError(
            f"directions must be one of 4, 6, 8, not {value!r}, "
            "unless they are knight or a list of [down, right]"
        )
    offsets = set(map(_offset, value))
    if not offsets:
        raise InputError("directions is an empty list, so nothing could move")
    for down, right in sorted(offsets):
        if needs_opposites and (-down, -right) not in offsets:
            raise InputError(
                f"directions has [{down}, {right}] but not [{-down}, {-right}]: {UNDIRECTED}"
            )
    return next((name for name in NAMED if set(NAMED[name]) == offsets), tuple(sorted(offsets)))


def _offset(value: Any) -> Offset:
    try:
        down, right = map(operator.index, value)
    except (TypeError, ValueError):
        raise InputError(f"directions holds {value!r}, which is not [down, right]") from None
    if not 0 < max(abs(down), abs(right)) < MAX_SIDE:
        raise InputError(f"directions holds [{down}, {right}], which leads to no other square")
    return down, right
