"""Estimates from a random sample of sources, with 95% intervals."""

from dataclasses import dataclass

import numpy as np

from hopgraph.analysis.batches import Runner, Totals
from hopgraph.analysis.depths import depths_from
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Array, Digraph, chunks

_SOURCES_PER_BATCH = 16


@dataclass(frozen=True)
class SampledPairs:
    """Each error is half the width of a 95% interval."""

    counts: list[int]
    errors: list[int]
    mean_error: float
    within_8_error: float


def choose_sources(graph: Digraph, sample: int, seed: int) -> Array:
    return np.sort(np.random.default_rng(seed).choice(graph.vertices, sample, replace=False))


def error_of_mean(moments: list[Array], sample: int, population: int) -> Array:
    """Half the width of the 95% interval, from the sample's means of x, x^2 and x^3.

    This is Student's interval corrected for skewness, which matters when a few sources carry most
    of a total: Willink, "A confidence interval and test for the mean of an asymmetric
    distribution" (2005), with the formula as Fachada's SimOutUtils gives it in `ci_willink`.
    That interval is asymmetric, and its longer side is used for both. The standard error has the
    finite population correction, because sources are drawn without replacement.
    """
    if sample == population:
        return np.zeros_like(moments[0])
    mean, squares, cubes = moments
    variance = np.maximum(squares - mean**2, 0)
    third = cubes - 3 * mean * squares + 2 * mean**3
    varies = variance > 1e-9 * squares  # or else it is only rounding
    skewness = np.divide(np.abs(third), variance**1.5, out=np.zeros_like(mean), where=varies)
    a = skewness * np.sqrt(sample - 1) / (6 * max(sample - 2, 1))  # two values have no skewness
    t = student_t(sample - 1)
    # The longer side is (1 - root) / 2a standard errors, rearranged here so that a may be 0.
    root = np.cbrt(1 - 6 * a * (t + a))
    longer_side = 3 * (t + a) / (root**2 + root + 1)
    error: Array = longer_side * np.sqrt(variance / (sample - 1) * (1 - sample / population))
    return error


def student_t(freedom: int) -> float:
    """The 97.5% point of Student's t with these degrees of freedom, to six figures.

    With t = sqrt(freedom) tan(angle), the angle has a density in proportion to
    cos(angle) ** (freedom - 1), which is integrated by the midpoint rule.
    """
    widest = min(np.pi / 2, 8 / np.sqrt(freedom))  # the density is negligible beyond this
    angles = np.linspace(0, widest, 10_001)
    area = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return float(np.sqrt(freedom) * np.tan(np.interp(0.95 * area[-1], area, angles[1:])))


def sample_pairs(
    graph: Digraph, sample: int, seed: int, limit: int, runner: Runner
) -> SampledPairs:
    """Estimate the pairs at each distance. `limit` is the moves that `within_8_error` is about."""
    size = graph.vertices
    sources = choose_sources(graph, sample, seed)
    numbered = np.column_stack((sources, np.arange(sample), np.full(sample, sample)))
    batches = list(chunks(numbered, _SOURCES_PER_BATCH))
    totals = runner.run("Sampling sources", profiles_from, graph, Twins.none(size), batches)
    profiles = totals["profiles"].reshape(-1, sample).astype(float)  # [moves, source]
    profiles[0] = 0

    def error(values: Array) -> Array:
        moments = [np.atleast_2d(values**power).mean(axis=1) for power in (1, 2, 3)]
        return error_of_mean(moments, sample, size)

    # The mean is a ratio of two estimates. Its error is that of the residuals about the ratio.
    reached, moves = profiles.sum(axis=0), np.arange(len(profiles)) @ profiles
    residuals = moves - reached * moves.sum() / max(reached.sum(), 1)
    return SampledPairs(
        counts=np.rint(profiles.mean(axis=1) * size / graph.ways).astype(int).tolist(),
        errors=np.ceil(error(profiles) * size / graph.ways).astype(int).tolist(),
        mean_error=error(residuals).item() / max(reached.mean(), 1 / sample),
        within_8_error=error(profiles[: limit + 1].sum(axis=0)).item() / max(size - 1, 1),
    )


def profiles_from(graph: Digraph, twins: Twins, batch: Array, stop: Array) -> Totals:
    """The vertices at each distance from each source, flat: a column of the sample for a source.

    The batch has rows of (source, its column, the number of columns).
    """
    places = []
    for source, column, columns in batch:
        if not stop[0]:
            counts = np.bincount(depths_from(graph.forward, source) + 1)[1:]
            places.append((np.arange(len(counts)) * columns + column, counts))
    profiles = np.zeros(max((len(counts) for _, counts in places), default=0) * columns, np.int64)
    for place, counts in places:
        profiles[place] = counts
    return {"profiles": profiles}
