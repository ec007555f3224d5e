"""Estimates from a random sample of sources, with 95% intervals."""

from dataclasses import dataclass

import numpy as np

from hopgraph.analysis.batches import Runner, Totals
from hopgraph.analysis.paths import depths_from
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Array, chunks

_SOURCES_PER_BATCH = 16


@dataclass(frozen=True)
class SampledPairs:
    """Each error is half the width of a 95% interval."""

    counts: list[int]
    errors: list[int]
    mean_error: float
    within_8_error: float


def choose_sources(graph: Adjacency, sample: int, seed: int) -> Array:
    return np.sort(np.random.default_rng(seed).choice(graph.vertices, sample, replace=False))


def error_of_mean(moments: list[Array], sample: int, population: int) -> Array:
    """Half the width of the 95% interval, from the sample's means of x, x^2 and x^3.

    This is Student's interval for sampling without replacement. That alone covers too rarely when
    a few sources carry most of a total, so it is widened in step with the sample's skewness.
    """
    if sample == population:
        return np.zeros_like(moments[0])
    mean, squares, cubes = moments
    variance = np.maximum(squares - mean**2, 0)
    third = cubes - 3 * mean * squares + 2 * mean**3
    varies = variance > 1e-9 * squares  # or else it is only rounding
    skewness = np.divide(np.abs(third), variance**1.5, out=np.zeros_like(mean), where=varies)
    # The 97.5% point of Student's t, as a series in 1 / (degrees of freedom).
    student = np.polyval([1.590, 2.556, 2.822, 2.372, 1.960], 1 / (sample - 1))
    standard_error = np.sqrt(variance / (sample - 1) * (1 - sample / population))
    error: Array = student * standard_error * (1 + 2 * skewness / np.sqrt(sample))
    return error


def sample_pairs(
    graph: Adjacency, sample: int, seed: int, limit: int, runner: Runner
) -> SampledPairs:
    """Estimate the pairs at each distance. `limit` is the moves that `within_8_error` is about."""
    size = graph.vertices
    sources = choose_sources(graph, sample, seed)
    numbered = np.column_stack((sources, np.arange(sample), np.full(sample, sample)))
    batches = list(chunks(numbered, _SOURCES_PER_BATCH))
    totals = runner.run("Sampling sources", profiles_from, graph, Twins.under(graph, []), batches)
    profiles = totals["profiles"].reshape(-1, sample).astype(float)  # [moves, source]
    profiles[0] = 0

    def error(values: Array) -> Array:
        moments = [np.atleast_2d(values**power).mean(axis=1) for power in (1, 2, 3)]
        return error_of_mean(moments, sample, size)

    # The mean is a ratio of two estimates. Its error is that of the residuals about the ratio.
    reached, moves = profiles.sum(axis=0), np.arange(len(profiles)) @ profiles
    residuals = moves - reached * moves.sum() / max(reached.sum(), 1)
    return SampledPairs(
        counts=np.rint(profiles.mean(axis=1) * size / 2).astype(int).tolist(),
        errors=np.ceil(error(profiles) * size / 2).astype(int).tolist(),
        mean_error=error(residuals).item() / max(reached.mean(), 1 / sample),
        within_8_error=error(profiles[: limit + 1].sum(axis=0)).item() / max(size - 1, 1),
    )


def profiles_from(graph: Adjacency, twins: Twins, batch: Array, stop: Array) -> Totals:
    """The vertices at each distance from each source, flat: a column of the sample for a source.

    The batch has rows of (source, its column, the number of columns).
    """
    places = []
    for source, column, columns in batch:
        if not stop[0]:
            counts = np.bincount(depths_from(graph, source) + 1)[1:]
            places.append((np.arange(len(counts)) * columns + column, counts))
    profiles = np.zeros(max((len(counts) for _, counts in places), default=0) * columns, np.int64)
    for place, counts in places:
        profiles[place] = counts
    return {"profiles": profiles}
