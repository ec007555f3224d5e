"""The one choice between plain Python and compiled code. It affects speed, and never an answer."""

import sys
from collections.abc import Iterator
from functools import cache

from hopgraph import crossovers
from hopgraph.cache import has_compiled
from hopgraph.model.model import Model
from hopgraph.space.space import Space

# Plain Python looks at this many moves in about half the time that numba takes to load. Changing
# engines then keeps any search within twice the time of the better one.
_MOVES_BEFORE_LOADING = 500_000
_COMPILING_TO_LOADING = 12  # how many times as long the first use of the kernels takes
_COST_OF_IDS = 125  # of expanding a state and encoding its neighbours, counted in moves


def plain_allowance(is_long_run: bool = False) -> int:
    """How many moves plain Python should look at before compiled code takes over.

    A long run would load the kernels in the end, so it may as well do so at once.
    """
    if "hopgraph.kernels.jit" in sys.modules or (is_long_run and _has_compiled()):
        return crossovers.MOVES_ONCE_LOADED
    return _MOVES_BEFORE_LOADING * (1 if _has_compiled() else _COMPILING_TO_LOADING)


@cache
def _has_compiled() -> bool:
    return has_compiled("search")


def prefers_plain(moves: int) -> bool:
    """Whether work that looks at about this many moves is quicker in plain Python."""
    return moves <= plain_allowance()


def successors(
    space: Space, states: list[int], backward: bool = False
) -> Iterator[tuple[int, list[int]]]:
    """Each state id with its successors' ids, ascending, or if `backward` its predecessors'."""
    if model := space.model:
        yield from neighbours(model.backward if backward else model, states)
        return
    steps = (backward and space.backward()) or space.steps
    every = steps([space.from_id(state).state for state in states])
    for state, moves in zip(states, every, strict=True):
        yield state, sorted({space.id_of(after) for _, after in moves} - {state})


def neighbours(model: Model, states: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Each state id with its neighbours' ids, ascending."""
    if prefers_plain(len(states) * _COST_OF_IDS) and not model.may_wander:
        for state in states:
            yield state, sorted(map(model.id_of, model.neighbours(model.placements_of(state))))
    else:
        from hopgraph.search.expansion import neighbour_lists

        yield from zip(states, neighbour_lists(model, states), strict=True)
