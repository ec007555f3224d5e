"""Telling whether the served file has changed."""

import hashlib
from contextlib import suppress
from pathlib import Path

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
