"""A lower bound on the moves left, which lets a search with a limit drop most of its states.

A piece needs at least as many moves as it would if there were always something to jump over, and
each piece must end on its own goal cell. So the cheapest matching of pieces to goal cells never
overestimates. It also changes by at most one a move, so no state on a short enough path is dropped.

Every matching has a byte, in blocks of 64. A move changes one piece's share of each byte, so a
whole block is updated by one subtraction and one addition. Four pieces need only one block.
`estimates.Matching` is the same bound for any pieces. This form is for a few identical ones, where
`judge` asks thousands of small questions and the bound must cost next to nothing.
"""

from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels import simd
from hopgraph.kernels.jit import inlined, unsigned
from hopgraph.kernels.numbering import unshared
from hopgraph.kernels.tables import Hoppers, MoveGenerator, generator_for
from hopgraph.model.model import Model

_MOST_PIECES = 6  # 720 matchings
_MOST_CELLS = 400  # the table of distances takes cubic time
_BYTE_MAX = 127  # a byte's top bit is kept free for the test
_ONES = 0x0101010101010101


class Bounded(NamedTuple):
    """One thread's move generator, with the tables that say which of its moves to drop."""

    generator: Hoppers
    blocks: int
    fewest: Array  # [cell, cell]: the fewest moves for one piece, capped so that sums fit a byte
    pairs: Array  # lanes by block, piece and goal: 255 for each matching that pairs these two
    shares: Array  # lanes by side, block, piece and cell: what that piece adds to each matching
    in_time: Array  # a flag for each move; all false between calls


def bounded_where_it_helps(model: Model) -> Bounded | MoveGenerator:
    """A chain can cross the board, so the bound does not hold there."""
    generator = generator_for(model)
    is_simple = model.are_identical and model.pieces <= _MOST_PIECES and model.jumps != "chain"
    if not (is_simple and model.cells <= _MOST_CELLS and isinstance(generator, Hoppers)):
        return generator
    fewest, pairs = _tables(model)
    blocks = len(pairs) // model.pieces**2
    shares = simd.empty_rows(2 * blocks * model.pieces * len(fewest))
    return Bounded(generator, blocks, fewest, pairs, shares, unshared(model.most_moves, bool))


@lru_cache(maxsize=16)
def _tables(model: Model) -> tuple[Array, Array]:
    cells, pieces = model.cells, model.pieces
    fewest = np.full((cells + 1, cells + 1), _BYTE_MAX // pieces)
    for cell, rays in enumerate(model.rays):
        fewest[cell, np.ravel(rays)] = 1
    fewest = fewest[:cells, :cells].copy()
    np.fill_diagonal(fewest, 0)
    for via in range(cells):  # Floyd-Warshall
        np.minimum(fewest, fewest[:, via, None] + fewest[via], out=fewest)

    matchings = list(permutations(range(pieces)))
    matchings += matchings[:1] * (-len(matchings) % simd.BYTES)  # whole blocks
    goals = np.array(matchings).reshape(-1, simd.BYTES, pieces).transpose(0, 2, 1)
    paired = goals[:, :, None] == np.arange(pieces)[:, None]  # [block, piece, goal, matching]
    return fewest, (255 * paired).astype(np.uint8, "C").view(np.int64).reshape(-1, simd.WORDS)


@inlined
def aim_at(bound: Bounded, side: int, goal_cells: Array) -> None:
    """Fill one side's `shares` for the position that it is heading for."""
    size, pieces = len(bound.fewest), len(goal_cells)
    for row in range(bound.blocks * pieces):
        for cell in range(size):
            share = simd.broadcast(0)
            for goal in range(pieces):
                moves = simd.broadcast(bound.fewest[goal_cells[goal], cell] * _ONES)
                paired = simd.load(bound.pairs, row * pieces + goal)
                share = simd.add(share, simd.overlap(moves, paired))
            simd.store(bound.shares, (side * bound.blocks * pieces + row) * size + cell, share)


@inlined
def prune(bound: Bounded, side: int, count: int, moves_left: int) -> int:
    """Keep those of the listed moves after which the goal might be reached in time; count them."""
    cells, _, movers, landings, _, _ = bound.generator.scratch
    size, shares, in_time = len(bound.fewest), bound.shares, bound.in_time
    for block in range(bound.blocks):
        first = (side * bound.blocks + block) * len(cells) * size
        # Biased so that a byte's top bit says that its matching costs too much.
        costs = simd.broadcast((_BYTE_MAX - min(moves_left, _BYTE_MAX)) * _ONES)
        for piece in range(len(cells)):
            costs = simd.add(costs, simd.load(shares, first + piece * size + cells[piece]))
        for move in range(count):
            piece = movers[move]
            row = first + piece * size
            others = simd.subtract(costs, simd.load(shares, row + cells[piece]))
            after = simd.add(others, simd.load(shares, row + landings[move]))
            in_time[move] |= simd.any_byte_below_128(after)
    kept = 0
    for move in range(count):
        movers[unsigned(kept)], landings[unsigned(kept)] = movers[move], landings[move]
        kept += in_time[move]
        in_time[move] = False
    return kept
