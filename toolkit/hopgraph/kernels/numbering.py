"""The arrays that every family of move generator has: those for ids, and its working space."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.model.model import Model


class Numbering(NamedTuple):
    """See model.ids. The pieces of one kind are those from `first[piece]` up to `end[piece]`."""

    weights: Array  # [piece, cell]; a wide model has none
    lowest: Array  # [weight]: the cell of the first piece, whose weights are just 0, 1, 2...
    first: Array
    end: Array


class Scratch(NamedTuple):
    """One thread's working space for one position at a time."""

    cells: Array  # each piece's anchor
    occupied: Array  # a flag for each cell; between calls only the always-blocked cell has one
    movers: Array  # for each legal move: which piece, ...
    landings: Array  # ... the cell where it stops, ...
    kinds: Array  # ... STEP, JUMP or SLIDE, ...
    targets: Array  # ... and room for the state that results


class SymmetryTable(NamedTuple):
    """Some of a model's symmetries, as arrays: see model.symmetry."""

    anchors: Array  # [symmetry, piece, cell]; for drawn moves and keys, [symmetry, 0, placement]
    first: Array  # [symmetry, piece]: the first piece of the kind that it becomes
    weights: Array  # [placement, symmetry] if an id is a sum with a weight for each; else empty


@lru_cache(maxsize=16)
def numbering_for(model: Model) -> Numbering:
    spans = [model.spans[kind] for kind in model.kind_of]
    return Numbering(
        np.array(() if model.is_wide else model.weights, np.int64).reshape(-1, model.cells + 1),
        np.array(model.anchors[0], np.uint16),
        np.array([span.start for span in spans], np.uint16),
        np.array([span.stop for span in spans], np.uint16),
    )


def unshared(size: int, dtype: type) -> Array:
    """Zeros that share no cache line with another thread's, which would slow both threads."""
    return np.zeros(size + 256, dtype)[128 : 128 + size]


def scratch_for(model: Model, moves: int) -> Scratch:
    occupied = unshared(model.cells + 1, np.uint8)
    occupied[-1] = 1
    per_move = (unshared(moves, dtype) for dtype in (np.uint16, np.uint16, np.uint8, np.int64))
    return Scratch(unshared(model.pieces, np.uint16), occupied, *per_move)
