"""Replacing a database all at once: write a sibling file, then rename it into place."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import filelock

from hopgraph import writing
from hopgraph.errors import DatabaseError, HopgraphError
from hopgraph.store import files

_LOCK, _DRAFT, _ANNEX = ".hopgraph-lock", ".hopgraph-draft", ".hopgraph-draft-annex"


class Draft:
    """The file that will replace a database. `drafting` makes it, and holds the locks."""

    def __init__(self, target: Path, old: sqlite3.Connection | None) -> None:
        self.target, self.path = target, files.beside(target, _DRAFT)
        self._old = old  # holds the write lock on the file to be replaced

    def connect(self) -> sqlite3.Connection:
        return _connect_unsafely(self.path)

    def annex(self, db: sqlite3.Connection) -> sqlite3.Connection:
        """A scratch database for another thread to fill, which `db` can then read as `annex`."""
        path = files.beside(self.target, _ANNEX)
        path.touch(0o600, exist_ok=False)
        db.execute("ATTACH ? AS annex", [files.uri(path, "mode=ro&nolock=1")])
        return _connect_unsafely(path)

    def publish(self) -> None:
        files.beside(self.target, _ANNEX).unlink(missing_ok=True)
        with self.path.open("r+b") as file:
            if self.target.exists():
                files.require_ours(self.target)
                writing.copy_access(self.target, self.path)
            os.fsync(file.fileno())
        if self._old and writing.OPEN_FILES_ARE_PINNED:
            self._replace_unlocked(self._old)
        else:
            self._remove_journals()
            writing.put_in_place(self.path, self.target)
        _sync_folder(self.target.parent)

    def _replace_unlocked(self, old: sqlite3.Connection) -> None:
        """Windows cannot replace an open file. So close it, and fail if it then changes."""

        def require_unchanged() -> None:
            is_being_written = files.beside(self.target, "-journal").exists()
            if is_being_written or files.revision(self.target) != revision:
                raise HopgraphError(
                    f"another program wrote to {self.target} during the build, so it was not "
                    "replaced; build again"
                )

        self._remove_journals()
        revision = files.revision(self.target)
        old.close()
        writing.put_in_place(self.path, self.target, require_unchanged)

    def _remove_journals(self) -> None:
        for suffix in "-journal", "-wal":  # one that outlived its database would corrupt this one
            files.beside(self.target, suffix).unlink(missing_ok=True)


@contextmanager
def drafting(target: Path, *, may_be_damaged: bool) -> Iterator[Draft]:
    """Keep other builders, and other writers of the old file, out for the length of the block."""
    with ExitStack() as stack:
        target.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(_sole_builder(target))
        old = None
        if target.exists():
            files.require_ours(target)
            old = stack.enter_context(closing(files.connect(target, "mode=rw")))
            # A file too damaged to lock may still be repaired or replaced.
            with suppress(*[DatabaseError] if may_be_damaged else []), files.explained(target):
                old.execute("PRAGMA journal_mode = DELETE")  # folds in a user's write-ahead log
                old.execute("BEGIN IMMEDIATE")  # rolls back a leftover journal, too
        os.close(writing.create_draft(files.beside(target, _DRAFT), target))
        yield Draft(target, old)


def clear_leftovers(target: Path) -> None:
    """Remove what a killed builder left, if we may and no other builder is at work."""
    if files.beside(target, _LOCK).exists():
        with suppress(HopgraphError, OSError), _sole_builder(target):
            pass


def _sync_folder(folder: Path) -> None:
    """Make a rename durable, if the folder can be opened. On Windows none can."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:
        return
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _connect_unsafely(path: Path) -> sqlite3.Connection:
    """Connect with no lock, journal or sync. Nobody reads a draft, and a failed one is deleted."""
    connection = files.connect(path, "mode=rw&nolock=1")
    # SQLite's defensive mode, which Apple's library turns on, ignores OFF and so keeps MEMORY.
    connection.execute("PRAGMA journal_mode = MEMORY")
    for setting in "journal_mode", "synchronous", "secure_delete":
        connection.execute(f"PRAGMA {setting} = OFF")
    return connection


@contextmanager
def _sole_builder(target: Path) -> Iterator[None]:
    """Hold the builders' lock, and remove any scratch files both before and after the block.

    The lock is a file that SQLite never opens. On SMB a lock is mandatory, so one on the draft
    would keep our own connection out.
    """
    lock = files.beside(target, _LOCK)

    def remove_scratch() -> None:
        for suffix in _DRAFT, _ANNEX:
            files.beside(target, suffix).unlink(missing_ok=True)

    def remove_lock() -> None:
        # On POSIX filelock leaves the file, but never locks one that was removed while it waited.
        # On Windows this fails, and filelock removes the file itself.
        with suppress(OSError):
            lock.unlink()

    with ExitStack() as stack:
        try:
            # Any account that may build here must be able to take over a killed builder's lock.
            stack.enter_context(filelock.FileLock(lock, timeout=0, mode=0o666))
            stack.callback(remove_lock)
            remove_scratch()
        except filelock.Timeout:
            raise HopgraphError(
                f"another process is building {target}; try again when it is done"
            ) from None
        except PermissionError as error:
            if not os.path.lexists(leftover := error.filename or lock):
                raise
            raise HopgraphError(
                f"cannot build {target}: {leftover} is another account's; "
                "have it removed, unless that build is still running"
            ) from None
        stack.callback(remove_scratch)
        yield
