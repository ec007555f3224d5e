"""The rows that a database should hold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hopgraph.arrays import Array
from hopgraph.space.space import Space
from hopgraph.store import schema


class TableRows(NamedTuple):
    """The rows of `states` and `edges` for a run of states, in key order."""

    states: Array
    edges: Array
    rim: int


class Region(ABC):
    """Some states of a space, and every edge between them."""

    rules: Space
    ids: Array  # ascending
    seeds: list[int]
    radius: int | None  # None if it is every state
    given_columns: Sequence[str] | None = None  # for a list of edges, those besides the two ends

    @property
    def columns(self) -> dict[str, list[str]]:
        """The columns that `rows` fills. Any others are null."""
        return schema.columns(self.rules)

    @abstractmethod
    def runs(self) -> list[Array]:
        """The ids in runs that are a good size for `rows`."""

    @abstractmethod
    def rows(self, run: Array) -> TableRows: ...

    @abstractmethod
    def further_rows(self) -> Iterable[Array]:
        """Runs of rows for `hopgraph_rows`: the moves that one row of `edges` cannot describe."""

    @abstractmethod
    def lookups(self) -> dict[str, list[tuple[Any, ...]]]:
        """The rows of the small tables: the cells, the kinds of move, and the goal's states."""

    def estimated_bytes(self) -> int:
        """About how much disk the build takes, from a sample of its rows."""
        sample = self.ids[:: len(self.ids) // 500 + 1]
        states, edges, _ = self.rows(sample)
        per_id = (int(self.ids[-1]).bit_length() + 8) // 8
        per_edge = (2 * per_id + 14) * (2 if self.rules.directed else 1)  # its index
        # The states are on disk twice for a while: see the writer's annex.
        size = len(edges) * per_edge + 2 * sum(
            2 * (len(position) + states.shape[1]) + 3 * per_id + 12 for position in states[:, 1]
        )
        return size * len(self.ids) // len(sample)
