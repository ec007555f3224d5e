"""A part of the stored graph, or its quotient by symmetry, with all that is known of its states."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from hopgraph.errors import InputError, whole_or_none
from hopgraph.search.plain import Ball
from hopgraph.space.space import GoalLike
from hopgraph.store import attributes, files, given_columns, held
from hopgraph.store.reader import Store

if TYPE_CHECKING:
    from hopgraph.arrays import Array
    from hopgraph.store.columns import EdgeRun

_DEFAULT_RADIUS = 2


class Choice(NamedTuple):
    """Which graph is wanted. A state must meet both `around` and `matching`."""

    around: GoalLike | None = None
    radius: int | None = None
    matching: list[int] | None = None  # ids
    quotient: bool = False


class Subgraph:
    """The chosen graph, with vertices numbered in order of state id. Use it within one snapshot.

    In a quotient, the least chosen state of each symmetry class stands for the class. A list of
    edges with further columns has an edge for every row, even a repeated pair or a loop, because
    each row has values of its own.
    """

    def __init__(self, store: Store, choice: Choice) -> None:
        self._store, self.is_quotient = store, choice.quotient
        self.directed, self.move_names = store.info.directed, store.info.rules.move_names or [""]
        self._columns = attributes.trusted(store)
        if store.info.rules.model is None:
            del self._columns["symmetry_class"]
        self._members = self.states = _chosen(store, choice)  # None is all
        self.types = {name: column.type for name, column in self._columns.items()}
        self.given_types = given_columns.types(store)  # of the further columns of a list of edges
        self._class_of: Array | None = None
        self._class_sizes: list[int] = []
        if choice.quotient:
            store.info.rules.require_model("`quotient`")
            self._fold()

    @property
    def size(self) -> int:
        return self._store.info.states if self.states is None else len(self.states)

    @property
    def ids(self) -> Array:
        import numpy as np

        from hopgraph.store import columns

        return columns.ids(self._store) if self.states is None else np.array(self.states, np.int64)

    def given_values(self, *, both_ways: bool = False, typed: bool = False) -> dict[str, list[Any]]:
        """For each of `given_types`, the values of the edges in the order of `edge_runs`."""
        types = self.given_types
        sql = [given_columns.value_of(name, types[name] if typed else None) for name in types]
        values = given_columns.select(self._store, sql, self.states, both_ways) if sql else []
        return dict(zip(types, values, strict=True))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """For each vertex: the state id, the canonical text, and the values that `types` names."""
        sql = [column.sql for column in self._columns.values()]
        rows = attributes.rows(self._store, ["position", *sql], self.states)
        if self._class_of is None:
            return rows
        return ((*row, size) for row, size in zip(rows, self._class_sizes, strict=True))

    def values(self) -> dict[str, list[Any]]:
        """The same, by column."""
        from hopgraph.store import columns

        if self.states is not None:
            return _by_column(["state_id", "position", *self.types], self.rows())
        names = ["position", *(name for name in attributes.STORED if name in self._columns)]
        # Whole columns are far quicker than rows.
        found = {"state_id": columns.ids(self._store).tolist()}
        found |= zip(names, columns.lists(self._store, names), strict=True)
        if saved := {name: each.sql for name, each in self._columns.items() if name not in names}:
            rows = attributes.rows(self._store, list(saved.values()), None)
            found |= _by_column(["state_id", *saved], rows)
        return found

    def edge_runs(self, *, both_ways: bool = False) -> Iterator[EdgeRun]:
        """Each edge once, in order: runs of sources, targets, and indexes into `move_names`.

        The source of an undirected edge is its lower vertex, unless it is to come `both_ways`.
        """
        import numpy as np

        from hopgraph.store import columns

        store = self._store
        if self.given_types:
            ends = given_columns.select(store, ["source", "target"], self.states, both_ways)
            sources, targets = columns.vertices(store, self.ids, *np.array(ends, np.int64))
            return iter([(sources, targets, np.zeros(len(sources), np.int8))])
        if self._members is None:
            runs = columns.edge_runs(store, both_ways=both_ways, with_kinds=True)
        else:
            runs = columns.edges_among(store, self._members, both_ways=both_ways)
        if self._class_of is None:
            return runs
        return iter([self._between_classes(runs, self._class_of, both_ways)])

    def _between_classes(
        self, runs: Iterator[EdgeRun], class_of: Array, both_ways: bool
    ) -> EdgeRun:
        """The edges of the quotient. Of several kinds between two classes, the first is kept."""
        import numpy as np

        from hopgraph.arrays import distinct

        keys, names = [np.zeros(0, np.int64)], len(self.move_names)
        for sources, targets, kinds in runs:
            ends = class_of[sources], class_of[targets]
            if not (self.directed or both_ways):
                ends = np.minimum(*ends), np.maximum(*ends)
            pairs = ends[0] * self.size + ends[1]
            keys.append(distinct((pairs * names + kinds)[ends[0] != ends[1]]))
        pairs, kinds = np.divmod(distinct(np.concatenate(keys)), names)
        is_first = np.diff(pairs, prepend=-1) > 0
        sources, targets = np.divmod(pairs[is_first], max(self.size, 1))
        return sources, targets, kinds[is_first]

    def _fold(self) -> None:
        """Keep the least state of each class, and map every chosen state to its class's vertex."""
        import numpy as np

        rows = attributes.rows(self._store, ["CAST(symmetry_class AS INTEGER)"], self._members)
        ids, classes = np.fromiter(rows, np.dtype((np.int64, 2))).T
        _, first, inverse = np.unique(classes, return_index=True, return_inverse=True)
        self._class_of = np.argsort(np.argsort(first))[inverse]
        self._class_sizes = np.bincount(self._class_of).tolist()
        self.states = ids[np.sort(first)].tolist()
        self.types["class_size"] = "int"


def _by_column(names: list[str], rows: Iterator[tuple[Any, ...]]) -> dict[str, list[Any]]:
    table = list(rows)
    return {name: [row[index] for row in table] for index, name in enumerate(names)}


def _chosen(store: Store, choice: Choice) -> list[int] | None:
    radius, states = whole_or_none("radius", choice.radius), None
    if choice.around is not None:
        states = _ball(store, choice.around, _DEFAULT_RADIUS if radius is None else radius)
    elif radius is not None:
        raise InputError("`radius` goes with `around`")
    if choice.matching is not None:
        states = set(choice.matching) if states is None else states.intersection(choice.matching)
    if states is None:
        return None
    return [state for (state,) in attributes.rows(store, [], sorted(states))]


def _ball(store: Store, around: GoalLike, radius: int) -> set[int]:
    ball = Ball(held.fitting(store, held.goal(store, around)))
    for _ in range(radius):
        if not ball.widen(lambda states: store.neighbours(states, with_rim=True).items()):
            break
        if not all(isinstance(state, int) for state in ball.frontier):
            raise files.damaged(store.path, "an edge leads to something other than a state id")
    return set(ball.parents)
