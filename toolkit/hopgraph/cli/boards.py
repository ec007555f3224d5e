"""Boards side by side in the terminal."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple
from unicodedata import east_asian_width

import click

from hopgraph.cli.output import say, width
from hopgraph.model.board import OPEN
from hopgraph.space.look import Look
from hopgraph.space.path import Path
from hopgraph.space.scene import Piece, Scene
from hopgraph.space.space import Goal, Position
from hopgraph.wording import square_text

_GAP = 2
_MOVED, _TRAIL, _JOIN = "@", "+", "-"
_PUSHED, _TAKEN, _GOAL = "!", "^", "_"  # none can be a piece's mark
# Pale entries of the 256-colour palette, to go behind black text. Neighbours differ in hue.
_COLOURS = (117, 223, 151, 218, 183, 216, 159, 187, 147, 157, 181, 152)
_MOVED_COLOUR = 226


class Panel(NamedTuple):
    title: str
    shown: Position | Scene | None  # nothing is printed for a position that has no scene
    look: Look | None = None


def print_boards(panels: Sequence[Panel]) -> None:
    """Print as many boards side by side as fit, with a blank line before each row of them."""
    scenes = (
        each.shown.scene if isinstance(each.shown, Position) else each.shown for each in panels
    )
    blocks = [_lines(each, scene) for each, scene in zip(panels, scenes, strict=True) if scene]
    size = max((_columns(line) for block in blocks for line in block), default=0)
    across = max(1, (width() + _GAP) // (size + _GAP))
    for first in range(0, len(blocks), across):
        click.echo()
        for lines in zip_longest(*blocks[first : first + across], fillvalue=""):
            padded = (line + " " * (size + _GAP - _columns(line)) for line in lines)
            click.echo("".join(padded).rstrip())


def print_path(path: Path, goal: Position | Goal | None = None) -> None:
    """Print a path's boards and moves. With drawn moves, the boards show the goal's squares."""
    scenes, moves, look = path.scenes(), path.moves, None
    if goal is not None and any(move.effects for move in moves):
        look = path[0].rules.look(path[0].rules.goal(goal), path[-1])
    print_boards(
        [Panel(f"move {n}" if n else "start", each, look) for n, each in enumerate(scenes)]
    )
    key = {
        f"{_PUSHED} after a piece that was pushed": any(scene.pushed for scene in scenes),
        f"{_TAKEN} where a piece was taken": any(scene.taken for scene in scenes),
        f"{_GOAL} on a goal square, or after the piece on it": look and look.places,
    }
    if any(key.values()):
        say()
        say("; ".join(words for words, is_drawn in key.items() if is_drawn), dim=True)
    if moves:
        say()
    if path and not path[0].rules.model:
        say(f"    {path[0]}")
    for number, move in enumerate(moves, 1):
        say(f"{number:>{max(2, len(str(len(moves))))}}. {move}")
    if finish := path.finish:
        steps = (f"{square_text(a)} to {square_text(b)}" for a, b in finish.steps())
        say(f"{'Then, for' if moves else 'For'} free: {', '.join(steps)}")


def _columns(text: str) -> int:
    text = click.unstyle(text)
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def _lines(panel: Panel, scene: Scene) -> list[str]:
    margin = len(str(scene.board.rows))
    columns = " ".join(str(col % 10) for col in range(1, scene.board.cols + 1))
    title = [" " * (margin + 1) + click.style(panel.title, bold=True)] if panel.title else []
    return [
        *title,
        " " * (margin + 1) + click.style(columns, dim=True),
        *(
            click.style(f"{number:>{margin}} ", dim=True) + row
            for number, row in enumerate(_rows(scene, panel.look), 1)
        ),
    ]


def _rows(scene: Scene, look: Look | None) -> list[str]:
    """The board's rows as text. Dashes join a block's squares, to show its shape without colour."""
    pieces = {square: piece for piece in scene.pieces for square in piece.squares}
    goals = {square for piece in (look.places if look else ()) for square in piece.squares}
    # If several signs apply to an empty square, the one added last is shown.
    signs = dict.fromkeys(scene.trail, click.style(_TRAIL, fg="yellow"))
    signs |= dict.fromkeys(goals, click.style(_GOAL, fg="green", bold=True))
    signs |= {each.squares[0]: click.style(_TAKEN, fg="red", bold=True) for each in scene.taken}
    rows = []
    for row, marks in enumerate(scene.board.marks, 1):
        text = ""
        for col, mark in enumerate(marks, 1):
            if piece := pieces.get((row, col)):
                after = _JOIN * ((row, col + 1) in piece.squares)
                after = after or _PUSHED * scene.is_pushed(piece) or _GOAL * ((row, col) in goals)
                gap = 2 - _columns(piece.mark)  # a wide mark, as in Chinese, fills the gap itself
                text += _piece(scene, piece, after * gap) + " " * gap * (not after)
            else:
                plain = click.style(mark, dim=True) if mark == OPEN else mark
                text += signs.get((row, col), plain) + " "
        rows.append(text.removesuffix(" "))
    return rows


def _piece(scene: Scene, piece: Piece, after: str) -> str:
    if scene.are_identical:
        mark, colour = (_MOVED, "yellow") if piece.moved else (piece.mark, "cyan")
        return click.style(mark + after, fg=colour, bold=True)
    background = _MOVED_COLOUR if piece.moved else _COLOURS[piece.kind % len(_COLOURS)]
    is_bold = piece.moved or scene.is_pushed(piece)
    return click.style(piece.mark + after, fg=16, bg=background, bold=is_bold)
