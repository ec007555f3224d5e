"""Passes over a stored graph, one source or one step at a time."""

from hopgraph.arrays import Adjacency, Array, Digraph
from hopgraph.kernels.bits import prefetch
from hopgraph.kernels.jit import inlined, kernel, unsigned

_OFFSETS_AHEAD, _ROWS_AHEAD = 16, 8


@inlined
def look_ahead(graph: Adjacency, queue: Array, at: int, end: int) -> None:
    """Prefetch for the vertices further down a queue: first their offsets, and later their rows."""
    prefetch(graph.offsets, queue[unsigned(min(at + _OFFSETS_AHEAD, end - 1))])
    _prefetch_row(graph, queue[unsigned(min(at + _ROWS_AHEAD, end - 1))])


@inlined
def look_at_first(graph: Adjacency, queue: Array, first: int, end: int) -> None:
    """Prefetch for the first few vertices of a queue, which `look_ahead` never covers."""
    for at in range(first, min(first + _OFFSETS_AHEAD, end)):
        prefetch(graph.offsets, queue[at])
    for at in range(first, min(first + _ROWS_AHEAD, end)):
        _prefetch_row(graph, queue[at])


@inlined
def _prefetch_row(graph: Adjacency, vertex: int) -> None:
    row = graph.offsets[unsigned(vertex)]
    prefetch(graph.targets, row)
    prefetch(graph.targets, row + 15)  # a row often straddles two cache lines


@kernel
def breadth_first(graph: Adjacency, source: int, depths: Array, order: Array) -> int:
    """Fill in `depths`, which start at -1; list the vertices reached in `order`; count them.

    `order` needs room for one more than all the vertices.
    """
    depths[source], order[0] = 0, source
    done, count = 0, 1
    while done < count:
        vertex = order[done]
        done, depth = done + 1, depths[vertex] + 1
        look_ahead(graph, order, done, count)
        for neighbour in graph.targets[graph.offsets[vertex] : graph.offsets[vertex + 1]]:
            # Written whether or not it is new: a branch here would be mispredicted too often.
            order[count] = neighbour
            is_new = depths[neighbour] < 0
            depths[neighbour] += is_new * (depth + 1)
            count += is_new
    return count


@kernel
def count_two_away(graph: Adjacency, vertices: Array, seen_from: Array, out: Array) -> None:
    """How many vertices are exactly two edges from each of these. `seen_from` starts at -1."""
    for at, vertex in enumerate(vertices):
        neighbours = graph.targets[graph.offsets[vertex] : graph.offsets[vertex + 1]]
        seen_from[vertex], out[at] = vertex, 0
        for near in neighbours:
            seen_from[near] = vertex
        for near in neighbours:
            for far in graph.targets[graph.offsets[near] : graph.offsets[near + 1]]:
                out[at] += seen_from[far] != vertex
                seen_from[far] = vertex


@kernel
def dependencies(
    graph: Digraph, order: Array, starts: Array, paths: Array, settled: Array, out: Array
) -> None:
    """Write how much of the shortest paths from one source passes through each vertex.

    After Brandes, "A Faster Algorithm for Betweenness Centrality", 2001. `order` lists the vertices
    layer by layer, and `starts` says where each layer begins. `settled` starts at 0 and takes a
    layer's values only once the whole layer is done. So a sum over all of a vertex's predecessors,
    or later its successors, is a sum over the one layer that matters, and no edge needs a test.
    """
    layers = len(starts) - 1
    settled[order[0]] = 1.0
    for depth in range(1, layers):
        layer = order[starts[depth] : starts[depth + 1]]
        for at, vertex in enumerate(layer):
            look_ahead(graph.backward, layer, at, len(layer))
            paths[vertex] = _sum_around(graph.backward, vertex, settled)
        for vertex in layer:
            settled[vertex] = paths[vertex]

    for vertex in range(len(settled)):
        settled[vertex] = 0.0
    for depth in range(layers - 1, 0, -1):
        layer = order[starts[depth] : starts[depth + 1]]
        for at, vertex in enumerate(layer):
            look_ahead(graph.forward, layer, at, len(layer))
            out[vertex] = paths[vertex] * _sum_around(graph.forward, vertex, settled)
        for vertex in layer:
            settled[vertex] = (1.0 + out[vertex]) / paths[vertex]


@kernel
def least_connected(graph: Adjacency, parents: Array) -> None:
    """Write the least vertex of each vertex's component, by union-find with path halving.

    Invariant: no vertex has a greater parent, so each root is the least vertex of its tree. Unlike
    a breadth-first search, this reads the rows in order, which the cache favours.
    """
    offsets, targets = graph
    for vertex in range(len(parents)):
        parents[vertex] = vertex
        root = parents[vertex]
        for neighbour in targets[offsets[vertex] : offsets[vertex + 1]]:
            if neighbour < vertex and parents[neighbour] != root:
                other = _root_of(parents, neighbour)
                root, higher = min(root, other), max(root, other)
                parents[higher] = root
        parents[vertex] = root
    for vertex in range(len(parents)):  # the parent is lower, and so already has its root
        parents[vertex] = parents[parents[vertex]]


@inlined
def _root_of(parents: Array, vertex: int) -> int:
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex


@kernel
def sum_neighbours(graph: Adjacency, values: Array, out: Array) -> None:
    for vertex in range(len(out)):
        out[vertex] = _sum_around(graph, vertex, values)


@inlined
def _sum_around(graph: Adjacency, vertex: int, values: Array) -> float:
    total = 0.0
    for neighbour in graph.targets[graph.offsets[vertex] : graph.offsets[vertex + 1]]:
        total += values[neighbour]
    return total


@kernel
def keeps_edges(graph: Adjacency, image: Array, stamps: Array) -> bool:
    """Whether a permutation of the vertices takes every edge to an edge. `stamps` start at -1."""
    offsets, targets = graph
    for vertex in range(len(image)):
        for neighbour in targets[offsets[image[vertex]] : offsets[image[vertex] + 1]]:
            stamps[neighbour] = vertex
        for neighbour in targets[offsets[vertex] : offsets[vertex + 1]]:
            if stamps[image[neighbour]] != vertex:
                return False
    return True
