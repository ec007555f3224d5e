"""Writing a file all at once, so that a failure leaves an old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from hopgraph.errors import HopgraphError, InputError

_SQLITE_HEADER = b"SQLite format 3\0"


def require_writable(path: Path) -> None:
    """Refuse, before any long work, what `replacing` could not or must not write."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise InputError(f"{path} is a database; name another file")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the path's place if the block ends well."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device, such as /dev/null
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # write through a link, as other tools do
        part = target.with_name(f"{target.name}.{os.getpid()}.part")
        try:
            with part.open("x", encoding="utf-8", newline="") as file:
                yield file
            if target.exists():
                part.chmod(target.stat().st_mode)
            os.replace(part, target)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise HopgraphError(f"cannot write {path}: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)
