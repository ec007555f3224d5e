"""A puzzle in Python: from arguments, or from the names that a file defines."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, SupportsIndex

from hopgraph.errors import InputError, faults_under, whole_or_none
from hopgraph.functions.files import keys_in
from hopgraph.functions.space import FunctionSpace
from hopgraph.space import values
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position, State

_KEYS: dict[str, tuple[Any, str]] = {
    "start": (object, "a state"),
    "moves": (Callable, "a function"),
    "goal": (object, "a state, a list of states, or a function"),
    "bound": (Callable | None, "a function"),
    "draw": (Callable | None, "a function"),
    "reversible": (bool, "True or False"),
    "max_moves": (SupportsIndex | None, "a whole number"),
    "title": (str, "text"),
    "about": (str, "text"),
}
"""The type of each argument, and how a message puts it."""


class FunctionPuzzle(Puzzle):
    """`moves(state)` yields a name and a state for each move.

    `goal` is a state, a list of states, or a function of a state. `reversible` and `bound` are the
    user's claims: that every move can be undone, and a lower bound on the moves to the goal.
    """

    def __init__(
        self,
        start: State,
        goal: Any = None,
        *,
        moves: Callable[[State], Any],
        reversible: bool = False,
        bound: Callable[[State], float] | None = None,
        draw: Callable[[State], Any] | None = None,
        max_moves: int | None = None,
        title: str = "",
        about: str = "",
    ) -> None:
        given = dict(locals())
        for name, (kind, wanted) in _KEYS.items():
            if not isinstance(given[name], kind):
                raise InputError(f"{name} must be {wanted}, not {given[name]!r:.80}")
        values.require_plain(start, "start")
        ends = [] if goal is None or callable(goal) else _goal_states(goal, start)
        space = FunctionSpace(moves, [start, *ends], reversible, draw)
        parts = [goal] if callable(goal) else [Position(space, each) for each in ends]
        target = space.goal(parts) if parts else None
        if target and bound:
            space.bounded = target, bound
        vars(self).update(
            rules=space,
            start=Position(space, start),
            goal=target,
            max_moves=whole_or_none("max_moves", max_moves),
            title=title,
            about=about.strip(),
        )

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], name: str) -> "FunctionPuzzle":
        """Run the file, and take the names that are arguments of this class."""
        kinds = {key: kind for key, (kind, _) in _KEYS.items()}
        keys, why_no_goal = keys_in(Path(path), name, kinds)
        with faults_under(name):
            puzzle = cls(**keys)
        vars(puzzle)["_why_no_goal"] = why_no_goal
        return puzzle


def _goal_states(goal: Any, start: State) -> list[State]:
    if goal == []:
        raise InputError("goal is an empty list, so nothing could reach it")
    if isinstance(goal, set):
        raise InputError(f"goal {goal!r:.80} is a set; use a list of states, or a frozenset")
    if not isinstance(goal, list):
        goal = [goal]
    elif isinstance(start, tuple) and not any(isinstance(each, tuple | list) for each in goal):
        raise InputError(f"goal {goal!r:.80} is a list, which means several states; use a tuple")
    for each in goal:
        values.require_plain(each, "goal")
        if _is_misquoted(each, start):
            raise InputError(
                f"goal is {each!r:.80} and start is {start!r:.80}; quote both or neither"
            )
    return list(goal)


def _is_misquoted(one: State, other: State) -> bool:
    """Whether one of the two is a string, and the text of a value like the other."""
    text, value = (one, other) if isinstance(one, str) else (other, one)
    if isinstance(text, str) and not isinstance(value, str):
        with suppress(InputError):
            if isinstance(value, int):
                return text.removeprefix("-").isdecimal()
            return isinstance(values.parse(text), tuple | list)
    return False
