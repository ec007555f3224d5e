"""A lower bound on the moves left, which lets a search with a limit drop most of its states.

A piece needs at least as many moves as it would if there were always something to jump over, and
each piece must end on its own goal cell. So the cheapest matching of pieces to goal cells never
overestimates. It also changes by at most one a move, so no state on a short enough path is dropped.

Every matching has a byte, eight to a word. A move changes one piece's share of each byte, so all
matchings are updated and tested in a few additions: three words' worth for four pieces.
"""

from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.jit import inlined, unsigned
from hopgraph.kernels.tables import private
from hopgraph.puzzle.rules import Rules

_MOST_PIECES = 6  # 720 matchings
_BYTE_MAX = 127  # a byte's top bit is kept free for the test
_ONES = 0x0101010101010101
_TOP_BITS = ~0x7F7F7F7F7F7F7F7F


class Bound(NamedTuple):
    """One thread's working space."""

    fewest: Array  # [cell, cell]: the fewest moves for one piece, capped so that sums fit a byte
    pairs: Array  # [goal, piece and word]: 1 in the bytes of the matchings that pair these two
    shares: Array  # [side, piece and word, cell]: what a piece on this cell adds to each matching
    totals: Array  # [word]: the matchings' costs for one position


def helps(rules: Rules) -> bool:
    """Whether the bound holds and pays. A chain can cross the board, so it does not hold there."""
    return rules.jumps != "chain" and rules.pieces <= _MOST_PIECES


def bound_for(rules: Rules | None) -> Bound:
    """Working space for these rules, or with None the empty Bound, which drops nothing."""
    if rules is None:
        return Bound(*(np.zeros((0,) * dimensions, np.int64) for dimensions in (2, 2, 3, 1)))
    fewest, pairs = _tables(rules)
    shares = np.zeros((2, pairs.shape[1], len(fewest)), np.int64)
    return Bound(fewest, pairs, shares, private(pairs.shape[1] // rules.pieces, np.int64))


@lru_cache(maxsize=16)
def _tables(rules: Rules) -> tuple[Array, Array]:
    cells, pieces = len(rules._rays), rules.pieces
    fewest = np.full((cells + 1, cells + 1), _BYTE_MAX // pieces)
    for cell, rays in enumerate(rules._rays):
        fewest[cell, np.ravel(rays)] = 1
    fewest = fewest[:cells, :cells].copy()
    np.fill_diagonal(fewest, 0)
    for via in range(cells):  # Floyd-Warshall
        np.minimum(fewest, fewest[:, via, None] + fewest[via], out=fewest)

    matchings = list(permutations(range(pieces)))
    matchings += matchings[:1] * (-len(matchings) % 8)  # whole words
    paired = np.arange(pieces)[:, None, None] == np.array(matchings).T  # [goal, piece, matching]
    return fewest, np.ascontiguousarray(paired).view(np.int64).reshape(pieces, -1)


@inlined
def aim(bound: Bound, side: int, goal_cells: Array) -> None:
    """Fill one side's `shares` for the position that it is heading for."""
    for at in range(bound.pairs.shape[1]):
        shares = bound.shares[side, at]
        for cell in range(len(shares)):
            shares[cell] = 0
        for goal, goal_cell in enumerate(goal_cells):
            fewest, paired = bound.fewest[goal_cell], bound.pairs[goal, at]
            for cell in range(len(shares)):  # innermost, so that it vectorises
                shares[cell] += fewest[cell] * paired


@inlined
def prepare(bound: Bound, side: int, cells: Array, moves_left: int) -> None:
    """Fill `totals`, biased so that a byte's top bit says that its matching costs too much."""
    words = len(bound.totals)
    for word in range(words):
        total = (_BYTE_MAX - min(moves_left, _BYTE_MAX)) * _ONES
        for piece, cell in enumerate(cells):
            total += bound.shares[side, unsigned(piece * words + word), cell]
        bound.totals[word] = total


@inlined
def admits(bound: Bound, side: int, piece: int, origin: int, landing: int) -> bool:
    """Whether the prepared position, with one piece moved, might reach its goal in time."""
    words, too_much = len(bound.totals), _TOP_BITS
    for word in range(words):
        shares = bound.shares[side, unsigned(piece * words + word)]
        too_much &= bound.totals[word] + shares[landing] - shares[origin]
    return too_much != _TOP_BITS
