"""The files that commands read. `-` is standard input."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopgraph import InputError, Position, Puzzle, Rules
from hopgraph.cli.output import note
from hopgraph.grid.rules import position_at
from hopgraph.notation import text
from hopgraph.space.space import State
from hopgraph.wording import quoted

if TYPE_CHECKING:
    from hopgraph.inputs.levels import Level


def opened(file: Path) -> AbstractContextManager[Any]:
    """A context for a file's bytes."""
    return nullcontext(sys.stdin.buffer) if str(file) == "-" else text.open_binary(file)


def cases_in(file: Path, puzzle: Puzzle, **how: bool) -> Iterator[list[State]]:
    """Batches of a contest's cases, read as a solution would read them."""
    from hopgraph.inputs.cases import read_cases

    with opened(file) as stream:
        yield from read_cases(stream, name_of(file), puzzle, note, **how)


def positions_in(
    file: Path, puzzle: Puzzle, rules_from: Callable[[str], Any] | None = None, **how: Any
) -> Iterator[list[Position]]:
    """Batches of positions. On a board, `rules_from` lets the first one change the rules."""
    from hopgraph.inputs.positions import read_positions, read_states

    rules = puzzle.rules

    def change_rules(first: str) -> Any:
        nonlocal rules
        return (rules := rules_from(first) if rules_from else rules)

    with opened(file) as stream:
        if not isinstance(rules, Rules):
            yield from read_states(stream, name_of(file), puzzle, how["per_case"])
            return
        how["rules_from"] = rules_from and change_rules
        for batch in read_positions(stream, name_of(file), rules, note, **how):
            yield [position_at(rules, cells) for cells in batch]


def levels_in(file: Path, puzzle: Puzzle) -> Iterator["Level"]:
    """A collection's levels as they arrive, for `inputs.levels.puzzle_of`."""
    from hopgraph.inputs.levels import read_levels

    with opened(file) as stream:
        yield from read_levels(stream, name_of(file), puzzle, note)


def refuse_file_name(position: str | None) -> None:
    """Say which flags read a file, if one is named in place of a position."""
    is_file = position and os.path.splitext(position)[1][1:].isalpha() and os.path.isfile(position)
    if position and (is_file or text.FILE_NAME.fullmatch(position)):
        raise InputError(
            f"{quoted(position)} is a file's name, and a position is wanted here; "
            "--starts reads a file of levels, --pairs one of pairs, and --seeds one of seeds"
        )


def name_of(file: Path) -> str:
    """A file's name for messages."""
    return "standard input" if str(file) == "-" else str(file)
