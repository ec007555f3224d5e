"""Boards drawn on a map: one for each state, or one beside each layer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hopgraph.arrays import Array
from hopgraph.pictures.boards import Lattice, draw_bare_board
from hopgraph.pictures.page import GREY, INK
from hopgraph.space.path import Path
from hopgraph.space.space import Position
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.graph.survey import Survey

MOST_BOARDS = 80
_MOST_LAYERS = 24  # more layers leave no room for a label and a board beside each
_LARGEST_SQUARE = 0.3  # inches, as are all lengths here
_LARGEST_LINE, _LETTER, _POINTS = 0.2, 0.45, 52  # a letter's width and size, in lines
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center_baseline", "family": "monospace"}
_FRAME, _LABEL = 0.035, 0.2
_CLEARANCE = 1.4  # the least distance between two boards' centres, in boards
_COVER = 0.17  # the share of the area that the boards take


class Diagram:
    """A board for each state. It rescales the axes to inches; `places` are the boards' centres."""

    def __init__(
        self, figure: Figure, axes: Axes, found: Survey, places: Array, is_layered: bool
    ) -> None:
        self._figure, self._axes, self._found = figure, axes, found
        self._states = list(map(found.info.rules.from_id, found.ids.tolist()))
        area, page = axes.get_position(), figure.get_size_inches()
        self._corner, room = np.array([(area.x0, 1 - area.y1), area.size]) * page
        axes.set(xlim=(0, room[0]), ylim=(room[1], 0))
        if scene := self._states[0].scene:
            self._outline = Lattice.of(scene).outline
        else:  # a line of text is one unit high
            longest = max(len(label_of(state)) for state in self._states)
            self._outline = np.array([0, 0, _LETTER * longest + 0.3, 1])
        shape = self._outline[2:]
        unit = min(
            _LARGEST_SQUARE if scene else _LARGEST_LINE,
            np.sqrt(_COVER * room.prod() / len(places) / shape.prod()),
            (room / shape).min() / 3,
        )
        if is_layered:
            sizes = np.unique(places[:, 1], return_counts=True)[1]
            unit = min(unit, *(room / (_CLEARANCE * shape * (sizes.max(), len(sizes) * 1.15))))
        margin = unit * shape / 2 + _LABEL
        span = np.ptp(places, axis=0)
        shares = np.where(span > 0, (places - places.min(axis=0)) / np.maximum(span, 1), 0.5)
        self.places = margin + shares * (room - 2 * margin)
        # In layers, a board may move only along its own.
        bounds = [
            np.where([False, is_layered], self.places, end) for end in (margin, room - margin)
        ]
        _push_apart(self.places, _CLEARANCE * unit * shape, *bounds)
        self._unit = unit
        self._half = unit * shape / 2 + _FRAME

    def join(self, edges: Array) -> None:
        lines = LineCollection(list(self.places[edges]), colors=GREY, lw=0.9, zorder=2)
        self._axes.add_collection(lines, autolim=False)

    def draw(self, colours: list[Any], hubs: Array, hubs_label: str) -> None:
        """Draw each board in a frame of its colour, and name the start and the goals."""
        axes, found, look = self._axes, self._found, self._found.look
        for vertex, (state, centre) in enumerate(zip(self._states, self.places, strict=True)):
            corner = centre - self._half
            frame = Rectangle(tuple(corner), *2 * self._half, fc="white", ec=colours[vertex], lw=2)
            axes.add_artist(frame).set(zorder=4, clip_on=False)
            left, top = self._corner + corner + _FRAME - self._unit * self._outline[:2]
            if (scene := state.scene) is None:
                ink, size = GREY if found.lost[vertex] else INK, _POINTS * self._unit
                axes.annotate(label_of(state), centre, size=size, color=ink, zorder=5, **_CENTRED)
            else:
                board = draw_bare_board(self._figure, scene, look, left, top, self._unit)
            if scene and found.lost[vertex]:
                veil = Rectangle((0, 0), 1, 1, fc="white", alpha=0.6, transform=board.transAxes)
                veil.set_clip_path(frame)
                board.add_artist(veil).set_zorder(9)
            ends = ("start", found.from_start), (found.goal_name, found.to_goal)
            if name := ", ".join(name for name, moves in ends if moves[vertex] == 0):
                paper = {"fc": "white", "ec": "none", "pad": 1}
                style: dict[str, Any] = {"weight": "bold", "ha": "center", "va": "bottom"}
                axes.text(centre[0], corner[1] - 0.04, name, size=8, bbox=paper, zorder=5, **style)
        if len(hubs):
            corners = self.places[hubs] + self._half + _FRAME
            axes.plot(*corners.T, "D", ms=5.5, mfc="white", mec=INK, zorder=6, label=hubs_label)


def label_layers(figure: Figure, axes: Axes, found: Survey, places: Array) -> None:
    """Count each layer's states on the left, and draw a shortest path's boards on the right."""
    heights, layer_of = np.unique(places[:, 1], return_inverse=True)
    width, step = places[:, 0].max() or 1, (heights[-1] or 1) / max(1, len(heights) - 1)
    axes.set(xlim=(-0.03 * width, 1.03 * width), ylim=(heights[-1] + step / 2, -step / 2))
    if len(heights) > _MOST_LAYERS:
        return
    axes.set_xlim(-0.24 * width, 1.2 * width)
    for layer, y in enumerate(heights):
        moves, lost = found.from_start[layer_of == layer], found.lost[layer_of == layer]
        if moves.min() == moves.max() >= 0:
            title = f"after {plural(int(moves[0]), 'move')}" if moves[0] else "the start"
            axes.text(-0.24 * width, y, title, size=8, weight="bold", va="bottom")
        counts = plural(len(moves), "state") + f", {lost.sum():,} lost" * bool(lost.any())
        axes.text(-0.24 * width, y + step / 20, counts, size=8, color=GREY, va="top")
    area, page = axes.get_position(), figure.get_size_inches()
    room = np.array([0.12 * area.width, area.height / len(heights)]) * page
    path = Path(map(found.info.rules.from_id, found.ids[found.path].tolist()))
    if not found.start.scene:
        for vertex, state in zip(found.path, path, strict=True):
            axes.text(1.12 * width, places[vertex, 1], label_of(state), size=8, **_CENTRED)
        return
    for vertex, scene in zip(found.path, path.scenes(), strict=True):
        outline = Lattice.of(scene).outline
        unit = (0.92 * room / outline[2:]).min()
        edge = np.array([area.x1, 1 - area.y1]) * page
        centre = edge + room * (-0.5, layer_of[vertex] + 0.5)
        left, top = centre - unit * (outline[:2] + outline[2:] / 2)
        draw_bare_board(figure, scene, found.look, left, top, unit)


def label_of(position: Position, most: int = 16) -> str:
    text = "".join(each if each.isprintable() else " " for each in str(position))
    return text if len(text) <= most else text[: most - 1] + "\u2026"


def _push_apart(places: Array, gap: Array, low: Array, high: Array) -> None:
    """Move the places, within bounds, until any two are a `gap` apart across or down."""
    places += np.random.default_rng(0).normal(0, 1e-4, places.shape)  # so that none coincide
    for _ in range(500):
        offsets = (places[:, None] - places[None]) / gap
        overlap = np.maximum(0, 1 - np.abs(offsets).max(axis=2))
        np.fill_diagonal(overlap, 0)
        if overlap.max() < 0.01:
            return
        ways = offsets / np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
        places[:] = np.clip(places + 0.4 * gap * (overlap[..., None] * ways).sum(axis=1), low, high)
