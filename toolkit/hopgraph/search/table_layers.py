"""The breadth-first layers that fill a pattern database, for each way that pieces move."""

import sys
from collections.abc import Iterator, Sequence

import numpy as np

from hopgraph.arrays import Array, chunks
from hopgraph.kernels import gap_tables
from hopgraph.kernels.numbering import unshared
from hopgraph.model.board import Cells
from hopgraph.model.model import Model
from hopgraph.model.moves import mask_of
from hopgraph.search.budget import Budget
from hopgraph.search.wave import Wave

_KEYS_AT_ONCE = 1 << 16


def layers_of(whole: Model, part: Model, home: int, goal: Cells) -> Iterator[Array]:
    """The ids of a part of the pieces, by their moves to its goal."""
    if whole.are_tiles:
        return _layers_with_gap(part, home, sum(range(whole.cells)) - sum(goal))
    if whole.are_shuffled:
        return _layers_by_turns(part, home, whole.backward.generators)
    return _layers_of_wave(part, home)


def _layers_by_turns(model: Model, home: int, turns: Sequence[Sequence[int]]) -> Iterator[Array]:
    """An id has a digit for each piece's cell, so a turn maps each half of it by a small table."""
    digits = np.indices([model.cells] * (half := (model.pieces + 1) // 2)).reshape(half, -1)
    weights = model.cells ** np.arange(half)[::-1]
    lows = [weights @ np.array(turn)[digits] for turn in turns]
    size, seen, ids = model.cells**half, np.zeros(model.id_limit, bool), np.array([home])
    while len(ids):
        seen[ids] = True
        yield ids
        (high, low), reached = np.divmod(ids, size), seen.copy()
        for turned in lows:  # with an odd number of pieces, the high half has a digit to spare
            reached[(turned[high] * size + turned[low]) % model.id_limit] = True
        ids = np.flatnonzero(reached ^ seen)


def _layers_of_wave(model: Model, home: int) -> Iterator[Array]:
    wave = Wave(model, np.array([home]), Budget(sys.maxsize), may_pack=True)
    yield wave.states()
    while wave.advance():
        yield wave.states()


def _layers_with_gap(model: Model, home: int, gap: int) -> Iterator[Array]:
    """An id comes again for each further region that the gap can be in."""
    around = np.array([mask_of({near for near, _ in rays} - {model.cells}) for rays in model.rays])
    reached, cells = np.zeros(model.id_limit, np.int64), unshared(model.pieces, np.int64)
    found = np.empty(_KEYS_AT_ONCE * model.pieces * len(model.offsets), np.int64)
    keys = np.array([home << 6 | gap])
    while len(keys):
        yield keys >> 6
        parts = chunks(keys, _KEYS_AT_ONCE)
        runs = [found[: gap_tables.spread(around, cells, p, reached, found)].copy() for p in parts]
        keys = np.sort(np.concatenate(runs))  # so that the next layer reads the table in order
