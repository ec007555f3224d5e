"""Quantities that no move changes. If start and goal differ in one, no path joins them."""

from collections.abc import Iterable
from functools import lru_cache

from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.target import Target
from hopgraph.search import groups
from hopgraph.search.lone_piece import arrivals

PARITY, SUM_OF_MOVES, GROUP = "parity", "sum of moves", "group"

Basis = dict[int, int]
"""Independent bit vectors over GF(2), each under the position of its highest bit."""


def separating(start: int, target: Target) -> str | None:
    """The name of an invariant that tells the start from every position of the target."""
    model = target.model
    if model.generators:
        return GROUP if groups.excludes(start, target) else None
    if (colours := _colours(model)) and target.listed:
        own = _parity(model, colours, start)
        if all(_parity(model, colours, goal) != own for goal in target.listed):
            return PARITY
    if model.flips is not None and not _is_sum_of_moves(model, start, target):
        return SUM_OF_MOVES
    return None


@lru_cache(maxsize=16)
def _colours(model: Model) -> list[int] | None:
    """A colour for each cell, if every move exchanges the one empty cell with one of the other.

    With pieces that all differ, each move then flips both the parity of the permutation and the
    empty cell's colour (Johnson and Story, "Notes on the 15 Puzzle", 1879).
    """
    if not (model.all_squares and len(model.kinds) == model.pieces == model.cells - 1):
        return None
    if model.varying:
        return None
    if any(flip.bit_count() != 2 for flip in model.flips or ()):
        return None
    around: list[set[int]] = [set() for _ in range(model.cells)]
    for landing, origins in arrivals(model, ()).items():
        for origin in origins:
            around[landing % model.cells].add(origin % model.cells)
            around[origin % model.cells].add(landing % model.cells)
    colours: dict[int, int] = {}
    for first in range(model.cells):
        queue = [(first, colours.get(first, 0))]
        for cell, colour in queue:
            if cell not in colours:
                queue += ((other, 1 - colour) for other in around[cell])
            if colours.setdefault(cell, colour) != colour:
                return None
    return [colours[cell] for cell in range(model.cells)]


def _parity(model: Model, colours: list[int], state: int) -> int:
    cells = list(model.decode(state))
    (empty,) = set(range(model.cells)).difference(cells)
    cells.append(empty)
    inversions = sum(later < cell for at, cell in enumerate(cells) for later in cells[at:])
    return (inversions + colours[empty]) % 2


def _is_sum_of_moves(model: Model, start: int, target: Target) -> bool:
    """Whether some rows' flips add up, over GF(2), to the difference between the start and a goal.

    For peg solitaire, this gives the position classes.
    """
    here, basis = model.placements_of(start), _basis_of_rows(model)
    if target.listed is not None:
        return any(not _reduced(here ^ goal, basis) for goal in target)
    for required, forbidden, *_ in target.patterns:
        undecided = cells_in(model.every_placement & ~required & ~forbidden)
        if not _reduced(here ^ required, _extended(basis, (1 << bit for bit in undecided))):
            return True
    return False


@lru_cache(maxsize=16)
def _basis_of_rows(model: Model) -> Basis:
    return _extended({}, dict.fromkeys(model.flips or ()))


def _extended(basis: Basis, vectors: Iterable[int]) -> Basis:
    basis = basis.copy()
    for vector in vectors:
        if rest := _reduced(vector, basis):
            basis[rest.bit_length()] = rest
    return basis


def _reduced(vector: int, basis: Basis) -> int:
    """Gaussian elimination. It leaves 0 exactly if the vector is a sum of the basis."""
    while vector.bit_length() in basis:
        vector ^= basis[vector.bit_length()]
    return vector
