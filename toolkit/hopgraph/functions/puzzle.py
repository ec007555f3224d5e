"""A puzzle in Python: from arguments, or from the names that a file defines."""

import inspect
import os
import sys
import types
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hopgraph.errors import InputError, faults_under, whole_or_none
from hopgraph.functions.faults import failed
from hopgraph.functions.space import FunctionSpace
from hopgraph.space import values
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Goal, Position, State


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
        for name, value, kind, wanted in (
            ("moves", moves, Callable, "a function"),
            ("bound", bound, Callable | None, "a function"),
            ("draw", draw, Callable | None, "a function"),
            ("reversible", reversible, bool, "True or False"),
            ("title", title, str, "text"),
            ("about", about, str, "text"),
        ):
            if not isinstance(value, kind):  # type: ignore[arg-type]
                raise InputError(f"{name} must be {wanted}, not {value!r:.80}")
        values.require_plain(start, "start")
        ends = [] if goal is None or callable(goal) else _goal_states(goal, start)
        space = FunctionSpace(moves, [start, *ends], reversible, draw)
        target = Goal(space, tuple(Position(space, each) for each in ends)) if ends else None
        target = space.goal(goal) if callable(goal) else target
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
        defined = _run(Path(path), name)
        for needed, example in ("start", "start = (0, 0)"), ("moves", "def moves(state):"):
            if needed not in defined:
                raise InputError(f"{name} defines no {needed}; write one, as in `{example}`")
        keys = defined.keys() & inspect.signature(cls.__init__).parameters.keys() - {"self"}
        with faults_under(name):
            return cls(**{key: defined[key] for key in keys})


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


def _run(path: Path, name: str) -> dict[str, Any]:
    """The file's globals. It is no importable module, so its functions are pickled whole."""
    module = types.ModuleType("hopgraph_puzzle")
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    sys.modules[module.__name__] = module  # where `dataclasses` looks for it
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except Exception as error:
        raise failed(name, error) from error
    finally:
        sys.modules.pop(module.__name__, None)
    return vars(module)
