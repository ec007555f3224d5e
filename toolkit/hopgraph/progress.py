"""The callback through which slow work reports its progress. The library itself never prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the name of a stage, the units done, and the total if that is known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """The Progress that shows nothing."""
