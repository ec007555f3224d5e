"""Results that take long to work out, kept in memory until the served file changes."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from hopgraph.web.stamps import stamp
from hopgraph.web.visit import Visit

T = TypeVar("T")


class Cache(Generic[T]):
    """The `most` newest values. Only one is computed at a time, as each may load the graph."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Hashable, T] = {}  # replaced whole, so that a reader needs no lock
        self._making = threading.Lock()

    def get(self, visit: Visit, key: Hashable, make: Callable[[], T]) -> T:
        key = stamp(visit.file), key
        if key in (values := self._values):
            return values[key]
        with self._making:
            if key not in self._values:  # another request may have made it during the wait
                visit.heed_stop()
                self._values = dict([*self._values.items(), (key, make())][-self._most :])
            return self._values[key]
