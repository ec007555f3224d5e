"""Bar charts of how many states lie at each distance."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.textpath import TextPath
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

from hopgraph.pictures.page import BLUE, GREY, HEADING, INK, ORANGE, PALE, box, page
from hopgraph.questions.explain import Explanation, Trace
from hopgraph.questions.layers import Layers, counted
from hopgraph.space.space import CONTEST_MOVES, Space
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.graph.distances import Distances


_MOST_BARS = 300  # more are drawn as one line
_MOST_NUMBERED_LAYERS = 34
_ONE_WAY, _GOAL_SIDE, _CUT = "#d5d8dd", "#f0a04b", "////"


def distances(found: Distances, rules: Space, file: Path) -> None:
    unit = "pairs of states" if found.kind == "pairs" else "states"
    detail = f"{rules}" + ("" if found.mean is None else f"; mean {found.mean:.2f} moves")
    with _chart(file, found.title, detail, unit) as axes:
        if rules.contest_limit is not None:
            _contest_bars(axes, found)
        else:
            bars(axes, found.counts, found.errors)


def layers(found: Layers, file: Path, name: str, is_cut_short: bool = False) -> None:
    radius = plural(len(found.counts) - 1, "move")
    extent = "in all" if found.complete else f"within {radius}"
    title = f"{name}{counted(found, sum(found.counts))} {extent}"
    title += " (incomplete: the budget ran out)" * is_cut_short
    way = "To" if found.backward else "From"
    unit = "symmetry classes" if found.quotient else "states"
    with _chart(file, title, f"{way} {found.source}; {found.source.rules}", unit) as axes:
        bars(axes, found.counts)


def explanation(found: Explanation, rules: Space, file: Path, name: str) -> None:
    """The layers of a bidirectional search, over those of the one-way search.

    The goal's layers run leftwards from the goal's distance, so that the two sides meet.
    """
    both, one_way = found.bidirectional, found.bfs
    title = f"{_effort(one_way)} state{'s' * (one_way.visited > 1)} visited one way"
    if both:
        title += f", {_effort(both)} from both ends"
    moves = both and both.moves
    with _chart(file, name + title, str(rules), "states in a layer", below=0.55) as axes:
        _layers_of(axes, one_way, "start", "one way", _ONE_WAY, 0.9, lambda depth: depth)
        if both:
            _layers_of(axes, both, "start", "from the start", BLUE, 0.4, lambda depth: depth - 0.2)
            at = (lambda depth: moves - depth + 0.2) if moves else (lambda depth: depth + 0.2)
            _layers_of(axes, both, "goal", "from the goal", _GOAL_SIDE, 0.4, at)
        keys: list[Patch | Line2D] = [
            Patch(color=each[-1].get_facecolor(), label=each.get_label())
            for each in axes.containers
        ]
        if moves or one_way.moves:
            keys.append(Patch(fc="white", ec=GREY, hatch=_CUT, label="cut short at first contact"))
        if axes.texts:
            digit, label = TextPath((-3, -4), "1"), "its turn to grow"
            keys.append(Line2D([], [], c=INK, ls="", marker=digit, mew=0, ms=6, label=label))
        axes.legend(
            handles=keys,
            loc="upper center",
            bbox_to_anchor=(0.47, -0.17),
            ncols=5,
            columnspacing=1.2,
            handletextpad=0.5,
        )
        origin = "the start" if moves or not both else "each side's own end"
        axes.set(yscale="log", xlabel=f"moves from {origin}")
        axes.set_ylim(0.6, max(12, 1.5 * axes.get_ylim()[1]))
        axes.yaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())


def _layers_of(
    axes: Axes,
    trace: Trace,
    side: str,
    label: str,
    colour: str,
    width: float,
    at: Callable[[int], float],
) -> None:
    """Draw one side's layers as bars. `at` gives the x of a depth."""
    # The trace begins with the two ends themselves, so the first layer that grew is turn 1.
    own = [
        (turn, at(depth), size)
        for turn, (end, depth, size) in enumerate(trace.layers, -1)
        if end == side and size
    ]
    if not own:
        return
    turns, places, sizes = zip(*own, strict=True)
    drawn = axes.bar(places, sizes, width, color=colour, label=label)
    if trace.moves and trace.layers[-1][0] == side:
        drawn[-1].set(hatch=_CUT, edgecolor="white", linewidth=0)
    if colour != _ONE_WAY and len(trace.layers) <= _MOST_NUMBERED_LAYERS:
        axes.bar_label(drawn, [str(turn) if turn > 0 else "" for turn in turns], size=8, padding=1)


def _effort(trace: Trace) -> str:
    return f"{'' if trace.complete else 'over '}{trace.visited:,}"


def bars(axes: Axes, counts: Sequence[int], errors: Sequence[int] | None = None) -> None:
    if len(counts) <= _MOST_BARS:
        axes.bar(range(len(counts)), counts, color=BLUE, yerr=errors, ecolor=GREY)
    else:
        axes.errorbar(range(len(counts)), counts, errors, color=BLUE, ds="steps-mid", ecolor=PALE)
        axes.set_ylim(0)


def whole_ticks(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(15, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(9, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))


def _contest_bars(axes: Axes, found: Distances) -> None:
    moves = range(len(found.counts))
    colours = [BLUE if each <= CONTEST_MOVES else PALE for each in moves]
    axes.bar(moves, found.counts, color=colours, yerr=found.errors, ecolor=GREY)
    axes.axvline(CONTEST_MOVES + 0.5, color=ORANGE, linestyle="--")
    among = "" if found.complete else " of those held"
    axes.annotate(
        f"{found.within_8 or 0:.1%}{among} within {CONTEST_MOVES} moves",
        (CONTEST_MOVES + 0.5, 1),
        (-6, -4),
        xycoords=("data", "axes fraction"),
        textcoords="offset points",
        color=ORANGE,
        ha="right",
        va="top",
    )
    axes.set_ylim(0, 1.12 * axes.get_ylim()[1])


@contextmanager
def _chart(file: Path, title: str, detail: str, unit: str, below: float = 0) -> Iterator[Axes]:
    with page(file, 8, 4.6 + below, title, detail) as figure:
        axes = figure.add_axes(box(figure, 0.95, HEADING, 6.75, 3.15))
        axes.set(xlabel="moves", ylabel=unit)
        whole_ticks(axes)
        yield axes
