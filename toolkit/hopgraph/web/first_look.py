"""A temporary database, for a puzzle that is served without one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hopgraph import Puzzle, StateGraph
from hopgraph.progress import Progress
from hopgraph.store.extent import NO_RADIUS, Fitting
from hopgraph.store.region import around
from hopgraph.web.defaults import some_position

MOST_WHOLE, MOST_AROUND = 200_000, 50_000
"""The most states held: the start's whole component if it fits, or else a ball around the start."""


@contextmanager
def temporary_database(name: str, puzzle: Puzzle, progress: Progress) -> Iterator[Path]:
    puzzle.rules.require_model("the explorer")
    seeds = [puzzle.start if puzzle.stated else some_position(puzzle.rules)]
    radius = around(puzzle, seeds, Fitting(MOST_WHOLE), MOST_WHOLE, progress).radius
    if radius != NO_RADIUS:
        radius = around(puzzle, seeds, Fitting(MOST_AROUND), MOST_WHOLE, progress).radius
    with tempfile.TemporaryDirectory(prefix="hopgraph-") as folder:
        path, rules = Path(folder, f"{name}.db"), puzzle.rules
        StateGraph.build(
            path, seeds, radius=radius, rules=rules, puzzle=puzzle.stated, progress=progress
        ).close()
        yield path
