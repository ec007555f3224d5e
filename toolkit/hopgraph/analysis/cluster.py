"""Batches on a Dask cluster. All is sent over the network, so workers need no shared disk."""

import logging
import pkgutil
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from itertools import count
from typing import Any, TypeVar
from uuid import uuid4

from distributed import Client, KilledWorker, get_worker
from distributed.client import ClosedClientError
from distributed.protocol import pickle
from distributed.utils import silence_logging_cmgr

from hopgraph import crossovers
from hopgraph.analysis import remote
from hopgraph.analysis.feed import Feed
from hopgraph.errors import HopgraphError, Stopped

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_SECONDS_BETWEEN_LOOKS = 0.05
_ATTEMPTS_WITHOUT_PROGRESS = 3


def on_cluster(
    address: str,
    work: Callable[..., R],
    shared: Sequence[Any],
    items: Iterable[T],
    largest_batch: int = 1,
    advice: str = "",
) -> Generator[R]:
    """`work(item, stop, *shared)` for each item, once and in order. `advice` is for a lost cluster.

    Dask reruns the batches of a worker that dies, as long as another worker holds what is shared.
    When the last copy is lost it cancels them all, so that and the unfinished ones are sent again.
    """
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HopgraphError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    # The first batches are small, so that a short stream also reaches every worker.
    sizes = (min(1 + number // 64, largest_batch) for number in count())
    failures = 0
    # Closing a client whose scheduler has gone logs a traceback.
    with silence_logging_cmgr(logging.CRITICAL), client, closing(Feed(items)) as feed:
        unfinished = deque([first] if (first := feed.take(1)) else [])
        while unfinished:
            try:
                _require_our_code(client, address)
                for result in _attempt(client, work, shared, unfinished, feed, sizes):
                    failures = 0
                    yield result
            except ImportError as error:
                raise HopgraphError(f"a Dask worker cannot run the job: {error}") from None
            except (CancelledError, ClosedClientError, KilledWorker, OSError, Stopped) as error:
                failures += 1
                if failures == _ATTEMPTS_WITHOUT_PROGRESS or client.status != "running":
                    raise HopgraphError(
                        f"lost the cluster at {address} ({type(error).__name__}){advice}"
                    ) from None
        if feed.error:
            raise feed.error


def _require_our_code(client: Client, address: str) -> None:
    """Probe the scheduler, wait for a worker, and probe each one. The probe needs no hopgraph."""
    probe = pkgutil.resolve_name, f"{remote.__name__}:FINGERPRINT"
    try:
        found = client.run_on_scheduler(*probe)
    except ImportError:
        found = None
    if found != remote.FINGERPRINT:
        raise _other_code(f"scheduler at {address}")
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError:
        raise HopgraphError(f"the Dask scheduler at {address} has no workers") from None
    for worker, found in client.run(*probe, on_error="return").items():
        if found != remote.FINGERPRINT and not isinstance(found, OSError):  # as from one that died
            raise _other_code(f"worker at {worker}")


def _other_code(machine: str) -> HopgraphError:
    return HopgraphError(
        f"the Dask {machine} has no hopgraph, or not this one; install the same code there, "
        "with the same version of Python, and restart it"
    )


def _checked_task() -> Callable[..., Any]:
    """A task that gives the batch's results, or the worker's address if that has other code.

    A worker may join after the probe, and dies of a task that it cannot unpickle. So this is a
    closure, which is pickled by value, and it refers to hopgraph only in strings and bytes.
    """
    module, expected = remote.__name__, (remote.FINGERPRINT, uuid4().hex)

    def hopgraph_batch(job: bytes, *shared: Any) -> Any:
        try:
            there = pkgutil.resolve_name(f"{module}:")
        except ImportError:
            return get_worker().address
        return there.work_on(job, *shared) if there.has_code(*expected) else get_worker().address

    return hopgraph_batch


def _attempt(
    client: Client,
    work: Callable[..., R],
    shared: Sequence[Any],
    unfinished: deque[list[T]],
    feed: Feed[T],
    sizes: Iterator[int],
) -> Iterator[R]:
    """A batch stays in `unfinished` until its results are in hand."""
    task, held = _checked_task(), client.scatter(list(shared), broadcast=True, hash=False)

    def submit(batch: list[T]) -> Any:
        # By default, Dask runs the later of two batches first if they are sent close together.
        return client.submit(task, pickle.dumps((work, batch)), *held, pure=False, fifo_timeout=0)

    futures = deque(map(submit, unfinished))
    while True:
        # Only as many as had arrived, or a steady trickle would be sent one item at a time.
        arrived = feed.waiting if futures else 1
        while (
            arrived > 0
            and len(futures) < crossovers.BATCHES_AHEAD
            and (batch := feed.take(next(sizes)))
        ):
            unfinished.append(batch)
            futures.append(submit(batch))
            arrived -= len(batch)
        if not futures:
            return
        if not futures[0].done():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        while futures and futures[0].done():
            if isinstance(results := futures.popleft().result(), str):
                raise _other_code(f"worker at {results}")
            unfinished.popleft()
            yield from results
