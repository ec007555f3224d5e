"""A small graph as a textbook draws it, with each state's board in place of a dot."""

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
from hopgraph.puzzle.position import scene_of

if TYPE_CHECKING:
    from hopgraph.graph.survey import Survey

MOST_BOARDS = 64
_LARGEST_SQUARE = 0.3  # inches, as are all lengths here
_FRAME, _LABEL = 0.035, 0.2
_CLEARANCE = 1.4  # the least distance between two boards' centres, in boards
_COVER = 0.17  # the share of the area that the boards take


class Diagram:
    """The axes' unit becomes the inch, and `places` are the boards' centres in it."""

    def __init__(self, figure: Figure, axes: Axes, found: Survey, places: Array) -> None:
        self._figure, self._axes, self._found = figure, axes, found
        self._scenes = [scene_of(found.info.rules.from_id(state)) for state in found.ids.tolist()]
        area, page = axes.get_position(), figure.get_size_inches()
        self._corner, room = np.array([(area.x0, 1 - area.y1), area.size]) * page
        axes.set(xlim=(0, room[0]), ylim=(room[1], 0))
        self._outline = Lattice.of(self._scenes[0]).outline
        shape = self._outline[2:]
        unit = min(
            _LARGEST_SQUARE,
            np.sqrt(_COVER * room.prod() / len(places) / shape.prod()),
            (room / shape).min() / 3,
        )
        margin = unit * shape / 2 + _LABEL
        span = np.ptp(places, axis=0)
        shares = np.where(span > 0, (places - places.min(axis=0)) / np.maximum(span, 1), 0.5)
        self.places = margin + shares * (room - 2 * margin)
        _push_apart(self.places, _CLEARANCE * unit * shape, margin, room - margin)
        self._unit = unit
        self._half = unit * shape / 2 + _FRAME

    def join(self, edges: Array) -> None:
        lines = LineCollection(list(self.places[edges]), colors=GREY, lw=0.9, zorder=2)
        self._axes.add_collection(lines, autolim=False)

    def draw(self, colours: list[Any], hubs: Array, hubs_label: str) -> None:
        """Draw each board in a frame of its colour, and name the start and the goals."""
        axes, found, look = self._axes, self._found, self._found.look
        for vertex, (scene, centre) in enumerate(zip(self._scenes, self.places, strict=True)):
            corner = centre - self._half
            frame = Rectangle(tuple(corner), *2 * self._half, fc="white", ec=colours[vertex], lw=2)
            axes.add_artist(frame).set(zorder=4, clip_on=False)
            left, top = self._corner + corner + _FRAME - self._unit * self._outline[:2]
            draw_bare_board(self._figure, scene, look, left, top, self._unit)
            ends = ("start", found.from_start), (found.goal_name, found.to_goal)
            if name := ", ".join(name for name, moves in ends if moves[vertex] == 0):
                paper = {"fc": "white", "ec": "none", "pad": 1}
                style: dict[str, Any] = {"weight": "bold", "ha": "center", "va": "bottom"}
                axes.text(centre[0], corner[1] - 0.04, name, size=8, bbox=paper, zorder=5, **style)
        if len(hubs):
            corners = self.places[hubs] + self._half + _FRAME
            axes.plot(*corners.T, "D", ms=5.5, mfc="white", mec=INK, zorder=6, label=hubs_label)


def _push_apart(places: Array, gap: Array, low: Array, high: Array) -> None:
    """Move the places, within bounds, until any two are a `gap` apart across or down."""
    places += np.random.default_rng(0).normal(0, 1e-4, places.shape)  # parts those that coincide
    for _ in range(500):
        offsets = (places[:, None] - places[None]) / gap
        overlap = np.maximum(0, 1 - np.abs(offsets).max(axis=2))
        np.fill_diagonal(overlap, 0)
        if overlap.max() < 0.01:
            return
        ways = offsets / np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
        places[:] = np.clip(places + 0.4 * gap * (overlap[..., None] * ways).sum(axis=1), low, high)
