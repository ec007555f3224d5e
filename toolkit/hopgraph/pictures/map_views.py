"""The two views of a whole stored graph, each with its start, its goal and a key."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, LogNorm, Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

from hopgraph.arrays import Array
from hopgraph.pictures import charts, diagram, prefix
from hopgraph.pictures.boards import CORNERS, Lattice, draw_board
from hopgraph.pictures.page import GREY, HEADING, INK, MARGIN, box, page
from hopgraph.space.space import Position
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.graph.survey import Survey


_SHADES = 64
# Viridis is ordered by lightness, so it needs no colour vision. Its palest end is lost on white.
_COLOURS = ListedColormap(colormaps["viridis"](np.linspace(0, 0.92, _SHADES)))
_PATH, _BAND, _GOAL, _UNREACHED = "#e4400f", "#ffc9a3", "#c2188f", "#c3c7cd"
_MOST_DOTS, _MOST_VECTOR_EDGES, _MOST_NUMBERED_CELLS = 5_000, 60_000, 18
_LOST_DOT, _APART = "#8d939c", "#d9b98a"
_LOST, _NO_VALUE = -2, -1  # the shades of a lost state, and of any other that has no path
_MOST_ARROWS = 1_500
_MOST_SPARSE = 500  # up to this many states, the path is drawn thicker, and under their dots
_WIDTH, _HEIGHT, _SIDE = 12.0, 7.6, 2.7  # inches


Ends = list[tuple[str, Position]]


class Shading(NamedTuple):
    """What the states are coloured by. A negative value means that there is no path."""

    label: str
    values: Array


class Marked(NamedTuple):
    label: str
    vertices: Array
    is_asked_for: bool = False  # if not, they are left out of a layout in layers


def layout(
    found: Survey, places: Array, edges: Array, shading: Shading, hubs: Marked, file: Path
) -> None:
    places, values = places.astype(float), shading.values
    is_whole = values.dtype.kind == "i"
    low, high = values[values >= 0].min(initial=max(values.max(), 0)), max(values.max(), 0)
    # A few states have most of the betweenness, and on a linear scale the rest would look alike.
    is_skewed = not is_whole and np.median(values) < low + (high - low) / 10
    high = high if high > low else low + 1
    norm = PowerNorm(0.3, low, high) if is_skewed else Normalize(low, high)
    shades = (norm(values) * _SHADES).astype(int).clip(0, _SHADES - 1)
    shades = np.where(found.lost, _LOST, np.where(values < 0, _NO_VALUE, shades))
    is_layered = found.info.directed and bool((np.diff(places[edges, 1]) > 0).all())
    if is_layered and not hubs.is_asked_for:
        hubs = Marked("", hubs.vertices[:0])
    with _frame(found, file, _WIDTH) as (figure, key):
        axes = figure.add_axes(box(figure, MARGIN, HEADING, _WIDTH - _SIDE - 0.6, _HEIGHT - 1.1))
        axes.set_axis_off()
        if len(places) <= diagram.MOST_BOARDS:
            colours = list(map(_colour, shades.tolist()))
            boards = diagram.Diagram(figure, axes, found, places, is_layered)
            boards.join(edges)
            if not is_layered:
                _arrows(axes, found, boards.places, edges, 0.06)
            _paths(axes, found, boards.places, edges)
            boards.draw(colours, hubs.vertices, hubs.label)
        elif is_layered:
            _graph(axes, places, edges, shades, thinning=0.4)
            _marks(axes, found, places, edges, hubs)
            diagram.label_layers(figure, axes, found, places)
        else:
            axes.set_aspect(1, "datalim")
            axes.margins(0.025)
            axes.invert_yaxis()
            _graph(axes, places, edges, shades)
            _marks(axes, found, places, edges, hubs)
            _arrows(axes, found, places, edges, places.max() / 250)
        none = "no stored path" if found.info.rim else "no path"
        for shade, label in (_LOST, plural(found.lost.sum(), "lost state")), (_NO_VALUE, none):
            if shade in shades:
                axes.plot([], [], "o-", color=_colour(shade), ms=4, label=label)
        bar = key(axes, ScalarMappable(norm, _COLOURS), shading.label)
        bar.locator = MaxNLocator(3 if is_skewed else 5, integer=is_whole)


def _colour(shade: int) -> Any:
    return {_LOST: _UNREACHED, _NO_VALUE: _APART}.get(shade) or _COLOURS(shade)


def distances(found: Survey, file: Path) -> None:
    from_start, to_goal, states = found.counts().T
    with _frame(found, file, _WIDTH - 1.4) as (figure, key):
        axes = figure.add_axes(box(figure, 0.95, HEADING + 0.1, 6.5, _HEIGHT - 1.65))
        axes.set_xlabel("moves from the start")
        charts.whole_ticks(axes)
        if found.moves is None:
            axes.set_ylabel("states")
            charts.bars(axes, states.tolist())
            return
        axes.set_ylabel(f"moves to the {found.goal_name}")
        squares = np.column_stack((from_start, to_goal))[:, None] + CORNERS / 2
        shades = ListedColormap(colormaps["Blues"](np.linspace(0.12, 1, _SHADES)))
        norm = LogNorm(1, max(states.max(), 10))
        cells = PolyCollection(
            list(squares), array=states, cmap=shades, norm=norm, ec="face", lw=0.2
        )
        axes.add_collection(cells)
        axes.set(
            xlim=(-0.6, from_start.max() + 0.6), ylim=(to_goal.min() - 0.6, to_goal.max() + 0.6)
        )
        if to_goal.min() < 0:
            ticks = [tick for tick in axes.get_yticks().astype(int) if 0 < tick <= to_goal.max()]
            axes.set_yticks([-1, *ticks], ["none", *map(str, ticks)])
            axes.axhline(-0.5, color=GREY, lw=0.8)
        is_roomy = max(from_start.max(), to_goal.max()) < _MOST_NUMBERED_CELLS
        label = f"all shortest paths,\nthe lowest diagonal:\n{_band_size(found)}"
        band = list(squares[(from_start + to_goal == found.moves) & (to_goal >= 0)])
        axes.add_collection(
            PolyCollection(band, fc="none", ec=_PATH, lw=0.7 + is_roomy, label=label)
        )
        _halves(axes, from_start, to_goal, states, found.moves, found.goal_name)
        for x, y, size in zip(from_start, to_goal, states, strict=True) if is_roomy else ():
            text = f"{size}" if size < 10_000 else f"{size / 1000:.0f}k"
            colour = "white" if norm(size) > 0.55 else INK
            axes.text(x, y, text, size=7.5, color=colour, ha="center", va="center_baseline")
        bar = key(axes, cells, "states in a cell")
        bar.formatter, bar.minorformatter = EngFormatter(sep=""), NullFormatter()


def _halves(
    axes: Axes, from_start: Array, to_goal: Array, states: Array, moves: int, end: str
) -> None:
    """Draw how far each half of a bidirectional search goes, if they meet half way."""
    back, forth = moves // 2, moves - moves // 2
    for line, dashes, side, depth, covered in (
        (axes.axvline, "--", "start", forth, from_start <= forth),
        (axes.axhline, ":", end, back, (to_goal >= 0) & (to_goal <= back)),
    ):
        within = plural(states[covered].sum(), "state")
        label = f"within {plural(depth, 'move')} of the {side}:\n{within}"
        casing: list[Any] = [withStroke(linewidth=2.6, foreground="white")]
        line(depth + 0.5, color=INK, ls=dashes, lw=1.3, label=label, path_effects=casing)
    meeting = plural(states[(from_start == forth) & (to_goal == back)].sum(), "state")
    corners = CORNERS / 2 + (forth, back)
    label = f"the two searches meet\nin {meeting}"
    axes.add_collection(
        PolyCollection([corners], fc="none", ec=_GOAL, lw=2.5, label=label, zorder=3)
    )


def _graph(axes: Axes, places: Array, edges: Array, shades: Array, thinning: float = 1) -> None:
    """Draw the graph with one artist for each shade. One for each edge would take minutes.

    `thinning` scales the lines down and the dots up, for a layout whose edges are long.
    """
    size = len(places)
    width, dot = np.clip(55 / np.sqrt(len(edges) + 1), 0.08, 0.9), np.clip(250 / size**0.65, 1, 9)
    width, dot = width * thinning, min(dot / thinning, 9)
    has_dot = np.ones(size, bool)
    has_dot[edges] = size <= _MOST_DOTS  # in a large graph, only isolated states get a dot
    least = shades[edges].min(axis=1)
    edge_shades = np.where(least < 0, least, shades[edges].sum(axis=1) // 2)
    for shade in np.union1d(shades, edge_shades).tolist():
        style: dict[str, Any] = {"rasterized": len(edges) > _MOST_VECTOR_EDGES}
        style["color"] = _colour(shade)
        axes.plot(*_lines(places, edges[edge_shades == shade]), lw=width, zorder=2, **style)
        style["color"] = _LOST_DOT if shade == _LOST and thinning < 1 else style["color"]
        axes.plot(*places[has_dot & (shades == shade)].T, "o", ms=dot, mew=0, zorder=3, **style)


def _arrows(axes: Axes, found: Survey, places: Array, edges: Array, size: float) -> None:
    """Put an arrowhead on each edge whose move cannot be undone, if they are few enough to see."""
    if not found.info.directed:
        return
    # Each edge as one number, and beside it the number that its reverse would have.
    keys = edges.astype(np.int64) @ [[len(places), 1], [1, len(places)]]
    tails, heads = places[edges[~np.isin(keys[:, 0], keys[:, 1])]].transpose(1, 0, 2)
    if not 0 < len(tails) <= _MOST_ARROWS:
        return
    along = size * (heads - tails) / np.linalg.norm(heads - tails, axis=1, keepdims=True).clip(1e-9)
    middle, aside = 0.45 * tails + 0.55 * heads, 0.6 * along[:, ::-1] * (1, -1)
    corners = np.stack((middle + along, middle - along + aside, middle - along - aside), axis=1)
    axes.add_collection(PolyCollection(list(corners), fc=GREY, lw=0, zorder=3.5), autolim=False)
    axes.plot([], [], ">-", color=GREY, lw=0.9, ms=5, label="a move that cannot\nbe undone")


def _marks(axes: Axes, found: Survey, places: Array, edges: Array, hubs: Marked) -> None:
    def mark(vertices: Array, shape: str, label: str, **style: Any) -> None:
        if len(vertices):
            axes.plot(*places[vertices].T, shape, label=label, **style)

    goals = found.goals
    start = np.flatnonzero(found.from_start == 0)
    mark(start, "*", "start", ms=17, mfc="white", mec=INK, mew=1.2, zorder=8)
    ring = np.clip(40 / np.sqrt(len(goals) + 1), 2.2, 12)
    label = "farthest state" if found.goal_is_farthest else plural(len(goals), "goal state")
    style = {"mfc": "none", "mec": _GOAL, "mew": ring / 7}
    mark(goals, "s", label, ms=ring, zorder=4 if len(goals) > 50 else 7, **style)
    _paths(axes, found, places, edges)
    mark(hubs.vertices, "D", hubs.label, ms=5.5, mfc="white", mec=INK, mew=1.1, zorder=6)


def _paths(axes: Axes, found: Survey, places: Array, edges: Array) -> None:
    """Draw one shortest path, and the band of all of them."""
    if not found.moves:
        return
    width, layer = (2.6, 2.5) if len(places) <= _MOST_SPARSE else (1.7, 5)
    casing: list[Any] = [withStroke(linewidth=width + 1.1, foreground="w")]
    label = f"a shortest path: {plural(found.moves, 'move')}"
    line = places[found.path].T
    axes.plot(*line, color=_PATH, zorder=layer, lw=width, path_effects=casing, label=label)
    if found.lost.any() and (found.band | found.lost).all():
        return  # the band is every state that is not lost, which the colours already show
    band = found.in_band(edges)
    style: dict[str, Any] = {
        "lw": min(8, 5000 / len(band)),
        "solid_capstyle": "round",
        "rasterized": len(band) > _MOST_VECTOR_EDGES,
    }
    # The band lies under the edges, unless they are dense enough to hide it.
    style |= {"zorder": 2.2, "alpha": 0.6} if len(edges) > _MOST_VECTOR_EDGES else {"zorder": 1}
    axes.plot(*_lines(places, band), color=_BAND, **style)
    label = f"all shortest paths,\n{_band_size(found)}"
    axes.plot([], [], color=_BAND, lw=8, solid_capstyle="round", label=label)


def _band_size(found: Survey) -> str:
    return plural(int(found.band.sum()), "state")


def _lines(places: Array, edges: Array) -> Array:
    """The x and the y of one line through all these edges, broken by NaN between them."""
    points = np.full((len(edges), 3, 2), np.nan)
    points[:, :2] = places[edges]
    return points.reshape(-1, 2).T


def _draw_ends(figure: Figure, found: Survey, ends: Ends, left: float) -> float:
    """Draw the boards, and give the top of the room below them."""
    lattice = Lattice.of(found.start.require_scene())
    is_stacked = lattice.size[0] > 1.3 * lattice.size[1]
    unit = min((2.4 if is_stacked else 1.2) / lattice.size[0], 1.5 / lattice.size[1], 0.3)
    across, down = lattice.size * unit
    for index, (label, position) in enumerate(ends):
        x, y = (0, index * (down + 0.3)) if is_stacked else (index * 1.25, 0)
        scene = position.require_scene()
        board = draw_board(figure, scene, found.look, left + x, HEADING + 0.3 + y, unit)
        middle = across / unit / 2 + 0.3
        board.text(middle, 0, label, size=9, weight="bold", ha="center", va="bottom")
    return float(HEADING + 0.3 + y + down + 0.55)


def _name_ends(figure: Figure, found: Survey, ends: Ends, left: float) -> float:
    for index, (label, position) in enumerate(ends):
        x, y = box(figure, left + 0.15, HEADING + 0.3 + 0.5 * index, 0, 0)[:2]
        figure.text(x, y, label, size=9, weight="bold", va="bottom")
        figure.text(x, y, diagram.label_of(position, 30), size=10, va="top")
    return HEADING + 0.6 + 0.5 * len(ends)


@contextmanager
def _frame(found: Survey, file: Path, width: float) -> Iterator[tuple[Figure, Any]]:
    """A page with the heading and the two ends, and a function that adds the key below them."""
    info, left = found.info, width - _SIDE
    title = f"{prefix(info.puzzle)}{plural(info.states, 'state')}, {plural(info.edges, 'edge')}"
    detail = f"{info.rules}" + "; scope: stored graph" * (info.scope == "stored")
    if found.moves is None:
        detail += "; no stored path leads to the goal" if len(found.goals) else "; no goal is held"
    ends = [("start", found.start)]
    for vertex in (found.path[-1:] if len(found.path) else found.goals[:1]).tolist():
        goal = "a goal" if len(found.goals) > 1 else "goal"
        label = "farthest state" if found.goal_is_farthest else goal
        ends.append((label, info.rules.from_id(found.ids.item(vertex))))
    with page(file, width, _HEIGHT, title, detail) as figure:
        top = (_draw_ends if found.start.scene else _name_ends)(figure, found, ends, left)

        def key(axes: Axes, colours: ScalarMappable, label: str) -> Any:
            room = figure.add_axes(box(figure, left + 0.15, top, _SIDE - 0.55, 0.14))
            bar = figure.colorbar(colours, room, orientation="horizontal")
            room.set_title(label, size=9, loc="left")
            room.tick_params(labelsize=8, color=GREY)
            room.spines[:].set_visible(False)
            corner = box(figure, left, top + 0.5, 0, 0)[:2]
            figure.legend(
                *axes.get_legend_handles_labels(),
                loc="upper left",
                bbox_to_anchor=corner,
                labelspacing=1,
            )
            return bar

        yield figure, key
