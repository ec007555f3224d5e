"""A test case, and how the online judges lay cases out."""

from collections.abc import Sequence
from dataclasses import dataclass

from hopgraph.grid.rules import Rules
from hopgraph.model.board import Cells

LAYOUTS = ("eof", "count", "single")
"""Until end of input (HDU, ZOJ), after a count (SPOJ), and one case a file (POJ)."""

SECONDS_PER_CASE = 5.0

BEYOND_LIMIT = 2
"""How many moves past the limit cases are made and measured."""


@dataclass(frozen=True)
class Case:
    """Two positions with their pieces in the order written."""

    start: Cells
    goal: Cells
    moves: int | None  # None if they are disconnected, or too far apart to measure
    purpose: str = ""

    def is_within(self, limit: int | None) -> bool:
        return self.moves is not None and (limit is None or self.moves <= limit)


def verdict(reachable: bool) -> str:
    return "YES" if reachable else "NO"


def input_text(cases: Sequence[Case], rules: Rules, layout: str) -> str:
    lines = [str(len(cases))] if layout == "count" else []
    for case in cases:
        lines += (
            " ".join(rules.board.labels[cell] for cell in end) for end in (case.start, case.goal)
        )
    return "".join(line + "\n" for line in lines)


def answer_text(cases: Sequence[Case], limit: int | None) -> str:
    return "".join(verdict(case.is_within(limit)) + "\n" for case in cases)
