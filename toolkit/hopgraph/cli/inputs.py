"""The files that commands read. `-` is standard input."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from hopgraph import Position, Rules
from hopgraph.cli.output import note
from hopgraph.model.board import Cells
from hopgraph.notation import text
from hopgraph.puzzle.rules import position_at


def opened(file: Path) -> tuple[Any, str]:
    """A context for a file's bytes, and its name for messages."""
    if str(file) == "-":
        return nullcontext(sys.stdin.buffer), "standard input"
    return text.open_binary(file), str(file)


def cases_in(file: Path, rules: Rules) -> Iterator[list[Cells]]:
    """Batches of start, goal, start, goal..., read as a contest solution would read them."""
    return _read(file, rules, per_case=2, as_contest=True)


def positions_in(
    file: Path, rules: Rules, rules_from: Callable[[str], Rules] | None = None, *, per_case: int
) -> Iterator[list[Position]]:
    """Batches of positions. `rules_from` lets the text of the first one change the rules."""

    def change_rules(first: str) -> Rules:
        nonlocal rules
        return (rules := rules_from(first) if rules_from else rules)

    for batch in _read(file, rules, per_case=per_case, rules_from=rules_from and change_rules):
        yield [position_at(rules, cells) for cells in batch]


def _read(file: Path, rules: Rules, **how: Any) -> Iterator[list[Cells]]:
    from hopgraph.inputs.layouts import read_positions

    context, name = opened(file)
    with context as stream:
        yield from read_positions(stream, name, rules, note, **how)
