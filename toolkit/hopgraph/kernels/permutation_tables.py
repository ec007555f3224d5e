"""Moves that permute the squares, as arrays."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.numbering import Numbering, Scratch, unshared
from hopgraph.model.model import Model

EMPTY = -1


class Permuters(NamedTuple):
    """See model.permuted. `numbering.weights` go by a piece's place among the free cells."""

    numbering: Numbering
    scratch: Scratch
    patterns: Array
    moves: Array  # [side, move, cell]: each distinct generator, and on side 1 the backward model's
    names: Array  # [move]: an index into the model's `move_names`
    starts: Array  # [kind]: its first piece. One more entry ends the last kind
    ranked: int  # how many pieces add to a rank. On a full board, the last kind adds nothing
    are_distinct: bool  # whether each of those is a kind of its own
    may_repeat: bool  # whether two generators can have one result
    listed: Array  # the generator of each listed move
    ranks: Array  # its result, or for wide states ...
    keys: Array  # ... the words of that
    labels: Array  # [cell]: the kind that stands there; between calls all are EMPTY
    counters: Array  # [kind]: working space, as are the next two
    places: Array  # [kind]
    free: Array  # [cell]


def permuters_for(
    model: Model, numbering: Numbering, scratch: Scratch, patterns: Array
) -> Permuters:
    moves, names = _distinct(model)
    kinds, words = len(model.kinds), model.key_layout.words if model.is_wide else 0
    ranked = model.spans[-1].start if model.pieces == model.cells else model.pieces
    labels = unshared(model.cells, np.int16)
    labels[:] = EMPTY
    return Permuters(
        numbering,
        scratch,
        patterns,
        moves,
        names,
        np.array([*(span.start for span in model.spans), model.pieces], np.int64),
        ranked,
        len(set(model.kind_of[:ranked])) == ranked,
        kinds < model.pieces or model.pieces < model.cells - 1,
        unshared(len(names), np.int64),
        unshared(len(names), np.int64),
        unshared(len(names) * words, np.int64).reshape(len(names), words),
        labels,
        unshared(kinds, np.int64),
        unshared(kinds, np.int64),
        unshared(model.cells, np.uint16),
    )


@lru_cache(maxsize=16)
def _distinct(model: Model) -> tuple[Array, Array]:
    """The `moves` and `names`. Of equal generators, the first is kept."""
    generators = np.array(model.generators, np.int64)
    names = np.sort(np.unique(generators, axis=0, return_index=True)[1]).astype(np.int64)
    both_ways = generators[names], np.array(model.backward.generators)[names]
    return np.array(both_ways, np.uint16), names
