"""PNG, SVG and GIF files, drawn with matplotlib. Only this module can be imported without it."""

from pathlib import Path

from hopgraph.errors import InputError, require_extra
from hopgraph.puzzle.puzzle import Puzzle
from hopgraph.writing import require_writable


def check(file: Path | None, *, animated: bool = False) -> None:
    """Fail now, before the long work, if the picture could not be made afterwards."""
    if file is None:
        return
    ending = file.suffix.lower()
    if ending == ".gif" and not animated:
        raise InputError(f"only a path can be a GIF, not {file}; end it in .png or .svg")
    if ending not in (".png", ".svg", ".gif"):
        endings = ".png, .svg or .gif" if animated else ".png or .svg"
        raise InputError(f"cannot tell the format of {file}; end it in {endings}")
    require_writable(file)
    require_extra("plot", "matplotlib")


def prefix(puzzle: Puzzle | None) -> str:
    """How a picture's title begins."""
    return f"{puzzle.title}: " if puzzle and puzzle.title else ""
