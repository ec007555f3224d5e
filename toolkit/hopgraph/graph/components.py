"""The connected components of the stored graph."""

from collections.abc import Iterator

import numpy as np

from hopgraph.analysis.components import components
from hopgraph.arrays import Array, frozen
from hopgraph.graph.reports import Components
from hopgraph.store import attributes, columns, results, saved_rows
from hopgraph.store.reader import Store


def find(store: Store) -> Components:
    """They are always found afresh, and saved unless the database has just these."""
    with store.snapshot():
        info, ids, file, identity = store.info, columns.ids(store), store.file, store.identity
        labels, sizes, least = components(columns.adjacency(store))
        touches_rim = np.zeros(len(sizes), bool)
        if info.rim:
            touches_rim[labels[store.cached(_rim)]] = True
        labels += 1
        is_saved = np.array_equal(store.cached(_saved), labels)

    def rows() -> Iterator[tuple[int, int]]:
        return zip(ids.tolist(), labels.tolist(), strict=True)

    cause = None
    if not is_saved:
        cause = results.write(file, identity, lambda db: saved_rows.put_components(db, rows()))
    return Components(
        info.scope,
        tuple(sizes.tolist()),
        tuple(touches_rim.tolist()),
        ids,
        frozen(labels),
        cause,
        info.rules,
        tuple(ids[least].tolist()),
    )


def _rim(store: Store) -> Array:
    return np.flatnonzero(columns.integers(store, "rim"))


def _saved(store: Store) -> Array:
    """Each held state's saved component, or nothing unless SQL shows one row for each."""
    has_view = saved_rows.is_ours(store.execute, saved_rows.COMPONENT_ROWS.view)
    if has_view and saved_rows.has_components(store.execute):
        (rows,) = store.execute("SELECT count(*) FROM hopgraph_components").fetchone()
        if rows == store.info.states:
            return columns.integers(store, attributes.saved(store)["component"].sql)
    return np.zeros(0)
