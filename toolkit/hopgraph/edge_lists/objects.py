"""The edges of a networkx or igraph object."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from hopgraph.edge_lists import cells
from hopgraph.edge_lists.edge_list import EdgeList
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
    for source, target, attributes in rows:
        found.add_rows((names[source], names[target]), {0: cells.from_attributes(attributes)})
    return found
