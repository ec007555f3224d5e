"""How many shortest paths lead to each vertex."""

import numpy as np

from hopgraph.arrays import Adjacency, Array, chunks, offsets_of

_VERTICES_PER_STEP = 1 << 14
_SAFE = 2.0**62


def path_counts(graph: Adjacency, depths: Array) -> Array:
    """The shortest paths to each vertex from those at depth 0, given its depth. 0 if that is -1.

    A vertex has the sum of its predecessors' counts in the layer before. No such sum exceeds that
    layer's total, so the counts change from int64 to Python's integers before any can overflow.
    """
    order = np.argsort(depths, kind="stable")
    _, *layers = np.split(order, offsets_of(np.bincount(depths + 1))[1:-1])
    counts: Array = (depths == 0).astype(np.int64)
    for depth, layer in enumerate(layers[:-1], 1):
        if counts.dtype != object and counts[layer].sum(dtype=float) > _SAFE:
            counts = counts.astype(object)
        for part in chunks(layer, _VERTICES_PER_STEP):
            rows = graph.rows(part)
            is_onward = depths[rows.targets] == depth
            np.add.at(counts, rows.targets[is_onward], counts[part].repeat(rows.degrees)[is_onward])
    return counts
