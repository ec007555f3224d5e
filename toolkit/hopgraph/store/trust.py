"""Whether a database's rows may be used for an answer."""

import time
from collections.abc import Hashable
from contextlib import closing, suppress

from hopgraph.errors import DatabaseError
from hopgraph.progress import silent
from hopgraph.space.puzzle import Puzzle
from hopgraph.store import files, guard
from hopgraph.store.reader import Store

_SETTLED_SECONDS = 2  # a later write is then sure to change the file's time, on any file system

_found_sound: set[Hashable] = set()
"""The files that this process has checked. A server opens its file anew for each request."""


def is_untouched(store: Store) -> bool:
    """Whether the graph is known to be sound without a check."""
    return store.cached(_is_untouched)


def require_sound(store: Store) -> None:
    """Refuse a graph that has been edited to differ from its rules."""
    if not is_untouched(store) and (fault := store.cached(_first_fault)):
        raise DatabaseError(
            f"{store.path} has been edited ({fault}); `hopgraph verify` lists the faults, and "
            f"{files.REPAIR_ADVICE}"
        )


def puzzle_for_search(store: Store, puzzle: Puzzle) -> Puzzle:
    """The store's puzzle. Without a rank its states are the stored rows, so those must be sound."""
    if not puzzle.rules.has_rank:
        with store.snapshot():
            require_sound(store)
    return puzzle


def edited_results(store: Store) -> set[str]:
    """The names in `analyses` of the saved results that are not as hopgraph wrote them."""
    return guard.edited(store.execute) - {guard.GRAPH}


def _is_untouched(store: Store) -> bool:
    return guard.is_untouched(store.execute, store.info.rules)


def _first_fault(store: Store) -> str | None:
    from hopgraph.store import audit

    key = None
    with suppress(OSError):
        status, has_log = store.file.stat(), files.beside(store.file, "-wal").exists()
        if not has_log and time.time() - status.st_ctime > _SETTLED_SECONDS:
            key = store.identity, status.st_ctime_ns, status.st_mtime_ns
    if key in _found_sound:
        return None
    with closing(audit.faults_in_rows(store, silent)) as faults:
        fault = next(faults, None)
    if key and not fault:
        _found_sound.add(key)
    return fault
