"""Batches on a Dask cluster. The graph is sent over the network, so workers need no shared disk."""

import logging
from collections.abc import Generator
from concurrent.futures import CancelledError

import numpy as np
from distributed import Client, KilledWorker, as_completed
from distributed.utils import silence_logging_cmgr

from hopgraph.analysis.tasks import Task, Totals
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Array, Digraph
from hopgraph.errors import HopgraphError

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_ATTEMPTS_WITHOUT_PROGRESS = 3


def on_cluster(
    address: str, task: Task, graph: Digraph, twins: Twins, todo: dict[int, Array]
) -> Generator[tuple[int, Totals]]:
    """Each batch's index and result, as they finish.

    Dask reruns the batches of a worker that dies, as long as another worker holds the graph. When
    the last copy is lost it cancels them all, so the graph and the unfinished ones are sent again.
    """
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HopgraphError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    unfinished, failures = dict(todo), 0
    # Closing a client whose scheduler has gone logs a traceback.
    with silence_logging_cmgr(logging.CRITICAL), client:
        while unfinished:
            try:
                _wait_for_a_worker(client, address)
                for index, result in _attempt(client, task, graph, twins, unfinished):
                    del unfinished[index]
                    failures = 0
                    yield index, result
            except ImportError as error:
                raise HopgraphError(f"the workers need this version of hopgraph: {error}") from None
            except (CancelledError, KilledWorker, OSError) as error:
                failures += 1
                if failures == _ATTEMPTS_WITHOUT_PROGRESS or client.status != "running":
                    raise HopgraphError(
                        f"lost the cluster at {address} ({type(error).__name__}); "
                        "run again to resume"
                    ) from None


def _wait_for_a_worker(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError:
        raise HopgraphError(f"the Dask scheduler at {address} has no workers") from None


def _attempt(
    client: Client, task: Task, graph: Digraph, twins: Twins, todo: dict[int, Array]
) -> Generator[tuple[int, Totals]]:
    backward = graph.backward if graph.directed else ()
    arrays = client.scatter([*twins, *graph.forward, *backward], broadcast=True, hash=False)
    indexes = {
        client.submit(_run, task, batch, *arrays, pure=False): index
        for index, batch in todo.items()
    }
    for future in as_completed(list(indexes), loop=client.loop):
        yield indexes.pop(future), future.result()


def _run(task: Task, batch: Array, *arrays: Array) -> Totals:
    twins, forward = Twins(*arrays[:3]), Adjacency(*arrays[3:5])
    graph = Digraph(forward, Adjacency(*arrays[5:]) if arrays[5:] else forward)
    return task(graph, twins, batch, np.zeros(1, bool))
