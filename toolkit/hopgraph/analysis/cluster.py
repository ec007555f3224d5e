"""Batches on a Dask cluster. All is sent over the network, so workers need no shared disk."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.utils import silence_logging_cmgr

from hopgraph.errors import HopgraphError

T = TypeVar("T")
R = TypeVar("R")

_BATCHES_AHEAD = 2048
_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_ATTEMPTS_WITHOUT_PROGRESS = 3


def on_cluster(
    address: str,
    work: Callable[..., R],
    shared: Sequence[Any],
    batches: Iterable[T],
    advice: str = "",
) -> Generator[R]:
    """`work(batch, *shared)` for each batch, once and in order. `advice` is for a lost cluster.

    Dask reruns the batches of a worker that dies, as long as another worker holds what is shared.
    When the last copy is lost it cancels them all, so that and the unfinished ones are sent again.
    """
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HopgraphError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    unsent, failures = iter(batches), 0
    # Closing a client whose scheduler has gone logs a traceback.
    with silence_logging_cmgr(logging.CRITICAL), client:
        unfinished = deque(islice(unsent, 1))
        while unfinished:
            try:
                _wait_for_a_worker(client, address)
                for result in _attempt(client, work, shared, unfinished, unsent):
                    failures = 0
                    yield result
            except ImportError as error:
                raise HopgraphError(f"the workers need this version of hopgraph: {error}") from None
            except (CancelledError, KilledWorker, OSError) as error:
                failures += 1
                if failures == _ATTEMPTS_WITHOUT_PROGRESS or client.status != "running":
                    raise HopgraphError(
                        f"lost the cluster at {address} ({type(error).__name__}){advice}"
                    ) from None


def _wait_for_a_worker(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError:
        raise HopgraphError(f"the Dask scheduler at {address} has no workers") from None


def _attempt(
    client: Client,
    work: Callable[..., R],
    shared: Sequence[Any],
    unfinished: deque[T],
    unsent: Iterator[T],
) -> Iterator[R]:
    """A batch stays in `unfinished` until its result is in hand."""
    held = client.scatter(list(shared), broadcast=True, hash=False)
    futures: deque[Any] = deque()
    while unfinished:
        unfinished.extend(islice(unsent, _BATCHES_AHEAD - len(unfinished)))
        for batch in islice(unfinished, len(futures), None):
            futures.append(client.submit(work, batch, *held, pure=False))
        result = futures.popleft().result()
        unfinished.popleft()
        yield result
