"""The memory of a compiled registry, and its use from Python."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from hopgraph import crossovers
from hopgraph.arrays import Array
from hopgraph.errors import over_budget
from hopgraph.kernels.key_arrays import as_number, as_rows
from hopgraph.kernels.registry import COUNT, IS_FROZEN, IS_FULL, MOST_KEYS, Table, list_ids
from hopgraph.model.model import Model
from hopgraph.model.registry import Registry

T = TypeVar("T")

_GROWTH = 4
_SLACK = 1 << 16  # keys beyond the budget, so that an engine's own count is the first to pass it
_NO_IDS = np.zeros(0, np.int64)


class KeyTable:
    """A `Numbered` that has an id for any key."""

    def __init__(self, registry: Registry, keys: Array) -> None:
        self._lock, self._work = registry.lock, registry.work
        self._max_states = min(registry.max_states or MOST_KEYS, MOST_KEYS - _SLACK)
        self._fill(keys, len(keys) + crossovers.FIRST_KEYS)

    @property
    def size(self) -> int:
        return int(self._table.meter[COUNT])

    def id_of(self, key: int) -> int:
        return int(self.ids(as_rows([key], len(self._table.spare)))[0])

    def key_of(self, state: int) -> int:
        return as_number(self.keys()[state])

    def keys(self, states: Array | slice = slice(None)) -> Array:
        with self._lock:
            return self._table.keys[: self.size][states]

    def ids(self, keys: Array) -> Array:
        states = np.empty(len(keys), np.int64)
        with self._lock:
            while self.size + len(keys) > len(self._table.keys):
                if self._table.meter[IS_FROZEN]:
                    break
                self._grow()
            list_ids(self._table, np.require(keys, np.int64, ["C", "W"]), states)
        return states

    def run(self, work: Callable[[Table], T]) -> T:
        """`work(table)`, done again whenever it fills the table. Ids outlast that."""
        with self._lock:
            while True:
                self._table.meter[IS_FULL] = False
                result = work(self._table)
                if not self._table.meter[IS_FULL]:
                    return result
                self._grow()

    def freeze(self, states: Array) -> None:
        """Keep only these states, with their places in the array for ids, and enter no more."""
        with self._lock:
            self._fill(self.keys(states), len(states))
            self._table.meter[IS_FROZEN] = True

    def _grow(self) -> None:
        room, most = len(self._table.keys), self._max_states + _SLACK
        if room >= most:
            raise over_budget(self._work, self._max_states)
        # The last step is a large one, because the keys are held twice while they are copied.
        self._fill(self.keys(), room * _GROWTH if 2 * room * _GROWTH <= most else most)

    def _fill(self, keys: Array, room: int) -> None:
        table = Table(
            np.empty((room, keys.shape[1]), np.int64),
            np.zeros(room * 4 // 3 + 1, np.int64),
            np.zeros(4, np.int64),
            np.empty(keys.shape[1], np.int64),
        )
        list_ids(table, keys, _NO_IDS)
        self._table = table


def table_of(model: Model) -> KeyTable:
    """The table of a wide model's registry, which from now on holds all its keys."""
    registry, words = model.registry, model.key_layout.words
    if isinstance(table := registry.table, KeyTable):
        return table
    rows = [registry.rows.keys()] if registry.rows else []
    with registry.lock:
        if not isinstance(registry.table, KeyTable):  # another thread may have been quicker
            keys = np.concatenate([*rows, as_rows(registry.later_keys, words)])
            registry.table = KeyTable(registry, keys)
        return registry.table
