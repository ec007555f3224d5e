"""A temporary database, for a puzzle that is served without one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hopgraph import Puzzle, Rules, StateGraph
from hopgraph.progress import Progress
from hopgraph.store.extent import NO_RADIUS
from hopgraph.store.region import radius_within
from hopgraph.web.defaults import some_position

MOST_WHOLE, MOST_AROUND = 200_000, 50_000
"""The most states held: the start's whole component if it fits, or else a ball around the start."""


@contextmanager
def temporary_database(
    name: str, rules: Rules, puzzle: Puzzle | None, progress: Progress
) -> Iterator[Path]:
    start = puzzle.start if puzzle else some_position(rules)
    with tempfile.TemporaryDirectory(prefix="hopgraph-") as folder:
        path = Path(folder, f"{name}.db")
        radius = radius_within(rules, [start.id], MOST_WHOLE, progress)
        if radius != NO_RADIUS:
            radius = radius_within(rules, [start.id], MOST_AROUND, progress)
        StateGraph.build(
            path, [start], radius=radius, rules=rules, puzzle=puzzle, progress=progress
        ).close()
        yield path
