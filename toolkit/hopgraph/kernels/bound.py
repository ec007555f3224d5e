"""A lower bound on the moves left, which lets a search with a limit drop most of its states.

A piece needs at least as many moves as it would if there were always something to jump over, and
each piece must end on its own goal cell. So the cheapest matching of pieces to goal cells never
overestimates. It also changes by at most one a move, so no state on a short enough path is dropped.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.jit import inlined
from hopgraph.kernels.tables import private
from hopgraph.puzzle.rules import Rules

_NEVER = 1 << 20
_MOST_PIECES = 7  # the work for each state doubles with every piece


class Bound(NamedTuple):
    """One thread's working space. Sets of goal cells are bit masks."""

    fewest: Array  # [cell, cell]: the fewest moves for one piece
    ends: Array  # [side, piece]: the cells that each side of the search is heading for
    splits: Array  # rows of (piece, goal, set): a set of `piece` goal cells, without `goal`
    head: Array  # [set]: the cheapest matching of the first pieces to this set
    tail: Array  # [set]: the same for the last pieces
    others: Array  # [piece, goal]: the cheapest matching of all other pieces to all other goals


def helps(rules: Rules) -> bool:
    """Whether the bound holds and pays. A chain can cross the board, so it does not hold there."""
    return rules.jumps != "chain" and rules.pieces <= _MOST_PIECES


def bound_for(rules: Rules | None) -> Bound:
    """Working space for these rules, or with None the empty Bound, which drops nothing."""
    k = rules.pieces if rules else 0
    splits = [
        (subset.bit_count(), goal, subset)
        for subset in range(1 << k)
        for goal in range(k)
        if not subset >> goal & 1
    ]
    return Bound(
        _fewest_moves(rules) if rules else np.zeros((0, 0), np.int32),
        private(2 * k, np.uint16).reshape(2, k),
        np.array(splits, np.uint16).reshape(-1, 3),
        private(1 << k, np.int32),
        private(1 << k, np.int32),
        private(k * k, np.int32).reshape(k, k),
    )


@lru_cache(maxsize=16)
def _fewest_moves(rules: Rules) -> Array:
    cells = len(rules._rays)
    fewest = np.full((cells + 1, cells + 1), _NEVER, np.int32)
    for cell, rays in enumerate(rules._rays):
        fewest[cell, np.ravel(rays)] = 1
    fewest = fewest[:cells, :cells].copy()
    np.fill_diagonal(fewest, 0)
    for via in range(cells):  # Floyd-Warshall
        np.minimum(fewest, fewest[:, via, None] + fewest[via], out=fewest)
    return fewest


@inlined
def prepare(bound: Bound, cells: Array, side: int) -> None:
    """Fill `others` for one position, after which each of its moves is bounded in k steps."""
    fewest, ends, splits, head, tail, others = bound
    last, everything = len(cells) - 1, len(head) - 1
    for subset in range(1, len(head)):
        head[subset] = tail[subset] = _NEVER
    for row in range(len(splits)):  # a set comes before its supersets
        piece, goal, subset = splits[row, 0], splits[row, 1], splits[row, 2]
        larger, costs = subset | 1 << goal, fewest[ends[side, goal]]
        head[larger] = min(head[larger], head[subset] + costs[cells[piece]])
        tail[larger] = min(tail[larger], tail[subset] + costs[cells[last - piece]])
        others[piece, goal] = _NEVER
    for row in range(len(splits)):
        piece, goal, subset = splits[row, 0], splits[row, 1], splits[row, 2]
        rest = everything ^ subset ^ 1 << goal
        others[piece, goal] = min(others[piece, goal], head[subset] + tail[rest])


@inlined
def after_move(bound: Bound, side: int, piece: int, landing: int) -> int:
    """The bound for the prepared position with one piece moved."""
    least = _NEVER
    for goal, end in enumerate(bound.ends[side]):
        least = min(least, bound.others[piece, goal] + bound.fewest[end, landing])
    return least
