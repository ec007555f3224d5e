"""Kernel calls on all cores.

Threads stand in for numba's `parallel=True`, which can abort the process under threads or after a
fork, and which Ctrl-C cannot interrupt.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Self, TypeVar

import numpy as np

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_BETWEEN_LOOKS = 0.05


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Worker threads for the length of a `with` block.

    Leaving the block, as Ctrl-C does, sets `stop[0]`. Long kernels poll it and return at once.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or cores()
        self.stop = np.zeros(1, bool)
        self._threads = ThreadPoolExecutor(self.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop[0] = True
        self._threads.shutdown(cancel_futures=True)

    def submit(self, function: Callable[[T], R], item: T) -> Future[R]:
        try:
            return self._threads.submit(function, item)
        except RuntimeError as error:  # no address space is left for a thread's stack
            raise MemoryError from error

    def watched(self, function: Callable[[int], object], count: int) -> Iterator[None]:
        """Call a function for each number below `count`, and yield now and then until all end."""
        running = [self.submit(function, number) for number in range(count)]
        while wait(running, _SECONDS_BETWEEN_LOOKS).not_done:
            yield
        for each in running:
            each.result()

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """The results in order. Only a few are computed ahead, so memory stays bounded."""
        ahead: deque[Future[R]] = deque()
        for item in items:
            ahead.append(self.submit(function, item))
            if len(ahead) > 2 * self.jobs:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
