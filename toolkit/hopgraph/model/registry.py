"""Ids for wide states. A registry numbers their keys as it meets them, from 0 up.

So the engines see a small id for every state of every puzzle. The planner Fast Downward does the
same. A registry that stands for a database begins with that file's rows.
"""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from hopgraph.arrays import Array


class Numbered(Protocol):
    """Keys that have the ids from 0 up to `size`."""

    @property
    def size(self) -> int: ...

    def id_of(self, key: int) -> int | None: ...

    def key_of(self, state: int) -> int: ...

    def keys(self) -> Array:
        """A row of words for each id."""


class Registry:
    """It is a dictionary until a kernel needs it, so that a small question loads no numba.

    `kernels.key_table` then moves the keys into `table`. `max_states` bounds that, for some `work`.
    """

    def __init__(
        self, rows: Numbered | None = None, max_states: int | None = None, work: str = "the search"
    ) -> None:
        self.rows, self.max_states, self.work = rows, max_states, work
        self.lock = threading.RLock()  # never held while `rows` is read, which takes another lock
        self.clear()

    def clear(self) -> None:
        """Forget all but the rows. Caches of a model's tables may keep its registry for long."""
        with self.lock:
            self.table: Numbered | None = None
            self.later_keys: list[int] = []  # those after the rows, until there is a table
            self._later_ids: dict[int, int] = {}

    @property
    def row_count(self) -> int:
        return self.rows.size if self.rows else 0

    @property
    def size(self) -> int:
        first = self.row_count
        with self.lock:
            return self.table.size if self.table else first + len(self.later_keys)

    def id_of(self, key: int) -> int:
        first = self.row_count
        if self.rows and not self.table and (state := self.rows.id_of(key)) is not None:
            return state
        with self.lock:
            if self.table and (state := self.table.id_of(key)) is not None:
                return state
            if key not in self._later_ids:
                self._later_ids[key] = first + len(self.later_keys)
                self.later_keys.append(key)
            return self._later_ids[key]

    def key_of(self, state: int) -> int:
        first = self.row_count
        if self.rows and not self.table and state < first:
            return self.rows.key_of(state)
        with self.lock:
            return self.table.key_of(state) if self.table else self.later_keys[state - first]
