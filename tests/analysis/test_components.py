"""The union-find behind `components`, on graphs more tangled than small puzzles give."""

import igraph
import numpy as np

from hopgraph.analysis.components import components
from hopgraph.arrays import Adjacency, offsets_of


def test_random_graphs_agree_with_igraph():
    random = np.random.default_rng(0)
    for size in range(1, 200):
        edges = random.integers(size, size=(random.integers(2 * size), 2))
        graph = igraph.Graph(n=size, edges=edges.tolist()).simplify()
        targets = np.array([each for row in graph.get_adjlist() for each in row], np.uint32)
        found = components(Adjacency(offsets_of(np.array(graph.degree())), targets))
        expected = sorted(graph.connected_components(), key=lambda part: (-len(part), part[0]))
        members = [np.flatnonzero(found.labels == n).tolist() for n in range(len(found.sizes))]
        assert members == expected
        assert found.sizes.tolist() == [len(part) for part in expected]
        assert found.least.tolist() == [part[0] for part in expected]
