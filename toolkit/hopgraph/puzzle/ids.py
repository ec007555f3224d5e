"""State ids: a position's rank in colexicographic order, dense and free of collisions."""

from bisect import bisect_right
from collections.abc import Iterable
from math import comb
from operator import getitem

from hopgraph.puzzle.notation import Cells

MAX_ID = 2**63 - 1

Binomials = tuple[tuple[int, ...], ...]
"""`binomials[i][cell]` is what `cell` adds to an id as the i-th lowest piece, from 0."""


def binomials(cells: int, pieces: int) -> Binomials:
    # An entry above MAX_ID is part of no valid id, and capping it keeps each row sorted.
    return tuple(
        tuple(min(comb(cell, i), MAX_ID) for cell in range(cells)) for i in range(1, pieces + 1)
    )


def rank(table: Binomials, cells: Iterable[int]) -> int:
    return sum(map(getitem, table, cells))


def unrank(table: Binomials, state: int) -> Cells:
    cells: Cells = ()
    for row in table[:0:-1]:
        cell = bisect_right(row, state) - 1
        cells = (cell, *cells)
        state -= row[cell]
    return (state, *cells)  # comb(cell, 1)
