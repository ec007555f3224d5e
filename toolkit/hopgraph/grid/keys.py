"""Checking the keys of a puzzle file, so that each fault names its key."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from hopgraph.errors import InputError, require_choice, whole_or_none
from hopgraph.model.board import OPEN, ROW_END, WALL
from hopgraph.model.directions import UNDIRECTED
from hopgraph.model.kinds import STYLES
from hopgraph.notation.grids import ANYTHING
from hopgraph.notation.text import narrow
from hopgraph.wording import quoted

Keys = dict[str, Any]

_TEXTS = "start", "distinct", "empty", "wall", "title", "about"
_ONE_WAY = "captur", "one_way", "oneway", "directed"


def require_known(keys: Mapping[str, Any], known: Collection[str]) -> None:
    """Refuse a file's unknown, misplaced or missing keys. In Python the signature does that."""
    for name in keys:
        if name not in known:
            raise InputError(f"unknown key {quoted(name)}; {_advice(name[:100], known)}")
    for table, sign_of_a_move in ("moves", ">"), ("permutations", r"^\s*\("):
        moves = keys.get(table)
        for name, value in moves.items() if isinstance(moves, Mapping) else ():
            if name in known and not re.search(sign_of_a_move, str(value)):
                problem = f"{name} stands below [{table}], so it is read as a move"
                raise InputError(f"{problem}; put it above")
    if "start" not in keys:
        raise InputError("start is missing: a drawing of the first position")
    goal = keys.get("goal")
    goals = goal if isinstance(goal, list) else [goal]
    if goal is not None and not all(isinstance(each, str) for each in goals):
        raise InputError("goal must be a drawing in quotes, or a list of them")


def require_sound(keys: Keys) -> None:
    """Check the values, other than those that `Rules` checks."""
    for name in _TEXTS:
        if not isinstance(keys[name], str):
            raise InputError(f"{name} must be text in quotes, not {keys[name]!r}")
    if isinstance(keys["max_moves"], bool):
        raise InputError(f"max_moves must be a whole number, not {keys['max_moves']!r}")
    whole_or_none("max_moves", keys["max_moves"])
    require_choice("pieces", style := keys["pieces"], STYLES)
    if keys["distinct"] and style != "blocks":
        raise InputError(f"distinct is for blocks; {style} with different marks differ anyway")


def spelling_of(keys: Keys) -> dict[str, str]:
    """What each mark in `empty` and `wall` stands for."""
    spelling: dict[str, str] = {}
    for name, meaning in ("empty", OPEN), ("wall", WALL):
        for mark in narrow(keys[name]):
            is_taken = mark in (OPEN, WALL, ROW_END, ANYTHING, *spelling) or mark.isspace()
            if is_taken and meaning not in (mark, spelling.get(mark)):
                raise InputError(f"{name} cannot be {mark!r}, which has another meaning")
            spelling[mark] = meaning
    return spelling


def _advice(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    if name.lower().startswith(_ONE_WAY):
        return UNDIRECTED
    close = get_close_matches(name.lower(), known, 1)
    return f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
