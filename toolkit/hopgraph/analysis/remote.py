"""What runs on the machines of a Dask cluster."""

import hashlib
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from distributed import get_worker

import hopgraph
from hopgraph.arrays import Array
from hopgraph.errors import Stopped

_SECONDS_BETWEEN_LOOKS = 0.1


def _fingerprint() -> str:
    """A hash of hopgraph's source, and of the versions of it and of Python that are running."""
    package = Path(hopgraph.__file__).parent
    # Read as text, a checkout on Windows has the same line ends as any other.
    sources = sorted(path.read_text("utf-8") for path in package.rglob("[!.]*.py"))
    versions = f"{hopgraph.__version__} {sys.version_info[:2]}"
    return hashlib.sha256("".join([versions, *sources]).encode()).hexdigest()


FINGERPRINT = _fingerprint()


@lru_cache(maxsize=16)
def has_code(fingerprint: str, run: str) -> bool:
    """Whether this process runs that code. Modules load late, so each run reads the files again."""
    return fingerprint == FINGERPRINT == _fingerprint()


def work_on(job: bytes, *shared: Any) -> list[Any]:
    work, batch = pickle.loads(job)
    with _until_cancelled() as stop:
        return [work(item, stop, *shared) for item in batch]


@contextmanager
def _until_cancelled() -> Iterator[Array]:
    """A flag like `Pool.stop`, set when the client has gone. Dask would let the task run on."""
    worker, stop, is_over = get_worker(), np.zeros(1, bool), threading.Event()
    task = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        while not (stop[0] or is_over.wait(_SECONDS_BETWEEN_LOOKS)):
            stop[0] = task.state == "cancelled"

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield stop
    finally:
        is_over.set()
    if stop[0]:  # Dask may take a cancelled task up again, and must not get half a result
        raise Stopped("the batch was stopped")
