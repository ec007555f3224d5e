"""A table of drawn moves as arrays. A position is its placements, in 64-bit words."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hopgraph.arrays import Array
from hopgraph.errors import over_budget
from hopgraph.kernels import simd
from hopgraph.kernels.numbering import (
    Numbering,
    Scratch,
    SymmetryTable,
    numbering_for,
    scratch_for,
    unshared,
)
from hopgraph.model.model import Model
from hopgraph.model.symmetry import Symmetry
from hopgraph.model.table_model import TableModel
from hopgraph.model.target import Pattern

T = TypeVar("T")

CARE, WANT, FLIP = range(3)
DELTA, RERANKS, ORIGIN, LANDING, NAME = range(5)
PASSED, RESULTS = range(2)
STATUS, ALLOWANCE, STAMP, IMAGES_STAMP = range(4)
FINE, CROWDED, SPENT = range(3)

_FIRST_ROOM, _GROWTH = 1 << 10, 16


class Placements(NamedTuple):
    """What turns placements into an id, beside the `Numbering` of the pieces always in play."""

    cells: int
    cell_of: Array  # [placement]
    piece_of: Array  # [placement]: the first piece of its kind, or -1 if the kind varies in number
    weight_of: Array  # [placement]: what it adds to a rank, if it is alone in its kind or varies
    offsets: Array  # [piece]: its kind's first placement
    varying: Array  # a row of (first placement, radix) for each kind that varies


class Rows(NamedTuple):
    """`model.table.Row`s and their reverses, in four phases: by side, and then by being free."""

    first: Array  # [phase, placement]: where the rows with this mover begin
    movers: Array  # [phase, word]: the placements that have any
    masks: Array  # [row, CARE | WANT | FLIP, word]
    facts: Array  # [row, ...]: what it adds to an id, unless it RERANKS like pieces; and its move
    is_directed: bool
    is_backward: bool
    has_free: bool
    may_repeat: bool  # whether two runs of rows can have one result
    is_hashed: bool  # whether the states are wide, so that the "ids" in `Lists` are only hashes


class Lists(NamedTuple):
    """Two lists of distinct positions: those that free moves have PASSED, and the RESULTS."""

    ids: Array  # [list, entry]
    words: Array  # [list, entry, word]
    rows: Array  # [list, entry]: the row that led there
    slots: Array  # [list, slot, (stamp, id)]: a hash table, in which old stamps are empty slots
    entries: Array  # [list, slot]: for a hash, the entry whose words tell if a state is the same


class Rewriters(NamedTuple):
    """Drawn moves: see model.table_model."""

    numbering: Numbering
    scratch: Scratch
    patterns: Array  # [pattern, required | forbidden | counted, word]
    totals: Array  # [pattern]
    placements: Placements
    rows: Rows
    lists: Lists
    meter: Array  # the STATUS, the ALLOWANCE for free moves, and a STAMP for each position
    likely: Array  # room for the number of every row
    spare: Array  # the words of one position
    images: Array  # one row of lanes: the ids of the images of the position being expanded


def rewriters_for(model: TableModel, patterns: Sequence[Pattern]) -> Rewriters:
    room = _FIRST_ROOM if model.drawn.free else model.most_moves + 1
    meter = unshared(4, np.int64)
    meter[ALLOWANCE] = 1 << 62
    masks = as_words(model, (mask for pattern in patterns for mask in pattern[:3]))
    return Rewriters(
        numbering_for(model),
        scratch_for(model, room),
        masks.reshape(-1, 3, masks.shape[1]),
        np.array([pattern.total for pattern in patterns], np.int64),
        _placements(model),
        _rows(model),
        _lists(room, masks.shape[1]),
        meter,
        np.empty(len(model.rows) + 1, np.uint32),
        unshared(masks.shape[1], np.int64),
        unshared(simd.WORDS, np.int64).reshape(1, -1),
    )


def with_lists(generator: Any, max_states: int, work: Callable[[Any], T]) -> T:
    """`work(generator)`, done again with longer lists whenever free moves fill them.

    Free moves may pass through a state for each cell of the board at no cost, as one piece that
    walks does. Any further states count against `max_states`.
    """
    while isinstance(generator, Rewriters):
        generator.meter[STATUS], generator.meter[ALLOWANCE] = FINE, min(max_states, 1 << 62)
        result, room = work(generator), len(generator.scratch.targets)
        if generator.meter[STATUS] == FINE:
            return result
        if generator.meter[STATUS] == SPENT or room > max_states + generator.placements.cells:
            raise over_budget("following the free moves", max_states)
        room = min(room * _GROWTH, max_states + generator.placements.cells + 1)
        scratch = generator.scratch._replace(targets=np.empty(room, np.int64))
        generator = generator._replace(scratch=scratch, lists=_lists(room, len(generator.spare)))
    return work(generator)


def turned_placements(model: TableModel, symmetries: Sequence[Symmetry]) -> SymmetryTable:
    bits, table = len(model.kinds) * model.cells, _placements(model)
    turned = np.tile(np.arange(bits), (simd.WORDS, 1))  # spare lanes hold the identity
    for row, symmetry in zip(turned, symmetries, strict=False):
        row += np.ravel(symmetry.anchors) - table.cell_of
    is_sum = all(kind.count <= 1 for kind in model.kinds)
    return SymmetryTable(
        turned[: len(symmetries), None].astype(np.uint32),
        np.zeros((len(symmetries), 0), np.uint16),
        table.weight_of[turned.T[: bits * is_sum]].copy(order="C"),
    )


def as_words(model: Model, masks: Iterable[int]) -> Array:
    words = (len(model.kinds) * model.cells + 63) // 64
    joined = b"".join([mask.to_bytes(8 * words, "little") for mask in masks])
    return np.frombuffer(joined, "<i8").astype(np.int64).reshape(-1, words)


@lru_cache(maxsize=16)
def _placements(model: TableModel) -> Placements:
    cells, kinds = model.cells, list(zip(model.kinds, model.radixes, model.spans, strict=True))
    if model.is_wide:  # Zobrist hashing: any sum of these is nearly sure to differ from any other
        weights, varying = _hashes(len(kinds) * cells), []
    else:
        weights = [
            radix << cell if kind.varies else radix * cell * (kind.count == 1)
            for kind, radix, _ in kinds
            for cell in range(cells)
        ]
        varying = [(kind * cells, model.radixes[kind]) for kind in model.varying]
    return Placements(
        cells,
        np.tile(np.arange(cells), len(kinds)),
        np.repeat([-1 if kind.varies else span.start for kind, _, span in kinds], cells),
        np.array(weights, np.int64),
        np.array(model.kind_of, np.int64) * cells,
        np.array(varying, np.int64).reshape(-1, 2),
    )


def _hashes(count: int) -> list[int]:
    random = Random(0)
    return [random.getrandbits(48) for _ in range(count)]


@lru_cache(maxsize=16)
def _rows(model: TableModel) -> Rows:
    table, bits = _placements(model), len(model.kinds) * model.cells
    masks = as_words(model, (mask for row in model.rows for mask in row[:3]))
    masks = masks.reshape(-1, 3, masks.shape[1])
    origin, landing, name, is_free = (
        np.array([row[3:] for row in model.rows], np.int64).reshape(-1, 4).T
    )
    row, bit = np.nonzero(_unpacked(masks[:, FLIP]))
    is_left = masks[row, WANT, bit >> 6] >> (bit & 63) & 1
    delta, reranks = np.zeros((2, len(masks)), np.int64)
    np.add.at(delta, row, table.weight_of[bit] * (1 - 2 * is_left))
    are_alike = [kind.count > 1 and not model.is_wide for kind in model.kinds]
    reranks[row[np.repeat(are_alike, model.cells)[bit]]] = 1

    reverses = masks.copy()
    reverses[:, WANT] ^= masks[:, FLIP]
    ends = table.cell_of[origin], table.cell_of[landing]
    facts = np.hstack(([delta, reranks, *ends, name], [-delta, reranks, *ends[::-1], name])).T
    keys = np.concatenate((is_free * bits + origin, (2 + is_free) * bits + landing))
    order = np.argsort(keys, kind="stable")
    first = keys[order].searchsorted(np.arange(4)[:, None] * bits + np.arange(bits + 1))
    movers = np.zeros((4, 64 * masks.shape[2]), bool)
    movers[:, :bits] = np.diff(first) > 0
    return Rows(
        first,
        np.packbits(movers, axis=1, bitorder="little").view(np.int64),
        np.concatenate((masks, reverses))[order],
        np.ascontiguousarray(facts[order]),
        model.directed,
        model.is_backward,
        bool(model.drawn.free),
        bool(model.drawn.free) or len({(r.flip, r.want & r.flip) for r in model.rows}) < len(masks),
        model.is_wide,
    )


def _unpacked(words: Array) -> Array:
    return np.unpackbits(words.copy().view(np.uint8), axis=1, bitorder="little")


def _lists(room: int, words: int) -> Lists:
    slots = 1 << (room * 3 // 2).bit_length()
    return Lists(
        np.empty((2, room), np.int64),
        np.empty((2, room, words), np.int64),
        np.empty((2, room), np.uint32),
        np.zeros((2, slots, 2), np.int64),
        np.empty((2, slots), np.uint32),
    )
