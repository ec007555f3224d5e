"""Stored neighbours from an adjacency that is loaded once: one for each `via` but SQLite."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hopgraph.arrays import locate
from hopgraph.export.objects import bare_igraph
from hopgraph.store import columns
from hopgraph.store.reader import Store

Lookup = Callable[[list[int], bool], dict[int, list[int]]]
"""Works as `Store.neighbours` does."""


def _lookup(store: Store, neighbours_of: Callable[[int], Any]) -> Lookup:
    """Make a Lookup of a function from a vertex number to its neighbours' numbers."""
    ids = columns.ids(store)
    rim = columns.integers(store, "rim") if store.info.rim else np.zeros(len(ids), bool)

    def lookup(states: list[int], with_rim: bool) -> dict[int, list[int]]:
        vertices = locate(ids, np.array(states)).tolist()
        return {
            state: ids[neighbours_of(vertex)].tolist()
            for state, vertex in zip(states, vertices, strict=True)
            if vertex >= 0 and (with_rim or not rim[vertex])
        }

    return lookup


def _in_igraph(store: Store) -> Lookup:
    return _lookup(store, bare_igraph(len(columns.ids(store)), columns.edge_runs(store)).neighbors)


def _in_networkx(store: Store) -> Lookup:
    import networkx

    graph = networkx.empty_graph(len(columns.ids(store)))
    for lower, higher in columns.edge_runs(store):
        graph.add_edges_from(zip(lower.tolist(), higher.tolist(), strict=True))
    return _lookup(store, lambda vertex: list(graph.adj[vertex]))


def _in_arrays(store: Store) -> Lookup:
    offsets, targets = columns.adjacency(store)
    return _lookup(store, lambda vertex: targets[offsets[vertex] : offsets[vertex + 1]])


LOOKUPS = {"igraph": _in_igraph, "networkx": _in_networkx, "arrays": _in_arrays}
