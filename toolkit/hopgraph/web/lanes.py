"""Where blocking work runs. Each kind has threads of its own, so that none can starve another."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TypeVar

from hopgraph.errors import BudgetError, HopgraphError

T = TypeVar("T")

client_gone: ContextVar[threading.Event | None] = ContextVar("client_gone", default=None)
"""The event that is set when nobody waits for the current request any longer."""


@dataclass(frozen=True)
class Budgets:
    """Seconds are a thread's processor time, so a busy server gives the same answers."""

    search_states: int = 5_000_000  # one search
    marks_seconds: float = 10  # all the searches that mark one position's moves
    glance_seconds: float = 0.1  # a statement on the threads that pages depend on
    sql_seconds: float = 30  # a statement that needs longer
    distance_seconds: float = 5  # a statement that calls distance()
    overview_states: int = 3_000_000  # the largest graph that the overview loads to rank
    waiting: int = 64  # requests in one slow lane


class Busy(HopgraphError):
    """Too much work is waiting already."""


class Allowance:
    """The time that one piece of work may take, from now and on this thread."""

    def __init__(self, seconds: float, unwanted: Callable[[], bool]) -> None:
        self._seconds, self._unwanted = seconds, unwanted
        self._deadline = time.thread_time() + seconds

    def is_spent(self) -> bool:
        return time.thread_time() >= self._deadline or self._unwanted()

    def require(self, work: str) -> None:
        if self.is_spent():
            raise BudgetError(f"{work} needs more than the explorer's {self._seconds:g} seconds")


class Lane:
    """A few threads, and the queue for them."""

    def __init__(self, name: str, threads: int, waiting: int | None = None) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=f"hopgraph-{name}")
        self._room, self._taken = waiting, 0
        self.stopping = False

    async def run(self, work: Callable[[Allowance], T], seconds: float = float("inf")) -> T:
        gone = client_gone.get()

        def unwanted() -> bool:
            return self.stopping or (gone is not None and gone.is_set())

        def start() -> T:
            if unwanted():
                raise Busy("the request was dropped before its turn came")
            return work(Allowance(seconds, unwanted))

        if self._taken == self._room:
            raise Busy("the server is busy with other questions; try again in a moment")
        self._taken += 1
        try:
            return await asyncio.wrap_future(self._pool.submit(copy_context().run, start))
        finally:
            self._taken -= 1

    def close(self) -> None:
        self.stopping = True
        self._pool.shutdown(cancel_futures=True)


class Lanes:
    def __init__(self, budgets: Budgets) -> None:
        self.pages = Lane("pages", 4)
        self.paths = Lane("paths", 2, budgets.waiting)
        self.marks = Lane("marks", 1, budgets.waiting)
        self.sql = Lane("sql", 2, budgets.waiting)
        self.distance = Lane("distance", 1, budgets.waiting)
        self.overview = Lane("overview", 1, budgets.waiting)

    def stop(self) -> None:
        """Ask all work to end, without waiting. A signal handler may call this."""
        for lane in vars(self).values():
            lane.stopping = True

    def close(self) -> None:
        self.stop()
        for lane in vars(self).values():
            lane.close()
