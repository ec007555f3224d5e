"""--plot: the flag, and the picture of a path. matplotlib is imported only to draw."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import hopgraph
from hopgraph import Goal, Solution, pictures
from hopgraph.cli import options, output, targets
from hopgraph.cli.solutions import path_title
from hopgraph.pictures import prefix
from hopgraph.space.puzzle import Puzzle

if TYPE_CHECKING:
    from hopgraph import Paths


def option(what: str) -> options.Decorator:
    return click.option(
        "--plot", "picture", type=options.FILE, metavar="FILE", help=f"Also draw {what}."
    )


def check(file: Path | None, *inputs: Path | str | None, animated: bool = False) -> None:
    """Refuse, before the work, a picture that cannot be made or would overwrite an input."""
    pictures.check(file, animated=animated)
    targets.require_unused("--plot", file, *inputs)


def solution(found: Solution, goal: Goal, puzzle: Puzzle, file: Path) -> None:
    title = path_title(found)
    _path(found.path, goal, puzzle, file, prefix(puzzle.stated) + title, [])


def paths(found: "Paths", goal: Goal, puzzle: Puzzle, file: Path) -> None:
    notes = [
        f"one of {width:,} states" if width > 1 else "bottleneck" * (0 < moves < (found.moves or 0))
        for moves, width in enumerate(found.widths)
    ]
    title = prefix(puzzle.stated) + "The first of " * (found.count > 1) + found.title
    _path(next(iter(found), hopgraph.Path()), goal, puzzle, file, title, notes)


def _path(
    path: hopgraph.Path, goal: Goal, puzzle: Puzzle, file: Path, title: str, notes: list[str]
) -> None:
    if not path:
        output.note(f"there is no path, so {file} was not written")
        return
    from hopgraph.pictures import strips

    strips.path(path, puzzle.look(goal, path[-1]), file, title, notes)
