"""Rounds of a force-directed layout, with the far repulsion summed over a tree.

An edge of length d pulls with d ** 2, and any two vertices push with 1 / d ** 2. With Fruchterman
and Reingold's 1 / d, the push of a whole lobe stretches the bridges and crushes the clusters. As in
the method of Barnes and Hut, a distant group pushes as one body.

The tree is a binary heap over runs of `LEAF` vertices: node 1 is the root, node k has the children
2k and 2k + 1, and the second half are the leaves. Any order of the vertices gives the right forces,
but only one that keeps near vertices together gives them quickly.
"""

import math

import numpy as np

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels.jit import inlined, kernel

LEAF = 16
NODE_FIELDS = 4
_X, _Y, _MASS, _RADIUS = range(NODE_FIELDS)

# A batch holds four float32 fields for one leaf, end to end. At fixed offsets in one flat array,
# the compiler can see that they do not overlap, and so it uses vector instructions.
BATCH_SIZE = 4 * LEAF
_AT_X, _AT_Y, _PUSH_X, _PUSH_Y = range(0, BATCH_SIZE, LEAF)

_SOFTENING = np.float32(0.05)  # added to d ** 2, so that a vertex's push on itself is 0, not NaN
_MOMENTUM = 0.9
_OPENING = 1.2  # a group pushes as one body on a leaf that is over this many of its radii away


@kernel
def relax(
    graph: Adjacency,
    order: Array,
    places: Array,
    speeds: Array,
    limits: Array,
    tree: Array,
    batch: Array,
) -> None:
    """Move `places` once for each of `limits`, which is the longest step of that round.

    `tree` and `batch` are working space.
    """
    for limit in limits:
        _summarise(order, places, tree)
        for leaf in range((len(order) + LEAF - 1) // LEAF):
            _repel(order, places, tree, leaf, batch)
            for at, vertex in enumerate(order[leaf * LEAF : (leaf + 1) * LEAF]):
                _accelerate(graph, vertex, places, speeds, batch[_PUSH_X + at], batch[_PUSH_Y + at])
        for vertex in range(len(order)):
            speed = math.sqrt(speeds[vertex, _X] ** 2 + speeds[vertex, _Y] ** 2)
            for axis in range(2):
                speeds[vertex, axis] *= limit / max(speed, limit)
                places[vertex, axis] += speeds[vertex, axis]


@inlined
def _summarise(order: Array, places: Array, tree: Array) -> None:
    """Give each node its centre of mass, its mass, and a radius that holds all its vertices."""
    leaves = len(tree) // 2
    for leaf in range(leaves):
        members = order[leaf * LEAF : (leaf + 1) * LEAF]
        x = y = spread = 0.0
        for vertex in members:
            x, y = x + places[vertex, _X] / len(members), y + places[vertex, _Y] / len(members)
        for vertex in members:
            spread = max(spread, (places[vertex, _X] - x) ** 2 + (places[vertex, _Y] - y) ** 2)
        node = tree[leaves + leaf]
        node[_X], node[_Y], node[_MASS], node[_RADIUS] = x, y, len(members), math.sqrt(spread)
    for parent in range(leaves - 1, 0, -1):
        node, left, right = tree[parent], tree[2 * parent], tree[2 * parent + 1]
        node[_MASS] = left[_MASS] + right[_MASS]
        share = right[_MASS] / max(node[_MASS], 1.0)
        dx, dy = right[_X] - left[_X], right[_Y] - left[_Y]
        gap = math.sqrt(dx * dx + dy * dy) if share else 0.0
        node[_X], node[_Y] = left[_X] + share * dx, left[_Y] + share * dy
        node[_RADIUS] = max(left[_RADIUS] + share * gap, right[_RADIUS] + (1 - share) * gap)


@inlined
def _repel(order: Array, places: Array, tree: Array, leaf: int, batch: Array) -> None:
    """Sum the pushes on one leaf's vertices, in one depth-first walk of the tree for them all."""
    leaves = len(tree) // 2
    for at in range(LEAF):
        vertex = order[min(leaf * LEAF + at, len(order) - 1)]
        batch[_AT_X + at], batch[_AT_Y + at] = places[vertex, _X], places[vertex, _Y]
        batch[_PUSH_X + at] = batch[_PUSH_Y + at] = 0.0
    own, node = tree[leaves + leaf], 1
    while node:
        x, y, mass, radius = tree[node, _X], tree[node, _Y], tree[node, _MASS], tree[node, _RADIUS]
        if (x - own[_X]) ** 2 + (y - own[_Y]) ** 2 > (_OPENING * radius + own[_RADIUS]) ** 2:
            _push(batch, x, y, mass)
        elif node < leaves:
            node *= 2
            continue
        else:
            for other in order[(node - leaves) * LEAF : (node - leaves + 1) * LEAF]:
                _push(batch, places[other, _X], places[other, _Y], 1.0)
        while node & 1:  # climb out of the subtrees that are finished
            node >>= 1
        node += node > 0  # on to the right sibling, unless the climb has passed the root


@inlined
def _push(batch: Array, x: float, y: float, mass: float) -> None:
    for at in range(LEAF):
        dx, dy = batch[_AT_X + at] - np.float32(x), batch[_AT_Y + at] - np.float32(y)
        square = dx * dx + dy * dy + _SOFTENING
        strength = np.float32(mass) / (square * np.sqrt(square))
        batch[_PUSH_X + at] += dx * strength
        batch[_PUSH_Y + at] += dy * strength


@inlined
def _accelerate(
    graph: Adjacency, vertex: int, places: Array, speeds: Array, x: float, y: float
) -> None:
    """Add the edges' pulls to the push (x, y). Dividing by their stiffness keeps a step stable."""
    stiffness = 1.0
    for other in graph.targets[graph.offsets[vertex] : graph.offsets[vertex + 1]]:
        dx, dy = places[other, _X] - places[vertex, _X], places[other, _Y] - places[vertex, _Y]
        length = math.sqrt(dx * dx + dy * dy)
        x, y, stiffness = x + dx * length, y + dy * length, stiffness + 2 * length
    speeds[vertex, _X] = _MOMENTUM * speeds[vertex, _X] + x / stiffness
    speeds[vertex, _Y] = _MOMENTUM * speeds[vertex, _Y] + y / stiffness
