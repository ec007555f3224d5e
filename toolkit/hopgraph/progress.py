"""How long work reports on itself. The library never prints; callers pass one of these in."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the name of a stage, the units done, and the units in all if that is known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """The Progress that shows nothing."""
