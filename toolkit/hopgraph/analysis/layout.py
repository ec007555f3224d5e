"""Graph layout: an x and a y for each vertex, chosen so that the graph's shape shows.

Pivot MDS (Brandes and Pich, 2006) gives each component its outline, and a force refinement then
opens the clusters, which MDS leaves flat. The refinement is not igraph's, because that holds the
GIL and draws from the process's one random generator, and a web server can afford neither.
"""

from collections.abc import Iterator
from threading import Event

import numpy as np

from hopgraph.analysis.components import components
from hopgraph.analysis.depths import depths_from
from hopgraph.arrays import Adjacency, Array, chunks
from hopgraph.errors import heed
from hopgraph.kernels import forces
from hopgraph.progress import Progress, silent

_PIVOTS = 50
_FEWEST_ROUNDS, _MOST_ROUNDS = 30, 150
_VERTEX_ROUNDS = 6_000_000  # a large graph gets fewer rounds, to stay near this much work
_MOST_UNSORTED = 500  # for so few vertices, summing over all pairs is quicker than a Hilbert sort
_GAP = 2.0  # between components, in edge lengths


def lay_out(
    graph: Adjacency, random_seed: int = 0, progress: Progress = silent, stop: Event | None = None
) -> Array:
    """A row of (x, y) for each vertex, from 0 up. Components lie side by side, largest first.

    Once `stop` is set, the work ends with a Stopped error.
    """
    rounds = int(np.clip(_VERTEX_ROUNDS // graph.vertices, _FEWEST_ROUNDS, _MOST_ROUNDS))
    parts, done = [], 0
    # A puzzle may have thousands of components with identical adjacency. Each is laid out once.
    known: dict[tuple[bytes, bytes], Array] = {}
    for members, part in _components(graph):
        key = part.offsets.tobytes(), part.targets.tobytes()
        if key not in known:
            known[key] = _pivot_mds(part, np.random.default_rng(random_seed))
            for share in _refine(part, known[key], rounds):
                heed(stop, "the layout")
                progress("Laying out the graph", done + int(share * len(members)), graph.vertices)
            known[key] = _upright(part, known[key])
        parts.append((members, known[key]))
        done += len(members)
    corners = _shelved(np.array([shape.max(axis=0) + _GAP for _, shape in parts]))
    places = np.empty((graph.vertices, 2))
    for (members, shape), corner in zip(parts, corners, strict=True):
        places[members] = shape + corner
    return places


def _components(graph: Adjacency) -> Iterator[tuple[Array, Adjacency]]:
    """Each component's vertices, and its subgraph, in which they are numbered from 0."""
    labels, sizes, _ = components(graph)
    index = np.empty(graph.vertices, np.uint32)
    for members in np.split(labels.argsort(kind="stable"), sizes.cumsum()[:-1]):
        index[members] = np.arange(len(members))
        offsets, targets = graph.rows(members)
        yield members, Adjacency(offsets, index[targets])


def _pivot_mds(graph: Adjacency, random: np.random.Generator) -> Array:
    """Classical MDS on the distances to a few pivots, each the farthest from those before it."""
    if graph.vertices <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[: graph.vertices]
    squares = np.empty((min(_PIVOTS, graph.vertices), graph.vertices))
    pivot, nearest = int(random.integers(graph.vertices)), np.full(graph.vertices, np.inf)
    for row in squares:
        row[:] = depths_from(graph, pivot)
        pivot = int(np.minimum(nearest, row, out=nearest).argmax())
    squares **= 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    _, axes = np.linalg.eigh(squares @ squares.T)
    places = squares.T @ axes[:, [-1, -2]]
    # Vertices at the same distances from every pivot coincide, and no force would part them.
    noise = random.normal(0, 0.05 * _edge_lengths(graph, places).mean(), places.shape)
    return np.ascontiguousarray(places + noise)


def _refine(graph: Adjacency, places: Array, rounds: int) -> Iterator[float]:
    """Move the places towards a balance of forces, and yield the share of the work that is done."""
    size = graph.vertices
    if size <= 2:
        return
    # At equilibrium, the sum of the edges' cubed lengths equals the sum of 1 / distance over all
    # pairs (the virial theorem). Start at that scale, with the spread as the typical distance.
    spread = np.sqrt(places.var(axis=0).sum())
    places *= (size * (size - 1) / spread / (_edge_lengths(graph, places) ** 3).sum()) ** 0.25
    limits = _edge_lengths(graph, places).mean() * np.geomspace(2, 0.05, rounds)
    leaves = 1 << ((size - 1) // forces.LEAF).bit_length()
    tree, speeds = np.zeros((2 * leaves, forces.NODE_FIELDS)), np.zeros_like(places)
    batch = np.empty(forces.BATCH_SIZE, np.float32)
    if size <= _MOST_UNSORTED:
        yield 0
        forces.relax(graph, np.arange(size, dtype=np.uint32), places, speeds, limits, tree, batch)
        return
    # In a crowded layout one step takes a vertex past many others, so each round sorts afresh.
    for done, limit in enumerate(chunks(limits, 1)):
        yield done / rounds
        forces.relax(graph, _hilbert_order(places), places, speeds, limit, tree, batch)


def _hilbert_order(places: Array) -> Array:
    """The vertices along a Hilbert curve, so that any run of them lies close together."""
    bits = len(places).bit_length() // 2 + 3
    scaled = (places - places.min(axis=0)) / np.ptp(places, axis=0).max()
    x, y = (scaled.T * ((1 << bits) - 1)).astype(np.int32)
    along = np.zeros(len(places), np.int32)
    for bit in reversed(range(bits)):
        right, up = x >> bit & 1, y >> bit & 1
        along = 4 * along + (3 * right ^ up)
        mirror = -(right & ~up)  # in the lower quadrants the curve is transposed or mirrored
        x, y = np.where(up, x, y ^ mirror), np.where(up, y, x ^ mirror)
    return along.argsort(kind="stable").astype(np.uint32)


def _upright(graph: Adjacency, places: Array) -> Array:
    """Turn the principal axis horizontal, move the corner to 0, and scale the mean edge to 1."""
    if graph.vertices <= 2:
        return places
    places = places - places.mean(axis=0)
    places = places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]
    places *= np.copysign(1, (places**3).sum(axis=0))  # an eigenvector's sign is arbitrary
    scaled: Array = (places - places.min(axis=0)) / _edge_lengths(graph, places).mean()
    return scaled


def _edge_lengths(graph: Adjacency, places: Array) -> Array:
    x, y = (axis.repeat(graph.degrees) - axis[graph.targets] for axis in places.T)
    lengths: Array = np.hypot(x, y)
    return lengths


def _shelved(sizes: Array) -> Array:
    """Shelf packing: a corner for each (width, height), in rows that fill a landscape page."""
    page = max(sizes[:2, 0].sum(), np.sqrt(1.8 * sizes.prod(axis=1).sum()))
    corners, x, y, bottom = [], 0.0, 0.0, 0.0
    for width, height in sizes.tolist():
        if x + width > page:
            x, y = 0.0, bottom
        corners.append((x, y))
        x, bottom = x + width, max(bottom, y + height)
    return np.array(corners)
