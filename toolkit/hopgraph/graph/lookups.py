"""Neighbour lookups for `reach --via` igraph, networkx or arrays. Each loads the edges once."""

from collections.abc import Callable
from itertools import starmap
from typing import Any

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.export.objects import bare_igraph
from hopgraph.store import columns
from hopgraph.store.reader import Store

Lookup = Callable[[list[int], bool, bool], dict[int, list[int]]]
"""Works as `Store.neighbours` does."""

_Neighbours = Callable[[int], Any]  # from a vertex number to its neighbours' numbers


def _lookup(store: Store, successors: _Neighbours, predecessors: _Neighbours) -> Lookup:
    ids, rim = columns.ids(store), set(columns.rim(store).tolist())

    def lookup(states: list[int], with_rim: bool, backward: bool) -> dict[int, list[int]]:
        neighbours_of = predecessors if backward else successors
        vertices = locate(ids, np.array(states)).tolist()
        return {
            state: ids[neighbours_of(vertex)].tolist()
            for state, vertex in zip(states, vertices, strict=True)
            if vertex >= 0 and (with_rim or vertex not in rim)
        }

    return lookup


def _in_igraph(store: Store) -> Lookup:
    runs = (run[:2] for run in columns.edge_runs(store))
    graph = bare_igraph(len(columns.ids(store)), runs, store.info.directed)
    return _lookup(store, graph.successors, graph.predecessors)


def _in_networkx(store: Store) -> Lookup:
    import networkx

    directed = store.info.directed
    graph = networkx.DiGraph() if directed else networkx.Graph()
    graph.add_nodes_from(range(len(columns.ids(store))))
    for sources, targets, _ in columns.edge_runs(store):
        graph.add_edges_from(zip(sources.tolist(), targets.tolist(), strict=True))
    after, before = graph.adj, graph.pred if directed else graph.adj
    return _lookup(store, lambda vertex: list(after[vertex]), lambda vertex: list(before[vertex]))


def _in_arrays(store: Store) -> Lookup:
    def rows(offsets: Array, targets: Array) -> _Neighbours:
        return lambda vertex: targets[offsets[vertex] : offsets[vertex + 1]]

    return _lookup(store, *starmap(rows, columns.digraph(store)))


LOOKUPS = {"igraph": _in_igraph, "networkx": _in_networkx, "arrays": _in_arrays}
