"""The files that commands read. `-` is standard input."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from hopgraph import Position, Rules
from hopgraph.cli.output import note
from hopgraph.cli.rule_flags import Game
from hopgraph.model.board import Cells
from hopgraph.notation import text
from hopgraph.puzzle.rules import position_at

GameFrom = Callable[[str], Game]
"""Given the text of a file's first position, the game to read the file by."""


def opened(file: Path) -> tuple[Any, str]:
    """A context for a file's bytes, and its name for messages."""
    if str(file) == "-":
        return nullcontext(sys.stdin.buffer), "standard input"
    return text.open_binary(file), str(file)


def cases_in(file: Path, rules: Rules) -> Iterator[list[Cells]]:
    """Batches of start, goal, start, goal..., read as a contest solution would read them."""
    return _read(file, rules, per_case=2, as_contest=True)


def positions_in(
    file: Path, game: Game, game_from: GameFrom | None = None, *, per_case: int
) -> Iterator[tuple[Game, list[Position]]]:
    """Batches of positions, each with the game in play, which the first position may change."""

    def rules_from(first: str) -> Rules:
        nonlocal game
        assert game_from
        game = game_from(first)
        return game.rules

    for batch in _read(file, game.rules, per_case=per_case, rules_from=game_from and rules_from):
        yield game, [position_at(game.rules, cells) for cells in batch]


def _read(file: Path, rules: Rules, **how: Any) -> Iterator[list[Cells]]:
    from hopgraph.inputs.layouts import read_positions

    context, name = opened(file)
    with context as stream:
        yield from read_positions(stream, name, rules, note, **how)
