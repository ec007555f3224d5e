"""An ordered parallel map over a stream of independent items, on all cores or on a cluster.

The work begins in this process, so a short stream pays for no workers. It moves to a pool once the
items that are waiting would take a few seconds, which repays the cost of starting one. That is
a pool of processes, as reading a level holds the GIL, unless the worker prefers threads.
"""

import gc
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import count, islice
from typing import Any, Protocol, TypeVar

from hopgraph import crossovers
from hopgraph.analysis.feed import Feed
from hopgraph.errors import HopgraphError
from hopgraph.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")
Item = TypeVar("Item", contravariant=True)
Result = TypeVar("Result", covariant=True)

_SECONDS_PER_BATCH = 0.02
_LARGEST_BATCH = 32
_ITEMS_AHEAD_PER_JOB = 128  # so that one slow item leaves no worker idle

_own = threading.local()  # a pool thread's `stop` byte, and its `worker`, `recipe` and `flag`


class Worker(Protocol[Item, Result]):
    """Each thread or process has one for the whole stream. Results must not depend on which."""

    def __call__(self, item: Item, /) -> Result: ...

    def prefers_threads(self, following: Item, /) -> bool:
        """Whether the work so far suggests that threads would serve better than processes."""


Recipe = Callable[[Progress, threading.Event | None], Worker[T, R]]
"""Makes a Worker, given where to report and when to stop. It can be pickled, as items can."""


def on_all_cores(
    recipe: Recipe[T, R], items: Iterable[T], jobs: int | None, progress: Progress
) -> Generator[R]:
    worker = recipe(progress, None)
    if jobs == 1:
        yield from map(worker, items)
        return
    spent = slowest = pace = 0.0
    with closing(Feed(items)) as feed:
        for done in count(1):
            if not (batch := feed.take(1)):
                break
            # A slow writer keeps few items waiting, so the time spent counts as well.
            is_worth_it = (
                max(feed.waiting * pace, (done - 1) * pace) >= crossovers.SECONDS_WORTH_A_POOL
            )
            if is_worth_it and feed.waiting and (cores := jobs or _cores()) > 1:
                size = min(max(1, int(_SECONDS_PER_BATCH / max(pace, 1e-6))), _LARGEST_BATCH)
                threads = worker.prefers_threads(batch[0])
                del worker
                yield from _pooled(_pickled(recipe), batch, feed, cores, size, threads)
                break
            began = time.monotonic()
            result = worker(batch[0])
            took = time.monotonic() - began
            spent, slowest = spent + took, max(slowest, took)
            pace = (spent - min(slowest, crossovers.SECONDS_TO_WARM_UP)) / done
            yield result
        if feed.error:
            raise feed.error


def on_scheduler(recipe: Recipe[T, R], items: Iterable[T], address: str) -> Generator[R]:
    from hopgraph.analysis.cluster import on_cluster

    return on_cluster(address, _work_on, [_pickled(recipe)], items, _LARGEST_BATCH)


class _Flag(threading.Event):
    """An Event to poll, read from one byte, which may be in memory that processes share.

    multiprocessing's Event has a lock, which a killed process may hold for ever.
    """

    byte: Any = b"\0"

    def is_set(self) -> bool:
        return bool(self.byte[0])


def _pickled(recipe: object) -> bytes:
    """A Python puzzle's functions may be closures, which `pickle` itself refuses."""
    import cloudpickle

    return bytes(cloudpickle.dumps(recipe))


def _cores() -> int:
    from hopgraph.threads import cores  # which imports numpy

    return cores()


def _pooled(
    recipe: bytes, first: list[T], feed: Feed[T], jobs: int, size: int, threads: bool
) -> Iterator[Any]:
    import multiprocessing
    from concurrent import futures

    pool: futures.Executor
    stop: Any  # one byte
    if threads:
        stop = bytearray(1)
        pool = futures.ThreadPoolExecutor(jobs, initializer=_begin_thread, initargs=(stop,))
    else:
        context = multiprocessing.get_context("spawn")  # a fork would copy locks that threads hold
        stop = context.RawArray("b", 1)
        most = min(jobs, 61) if os.name == "nt" else jobs  # Python's limit there
        pool = futures.ProcessPoolExecutor(
            most, context, _begin_process, (stop, gc.get_threshold())
        )
    try:
        ahead = deque([pool.submit(_work, first, recipe)])
        while True:
            has_room = len(ahead) * size < jobs * _ITEMS_AHEAD_PER_JOB
            if (not ahead or (has_room and feed.waiting)) and (batch := feed.take(size)):
                ahead.append(pool.submit(_work, batch, recipe))
            elif not ahead:
                return
            elif futures.wait(islice(ahead, 1), timeout=0.2).done:
                yield from ahead.popleft().result()
    except futures.BrokenExecutor:
        raise HopgraphError(
            "a worker process died, perhaps for lack of memory; lower `jobs` or `max_states`"
        ) from None
    finally:
        stop[0] = 1
        pool.shutdown(cancel_futures=True)


def _begin_thread(stop: Any) -> None:
    _own.stop = stop


def _begin_process(stop: Any, thresholds: tuple[int, int, int]) -> None:
    """The parent answers Ctrl-C, by setting `stop`. If it is killed, its workers end too."""
    import multiprocessing

    def end_with_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(*thresholds)
    _begin_thread(stop)


def _work(batch: list[Any], recipe: bytes) -> list[Any]:
    return [_work_on(item, _own.stop, recipe) for item in batch]


def _work_on(item: Any, stop: Any, recipe: bytes) -> Any:
    if getattr(_own, "recipe", None) != recipe:
        flag = _Flag()
        _own.worker, _own.recipe, _own.flag = pickle.loads(recipe)(silent, flag), recipe, flag
    _own.flag.byte = stop  # on a cluster, each batch has its own
    return _own.worker(item)
