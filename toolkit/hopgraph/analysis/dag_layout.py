"""A layered layout for a directed acyclic graph, in which every edge points down.

This is the method of Sugiyama, Tagawa and Toda (1981) without its dummy vertices: assign the
layers, then order each by the mean position of its neighbours.
"""

from threading import Event

import numpy as np

from hopgraph.arrays import Array, Digraph
from hopgraph.errors import heed

_SWEEPS = 8
_ASPECT = 1.25  # the width of the widest layer, over the height of them all
_CENTRAL_ROOM = 2.5  # the width that a central vertex takes, if any other takes 1


def layers_of(graph: Digraph) -> list[Array] | None:
    """The vertices by the length of the longest path that ends in them; None with a cycle."""
    if not graph.directed:
        return None
    waiting = graph.backward.degrees
    layers = [np.flatnonzero(waiting == 0)]
    while len(layers[-1]):
        reached, times = np.unique(graph.forward.rows(layers[-1]).targets, return_counts=True)
        waiting[reached] -= times
        layers.append(reached[waiting[reached] == 0].astype(np.int64))
    return None if waiting.any() else layers[:-1]


def lay_out_layers(
    graph: Digraph, layers: list[Array], central: Array, random_seed: int, stop: Event | None = None
) -> Array:
    """A row of (x, y) for each vertex, from 0 up. The `central` ones lie together in their layers.

    A layer's width grows more slowly than its size, so that the small ones stay legible.
    """
    x = np.random.default_rng(random_seed).uniform(-1, 1, graph.vertices)
    room = np.where(central, _CENTRAL_ROOM, 1)
    sweep = [(layer, graph.backward) for layer in layers]
    sweep += [(layer, graph.forward) for layer in reversed(layers)]
    for layer, around in sweep * _SWEEPS + sweep[: len(layers)]:
        heed(stop, "the layout")
        rows = around.rows(layer)
        # The vertex's own place counts a little, which settles ties and those with no neighbour.
        sums = np.bincount(rows.sources, x[rows.targets], len(layer)) + 0.01 * x[layer]
        means = sums / (rows.degrees + 0.01)
        outer = means[~central[layer]]
        sides = np.where(means < (np.median(outer) if len(outer) else 0), -1, 1) * ~central[layer]
        order = layer[np.lexsort((means, sides))]
        total = room[order].sum()
        x[order] = (room[order].cumsum() - (room[order] + total) / 2) / total**0.62
    y = np.empty(graph.vertices)
    for depth, layer in enumerate(layers):
        y[layer] = depth
    across = (x - x.min()) / (np.ptp(x) or 1)
    return np.column_stack((across * _ASPECT * max(1, len(layers) - 1), y))
