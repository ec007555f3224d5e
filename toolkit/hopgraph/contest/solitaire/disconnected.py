"""Cases with no path of any length.

A piece never leaves its region: the cells that it could reach if it were alone. Within a region,
identical pieces can take up any arrangement. So two positions are disconnected exactly when some
region holds a different number of pieces in each.
"""

import numpy as np

from hopgraph.arrays import Array
from hopgraph.contest.case import DISCONNECTED, Case, with_purpose
from hopgraph.contest.solitaire.misreadings import by_the_rules
from hopgraph.contest.solitaire.pairs import PairFinder
from hopgraph.model.model import Model
from hopgraph.search.expansion import cells_and_images, ids_of

_ROUNDS = 12
_LEAST_GUESSES, _MOST_GUESSES = 500, 100_000


def disconnected(finder: PairFinder, wanted: int) -> list[Case]:
    """Up to `wanted` cases. About half differ in one piece only, and so look close."""
    model, random = finder.model, finder.random
    region = _regions(model)
    cases: list[Case] = []
    idle_rounds = 0
    while region.any() and len(cases) < wanted and idle_rounds < _ROUNDS:
        guesses = min(max(2 * wanted, _LEAST_GUESSES), _MOST_GUESSES)
        starts = cells_and_images(model, random.integers(model.id_limit, size=guesses))[0]
        goals = cells_and_images(model, random.integers(model.id_limit, size=guesses))[0]
        close = np.flatnonzero(random.random(guesses) < 0.5)
        goals[close] = starts[close]
        pieces = random.integers(model.pieces, size=len(close))
        goals[close, pieces] = random.integers(len(region), size=len(close))
        is_legal = np.diff(np.sort(goals)).all(axis=1)
        is_apart = (np.sort(region[starts]) != np.sort(region[goals])).any(axis=1)
        chosen = np.flatnonzero(is_legal & is_apart)
        ids = (ids_of(model, ends[chosen]).tolist() for ends in (starts, goals))
        new = [pair for pair in dict.fromkeys(zip(*ids, strict=True)) if finder.is_new(pair)]
        new = new[: wanted - len(cases)]
        cases += finder.take(new, [None] * len(new))
        idle_rounds = 0 if new else idle_rounds + 1
    return with_purpose(DISCONNECTED, cases)


def _regions(model: Model) -> Array:
    """Label each cell with the lowest cell of its region."""
    targets = by_the_rules(model, model.jumps)
    region = np.full(len(model.board.squares), -1)
    for first in range(len(region)):
        queue = [first]
        for cell in queue:
            if region[cell] < 0:
                region[cell] = first
                queue += targets(1 << cell, cell)
    return region
