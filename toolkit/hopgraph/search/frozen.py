"""Groups of pieces that block each other for ever, such as four boxes in a square.

A group is frozen if every move of each of its pieces needs a square that one of them stands on.
None can then be the first to move. A position is lost if such a piece is not on a goal.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from hopgraph.arrays import Array
from hopgraph.model.moves import cells_in
from hopgraph.model.target import Target
from hopgraph.search.lone_piece import goal_places

_LARGEST_TABLE = 64  # entries for one placement. With more, the test costs more than it saves


def test_for(target: Target) -> Callable[[Array], Array] | None:
    """A function from rows of cells to whether each is lost, if the moves are a table."""
    model, hindered = target.model, defaultdict(list)
    for changed, in_the_way in model.hindrances():
        for placement in cells_in(changed):
            hindered[placement].append(list(cells_in(in_the_way)))
    rows = max(map(len, hindered.values()), default=0)
    width = max((len(row) for each in hindered.values() for row in each), default=0)
    if not (model.pieces and 0 < rows * width <= _LARGEST_TABLE):
        return None
    size = len(model.kinds) * model.cells
    never, always = size, size + 1  # two more columns, for padding
    table = np.full((rows, width, size), always)  # numpy reduces the first axes far faster
    for placement, own in hindered.items():
        for number, row in enumerate(own):
            table[number, :, placement] = row + [never] * (width - len(row))
    is_astray = np.ones(size, bool)
    for places in goal_places(model, target.patterns):
        is_astray[list(cells_in(places))] = False

    def are_lost(cells: Array) -> Array:
        placements = cells + np.array(model.kind_of) * model.cells
        frozen = np.zeros((len(cells), size + 2), bool)
        frozen[:, always] = True
        state, at = np.arange(len(cells)).repeat(model.pieces), placements.ravel()
        frozen[state, at] = True
        while True:
            is_barred = frozen.take(table.take(at, axis=2) + state * (size + 2)).any(axis=1)
            if (stays := is_barred.all(axis=0)).all():
                return np.bincount(state[is_astray[at]], minlength=len(cells)) > 0
            frozen[state[~stays], at[~stays]] = False
            state, at = state[stays], at[stays]

    return are_lost
