"""The model as arrays, so that no kernel knows a board, a piece or a puzzle.

Move generators come in a few families. Within one, a puzzle is only data, and compiles nothing.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.key_arrays import Fields, turned_keys
from hopgraph.kernels.numbering import (
    Numbering,
    Scratch,
    SymmetryTable,
    numbering_for,
    scratch_for,
    unshared,
)
from hopgraph.kernels.permutation_tables import Permuters, permuters_for
from hopgraph.kernels.registry import Table
from hopgraph.kernels.rewrite_tables import Rewriters, rewriters_for, turned_placements
from hopgraph.model.model import Model
from hopgraph.model.symmetry import Symmetry
from hopgraph.model.table_model import TableModel
from hopgraph.model.target import Pattern

STEP, JUMP, SLIDE = range(3)  # as in model.moves.MOVE_KINDS
ONE_STEP, STRAIGHT, ANY_ROUTE = range(3)


class Hoppers(NamedTuple):
    """Single squares that step and jump: see model.moves.hops."""

    numbering: Numbering
    scratch: Scratch
    patterns: Array  # see `pattern_table`
    near: Array  # [cell, direction]: see model.moves.Rays
    far: Array
    chain: bool


class Sliders(NamedTuple):
    """Any other pieces and moves: see model.moves.slides and model.moves.jumps."""

    numbering: Numbering
    scratch: Scratch
    patterns: Array
    steps: Array  # [kind, cell, direction]: `near`, less directions that the kind can never take
    near: Array
    far: Array  # has no directions if there are no jumps
    chain: bool
    slides: int
    kind_of: Array  # [piece]
    footprints: Array  # [kind, cell, word]: a bit for each cell covered
    covered: Array  # [word]; between calls only the always-blocked cell's bit is set
    queue: Array


class Wide(NamedTuple):
    """Another generator, whose states are keys in a registry: see model.registry."""

    inner: Hoppers | Sliders | Rewriters | Permuters
    numbering: Numbering  # this and the next are the inner one's
    scratch: Scratch
    fields: Fields
    table: Table


MoveGenerator = Hoppers | Sliders | Rewriters | Permuters | Wide


def generator_for(model: Model, patterns: Sequence[Pattern] = ()) -> MoveGenerator:
    """A move generator for one thread. A search that uses it ends at the `patterns`.

    Run it by `room.with_room`, which also makes it Wide if the model is.
    """
    if isinstance(model, TableModel):
        return rewriters_for(model, patterns)
    scratch = scratch_for(model, model.most_moves + 1)  # a generator may write one entry ahead
    common = numbering_for(model), scratch, pattern_table(model, patterns)
    if model.generators:
        return permuters_for(model, *common)
    near, far = _rays(model)
    if model.only_hops:
        return Hoppers(*common, near, far, model.jumps == "chain")
    steps, footprints = _placements(model)
    covered = unshared(footprints.shape[2], np.int64)
    covered[:] = footprints[0, -1]
    return Sliders(
        *common,
        steps,
        near,
        far if model.jumps != "none" else np.zeros((len(far), 0), np.uint16),
        model.jumps == "chain",
        ("step", "straight", "any").index(model.slides),
        np.array(model.kind_of, np.uint16),
        footprints,
        covered,
        unshared(model.cells + 1, np.uint16),
    )


def symmetry_table(model: Model, symmetries: Sequence[Symmetry]) -> SymmetryTable:
    if model.is_wide:
        return turned_keys(model, symmetries)
    if isinstance(model, TableModel):
        return turned_placements(model, symmetries)
    anchors = [[symmetry.anchors[kind] for kind in model.kind_of] for symmetry in symmetries]
    first = [
        [model.spans[symmetry.kinds[kind]].start for kind in model.kind_of]
        for symmetry in symmetries
    ]
    return SymmetryTable(
        np.array(anchors, np.uint16).reshape(-1, model.pieces, model.cells),
        np.array(first, np.uint16).reshape(-1, model.pieces),
        np.zeros((0, 0), np.int64),
    )


def pattern_table(model: Model, patterns: Sequence[Pattern]) -> Array:
    """[pattern, piece, cell]: penalties, whose sum over the pieces is 0 if those pieces fit."""
    table = np.zeros((len(patterns), model.pieces, model.cells), np.int16)
    for penalties, (required, forbidden, *_) in zip(table, patterns, strict=True):
        size = len(model.kinds) * model.cells
        required &= ~sum(model.placements_by_kind[kind] for kind in model.varying)
        by_kind = _bits(forbidden, size).astype(np.int16) - _bits(required, size)
        penalties[:] = by_kind.reshape(-1, model.cells)[list(model.kind_of)]
        penalties[:1] += required.bit_count()  # each required placement takes one off again
    return table


@lru_cache(maxsize=16)
def _rays(model: Model) -> tuple[Array, Array]:
    rays = np.array(model.rays, np.uint16)
    return rays[:, :, 0].copy(), rays[:, :, 1].copy()


@lru_cache(maxsize=16)
def _placements(model: Model) -> tuple[Array, Array]:
    """The `steps` and `footprints` of Sliders."""
    words, blocked = model.cells // 64 + 1, model.cells
    masks = b"".join(mask.to_bytes(8 * words, "little") for row in model.footprints for mask in row)
    footprints = np.frombuffer(masks, "<i8").reshape(len(model.kinds), -1, words).astype(np.int64)

    near, useful = _rays(model)[0], []
    for anchors in model.anchors:
        fits = np.zeros(blocked + 1, bool)
        fits[anchors] = True
        useful.append(near[:, fits[near[anchors]].any(axis=0)])
    steps = np.full(
        (len(useful), blocked, max(each.shape[1] for each in useful)), blocked, np.uint16
    )
    for kind, each in enumerate(useful):
        steps[kind, :, : each.shape[1]] = each
    return steps, footprints


@lru_cache(maxsize=4)
def _bits(mask: int, size: int) -> Array:
    as_bytes = np.frombuffer(mask.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(as_bytes, count=size, bitorder="little")
