"""One request's use of the served file, and the threads that do its blocking work.

A request opens the file when it first needs it, and closes it when it ends. So it sees the file as
it is now, and an idle server holds no lock.
"""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

from hopgraph import BudgetError, HopgraphError, Info, InputError, Puzzle, StateGraph
from hopgraph.errors import heed
from hopgraph.space.scene import Scene
from hopgraph.store.reader import Store, puzzle_in
from hopgraph.web import defaults
from hopgraph.web.budgets import Budgets
from hopgraph.web.cache import Cache, stamp
from hopgraph.web.served import Served
from hopgraph.wording import plural

T = TypeVar("T")

_SECONDS_BETWEEN_CHECKS = 0.05

current: ContextVar["Visit"] = ContextVar("visit")
"""The visit being served, for the code that Datasette calls without a request."""


class Workers:
    """A thread for each request at work, so that a hard question never holds up an easy one."""

    def __init__(self, budgets: Budgets) -> None:
        self.budgets = budgets
        self.visits: set[Visit] = set()
        self.caches: dict[object, Cache] = {}  # one for each `cached` function
        self.search_slots = threading.Semaphore(budgets.searches)
        self._pool = ThreadPoolExecutor(budgets.requests, thread_name_prefix="hopgraph")
        self.at_work = 0

    async def run(self, work: Callable[[], T]) -> T:
        if self.at_work == self.budgets.requests:
            raise HopgraphError("the server is busy with other questions; try again in a moment")
        self.at_work += 1
        try:
            return await asyncio.wrap_future(self._pool.submit(work))
        finally:
            self.at_work -= 1

    def stop(self) -> None:
        """Ask all work to end, without waiting. A signal handler may call this."""
        for visit in list(self.visits):
            visit.stop.set()

    def close(self) -> None:
        self.stop()
        self._pool.shutdown()


class Visit:
    """One request's view of the file. As a context manager, it is `current` until it ends."""

    def __init__(self, served: Served | None, workers: Workers, request: Any) -> None:
        self.served, self.request, self.budgets = served, request, workers.budgets
        self.arguments: dict[str, str] = {name: request.args[name] for name in request.args}
        self.root = "/"  # the path under which the puzzle has its pages
        self.stop = threading.Event()  # set when nobody waits for the answer any longer
        self.opened = ExitStack()  # what to close when the request ends
        self.connection: sqlite3.Connection | None = None  # opened by the first statement
        self.stamp = ""  # the file's change stamp, taken just before `info` was read
        self.workers = workers
        self._in_use = threading.Lock()

    def __enter__(self) -> None:
        self.workers.visits.add(self)
        self._token = current.set(self)

    def __exit__(self, *exception: object) -> None:
        current.reset(self._token)
        self.workers.visits.remove(self)
        self.stop.set()
        with self._in_use:  # a request that was cancelled may still have a thread at work
            self.opened.close()

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        """`work(self, *arguments)` on a worker thread. Only there may the file be opened."""

        def guarded() -> T:
            with self._in_use:
                self.heed_stop()
                return work(self, *arguments)

        return await self.workers.run(guarded)

    def argument(self, name: str) -> str:
        """A parameter of the address. One that is left out is empty."""
        return self.arguments.get(name, "")

    @property
    def file(self) -> Path:
        if self.served is None:
            raise InputError("no puzzle is chosen; the first page lists them")
        return self.served.file

    @cached_property
    def graph(self) -> StateGraph:
        graph = self.opened.enter_context(StateGraph.open(self.file))
        if self.served and self.served.code and self.served.identity == graph._store.identity:
            graph._store.attach(self.served.code)
        return graph

    @property
    def store(self) -> Store:
        """The graph's own Store. Another would give other ids to the states that are not held."""
        return self.graph._store

    @cached_property
    def info(self) -> Info:
        self.stamp = stamp(self.file)
        with self.store.snapshot():
            return self.store.info

    @property
    def puzzle(self) -> Puzzle:
        return puzzle_in(self.info)

    @cached_property
    def example(self) -> Scene | None:
        """A scene that shows the board's shape."""
        return defaults.example(self.info).scene

    def headers(self) -> dict[str, str]:
        """The header by which an open page learns that the file has changed.

        Take it after the answer, so that a change made during the work is noticed too.
        """
        with suppress(HopgraphError):
            return {"Hopgraph-Stamp": stamp(self.file)}
        return {}

    def search(self, work: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Call a search with the explorer's budget.

        It first tries a small budget, which needs no slot, so an easy question never waits.
        """
        if (small := self.budgets.small_search_states) < self.budgets.search_states:
            with suppress(BudgetError):
                return work(*arguments, **options, max_states=small, stop=self.stop)
        with self.searching() as bounds:
            return work(*arguments, **options, **bounds)

    @contextmanager
    def searching(self) -> Iterator[dict[str, Any]]:
        """Wait for a search slot, which limits memory use, and yield the options for its budget."""
        slots, most = self.workers.search_slots, self.budgets.search_states
        while not slots.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
            self.heed_stop()
        try:
            yield {"max_states": most, "stop": self.stop}
        except BudgetError as error:  # the library's message names a flag that a browser lacks
            known = ""
            if error.at_least:
                known = f"the goal is at least {plural(error.at_least, 'move')} away"
                known += f" and at most {len(error.path) - 1}, but " if error.path else ", but "
            error.args = (
                f"{known}the search needs more than the explorer's {most:,} states; "
                "`hopgraph solve` goes further",
            )
            raise
        finally:
            slots.release()

    def heed_stop(self) -> None:
        """Raise if the client has left, or the server is shutting down."""
        heed(self.stop, "the request")


def cached(most: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Keep the `most` newest results of `function(visit, *key)`, until the file changes."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @wraps(function)
        def cached_function(visit: Visit, *key: object) -> T:
            def make() -> T:
                visit.heed_stop()  # the client may have left during the wait for the cache's lock
                return function(visit, *key)

            cache = visit.workers.caches.setdefault(function, Cache(most))
            value: T = cache.get((stamp(visit.file), key), make)
            return value

        return cached_function

    return decorate
