"""The edges of a networkx or igraph object."""

from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from hopgraph.edge_lists.edge_list import EdgeList, Value
from hopgraph.errors import InputError
from hopgraph.space.values import name_of
from hopgraph.wording import quoted


def edges_of(graph: Any, max_states: int) -> EdgeList:
    """A vertex of igraph goes by its attribute `name`, or else by its index."""
    rows: Iterable[tuple[Any, Any, Mapping[Any, Any]]]
    if hasattr(graph, "get_edgelist"):
        labels = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        names = dict(enumerate(map(name_of, labels)))
        rows = ((edge.source, edge.target, edge.attributes()) for edge in graph.es)
    elif hasattr(graph, "is_multigraph"):
        names, rows = {vertex: name_of(vertex) for vertex in graph}, graph.edges(data=True)
    else:
        raise InputError(f"give a graph of networkx or igraph, not a {type(graph).__name__}")
    for name, times in Counter(names.values()).most_common(1):
        if times > 1:
            raise InputError(f"{times} vertices would have the name {quoted(name)}")
    found = EdgeList(graph.is_directed(), max_states)
    found.add_vertices(names.values())
    for source, target, cells in rows:
        found.add_rows((names[source], names[target]), {0: plain(cells)})
    return found


def plain(cells: Mapping[Any, Any]) -> dict[str, Value]:
    """An edge's attributes, as values that SQLite can hold."""
    return {str(name): _value(each) for name, each in cells.items()}


def _value(given: Any) -> Value:
    if isinstance(given, Integral):
        return int(given) if int(given).bit_length() < 64 else str(given)
    if isinstance(given, Real):
        return float(given)
    return None if given is None else str(given)
