"""Replacing a file atomically, so that a failure leaves the old one intact."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from hopgraph.errors import HopgraphError, InputError

OPEN_FILES_ARE_PINNED = os.name == "nt"
"""Whether a file cannot be replaced or deleted while any program, even this one, has it open."""

_SECONDS_FOR_READERS = 5.0
_SECONDS_BETWEEN_TRIES = 0.05
_SQLITE_HEADER = b"SQLite format 3\0"


def why_unwritable(path: Path) -> str | None:
    """Why this path cannot be written, or None. Read-only permissions count even for root."""

    def is_read_only(place: Path) -> bool:
        if not place.exists():
            return False
        status = place.stat()
        # Windows ignores a folder's read-only attribute, and sets it on Documents and Downloads.
        ignores_mark = place.is_dir() and hasattr(status, "st_file_attributes")
        return not (os.access(place, os.W_OK) and (ignores_mark or status.st_mode & 0o222))

    if is_read_only(path):
        return "it is read-only"
    if not _is_stream(path) and is_read_only(Path(os.path.realpath(path)).parent):
        return "its folder is read-only"
    return None


def require_writable(path: Path) -> None:
    """Refuse, before any long work, what `replacing` could not or must not write."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if cause := why_unwritable(path):
        raise InputError(f"cannot write {path}: {cause}")
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise InputError(f"{path} is a database; name another file")


def replacing(path: Path) -> AbstractContextManager[TextIO]:
    """A new text file, which replaces the one at `path` if the block raises no exception."""
    clear_parts(path)
    return _replacing(path)


def write_text(path: Path, text: str) -> None:
    """As `replacing`, but without scanning the folder, which may get thousands of these files."""
    with _replacing(path) as file:
        file.write(text)


def clear_parts(path: Path) -> None:
    """Remove the unfinished copies of a file that killed writers left beside it."""
    folder, name = os.path.split(os.path.realpath(path))
    part_name = re.compile(rf"{re.escape(name)}\.([1-9][0-9]{{0,8}})\.part")
    with suppress(OSError):
        for found in filter(None, map(part_name.fullmatch, os.listdir(folder))):
            part = Path(folder, found[0])
            with suppress(OSError):  # it may be another account's
                if not _is_alive(int(found[1]), since=part.stat().st_mtime):
                    part.unlink()


def _is_alive(pid: int, since: float) -> bool:
    """Whether this process has run since then. A later process may have been given the same id."""
    import psutil

    try:
        process = psutil.Process(pid)
        return bool(process.create_time() <= since and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    try:
        if _is_stream(path):
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # write through a link, as other tools do
        part = target.with_name(f"{target.name}.{os.getpid()}.part")
        try:
            with open(create_draft(part, target), "w", encoding="utf-8", newline="") as file:
                yield file
            if target.exists():
                copy_access(target, part)
            put_in_place(part, target)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise HopgraphError(f"cannot write {path}: {error.strerror}") from None


def put_in_place(new: Path, target: Path, check: Callable[[], None] = lambda: None) -> None:
    """Rename a file over the target. On Windows, retry for a while if the target is open.

    `check` runs before each try, and may raise to give up.
    """
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        check()
        try:
            os.replace(new, target)
            return
        except PermissionError:
            if not OPEN_FILES_ARE_PINNED:
                raise
        if time.monotonic() > deadline:
            raise HopgraphError(
                f"{target} is in use, so it is unchanged; close the program that has it open"
            )
        time.sleep(_SECONDS_BETWEEN_TRIES)


def create_draft(path: Path, target: Path) -> int:
    """Open a new file that will replace the target. It is private until `copy_access`."""
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600 if target.exists() else 0o666)


def copy_access(old: Path, new: Path) -> None:
    """Give a file the owner, group and permissions of the one that it replaces, where allowed."""
    status = old.stat()
    _try_chown(new, -1, status.st_gid)
    if new.stat().st_gid == status.st_gid:
        shutil.copystat(old, new)  # unlike chmod, this brings the access control list
        os.utime(new)
    else:  # the new group gets only what everybody had
        new.chmod(status.st_mode & (0o707 | (status.st_mode & 0o007) << 3))
    _try_chown(new, status.st_uid, -1)


def _try_chown(path: Path, user: int, group: int) -> None:
    """Only root can give a file to a user, and only a member to a group. Windows has no chown."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, user, group)


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/null, is written in place."""
    return path.exists() and not path.is_file()
