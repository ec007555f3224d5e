"""One scene, drawn on axes whose unit is the distance between neighbouring squares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, PathPatch
from matplotlib.path import Path as Outline
from matplotlib.patheffects import withStroke

from hopgraph.arrays import Array
from hopgraph.model.board import STONE, WALL, Square
from hopgraph.pictures.page import GREY, INK, box
from hopgraph.space.look import MOVED_COLOUR, TAKEN_COLOUR, Look, Paint, border_of
from hopgraph.space.scene import Piece, Scene, squares_drawn

_FLOOR, _TRAIL, _WALL = "#eceff3", "#fbe3cf", "#565b64"
_LABEL_ROOM = 0.75  # for the coordinates, above and on the left
_MOST_LABELS = 12  # along one side; a longer one has every fifth
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_HEXAGON = np.array([(math.sin(turn), math.cos(turn)) for turn in np.arange(6) * math.pi / 3])


@dataclass(frozen=True)
class Lattice:
    """Where a board's squares lie. With six directions, each row is shifted by half a square."""

    rows: int
    cols: int
    is_hexagonal: bool
    squares: list[Square]  # those that are drawn

    @classmethod
    def of(cls, scene: Scene) -> "Lattice":
        board, is_hexagonal = scene.board, scene.is_hexagonal
        return cls(board.rows, board.cols, is_hexagonal, squares_drawn(board, is_hexagonal))

    @property
    def size(self) -> Array:
        """The width and height of a board with its coordinates."""
        squares = [*self.squares, (1, self.cols), (self.rows, 1)]
        size: Array = np.max([self.centre(square) for square in squares], axis=0) + 0.6
        return size

    @property
    def outline(self) -> Array:
        """The left, top, width and height of the squares alone."""
        centres, reach = np.array([self.centre(at) for at in self.squares]), self.tile.max(axis=0)
        low, high = centres.min(axis=0) - reach, centres.max(axis=0) + reach
        return np.concatenate((low, high - low))

    @property
    def tile(self) -> Array:
        """The corners of the square at the origin."""
        return np.array(_HEXAGON / math.sqrt(3) if self.is_hexagonal else CORNERS / 2)

    def centre(self, square: tuple[float, float]) -> Array:
        down, right = square[0] - 1, square[1] - 1
        place = (right + down / 2, down * math.sqrt(3) / 2) if self.is_hexagonal else (right, down)
        return np.array([each + _LABEL_ROOM + 0.5 for each in place])


def draw_board(
    figure: Figure, scene: Scene, look: Look, left: float, top: float, unit: float
) -> Axes:
    """Draw at this many inches from the figure's top left corner, with `unit` inches a square."""
    axes = draw_bare_board(figure, scene, look, left, top, unit)
    _coordinates(axes, Lattice.of(scene), 72 * unit)
    return axes


def draw_bare_board(
    figure: Figure, scene: Scene, look: Look, left: float, top: float, unit: float
) -> Axes:
    """As `draw_board`, but the room for the coordinates stays empty."""
    lattice = Lattice.of(scene)
    width, height = lattice.size
    axes: Axes = figure.add_axes(box(figure, left, top, width * unit, height * unit))
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    points = 72 * unit  # line widths and type sizes are in points
    _floor(axes, scene, lattice, points)
    for piece in scene.pieces:
        _piece(axes, scene, lattice, piece, look.paints[piece.kind], points)
        if piece.moved:
            _arrow(axes, piece, scene.route, lattice, points)
    for shift in scene.pushed:
        _arrow(axes, Piece("", 0, shift[1:]), shift, lattice, points, clearance=0.3)
    for piece in scene.taken:
        style: dict[str, Any] = {"ms": 0.45 * points, "mew": 0.09 * points, "zorder": 3.5}
        axes.plot(*lattice.centre(piece.squares[0]), "x", color=TAKEN_COLOUR, **style)
    for piece in look.places:
        _place(axes, scene, lattice, piece, look.paints[piece.kind], points)
    return axes


def _floor(axes: Axes, scene: Scene, lattice: Lattice, points: float) -> None:
    tiles, colours, trail = [], [], scene.trail
    for row, col in lattice.squares:
        centre, mark = lattice.centre((row, col)), scene.board.marks[row - 1][col - 1]
        tiles.append(centre + lattice.tile)
        colours.append(_WALL if mark == WALL else _TRAIL if (row, col) in trail else _FLOOR)
        if mark == STONE:
            tiles.append(centre + 0.4 * np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]))
            colours.append(_WALL)
    floor = PolyCollection(tiles, facecolors=colours, edgecolors="white", linewidths=0.05 * points)
    axes.add_collection(floor, autolim=False)


def _coordinates(axes: Axes, lattice: Lattice, points: float) -> None:
    def shown(count: int) -> list[int]:
        return [*range(1, count + 1)] if count <= _MOST_LABELS else [1, *range(5, count + 1, 5)]

    labels = [(row, (row, 0.15)) for row in shown(lattice.rows)]
    for number, square in [*labels, *((col, (0.1, col)) for col in shown(lattice.cols))]:
        x, y = lattice.centre(square)
        size = min(max(0.4 * points, 5), 9)
        axes.text(x, y, str(number), size=size, color=GREY, ha="center", va="center_baseline")


def _place(
    axes: Axes, scene: Scene, lattice: Lattice, piece: Piece, paint: Paint, points: float
) -> None:
    """A dashed outline where the goal wants a piece."""
    style: dict[str, Any] = {"lw": 0.07 * points, "ls": (0, (2, 1.4)), "zorder": 2.5}
    colour = paint.edge or paint.fill
    if scene.is_hexagonal or (scene.has_discs and len(piece.squares) == 1):
        for x, y in map(lattice.centre, piece.squares):
            axes.add_artist(Circle((x, y), 0.46, fill=False, edgecolor=colour, **style))
    else:
        sides = [np.array([lattice.centre(end) for end in side]) for side in border_of(piece)]
        axes.add_collection(LineCollection(sides, colors=colour, **style), autolim=False)


def _piece(
    axes: Axes, scene: Scene, lattice: Lattice, piece: Piece, own: Paint, points: float
) -> None:
    is_identical = scene.are_identical
    is_round = scene.has_discs and len(piece.squares) == 1
    colour = MOVED_COLOUR if piece.moved and is_identical else own.fill
    x, y = _middle(piece, lattice)
    has_moved = piece.moved or scene.is_pushed(piece)
    rim = [(INK, 0.07)] if has_moved else [(own.edge, 0.03)] if own.edge else []
    for paint, swell in [*rim, (colour, 0.0)]:
        if is_round:
            axes.add_artist(Circle((x, y), 0.38 + swell, facecolor=paint))
            continue
        # A thick stroke with round joins around the block's core gives it its rounded outline.
        is_hexagonal_block = lattice.is_hexagonal and len(piece.squares) > 1
        rounding = 0.38 if is_hexagonal_block else 0.14
        core = 0.0 if is_hexagonal_block else 0.18 if lattice.is_hexagonal else 0.28
        outline = Outline.make_compound_path(
            *(Outline([*part, part[0]]) for part in _core(piece, lattice, core))
        )
        width = 2 * (rounding + swell) * points
        axes.add_artist(
            PathPatch(
                outline, color=paint, lw=width, joinstyle="round", capstyle="round", snap=False
            )
        )
    if not is_identical:
        style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "weight": "bold"}
        axes.text(x, y, piece.mark, size=0.48 * points, color=own.ink, zorder=4, **style)


def _core(piece: Piece, lattice: Lattice, half: float) -> Iterator[Array]:
    """The polygons inside a piece's outline: one at each square, and one across each gap.

    Each reaches `half` beyond the centres of its squares.
    """
    groups: list[list[Square]] = [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 0)]]
    if lattice.is_hexagonal:
        groups += [[(0, 0), (1, -1)], [(0, 0), (0, 1), (1, 0)], [(0, 0), (1, 0), (1, -1)]]
    else:
        groups += [[(0, 0), (0, 1), (1, 0), (1, 1)]]
    for row, col in piece.squares:
        for group in groups:
            squares = [(row + down, col + right) for down, right in group]
            if set(squares) <= set(piece.squares):
                centres = np.array([lattice.centre(square) for square in squares])
                low, high = centres.min(axis=0) - half, centres.max(axis=0) + half
                yield np.where(CORNERS < 0, low, high) if half else centres


def _middle(piece: Piece, lattice: Lattice) -> Array:
    """Where a piece's mark goes: a rectangle's centre, or else the square nearest the centroid."""
    centres = np.array([lattice.centre(square) for square in piece.squares])
    middle: Array = centres.mean(axis=0)
    if len(piece.squares) == np.prod(np.ptp(piece.squares, axis=0) + 1):
        return middle
    return np.array(centres[np.linalg.norm(centres - middle, axis=1).round(6).argmin()])


def _arrow(
    axes: Axes,
    piece: Piece,
    route: tuple[Square, ...],
    lattice: Lattice,
    points: float,
    clearance: float = 0,
) -> None:
    """The arrow starts `clearance` along its route, to keep off a piece that now stands there."""
    line = np.array([lattice.centre(square) for square in route])
    line += _middle(piece, lattice) - line[-1]
    last = line[-1] - line[-2]
    line[-1] -= 0.32 * last / np.linalg.norm(last)  # stop short of the mark
    line[0] += clearance * last / np.linalg.norm(last)
    arrow = FancyArrowPatch(
        path=Outline(line),
        arrowstyle="-|>",
        mutation_scale=0.55 * points,
        linewidth=0.07 * points,
        color=INK,
        zorder=3,
        path_effects=[withStroke(linewidth=0.15 * points, foreground="white")],
    )
    axes.add_artist(arrow)
