"""Replacing a database all at once: write a sibling file, then rename it into place."""

import fcntl
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from hopgraph.errors import DatabaseError, HopgraphError
from hopgraph.store import files


class Draft:
    """The right to rebuild one database, and the file in which to do it.

    The draft has a fixed name and is locked while in use. So there is one builder at a time, even
    of a database that does not exist yet, and the next one clears up after one that was killed.
    """

    def __init__(self, target: Path, descriptor: int) -> None:
        self.target, self.path, self._descriptor = target, _draft_path(target), descriptor

    def connect(self) -> sqlite3.Connection:
        return _connect_unsafely(self.path)

    def annex(self, db: sqlite3.Connection) -> sqlite3.Connection:
        """A scratch database for another thread to fill, which `db` can then read as `annex`."""
        path = files.beside(self.path, "-annex")
        path.unlink(missing_ok=True)
        try:
            path.touch()
            db.execute("ATTACH ? AS annex", [f"{path.as_uri()}?mode=ro&nolock=1"])
            return _connect_unsafely(path)
        finally:
            path.unlink(missing_ok=True)  # it lasts while it is open, so a kill leaves nothing

    def publish(self) -> None:
        os.fsync(self._descriptor)
        if self.target.exists():
            files.require_ours(self.target)
            shutil.copymode(self.target, self.path)
        for suffix in "-journal", "-wal":  # one that outlived its database would corrupt this one
            files.beside(self.target, suffix).unlink(missing_ok=True)
        os.replace(self.path, self.target)
        folder = os.open(self.target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def drafting(target: Path, *, replace: bool) -> Iterator[Draft]:
    """Keep other builders, and other writers of the old file, out for the length of the block."""
    with ExitStack() as stack:
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor = stack.enter_context(_locked_file(_draft_path(target), target))
        if target.exists():
            files.require_ours(target)
            old = stack.enter_context(closing(files.connect(target, "mode=rw")))
            # A file too damaged to lock may still be replaced.
            with suppress(*[DatabaseError] if replace else []), files.explained(target):
                old.execute("PRAGMA journal_mode = DELETE")  # folds in a user's write-ahead log
                old.execute("BEGIN IMMEDIATE")  # rolls back a leftover journal, too
        yield Draft(target, descriptor)


def _connect_unsafely(path: Path) -> sqlite3.Connection:
    """Nobody else reads a draft, and a failed one is thrown away, so it needs no safety."""
    connection = files.connect(path, "mode=rw&nolock=1")
    for setting in "journal_mode", "synchronous", "secure_delete":
        connection.execute(f"PRAGMA {setting} = OFF")
    return connection


def _draft_path(target: Path) -> Path:
    return files.beside(target, ".hopgraph-draft")


@contextmanager
def _locked_file(path: Path, target: Path) -> Iterator[int]:
    def is_still_there() -> bool:
        return path.exists() and os.path.samestat(os.fstat(descriptor), path.stat())

    busy = HopgraphError(f"another process is building {target}; try again when it is done")
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise busy from None
        if not is_still_there():  # its builder has published it since we opened it
            raise busy
        try:
            os.ftruncate(descriptor, 0)
            yield descriptor
        finally:
            if is_still_there():
                path.unlink()
    finally:
        os.close(descriptor)
