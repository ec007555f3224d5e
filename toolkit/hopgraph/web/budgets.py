"""How much work one request may cause."""

import threading
import time
from dataclasses import dataclass

from hopgraph.errors import BudgetError


@dataclass(frozen=True)
class Budgets:
    """Seconds are a thread's processor time, so a busy server gives the same answers."""

    search_states: int = 5_000_000  # for one search, and for the cache of SQL's distance()
    small_search_states: int = 30_000  # for a first try, which waits for no other search
    searches: int = 4  # larger searches in memory at once
    loss_states: int = 200_000  # for the proof that one move loses
    marks_seconds: float = 10  # all the searches that mark one position's moves
    sql_seconds: float = 30  # one statement: a page's rows, a count or a facet
    download_seconds: float = 300  # one CSV file
    download_bytes: int = 2_000_000_000
    array_rows: int = 100_000  # a query's JSON in a `_shape` that cannot say "truncated"
    overview_states: int = 3_000_000  # the largest graph that the overview ranks by degree
    requests: int = 64  # requests at work at once
    databases: int = 8  # temporary ones that the gallery keeps


class Deadline:
    """The time that one piece of work may take, from now and on this thread."""

    def __init__(self, seconds: float, stop: threading.Event) -> None:
        self._seconds, self._stop = seconds, stop
        self._end = time.thread_time() + seconds

    def has_passed(self) -> bool:
        return time.thread_time() >= self._end or self._stop.is_set()

    def check(self, work: str) -> None:
        if self.has_passed():
            raise BudgetError(f"{work} needs more than the explorer's {self._seconds:g} seconds")
