"""PNG, SVG, PDF and GIF files. The submodules import matplotlib; this module does not."""

from pathlib import Path

from hopgraph.errors import InputError, require_extra
from hopgraph.space.puzzle import Puzzle
from hopgraph.writing import require_writable

ENDINGS = (".png", ".svg", ".pdf", ".gif")


def check(file: Path | None, *, animated: bool = False) -> None:
    """Fail now, before the long work, if the picture could not be made afterwards."""
    if file is None:
        return
    ending = file.suffix.lower()
    if ending == ".gif" and not animated:
        raise InputError(f"only a path can be a GIF, not {file}; end it in .png, .svg or .pdf")
    if ending not in ENDINGS:
        endings = ".png, .svg, .pdf or .gif" if animated else ".png, .svg or .pdf"
        raise InputError(f"cannot tell the format of {file}; end it in {endings}")
    require_writable(file)
    require_extra("plot", "matplotlib")


def prefix(puzzle: Puzzle | None) -> str:
    """How a picture's title begins."""
    return f"{puzzle.title}: " if puzzle and puzzle.title else ""
