"""Checking, before the work, the files that a command is asked to write."""

import os
import re
from pathlib import Path

from hopgraph import InputError
from hopgraph.writing import require_writable

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1
_LEAST_DIGITS = 3


def check_file(flag: str, target: Path | None, *in_use: Path | str | None) -> None:
    if target is not None:
        require_unused(flag, target, *in_use)
        require_writable(target)


def require_unused(flag: str, target: Path | None, *in_use: Path | str | None) -> None:
    """Refuse to write over a file that this command needs for something else."""
    if target is None:
        return
    if str(target) == "-":
        raise InputError(f"{flag} takes the name of a file, not '-'")
    others = [_STANDARD_INPUT if str(each) == "-" else each for each in in_use if each]
    if any(_is_same_file(target, other) for other in [*others, _STANDARD_OUTPUT]):
        raise InputError(f"{flag} would overwrite {target}, which is in use; name another file")


def check_folder(folder: Path, cases: int) -> None:
    """Refuse to leave old cases among the new ones."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder, and --format single writes one case a file")
    new = {stem.name for stem in numbered(folder, cases)}
    for old in sorted(folder.iterdir()):
        if re.fullmatch(r"\d+\.(in|out)", old.name) and old.stem not in new:
            raise InputError(f"{old} would be left among the new cases; remove the old ones first")


def numbered(folder: Path, cases: int) -> list[Path]:
    """The files' names without their suffix, padded so that they sort in order."""
    digits = max(_LEAST_DIGITS, len(str(cases)))
    return [folder / f"{number:0{digits}}" for number in range(1, cases + 1)]


def _is_same_file(target: Path, other: Path | str | int) -> bool:
    try:
        return os.path.samestat(target.stat(), os.stat(other)) and target.is_file()
    except OSError:  # one of them is yet to be made
        return isinstance(other, Path) and os.path.realpath(target) == os.path.realpath(other)
