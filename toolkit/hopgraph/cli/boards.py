"""Boards side by side in the terminal."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import click

from hopgraph.cli.output import say, width
from hopgraph.puzzle import draw
from hopgraph.puzzle.board import OPEN, Square
from hopgraph.puzzle.position import Path, Position

_GAP = 2
_STYLES = {
    ord(draw.PIECE): click.style(draw.PIECE, fg="cyan", bold=True),
    ord(draw.MOVED): click.style(draw.MOVED, fg="yellow", bold=True),
    ord(draw.TRAIL): click.style(draw.TRAIL, fg="yellow"),
    ord(OPEN): click.style(OPEN, dim=True),
}


class Panel(NamedTuple):
    title: str
    position: Position
    route: Sequence[Square] = ()


def print_boards(panels: Sequence[Panel]) -> None:
    """As many to a row as fit, each row after a blank line."""
    blocks = [_lines(panel) for panel in panels]
    size = max((len(click.unstyle(line)) for block in blocks for line in block), default=0)
    across = max(1, (width() + _GAP) // (size + _GAP))
    for first in range(0, len(blocks), across):
        click.echo()
        for lines in zip_longest(*blocks[first : first + across], fillvalue=""):
            padded = (line + " " * (size + _GAP - len(click.unstyle(line))) for line in lines)
            click.echo("".join(padded).rstrip())


def print_path(path: Path) -> None:
    moves = path.moves
    steps = [Panel(f"move {n}", move.result, move.route) for n, move in enumerate(moves, 1)]
    print_boards([Panel("start", path[0]), *steps])
    if moves:
        say()
    for number, move in enumerate(moves, 1):
        say(f"{number:>2}. {move}")


def _lines(panel: Panel) -> list[str]:
    board = panel.position.rules.board
    margin = len(str(board.rows))
    columns = " ".join(str(col % 10) for col in range(1, board.cols + 1))
    rows = draw.text_rows(board, panel.position.squares, panel.route)
    return [
        " " * (margin + 1) + click.style(panel.title, bold=True),
        " " * (margin + 1) + click.style(columns, dim=True),
        *(
            click.style(f"{number:>{margin}} ", dim=True) + row.translate(_STYLES)
            for number, row in enumerate(rows, 1)
        ),
    ]
