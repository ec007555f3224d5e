"""The stored graph as igraph and networkx objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from hopgraph.arrays import Array
from hopgraph.export.subgraph import Subgraph
from hopgraph.model.moves import MOVE_KINDS

if TYPE_CHECKING:
    import igraph
    import networkx


def to_igraph(part: Subgraph) -> igraph.Graph:
    attributes, kinds = part.values(), [np.zeros(0, np.int8)]

    def runs() -> Iterator[tuple[Array, Array]]:
        for lower, higher, more in part.edge_runs():
            kinds.append(more)
            yield lower, higher

    graph = bare_igraph(len(attributes["position"]), runs())
    for name, values in {"name": attributes["position"], **attributes}.items():
        graph.vs[name] = values
    # Most moves are steps, and igraph sets one value for many edges far sooner than a value each.
    graph.es["kind"], of_edge = MOVE_KINDS[0], np.concatenate(kinds)
    for index, kind in enumerate(MOVE_KINDS[1:], 1):
        graph.es.select(np.flatnonzero(of_edge == index).tolist())["kind"] = kind
    return graph


def to_networkx(part: Subgraph) -> networkx.Graph:
    import networkx

    from hopgraph.export import nullable

    attributes = part.values()
    names = np.array(attributes["position"], object)
    has_nulls = any(None in values for values in attributes.values())
    graph = nullable.Graph() if has_nulls else networkx.Graph()
    graph.add_nodes_from(
        (name, {key: each for key, each in zip(attributes, row, strict=True) if each is not None})
        for name, *row in zip(names, *attributes.values(), strict=True)
    )
    data = np.array([{"kind": kind} for kind in MOVE_KINDS])  # networkx copies these
    for lower, higher, kinds in part.edge_runs():
        graph.add_edges_from(zip(names[lower], names[higher], data[kinds], strict=True))
    return graph


def bare_igraph(vertices: int, runs: Iterator[tuple[Array, Array]]) -> igraph.Graph:
    import igraph

    # igraph takes pairs from an iterator far more quickly than from an array, and while it takes
    # one run, threads read the next.
    pairs = (zip(lower.data, higher.data, strict=True) for lower, higher in runs)
    try:
        return igraph.Graph(n=vertices, edges=chain.from_iterable(pairs))
    except SystemError as error:  # igraph overlooks an error from the iterator, and Python wraps it
        raise error.__cause__ or error from None
