"""A stream of items that can be asked what has arrived, as from a slow pipe."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from queue import Empty, Queue
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_ITEMS_READ_AHEAD = 2048
_END = object()


class Feed(Generic[T]):
    """Reads ahead on a thread, so that no finished result waits for input that has yet to come."""

    def __init__(self, items: Iterable[T]) -> None:
        self.error: Exception | None = None  # which ended the items early
        self._queue = Queue[Any](_ITEMS_READ_AHEAD)
        self._is_over = False
        threading.Thread(target=self._read, args=[items], daemon=True).start()

    @property
    def waiting(self) -> int:
        return self._queue.qsize()

    def take(self, most: int) -> list[T]:
        """At least one item, and as many more as have arrived. At the end, none."""
        batch: list[T] = []
        while len(batch) < most and not self._is_over:
            if batch and not self.waiting:
                break
            with suppress(Empty):  # on Windows, Ctrl-C cannot interrupt a wait that has no end
                if (item := self._queue.get(timeout=0.2)) is _END:
                    self._is_over = True
                else:
                    batch.append(item)
        return batch

    def close(self) -> None:
        self._is_over = True
        while self.waiting:  # make room, so that the reader wakes and ends
            self._queue.get()

    def _read(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                if self._is_over:
                    return
                self._queue.put(item)
        except Exception as error:
            self.error = error
        self._queue.put(_END)
