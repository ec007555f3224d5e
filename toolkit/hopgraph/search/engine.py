"""The one choice between plain Python and compiled code. It affects speed, and never an answer."""

import sys
from collections.abc import Iterator

from hopgraph.model.model import Model
from hopgraph.model.table_model import TableModel

# Plain Python looks at this many moves in about half the time that numba takes to load. Changing
# engines then keeps any search within twice the time of the better one.
_MOVES_BEFORE_LOADING = 500_000
_MOVES_ONCE_LOADED = 500
_COST_OF_IDS = 125  # of expanding a state and encoding its neighbours, counted in moves


def plain_allowance() -> int:
    """How many moves plain Python should look at before compiled code takes over."""
    return _MOVES_ONCE_LOADED if "hopgraph.kernels.jit" in sys.modules else _MOVES_BEFORE_LOADING


def prefers_plain(moves: int) -> bool:
    """Whether work that looks at about this many moves is quicker in plain Python."""
    return moves <= plain_allowance()


def overhead(model: Model) -> int:
    """What expanding a state costs plain Python besides its moves, counted in moves."""
    if isinstance(model, TableModel):
        rows = model.most_moves // 4 + 2 if not model.drawn.free else 2 * model.cells
        return rows + model.pieces
    return model.pieces * (1 if model.only_hops else 6)


def neighbours(model: Model, states: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Each state id with its neighbours' ids, ascending."""
    if prefers_plain(len(states) * _COST_OF_IDS) and not model.may_wander:
        for state in states:
            yield state, sorted(map(model.id_of, model.neighbours(model.placements_of(state))))
    else:
        from hopgraph.search.expansion import neighbour_lists

        yield from zip(states, neighbour_lists(model, states), strict=True)
