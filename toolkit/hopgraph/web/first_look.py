"""A temporary database, for a puzzle that is served without one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

from hopgraph import BudgetError, Position, Puzzle, Rules, StateGraph, layers
from hopgraph.progress import Progress
from hopgraph.store.builder import Radius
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
        StateGraph.build(
            path, [start], radius=_radius(start), rules=rules, puzzle=puzzle, progress=progress
        ).close()
        yield path


def _radius(start: Position) -> Radius:
    """The radius to build, found by counting layers.

    The count doubles its radius until it passes MOST_WHOLE states, so it is quick for any puzzle.
    """
    radius = 4
    while True:
        try:
            found = layers(start, radius=radius, max_states=2 * MOST_WHOLE)
        except BudgetError as error:
            assert error.layers, "a count of layers reports those that it finished"
            found = error.layers
            break
        if sum(found.counts) > MOST_WHOLE:
            break
        if found.complete:
            return "none"
        radius *= 2
    return sum(held <= MOST_AROUND for held in accumulate(found.counts)) - 1
