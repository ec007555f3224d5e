"""Boards in rows, or one after another in an animation: a path, hubs, or any positions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path as File
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from hopgraph.arrays import Array
from hopgraph.errors import InputError
from hopgraph.pictures.boards import Lattice, draw_board
from hopgraph.pictures.page import GREY, HEADING, MARGIN, blank, page, styled
from hopgraph.space.look import Look
from hopgraph.space.path import Path
from hopgraph.space.scene import Scene
from hopgraph.wording import score_text
from hopgraph.writing import replacing

if TYPE_CHECKING:
    from hopgraph.graph.hubs import Hubs


MOST_BOARDS, MOST_FRAMES = 120, 300
_MOST_HUBS = 30
_MOST_LARGE = 30  # a sheet of more boards draws them smaller
_WIDEST, _NARROWEST, _GAP, _LINE = 14.0, 5.0, 0.15, 0.16  # inches
_FRAME_MS, _PAUSE_MS = 600, 1800


class Panel(NamedTuple):
    scene: Scene
    look: Look
    title: str
    lines: Sequence[str]  # below the board


def path(
    found: Path,
    look: Look,
    file: File,
    title: str,
    notes: Sequence[str] = (),
    most_boards: int = MOST_BOARDS,
) -> None:
    """A strip of boards, or for a .gif an animation. There may be a note for each position."""
    panels = []
    found[0].require_scene()
    names = ["", *(move.kind for move in found.moves)]  # for moves that have no route
    for number, scene in enumerate(found.scenes()):
        ends = (f"({row},{col})" for row, col in (*scene.route[:1], *scene.route[-1:]))
        lines = [" \u2192 ".join(ends) or names[number], *notes[number : number + 1]]
        panels.append(Panel(scene, look, f"move {number}" if number else "start", lines))
    is_animated = file.suffix.lower() == ".gif"
    most, detail = MOST_FRAMES if is_animated else most_boards, str(found[0].rules)
    if len(panels) > most:
        detail = f"{most} of its {len(panels):,} positions, evenly spaced; {detail}"
        panels = [panels[round(at)] for at in np.linspace(0, len(panels) - 1, most)]
    draw = _animation if is_animated else _sheet
    draw(panels, file, title, detail)


def hubs(found: Hubs, file: File) -> None:
    rules = found.hubs[0].position.rules
    panels, look = [], rules.look()
    for number, hub in enumerate(found.hubs[:_MOST_HUBS], 1):
        error = f" \u00b1 {hub.error:.2g}" if hub.error else ""
        lines = [score_text(hub.score) + error, f"one of {hub.twins} twins" * (hub.twins > 1)]
        panels.append(Panel(hub.position.require_scene(), look, f"#{number}", lines))
    cut = f"The first {_MOST_HUBS}; " * (len(found.hubs) > _MOST_HUBS)
    _sheet(panels, file, found.title, f"{cut}{rules}")


def positions(panels: list[Panel], file: File) -> None:
    """Large boards with no heading, to go into a document."""
    if len(panels) > MOST_BOARDS:
        raise InputError(f"a picture takes at most {MOST_BOARDS} boards, not {len(panels):,}")
    _sheet(panels, file, "", "")


def _sheet(panels: list[Panel], file: File, title: str, detail: str) -> None:
    side, largest = (1.8, 0.28 if len(panels) <= _MOST_LARGE else 0.21) if title else (3, 0.5)
    unit = float(np.clip(side / _largest(panels).max(), 0.1, largest))
    width, height = _panel_size(panels, unit)
    down = math.ceil(len(panels) / max(1, (_WIDEST - 2 * MARGIN) // width))
    across = math.ceil(len(panels) / down)
    left, top, narrowest = (MARGIN, HEADING, _NARROWEST) if title else (_GAP, _GAP, 0)
    size = max(across * width + 2 * left, narrowest), top + down * height + _GAP * bool(title)
    with page(file, *size, title, detail) as figure:
        for index, panel in enumerate(panels):
            row, col = divmod(index, across)
            _draw(figure, panel, left + col * width, top + row * height, unit)


def _animation(panels: list[Panel], file: File, title: str, detail: str) -> None:
    unit = min(3.2 / _largest(panels).max(), 0.6)
    width, height = _panel_size(panels, unit)
    size = max(width + 2 * MARGIN, 4.4), HEADING + height

    def frames() -> Iterator[Image.Image]:
        figure = blank(*size, title, detail)
        for panel in panels:
            _draw(figure, panel, (size[0] - width) / 2, HEADING, unit)
            pixels, shape = figure.canvas.print_to_buffer()  # type: ignore[attr-defined]
            yield Image.frombytes("RGBA", shape, pixels).convert("RGB")
            figure.axes[0].remove()

    durations = [_FRAME_MS] * len(panels)
    durations[0] = durations[-1] = _PAUSE_MS
    with styled(), replacing(file) as stream:
        first = next(others := frames())
        first.save(
            stream.buffer, "GIF", save_all=True, append_images=others, duration=durations, loop=0
        )


def _largest(panels: list[Panel]) -> Array:
    size: Array = np.max([Lattice.of(panel.scene).size for panel in panels], axis=0)
    return size


def _panel_size(panels: list[Panel], unit: float) -> tuple[float, float]:
    width, height = _largest(panels) * unit
    return max(width, 1.1) + _GAP, height + _LINE * (len(panels[0].lines) + 1.5) + _GAP


def _draw(figure: Figure, panel: Panel, left: float, top: float, unit: float) -> None:
    lattice = Lattice.of(panel.scene)
    axes = draw_board(figure, panel.scene, panel.look, left, top + _LINE, unit)
    x, size = lattice.outline[0] + lattice.outline[2] / 2, 8 if unit < 0.3 else 10
    axes.text(x, 0, panel.title, size=size + 0.5, weight="bold", ha="center", va="bottom")
    text = "\n".join(filter(None, panel.lines))
    axes.text(x, lattice.size[1] + 0.1, text, size=size, color=GREY, ha="center", va="top")
