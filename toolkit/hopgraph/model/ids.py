"""State ids: a mixed-radix number with one digit for each kind of piece, the first kind lowest.

A kind's digit is the colexicographic rank of its pieces' placements. With a single kind of single
squares every id below the limit is a position. Otherwise some ids stand for pieces that overlap.
Where a kind's pieces vary in number, its digit is the bit mask of their cells.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import comb
from operator import getitem

from hopgraph.model.board import Cells

MAX_ID = 2**63 - 1

Weights = tuple[tuple[int, ...], ...]
"""`weights[piece][cell]` is what a piece adds to the id when its anchor is on that cell.

Rows never descend, and a cell where the piece does not fit weighs as much as the next one where it
does. So the last cell whose weight fits into an id is the piece's own. Each row ends in MAX_ID.
"""


def weights(cells: int, kinds: Iterable[tuple[int, Sequence[int], int]]) -> Weights:
    """For kinds given as a number of pieces, their possible anchors, and their digit's radix."""
    rows = []
    for pieces, anchors, radix in kinds:
        places = [bisect_left(anchors, cell) for cell in range(cells + 1)]
        for piece in range(1, pieces + 1):
            # A weight above MAX_ID is part of no valid id, and capping it keeps the row sorted.
            by_place = [min(comb(place, piece) * radix, MAX_ID) for place in range(len(anchors))]
            rows.append(tuple(map([*by_place, MAX_ID].__getitem__, places)))
    return tuple(rows)


def rank(table: Weights, cells: Iterable[int]) -> int:
    return sum(map(getitem, table, cells))


def unrank(table: Weights, state: int) -> Cells:
    cells: Cells = ()
    for row in table[::-1]:
        cell = bisect_right(row, state) - 1
        cells = (cell, *cells)
        state -= row[cell]
    return cells
