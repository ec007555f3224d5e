"""The rules as arrays, so that no kernel knows a board size or a piece count."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.puzzle.rules import Rules


class Tables(NamedTuple):
    near: Array  # [cell, direction]: see puzzle.moves.Rays
    far: Array
    chain: bool
    binomials: Array  # [piece, cell]: see puzzle.ids.Binomials


class Scratch(NamedTuple):
    """One thread's working space for one position at a time."""

    cells: Array  # the pieces, ascending
    occupied: Array  # a mark for each cell; between calls only the always-blocked cell has one
    movers: Array  # for each legal move: which piece, ...
    landings: Array  # ... the cell where it stops, ...
    targets: Array  # ... and room for the state that results


@lru_cache(maxsize=16)
def tables_for(rules: Rules) -> Tables:
    rays = np.array(rules._rays, np.uint16)
    near, far = rays[:, :, 0].copy(), rays[:, :, 1].copy()
    return Tables(near, far, rules.jumps == "chain", np.array(rules._binomials, np.int64))


def most_moves(rules: Rules) -> int:
    """No position has more legal moves than this."""
    empty = len(rules.board.squares) - rules.pieces
    return rules.pieces * (empty if rules.jumps == "chain" else min(empty, rules.directions))


def scratch_for(rules: Rules) -> Scratch:
    occupied = private(len(rules.board.squares) + 1, np.uint8)
    occupied[-1] = 1
    room = most_moves(rules) + 1  # the generator writes one entry ahead
    return Scratch(
        private(rules.pieces, np.uint16),
        occupied,
        private(room, np.uint16),
        private(room, np.uint16),
        private(room, np.int64),
    )


def private(size: int, dtype: type) -> Array:
    """Zeros that share no cache line with another thread's, which would slow both threads."""
    return np.zeros(size + 256, dtype)[128 : 128 + size]
