"""Reading a `[moves]` table, so that each fault names its move."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from hopgraph.errors import InputError, faults_under
from hopgraph.model.board import MAX_SIDE, OPEN, STONE, WALL
from hopgraph.model.table import ANYTHING, GAP, UNCHANGING, Drawing, DrawnMoves
from hopgraph.notation.text import narrow
from hopgraph.wording import plural, quoted

MOST_DRAWINGS = 100
_NAME = re.compile(r"\w[\w -]{0,39}")  # so it needs no escaping in SQL, XML or a spreadsheet
_EXAMPLE = 'jump = "oo. > ..o"'
_SCENERY = {WALL: "a wall", STONE: "a stone", ANYTHING: f"a {ANYTHING}"}


def read(moves: Any, free: Any, spelling: Mapping[str, str] | None = None) -> DrawnMoves:
    """Parse the keys `moves` and `free`. `spelling` maps a puzzle's own marks to the usual ones."""
    if not isinstance(moves, Mapping) or not moves:
        raise InputError(f"moves must be a table of drawings under [moves], such as {_EXAMPLE}")
    drawings: list[Drawing] = []
    own_marks = frozenset((spelling or {}).items())
    for name, value in moves.items():
        with faults_under(f"move {quoted(str(name))}"):
            if not (isinstance(name, str) and _NAME.fullmatch(name)):
                raise InputError("a name is up to 40 letters, digits, spaces, _ and -")
            texts = value if isinstance(value, list | tuple) else [value]
            if not texts or not all(isinstance(text, str) for text in texts):
                raise InputError(
                    f"it needs a drawing in quotes, or a list of them, as in {_EXAMPLE}"
                )
            if len(drawings) + len(texts) > MOST_DRAWINGS:
                raise InputError(f"a puzzle has at most {MOST_DRAWINGS} drawings of moves")
            drawings += (_drawing(name, text, own_marks) for text in texts)
    return DrawnMoves(tuple(drawings), _free(free, list(moves)))


def plain_values(moves: DrawnMoves) -> dict[str, Any]:
    """The keys `moves` and `free`, as `read` takes them."""
    table: dict[str, list[str]] = {name: [] for name in moves.names}
    for drawing in moves.drawings:
        table[drawing.name].append(str(drawing))
    return {"moves": table, "free": [name for name in moves.names if name in moves.free]}


def _free(free: Any, names: list[str]) -> frozenset[str]:
    listed = [free] if isinstance(free, str) or not isinstance(free, Iterable) else list(free)
    for name in listed:
        if name not in names:
            raise InputError(
                f"free names {quoted(str(name))}, but the moves are {', '.join(names)}"
            )
    if set(listed) == set(names):
        raise InputError("every move is free, so there is nothing to count; take one out of free")
    return frozenset(listed)


@lru_cache(maxsize=2 * MOST_DRAWINGS)  # every level of a collection has the same drawings
def _drawing(name: str, text: str, own_marks: frozenset[tuple[str, str]]) -> Drawing:
    sides = re.split("-?>|\u2192", "".join(narrow(text).split()))
    with faults_under(quoted(text)):
        if len(sides) != 2 or not all(sides):
            raise InputError(f"draw a line of squares before and after one >, as in {_EXAMPLE}")
        before, after = (side.translate(str.maketrans(dict(own_marks))) for side in sides)
        for mark in before + after:
            if not (mark.isalnum() or mark in OPEN + GAP + UNCHANGING):
                raise InputError(
                    f"unknown mark {mark!r}; a move is one line of letters, digits and . # * ? ~"
                )
        if len(before) != len(after):
            raise InputError(
                f"it has {plural(len(before), 'square')} before and {len(after)} after"
            )
        if len(before) > MAX_SIDE + 2:
            raise InputError(f"it is longer than any board, which has up to {MAX_SIDE} a side")
        if not before.count(GAP) == after.count(GAP) <= 1:
            raise InputError(f"{GAP} must stand once on each side, or on neither")
        drawing = Drawing(name, before, after)
        # Once the gap is longer than the drawing, its length makes no further difference.
        _require_move([drawing.stretched(gap) for gap in range(1, len(before) + 2)])
    return drawing


def _require_move(lines: list[Drawing]) -> None:
    changing = [line for line in lines if line.before != line.after]
    if not changing:
        raise InputError("it changes nothing")
    for line in changing:
        for old, new in zip(line.before, line.after, strict=True):
            if old != new and (fixed := {old, new} & set(UNCHANGING)):
                what = _SCENERY[min(fixed)]
                raise InputError(f"{what} never moves or changes; draw it on both sides")
        if line.route() is None:
            raise InputError("it has no mover: no piece leaves its square and lands on another")
