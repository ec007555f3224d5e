"""What `StateGraph.map` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopgraph.graph.reports import MEASURES
from hopgraph.puzzle.goal import Goal
from hopgraph.puzzle.position import Position

if TYPE_CHECKING:
    from hopgraph.arrays import Array

MAP_VIEWS = ("auto", "layout", "distances")
MAP_COLOURS = ("start", "goal", *MEASURES)


@dataclass(frozen=True)
class Map:
    """What a map shows. `moves` is the length of a shortest stored path, and `band` is the
    number of states that lie on any such path.

    The arrays line up with `ids`, and a distance is -1 where there is no path. Only the layout view
    has `places`: a row of (x, y) for each state, from 0 to 65,535, with y downwards.
    """

    file: Path | None
    view: str
    scope: str
    states: int
    edges: int
    start: Position
    goal: Goal
    moves: int | None
    band: int
    ids: Array = field(repr=False, compare=False)
    from_start: Array = field(repr=False, compare=False)
    to_goal: Array = field(repr=False, compare=False)
    places: Array | None = field(repr=False, compare=False)
    why_unsaved: str | None = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        figures = "view", "scope", "states", "edges", "moves", "band"
        texts = {"file": self.file and str(self.file), "start": str(self.start)}
        return texts | {"goal": str(self.goal)} | {name: getattr(self, name) for name in figures}
