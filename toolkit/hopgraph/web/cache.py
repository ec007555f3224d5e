"""Results that take long to work out, kept in memory until the served file changes."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hopgraph.store import files
from hopgraph.writing import why_unwritable


def stamp(file: Path) -> str:
    """A text that changes with any write. In WAL mode a write touches only the -wal file."""
    facts: list[object] = [files.identity(file), why_unwritable(file.resolve())]
    for part in file, files.beside(file.resolve(), "-wal"):
        with suppress(FileNotFoundError):
            if (status := part.stat()).st_size:
                facts += status.st_mtime_ns, status.st_size
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


class Cache:
    """The `most` newest values. Only one is computed at a time, as each may load the graph."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Hashable, Any] = {}  # replaced whole, so that a reader needs no lock
        self._making = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key in (values := self._values):
            return values[key]
        with self._making:
            if key not in self._values:  # another request may have made it during the wait
                self._values = dict([*self._values.items(), (key, make())][-self._most :])
            return self._values[key]
