"""Moves and symmetries for whole arrays of states."""

from collections.abc import Iterator

import numpy as np

from hopgraph.arrays import Array, chunks, distinct
from hopgraph.kernels import moves
from hopgraph.kernels.tables import most_moves, scratch_for, tables_for
from hopgraph.puzzle.rules import Rules

_ROWS_PER_BATCH = 1 << 18


def batches(rules: Rules, states: Array) -> Iterator[Array]:
    """The states in runs whose moves take a few megabytes."""
    return chunks(states, max(1, _ROWS_PER_BATCH // (most_moves(rules) + 1)))


def expand(rules: Rules, states: Array) -> tuple[Array, Array]:
    """Each state's degree, and rows of (source, target, from cell, to cell) for all the moves."""
    degrees = np.empty(len(states), np.int64)
    rows = np.empty((len(states) * most_moves(rules), 4), np.int64)
    count = moves.expand(tables_for(rules), scratch_for(rules), _plain(states), degrees, rows)
    return degrees, rows[:count]


def neighbours(rules: Rules, states: Array) -> Array:
    """The distinct states one move from any of these, ascending."""
    targets = np.empty(len(states) * most_moves(rules), np.int64)
    count = moves.list_targets(tables_for(rules), scratch_for(rules), _plain(states), targets)
    return distinct(targets[:count])


def cells_and_images(rules: Rules, states: Array) -> tuple[Array, Array]:
    """A row of cells for each state, and a row of image ids for each symmetry."""
    symmetries = np.array(rules._symmetries, np.uint16)
    cells = np.empty((len(states), rules.pieces), np.uint16)
    images = np.empty((len(symmetries), len(states)), np.int64)
    moves.turn(tables_for(rules).binomials, symmetries, _plain(states), cells, images)
    return cells, images


def _plain(states: Array) -> Array:
    """numba compiles a kernel anew for a strided or read-only array, so give it neither."""
    return np.require(states, np.int64, ["C", "W"])
