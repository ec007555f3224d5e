"""The tables of the admissible bounds, derived from the model. `kernels.estimates` applies them."""

from collections.abc import Callable, Sequence

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.estimates import Estimator, Matching, Tally
from hopgraph.kernels.numbering import unshared
from hopgraph.kernels.rewrite_tables import as_words
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern
from hopgraph.search import counts, lone_piece

NO_WAY = 1 << 40
"""The distance of a goal that a piece can never reach. Sums of many still fit 64 bits."""


def matching(model: Model, patterns: Sequence[Pattern]) -> Callable[[], Matching]:
    """A factory of estimators, one for each thread, of the moves to the nearest pattern.

    It counts single steps and jumps. So where the model `has_long_moves` it is no bound, and can
    only guide a beam search.
    """
    ways, places = lone_piece.arrivals(model, patterns), lone_piece.goal_places(model, patterns)
    costs = {goals: lone_piece.costs_to(goals, ways) for goals in set(places)}
    # An estimate subtracts prices from these, and with twice NO_WAY it still stays above NO_WAY.
    by_goal = [
        [costs[goals].get(kind * model.cells + cell, 2 * NO_WAY) for cell in range(model.cells)]
        for kind, goals in zip(model.kind_of, places, strict=True)
    ]
    fewest = np.array(by_goal, np.int64).reshape(-1, model.cells).T.copy()
    return lambda: Matching(fewest, work_rows(6, model))


def to_patterns(model: Model, patterns: Sequence[Pattern]) -> Callable[[], Estimator]:
    """The matching, joined for drawn moves by the bound from the numbers of pieces."""
    matched = matching(model, patterns)
    if model.flips is None:
        return matched
    kinds = as_words(model, (model.placements_by_kind[kind] for kind in model.varying))
    by_number = np.full((len(model.varying), model.cells + 1), NO_WAY)
    for row, kind in zip(by_number, model.varying, strict=True):
        for number, moves in counts.moves_by_number(model, kind, patterns).items():
            row[number] = moves
    return lambda: Tally(matched(), kinds, by_number)


def work_rows(rows: int, model: Model) -> Array:
    """An estimator's working space: rows with an entry for each piece and one more."""
    return unshared(rows * (model.pieces + 1), np.int64).reshape(rows, -1)
