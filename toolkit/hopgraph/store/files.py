"""Opening database files without creating, changing or misjudging them."""

import os
import re
import sqlite3
import stat
from collections.abc import Hashable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hopgraph.errors import DatabaseError, HopgraphError
from hopgraph.store.schema import APPLICATION_ID, FORMAT_VERSION

PATIENCE = 30.0
"""Seconds to wait for another process's lock."""

REPAIR_ADVICE = "`hopgraph build --repair` rebuilds hopgraph's tables and keeps yours"
_MISSING = re.compile(r"no such (table|column)|table \S+ has no column")
_LONGEST_CAUSE = 200
_HEADER_BYTES = 100  # among them is SQLite's count of transactions
_OLDEST_SQLITE = (3, 38)  # the first with the operator ->>, which conditions and queries use

FAULTS = sqlite3.DatabaseError, UnicodeDecodeError
"""What reading a file may raise. The second comes from a message that quotes garbled bytes."""

Identity = tuple[int, int]


def uri(path: Path, options: str) -> str:
    """SQLite's URI for a file, with the whole path quoted, separators included.

    `Path.as_uri` would make a host of the server in a UNC path, and SQLite refuses a host.
    """
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?{options}"


def connect(path: Path, options: str, timeout: float = PATIENCE) -> sqlite3.Connection:
    """A connection in autocommit mode."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        version = ".".join(map(str, sqlite3.sqlite_version_info))
        raise HopgraphError(
            f"this Python has SQLite {version}, which is too old; use one with 3.40 or newer"
        )
    return sqlite3.connect(
        uri(path, options),
        uri=True,
        timeout=timeout,
        isolation_level=None,
        check_same_thread=False,
    )


def connect_read_only(path: Path) -> sqlite3.Connection:
    """A connection for users' SQL, which can change no file.

    `mode=ro` alone lets ATTACH and VACUUM INTO do so, and both need room for an attached database.
    An authorizer could refuse them too, but SQLite takes a Ctrl-C in its callback for a refusal.
    """
    connection = connect(path, "mode=ro")
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    return connection


def fetch(path: Path, sql: str, *parameters: object) -> list[Any]:
    """All the rows of one statement, on a connection of its own."""
    with explained(path), closing(connect(path, "mode=ro")) as connection:
        return connection.execute(sql, parameters).fetchall()


def begin_reading(connection: sqlite3.Connection, path: Path) -> int:
    """Take the read lock, after rolling back what a killed writer left; give the data version."""
    try:
        version: int = connection.execute("PRAGMA data_version").fetchone()[0]
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
            raise
        with closing(connect(path, "mode=rw")) as healer:
            healer.execute("PRAGMA query_only = ON")
            healer.execute("PRAGMA data_version")
        version = connection.execute("PRAGMA data_version").fetchone()[0]
    return version


def identity(path: Path) -> Identity:
    """The file's device and inode, which change when a build replaces it."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        raise DatabaseError(f"{path}: no such database; `hopgraph build` makes one") from None
    except OSError as error:
        raise DatabaseError(f"{path}: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        raise DatabaseError(f"{path} is not a hopgraph database: it is not a file")
    return status.st_dev, status.st_ino


def revision(path: Path) -> Hashable:
    """A value that changes with every write, for a caller that keeps no connection open.

    Use it only on Windows: on POSIX, closing the file would drop this process's SQLite locks. In
    WAL mode a write cannot be detected reliably, so each call then returns a different value.
    """
    try:
        with path.open("rb", buffering=0) as file:
            header, status = file.read(_HEADER_BYTES), os.fstat(file.fileno())
    except OSError as error:
        raise DatabaseError(f"{path}: {error.strerror}") from None
    if beside(path, "-wal").exists():
        return object()
    return header, status.st_ino, status.st_mtime_ns


def require_ours(path: Path) -> None:
    """Check the file's header for hopgraph's mark, and for a format that this release knows."""
    identity(path)
    if not os.access(path, os.R_OK):
        raise DatabaseError(f"{path}: Permission denied")
    try:
        # An ordinary connection may alter another program's journal. Closing a file from Python's
        # `open` would drop this process's SQLite locks. `immutable` does neither, and is safe for
        # header fields that no transaction changes. `writable_schema` accepts a truncated file.
        with closing(connect(path, "mode=ro&immutable=1")) as header:
            header.execute("PRAGMA writable_schema = ON")
            (mark,) = header.execute("PRAGMA application_id").fetchone()
            (version,) = header.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise DatabaseError(f"{path} is not a hopgraph database: {error}") from None
    if mark != APPLICATION_ID or version < 1:
        empty = ": it is an empty file" if path.stat().st_size == 0 else ""
        raise DatabaseError(f"{path} is not a hopgraph database{empty}")
    if version > FORMAT_VERSION:
        raise DatabaseError(
            f"{path} has format version {version}, and this hopgraph reads up to version "
            f"{FORMAT_VERSION}; upgrade hopgraph"
        )


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def damaged(path: Path, cause: object) -> DatabaseError:
    cause = " ".join(str(cause).split())[:_LONGEST_CAUSE]  # it may quote the garbage
    return DatabaseError(f"{path} is damaged ({cause}); {REPAIR_ADVICE}")


def explain(path: Path, error: sqlite3.Error | UnicodeDecodeError) -> HopgraphError:
    """Turn an SQLite error from one of hopgraph's own statements into a message for the user."""
    if isinstance(error, UnicodeDecodeError):
        return damaged(path, "malformed database schema")
    code, extended = result_code(error), getattr(error, "sqlite_errorcode", 0)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return HopgraphError(f"{path} is locked by another process; try again when it is done")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return HopgraphError(f"{path} is unchanged: {error}; check the free space on its disk")
    if extended == sqlite3.SQLITE_READONLY_ROLLBACK:
        return DatabaseError(f"{path} has an unfinished write; open it once with write permission")
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return DatabaseError(f"{path}: {error}")
    if is_corruption(error):
        return damaged(path, error)
    if code == sqlite3.SQLITE_ERROR and _MISSING.match(str(error)):
        return DatabaseError(f"{path} lacks a part of its schema ({error}); {REPAIR_ADVICE}")
    if code == sqlite3.SQLITE_CONSTRAINT:
        return HopgraphError(f"{path} is unchanged: a constraint of yours refuses a row ({error})")
    return HopgraphError(f"{path}: {error}")


def result_code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, or 0 if the error came from Python's own module."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_corruption(error: sqlite3.Error) -> bool:
    """Whether the file's bytes are at fault. Python gives no code for text that is not UTF-8."""
    code = result_code(error)
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "decode to UTF" in str(error)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise explain(path, error) from None
