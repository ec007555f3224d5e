"""The 95% interval of a sample's mean."""

import numpy as np
import pytest

from hopgraph.analysis.sampling import error_of_mean, student_t


def error(values, population=10**15):
    values = np.atleast_2d(values).astype(float)
    moments = [(values**power).mean(axis=1) for power in (1, 2, 3)]
    return error_of_mean(moments, values.shape[1], population)


@pytest.mark.parametrize(
    ("freedom", "t"),
    [(1, 12.706205), (2, 4.302653), (4, 2.776445), (30, 2.042272), (10**7, 1.959964)],
)
def test_student_s_t(freedom, t):
    assert student_t(freedom) == pytest.approx(t, rel=1e-6)


def test_a_sample_without_skewness_has_student_s_interval():
    assert error([0, 2]) == pytest.approx([12.706205])
    assert error([0, 2], population=4) == pytest.approx([12.706205 * 0.5**0.5])
    assert error([0, 2], population=2) == error([5, 5, 5]) == 0


def test_a_skewed_sample_has_the_longer_side_of_willink_s_interval():
    values, n, t = np.array([1, 2, 2, 3, 9]), 5, 2.776445
    deviation = values.std(ddof=1)
    third = n * ((values - values.mean()) ** 3).sum() / (n - 1) / (n - 2)
    a = third / deviation**3 / 6 / n**0.5
    sides = [abs(np.cbrt(1 + 6 * a * (r - a)) - 1) / (2 * a) for r in (t, -t)]
    expected = pytest.approx([max(sides) * deviation / n**0.5] * 2)
    assert error([values, -values]) == expected


@pytest.mark.parametrize("size", [5, 20, 100])
def test_the_mean_of_a_skewed_population_is_covered(size):
    samples = np.random.default_rng(0).exponential(size=(5000, size))
    assert 0.94 < np.mean(abs(samples.mean(axis=1) - 1) <= error(samples)) < 0.99
