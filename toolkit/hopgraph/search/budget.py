"""A search's limit on states, its progress reports, and the event that stops it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hopgraph.errors import heed, over_budget
from hopgraph.progress import Progress, silent

if TYPE_CHECKING:
    from threading import Event

MAX_STATES = 40_000_000
"""The default budget of one search: about 1 GB."""


@dataclass(frozen=True)
class Budget:
    max_states: int  # how many may be held at once
    work: str = "the search"  # for messages
    progress: Progress = silent
    stop: Event | None = None

    def require_room(self, states: int) -> None:
        """Raise if so many states are too many, or if the caller has asked for a stop."""
        self.heed_stop()
        if states > self.max_states:
            raise over_budget(self.work, self.max_states)

    def heed_stop(self) -> None:
        heed(self.stop, self.work)
