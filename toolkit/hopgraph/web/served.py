"""What the explorer serves: a database, which for a puzzle that has none is a temporary one."""

import tempfile
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from hopgraph import Position, Puzzle, StateGraph
from hopgraph.progress import Progress
from hopgraph.store import files
from hopgraph.store.extent import NO_RADIUS, Fitting
from hopgraph.store.region import around
from hopgraph.web.defaults import some_position


class Served(NamedTuple):
    """A database holds no code, so a Python puzzle comes beside it, as its `code`."""

    file: Path
    code: Puzzle | None = None
    identity: Hashable = None  # the file's, when `code` was given. A later file may not match it

    @classmethod
    def of(cls, file: Path, code: Puzzle | None = None) -> Self:
        return cls(file.absolute(), code, code and files.identity(file))

    @property
    def name(self) -> str:
        """The file's name, as valid Unicode."""
        return self.file.name.encode(errors="replace").decode()


def is_code(puzzle: Puzzle) -> bool:
    """Whether a database cannot hold this puzzle's rules."""
    return puzzle.rules.to_dict().get("source") == "python"


@contextmanager
def temporary(
    name: str,
    puzzle: Puzzle,
    progress: Progress,
    start: Position | None = None,
    most_whole: int = 200_000,
) -> Iterator[Served]:
    """A database of the states around a start, which is removed afterwards.

    It holds all that the start can reach, if that is at most `most_whole` states. Otherwise it
    holds the layers that fit in a quarter of that, so that its map is quick to lay out.
    """
    rules = puzzle.rules
    seeds = [start or (puzzle.start if puzzle.stated else some_position(rules))]
    radius = around(puzzle, seeds, Fitting(most_whole), most_whole, progress).radius
    if radius != NO_RADIUS:
        radius = around(puzzle, seeds, Fitting(most_whole // 4), most_whole, progress).radius
    with tempfile.TemporaryDirectory(prefix="hopgraph-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"{name}.db")
        StateGraph.build(
            path, seeds, radius=radius, rules=rules, puzzle=puzzle.stated, progress=progress
        ).close()
        yield Served.of(path, puzzle if is_code(puzzle) else None)
