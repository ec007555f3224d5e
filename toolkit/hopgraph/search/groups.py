"""Proofs of NO where the moves permute the squares, from the group that they generate."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.target import Pattern, Target

MOST_SQUARES = 64
"""The most squares that move, for the general test of membership. Its time grows as their fifth
power. Beyond it only parity is tested, which suffices for a symmetric or alternating group."""

_EMPTY = -1
Labels = dict[int, tuple[int, int]]
"""For some cells: the number of the cell's orbit, and the kind that stands there."""


def excludes(start: int, target: Target) -> bool:
    """Whether no member of the group takes the start to the target. False proves nothing."""
    model = target.model
    here = _labels(model, Pattern.exactly(model, model.placements_of(start)))
    return all(_excludes(model, here, _labels(model, each)) for each in target.patterns)


def _excludes(model: Model, here: Labels, there: Labels) -> bool:
    """No mark leaves its orbit. If those of each orbit differ, only one permutation would do."""
    if Counter(there.values()) - Counter(here.values()):
        return True
    cell_of = {label: cell for cell, label in there.items()}
    if here == there or len(cell_of) < model.cells:
        return False
    generators = tuple(map(tuple, model.generators))
    return not _membership(generators)([cell_of[here[cell]] for cell in range(model.cells)])


def _labels(model: Model, pattern: Pattern) -> Labels:
    """For the cells that a pattern decides."""
    kinds = {bit % model.cells: bit // model.cells for bit in cells_in(pattern.required)}
    on_first_cell = sum(model.placement(kind, 0) for kind in range(len(model.kinds)))
    return {
        cell: (number, kinds.get(cell, _EMPTY))
        for number, orbit in enumerate(model.orbits)
        for cell in orbit
        if cell in kinds or not on_first_cell & ~(pattern.forbidden >> cell)
    }


@lru_cache(maxsize=16)
def _membership(generators: tuple[tuple[int, ...], ...]) -> Callable[[Sequence[int]], bool]:
    """A test of whether a permutation that keeps the orbits may be in the group."""
    from sympy.combinatorics import Permutation, PermutationGroup

    moved = sorted({cell for each in generators for cell, to in enumerate(each) if cell != to})
    place_of = {cell: place for place, cell in enumerate(moved)}

    def restricted(permutation: Sequence[int]) -> Permutation:
        return Permutation([place_of[permutation[cell]] for cell in moved])

    group = PermutationGroup(*map(restricted, generators))
    if len(moved) > MOST_SQUARES or group.is_alt_sym():  # which is never wrong when it says so
        has_odd = any(each.is_odd for each in group.generators)
        return lambda permutation: bool(has_odd or restricted(permutation).is_even)
    return lambda permutation: bool(group.contains(restricted(permutation)))
