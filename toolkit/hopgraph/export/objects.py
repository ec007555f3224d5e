"""The stored graph as igraph and networkx objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from hopgraph.arrays import Array
from hopgraph.export.subgraph import Subgraph

if TYPE_CHECKING:
    import igraph
    import networkx

_FEW_KINDS = 4


def to_igraph(part: Subgraph) -> igraph.Graph:
    attributes, kinds = part.values(), [np.zeros(0, np.int8)]

    def runs() -> Iterator[tuple[Array, Array]]:
        for sources, targets, more in part.edge_runs():
            kinds.append(more)
            yield sources, targets

    graph = bare_igraph(len(attributes["position"]), runs(), part.directed)
    for name, values in {"name": attributes["position"], **attributes}.items():
        graph.vs[name] = values
    # igraph assigns one value to many edges much faster than it assigns a list of values.
    names, of_edge = part.move_names, np.concatenate(kinds)
    if len(names) > _FEW_KINDS:
        graph.es["kind"] = np.array(names, object)[of_edge].tolist()
    elif any(names):
        graph.es["kind"] = names[0]
        for index, kind in enumerate(names[1:], 1):
            graph.es.select(np.flatnonzero(of_edge == index).tolist())["kind"] = kind
    for name, values in part.given_values().items():
        graph.es[name] = values
    return graph


def to_networkx(part: Subgraph) -> networkx.Graph:
    import networkx

    from hopgraph.export import nullable

    attributes = part.values()
    names = np.array(attributes["position"], object)
    has_nulls = any(None in values for values in attributes.values())
    classes = nullable if has_nulls else networkx
    runs = list(part.edge_runs()) if part.given_types else part.edge_runs()
    if part.given_types and any(_repeats_a_pair(*run[:2]) for run in runs):
        graph = classes.MultiDiGraph() if part.directed else classes.MultiGraph()
    else:
        graph = classes.DiGraph() if part.directed else classes.Graph()
    graph.add_nodes_from(
        (name, {key: each for key, each in zip(attributes, row, strict=True) if each is not None})
        for name, *row in zip(names, *attributes.values(), strict=True)
    )
    data = np.array([{"kind": kind} if kind else {} for kind in part.move_names])  # to be copied
    given = part.given_values()
    rows = (
        {key: each for key, each in zip(given, row, strict=True) if each is not None}
        for row in zip(*given.values(), strict=True)
    )
    for sources, targets, kinds in runs:
        of_edges = islice(rows, len(kinds)) if given else data[kinds]
        graph.add_edges_from(zip(names[sources], names[targets], of_edges, strict=True))
    return graph


def _repeats_a_pair(sources: Array, targets: Array) -> bool:
    """The edges are sorted, so the rows of a pair are adjacent."""
    return bool(((np.diff(sources) == 0) & (np.diff(targets) == 0)).any())


def bare_igraph(vertices: int, runs: Iterator[tuple[Array, Array]], directed: bool) -> igraph.Graph:
    import igraph

    # igraph takes pairs from an iterator far more quickly than from an array, and while it takes
    # one run, threads read the next.
    pairs = (zip(sources.data, targets.data, strict=True) for sources, targets in runs)
    try:
        return igraph.Graph(n=vertices, edges=chain.from_iterable(pairs), directed=directed)
    except SystemError as error:  # igraph overlooks an error from the iterator, and Python wraps it
        raise error.__cause__ or error from None
