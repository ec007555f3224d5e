"""Choosing the source of a space: a grid, permutations or Python. The last two load on demand."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopgraph.errors import InputError
from hopgraph.grid import implied
from hopgraph.grid.files import keys_in
from hopgraph.grid.puzzle import GridPuzzle
from hopgraph.grid.rules import Rules
from hopgraph.model.registry import Numbered, Registry
from hopgraph.notation.text import read_short_file
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Goal, Position, Space
from hopgraph.wording import quoted

if TYPE_CHECKING:
    from hopgraph.functions.puzzle import FunctionPuzzle
    from hopgraph.permutations.puzzle import PermutationPuzzle

_BUILT_IN = Path(__file__).with_name("built_in")


def built_in() -> dict[str, Path]:
    """The file of each built-in puzzle, by its name."""
    return dict(sorted((path.stem, path) for path in _BUILT_IN.iterdir() if path.is_file()))


def file_of(source: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """The file of a built-in puzzle, or else the file named."""
    path = built_in().get(source, source) if isinstance(source, str) else source
    if not os.path.exists(path):
        names = ", ".join(built_in())
        raise InputError(f"{quoted(str(source))} is neither a file nor a built-in puzzle: {names}")
    return path


def load(source: str | os.PathLike[str]) -> Puzzle:
    path = file_of(source)
    if Path(path).suffix.lower() == ".py":
        return _python().from_file(path, str(source))
    keys = keys_in(path, str(source))
    return _drawn(keys).from_keys(keys, str(source))


def text_of(source: str) -> str:
    """What a puzzle's file says."""
    return read_short_file(file_of(source), source)


def maker_for(keys: Mapping[str, Any]) -> type[Puzzle]:
    """The class that makes a puzzle from these arguments."""
    return _python() if callable(keys.get("moves")) else _drawn(keys)


def _drawn(keys: Mapping[str, Any]) -> type[GridPuzzle | PermutationPuzzle]:
    if "permutations" not in keys:
        return GridPuzzle
    from hopgraph.permutations.puzzle import PermutationPuzzle

    return PermutationPuzzle


def _python() -> type[FunctionPuzzle]:
    from hopgraph.functions.puzzle import FunctionPuzzle

    return FunctionPuzzle


def classic() -> Space:
    return Rules()


def alternatives(value: object, rules: Space | None) -> list[Any]:
    """Split a goal into its parts. Without `rules`, its first Position decides how to read it."""
    parts = value if isinstance(value, list) else [value]
    own = [each for each in parts if isinstance(each, Position | Goal)]
    return (rules_for(own[:1], rules) if rules or own else classic()).alternatives(value)


def rules_for(ends: Sequence[object], rules: Space | None) -> Space:
    """The rules given, or else the positions' own, or else those that the first one implies."""
    if isinstance(rules, Space):
        return rules
    if rules is not None:
        raise InputError(f"rules must be a Rules, such as Rules('5x5', pieces=3), not {rules!r}")
    own = {each.rules for each in ends if isinstance(each, Position | Goal)}
    if len(own) > 1:
        raise InputError(
            f"the positions have different rules ({'; '.join(sorted(map(str, own)))}); "
            "choose with `rules`"
        )
    return own.pop() if own else implied.classic_with(ends)


def stored(rules: dict[str, Any], puzzle: dict[str, Any] | None) -> Puzzle:
    """What a database holds, from the `to_dict` of its rules and of its puzzle, if it has one."""
    if set(rules["board"]) - set("0123456789x.#*\n"):  # it would be taken for a file's name
        raise ValueError(f"unknown board {rules['board']!r}")
    return _drawn(rules).stored(rules, puzzle)


def renumber(rules: Space, rows: Callable[[Space], Numbered]) -> None:
    """Give a database's ids to the wide rules of a puzzle that `stored` has just made."""
    model = rules.require_model("a key")
    vars(rules)["model"] = model.numbered_by(Registry(rows(rules)))
