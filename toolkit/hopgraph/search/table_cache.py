"""Tables of distances on disk. A failure to read or write one only costs building it again."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from hopgraph import cache
from hopgraph.arrays import Array
from hopgraph.errors import HopgraphError
from hopgraph.writing import replacing

MOST_BYTES = 500_000_000


def file_for(description: object) -> Path:
    """The name covers the description and the code that builds tables."""
    text = repr((description, cache.version_of("kernels", "model", "search")))
    return cache.home() / "tables" / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.npz"


def load(file: Path) -> Array | None:
    """An archive has a checksum, which reading it checks."""
    try:
        with open(file, "rb") as stream, np.load(stream) as archive:
            distances: Array = archive[file.stem]
    except Exception:  # a damaged archive can raise anything
        return None
    with suppress(OSError):
        file.touch()
    return distances


def save(file: Path, distances: Array) -> None:
    """Keep the tables, and drop those that were used longest ago to make room."""
    with suppress(OSError, HopgraphError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as stream:
            np.savez(stream.buffer, **{file.stem: distances})  # type: ignore[arg-type]
        room = MOST_BYTES
        for kept in sorted(file.parent.iterdir(), key=lambda each: -each.stat().st_mtime_ns):
            if (room := room - kept.stat().st_size) < 0:
                kept.unlink()
