"""The limit on moves that applies where none is given."""

CONTEST_MOVES = 8


class _Default(int):
    """A sentinel: it equals its number, but `is` tells it from one that a caller passed."""


PUZZLE_LIMIT = _Default(CONTEST_MOVES)
"""The default `max_moves`: that of the database's puzzle, or without a puzzle the contest's."""
