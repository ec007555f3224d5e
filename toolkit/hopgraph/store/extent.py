"""How far a build goes."""

from typing import NamedTuple

NO_RADIUS = 2**63 - 1
"""The greatest integer that SQLite stores. As a radius, it stands for all that can be reached."""

DEFAULT_RADIUS, DEFAULT_STATES = 8, 1_000_000
"""A new database has this radius, or for a puzzle the greatest that holds at most these states."""


class Fitting(NamedTuple):
    """In place of a radius: the greatest one that holds at most so many states."""

    states: int


MAX_STATES = 10_000_000
"""The default budget: a file of about 4 GB."""
