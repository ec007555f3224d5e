"""Betweenness centrality, exact or from a sample of sources, normalised as networkx does."""

import numpy as np

from hopgraph.analysis.batches import Runner, Totals
from hopgraph.analysis.sampling import choose_sources, error_of_mean
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Array, Digraph, chunks, offsets_of
from hopgraph.kernels import traverse

_QUICK_EDGE_VISITS = 10**10
_EDGE_VISITS_PER_BATCH = 10**8


def is_quick(graph: Digraph, twins: Twins) -> bool:
    """Whether the exact answer takes no more than some seconds."""
    return len(twins.leaders) * len(graph.forward.targets) <= _QUICK_EDGE_VISITS


def exact(graph: Digraph, twins: Twins, runner: Runner) -> Array:
    """One source from each class of twins stands for all of them."""
    totals = from_sources(graph, twins, twins.leaders, twins.sizes, runner)
    scores: Array = totals["first"][twins.class_of] * _scale(graph)
    return scores


def estimate(
    graph: Digraph, twins: Twins, sample: int, seed: int, runner: Runner
) -> tuple[Array, Array]:
    """The scores, and half the width of each one's 95% interval."""
    sources = choose_sources(graph, sample, seed)
    totals = from_sources(graph, twins, sources, np.ones(sample, np.int64), runner)
    moments = [totals[name] / sample for name in ("first", "second", "third")]
    errors = error_of_mean(moments, sample, graph.vertices)
    scale = graph.vertices * _scale(graph)
    return moments[0][twins.class_of] * scale, errors[twins.class_of] * scale


def dependencies_on(graph: Digraph, twins: Twins, batch: Array, stop: Array) -> Totals:
    """For rows of (source, weight): the weighted powers of each class's mean dependency."""
    size = graph.vertices
    first, second, third = np.zeros((3, len(twins.sizes)))
    order, paths = np.empty(size + 1, np.uint32), np.empty(size)
    for source, weight in batch:
        if stop[0]:
            break
        depths = np.full(size, -1, np.int32)
        count = traverse.breadth_first(graph.forward, int(source), depths, order)
        starts = offsets_of(np.bincount(depths[order[:count]]))
        dependency = np.zeros(size)
        traverse.dependencies(graph, order, starts, paths, np.zeros(size), dependency)
        mean = twins.totals(dependency) / twins.sizes
        first += weight * mean
        second += weight * mean * mean
        third += weight * mean * mean * mean
    return {"first": first, "second": second, "third": third}


def from_sources(
    graph: Digraph, twins: Twins, sources: Array, weights: Array, runner: Runner
) -> Totals:
    """The sum of `dependencies_on` over these sources, in batches."""
    per_batch = max(1, min(256, _EDGE_VISITS_PER_BATCH // (len(graph.forward.targets) + 1)))
    batches = list(chunks(np.column_stack((sources, weights)), per_batch))
    return runner.run("Tracing shortest paths", dependencies_on, graph, twins, batches)


def _scale(graph: Digraph) -> float:
    return 1 / max((graph.vertices - 1) * (graph.vertices - 2), 1)
