"""--plot: checking its file, and the picture of a path. Without it, nothing is imported to draw."""

from pathlib import Path
from typing import TYPE_CHECKING

import hopgraph
from hopgraph import Goal, Solution
from hopgraph.cli import output
from hopgraph.cli.solutions import path_title
from hopgraph.space.puzzle import Puzzle

if TYPE_CHECKING:
    from hopgraph import Paths


def check(file: Path | None, *inputs: Path | str | None, animated: bool = False) -> None:
    """Refuse, before the work, a picture that cannot be made or would overwrite an input."""
    if file is None:
        return
    from hopgraph import pictures
    from hopgraph.cli import targets

    pictures.check(file, animated=animated)
    targets.require_unused("--plot", file, *inputs)


def solution(found: Solution, goal: Goal, puzzle: Puzzle, file: Path) -> None:
    _path(found.path, goal, puzzle, file, path_title(found), [])


def paths(found: "Paths", goal: Goal, puzzle: Puzzle, file: Path) -> None:
    notes = [
        f"one of {width:,} states" if width > 1 else "bottleneck" * (0 < moves < (found.moves or 0))
        for moves, width in enumerate(found.widths)
    ]
    title = "The first of " * (found.count > 1) + found.title
    _path(next(iter(found), hopgraph.Path()), goal, puzzle, file, title, notes)


def _path(
    path: hopgraph.Path, goal: Goal, puzzle: Puzzle, file: Path, title: str, notes: list[str]
) -> None:
    if not path:
        output.note(f"there is no path, so {file} was not written")
        return
    from hopgraph.pictures import prefix, strips

    strips.path(path, puzzle.look(goal, path[-1]), file, prefix(puzzle.stated) + title, notes)
