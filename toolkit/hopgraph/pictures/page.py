"""What all the pictures share: colours, type, headings, and the writing of the file."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from hopgraph.writing import replacing

BLUE, PALE, ORANGE, GREY, INK = "#3b7dd8", "#a9c4ea", "#d9661f", "#6b7078", "#1f2430"
DPI = 150
MARGIN, HEADING = 0.3, 0.85  # inches; a heading has a title and a line of detail

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a dollar sign in a user's title stays one
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",  # text can then be searched and edited
    "pdf.fonttype": 42,  # TrueType, for the same reason
    "svg.hashsalt": "hopgraph",  # the same picture is then the same file
    "agg.path.chunksize": 300,  # Agg takes more than linear time over one long, tangled line
}


@contextmanager
def styled() -> Iterator[None]:
    """Our own style, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the picture itself shows that
        yield


def blank(width: float, height: float, title: str, detail: str) -> Figure:
    """A figure of this many inches, of which the top `HEADING` holds the two lines."""
    figure = Figure((width, height), DPI)
    FigureCanvasAgg(figure)
    for text, down, size, colour, weight in (
        (title, 0.38, 13, INK, "bold"),
        (detail, 0.62, 9.5, GREY, "normal"),
    ):
        printable = "".join(each if each.isprintable() else " " for each in text)
        line = figure.text(
            MARGIN / width,
            1 - down / height,
            textwrap.shorten(printable, 200, placeholder="\u2026") or printable[:200],
            size=size,
            color=colour,
            weight=weight,
        )
        room = (width - 2 * MARGIN) * DPI / max(line.get_window_extent().width, 1)
        line.set_fontsize(size * min(1, room))
    return figure


@contextmanager
def page(file: Path, width: float, height: float, title: str, detail: str) -> Iterator[Figure]:
    """A `blank` figure, which is written to the file unless the block raises."""
    with styled():
        figure = blank(width, height, title, detail)
        yield figure
        form = file.suffix.lower().removeprefix(".")
        undated = "CreationDate" if form == "pdf" else "Date"  # the same picture is the same file
        with replacing(file) as stream:
            figure.savefig(stream.buffer, format=form, metadata={undated: None})


def box(figure: Figure, left: float, top: float, width: float, height: float) -> Any:
    """A rectangle given in inches from the top left corner, as `add_axes` takes it."""
    across, down = figure.get_size_inches()
    return left / across, 1 - (top + height) / down, width / across, height / down
