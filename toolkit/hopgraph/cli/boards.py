"""Boards side by side in the terminal."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple
from unicodedata import east_asian_width

import click

from hopgraph.cli.output import say, width
from hopgraph.model.board import OPEN
from hopgraph.puzzle.position import Path, Position, scene_of, scenes_along
from hopgraph.puzzle.scene import Piece, Scene

_GAP = 2
_MOVED, _TRAIL, _JOIN = "@", "+", "-"
# Pale colours of the 256, which black text reads on. Neighbouring ones differ in hue.
_COLOURS = (117, 223, 151, 218, 183, 216, 159, 187, 147, 157, 181, 152)
_MOVED_COLOUR = 226


class Panel(NamedTuple):
    title: str
    shown: Position | Scene


def print_boards(panels: Sequence[Panel]) -> None:
    """As many to a row as fit, each row after a blank line."""
    blocks = [_lines(panel) for panel in panels]
    size = max((_columns(line) for block in blocks for line in block), default=0)
    across = max(1, (width() + _GAP) // (size + _GAP))
    for first in range(0, len(blocks), across):
        click.echo()
        for lines in zip_longest(*blocks[first : first + across], fillvalue=""):
            padded = (line + " " * (size + _GAP - _columns(line)) for line in lines)
            click.echo("".join(padded).rstrip())


def print_path(path: Path) -> None:
    scenes = enumerate(scenes_along(path))
    print_boards(
        [Panel(f"move {number}" if number else "start", scene) for number, scene in scenes]
    )
    if moves := path.moves:
        say()
    for number, move in enumerate(moves, 1):
        say(f"{number:>{max(2, len(str(len(moves))))}}. {move}")


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in click.unstyle(text))


def _lines(panel: Panel) -> list[str]:
    scene = scene_of(panel.shown) if isinstance(panel.shown, Position) else panel.shown
    margin = len(str(scene.board.rows))
    columns = " ".join(str(col % 10) for col in range(1, scene.board.cols + 1))
    return [
        " " * (margin + 1) + click.style(panel.title, bold=True),
        " " * (margin + 1) + click.style(columns, dim=True),
        *(
            click.style(f"{number:>{margin}} ", dim=True) + row
            for number, row in enumerate(_rows(scene), 1)
        ),
    ]


def _rows(scene: Scene) -> list[str]:
    """The squares of one block are joined along a row, so that it shows whole without colour."""
    pieces = {square: piece for piece in scene.pieces for square in piece.squares}
    trail, rows = scene.trail, []
    for row, marks in enumerate(scene.board.marks, 1):
        text = ""
        for col, mark in enumerate(marks, 1):
            if piece := pieces.get((row, col)):
                is_joined = (row, col + 1) in piece.squares
                gap = 2 - _columns(piece.mark)  # a wide mark, as in Chinese, fills the gap itself
                text += _piece(scene, piece, _JOIN * gap * is_joined) + " " * gap * (not is_joined)
            elif (row, col) in trail:
                text += click.style(_TRAIL, fg="yellow") + " "
            else:
                text += (click.style(mark, dim=True) if mark == OPEN else mark) + " "
        rows.append(text.removesuffix(" "))
    return rows


def _piece(scene: Scene, piece: Piece, join: str) -> str:
    if scene.are_identical:
        mark, colour = (_MOVED, "yellow") if piece.moved else (piece.mark, "cyan")
        return click.style(mark, fg=colour, bold=True)
    background = _MOVED_COLOUR if piece.moved else _COLOURS[piece.kind % len(_COLOURS)]
    return click.style(piece.mark + join, fg=16, bg=background, bold=piece.moved)
