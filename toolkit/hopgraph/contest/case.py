"""A test case."""

from collections.abc import Iterable
from typing import NamedTuple

from hopgraph.space.space import State

BEYOND_LIMIT = 2
"""How many moves past the limit cases are made and measured."""

DISCONNECTED = "disconnected"
"""The purpose of a case that is known to have no path of any length."""


class Case(NamedTuple):
    """A start and its goal. Identical pieces are in the order in which they are written."""

    start: State
    goal: State  # unused where every case has the puzzle's goal
    moves: int | None  # None if they are disconnected, or too far apart to measure
    purpose: str = ""

    def is_within(self, limit: int | None) -> bool:
        return self.moves is not None and (limit is None or self.moves <= limit)


def with_purpose(purpose: str, cases: Iterable[Case]) -> list[Case]:
    return [case._replace(purpose=purpose) for case in cases]
