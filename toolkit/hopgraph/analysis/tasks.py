"""The work on one batch of sources, as threads and clusters both run it."""

from collections.abc import Callable

from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Array, Digraph

Totals = dict[str, Array]
"""A batch's results by name. Checkpoints store these names, so they must not change."""

Task = Callable[[Digraph, Twins, Array, Array], Totals]
"""Called with the graph, its twins, a batch of sources, and `Pool.stop`, which it should poll."""
