"""Pictures of distributions and hubs, through matplotlib."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from hopgraph import Distances, Hub, Hubs, InputError, Position
from hopgraph.errors import require_extra
from hopgraph.graph.reports import CONTEST_MOVES, score_text
from hopgraph.puzzle.board import STONE, WALL
from hopgraph.writing import require_writable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BLUE, _PALE, _ORANGE, _GREY = "#3b7dd8", "#a9c4ea", "#d9661f", "#777777"
_MOST_BOARDS, _ACROSS = 30, 5
_PAIRS_A_LINE = 5


def check(path: Path | None) -> None:
    """Fail now, before the long work, if the picture could not be made afterwards."""
    if path:
        if path.suffix.lower() not in (".png", ".svg"):
            raise InputError(f"cannot tell the format of {path}; end it in .png or .svg")
        require_writable(path)
        require_extra("plot", "matplotlib")


def distances(found: Distances, path: Path) -> None:
    from matplotlib.ticker import EngFormatter, MaxNLocator

    figure = _figure(8, 4.2)
    axes = figure.add_subplot()
    moves = range(len(found.counts))
    colours = [_BLUE if each <= CONTEST_MOVES else _PALE for each in moves]
    axes.bar(moves, found.counts, color=colours, yerr=found.errors, ecolor=_GREY)
    axes.axvline(CONTEST_MOVES + 0.5, color=_ORANGE, linestyle="--")
    among = "" if found.complete else " of those held"
    axes.annotate(
        f"{found.within_8 or 0:.1%}{among} within {CONTEST_MOVES} moves",
        (CONTEST_MOVES + 0.5, 1),
        (-6, -4),
        xycoords=("data", "axes fraction"),
        textcoords="offset points",
        color=_ORANGE,
        ha="right",
        va="top",
    )
    axes.set(xlabel="moves", ylabel="pairs of states" if found.kind == "pairs" else "states")
    axes.set_ylim(0, 1.12 * axes.get_ylim()[1])
    axes.set_title(found.title, fontsize="medium", loc="left")
    axes.xaxis.set_major_locator(MaxNLocator(15, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


def hubs(found: Hubs, path: Path) -> None:
    shown = found.hubs[:_MOST_BOARDS]
    across = min(len(shown), _ACROSS)
    down = -(-len(shown) // across)
    figure = _figure(max(2 * across, 7), 2.5 * down + 0.4)
    figure.suptitle(found.title, fontsize="medium")
    for number, hub in enumerate(shown, 1):
        axes = figure.add_subplot(down, across, number)
        _board(axes, hub.position)
        error = f" \u00b1 {hub.error:.2g}" if hub.error else ""
        axes.set_title(f"#{number}  {score_text(hub.score)}{error}", fontsize="small")
        axes.set_xlabel(_caption(hub), fontsize="x-small", color=_GREY)
    figure.savefig(path)


def _caption(hub: Hub) -> str:
    pairs = [f"{row} {col}" for row, col in hub.position.squares]
    lines = [" ".join(pairs[at : at + _PAIRS_A_LINE]) for at in range(0, len(pairs), _PAIRS_A_LINE)]
    return "\n".join(lines) + (f"\none of {hub.twins} twins" if hub.twins > 1 else "")


def _figure(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def _board(axes: Axes, position: Position) -> None:
    from matplotlib.patches import Circle, Rectangle, RegularPolygon

    board = position.rules.board
    for row, marks in enumerate(board.marks, 1):
        for col, mark in enumerate(marks, 1):
            colour = _GREY if mark == WALL else "#eceff3" if (row + col) % 2 else "white"
            axes.add_patch(Rectangle((col - 0.5, row - 0.5), 1, 1, facecolor=colour))
            if mark == STONE:
                axes.add_patch(RegularPolygon((col, row), 4, radius=0.4, facecolor=_GREY))
    for row, col in position.squares:
        axes.add_patch(Circle((col, row), 0.36, facecolor=_BLUE))
    axes.set(
        xlim=(0.5, board.cols + 0.5), ylim=(board.rows + 0.5, 0.5), xticks=[], yticks=[], aspect=1
    )
    axes.spines[:].set_color("#bbbbbb")
