"""Many keys at once, each as a row of words. `model.keys` is the definition."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.model.keys import WORD
from hopgraph.model.model import Model
from hopgraph.model.symmetry import Symmetry


class Fields(NamedTuple):
    """A `KeyLayout`, for the kernels."""

    word: Array  # [piece]: the word that has its cell, ...
    shift: Array  # ... and the lowest bit there
    mask: int  # a field's bits
    first_mask_word: int
    bit_of: Array  # [placement]: its bit in a key, if its kind varies in number
    placement_of: Array  # [bit]: the reverse


@lru_cache(maxsize=16)
def fields_of(model: Model) -> Fields:
    layout, cells = model.key_layout, np.arange(model.cells)
    bit_of = np.zeros(len(model.kinds) * model.cells if model.varying else 0, np.int64)
    placement_of = np.zeros(WORD * layout.words, np.int64)
    for kind, first in layout.masks.items():
        bit_of[kind * model.cells + cells] = first + cells
        placement_of[first + cells] = kind * model.cells + cells
    word, shift = np.divmod(np.array(layout.fields, np.int64), WORD)
    mask = (1 << layout.field_bits) - 1
    return Fields(word, shift, mask, layout.field_words, bit_of, placement_of)


def as_rows(keys: Iterable[int], words: int) -> Array:
    joined = b"".join([key.to_bytes(8 * words, "little") for key in keys])
    return np.frombuffer(joined, "<i8").astype(np.int64).reshape(-1, words)


def as_number(words: Array) -> int:
    return int.from_bytes(words.astype("<i8").tobytes(), "little")


def cells_in(model: Model, keys: Array) -> Array:
    """[key, piece]: the cells of the pieces that are always in play."""
    fields = fields_of(model)
    cells = np.empty((len(keys), model.pieces), np.uint16)
    for piece, (word, shift) in enumerate(zip(fields.word, fields.shift, strict=True)):
        cells[:, piece] = keys[:, word] >> shift & fields.mask
    return cells


def mask_words(model: Model, keys: Array, kind: int) -> Array:
    """[key, word]: a view of the mask of a kind that varies in number."""
    first = model.key_layout.masks[kind] // WORD
    return keys[:, first : first + model.key_layout.mask_words]


def flags_in(model: Model, keys: Array, kind: int) -> Array:
    """[key, cell]: the same mask, with a byte for each bit."""
    as_bytes = mask_words(model, keys, kind).astype("<i8", order="C").view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=model.cells, bitorder="little")


def masks_in(model: Model, keys: Array) -> dict[int, Array]:
    """For each kind that varies, each key's mask as one of Python's integers."""
    masks: dict[int, Any] = {}
    for kind in model.varying:
        words = mask_words(model, keys, kind).astype(np.uint64).astype(object)
        masks[kind] = sum(word << WORD * at for at, word in enumerate(words.T))
    return masks


def keys_of(model: Model, cells: Array, flags: dict[int, Array]) -> Array:
    """The reverse of `cells_in`, and of `flags_in` for each kind that varies."""
    fields = fields_of(model)
    keys = np.zeros((len(cells), model.key_layout.words), np.int64)
    for piece, (word, shift) in enumerate(zip(fields.word, fields.shift, strict=True)):
        keys[:, word] |= cells[:, piece].astype(np.int64) << shift
    for kind, held in flags.items():
        padded = np.zeros((len(cells), WORD * model.key_layout.mask_words), np.uint8)
        padded[:, : model.cells] = held
        packed = np.packbits(padded, axis=1, bitorder="little")
        mask_words(model, keys, kind)[:] = packed.view("<i8")
    return keys


def turned_keys(model: Model, symmetries: Sequence[Symmetry]) -> SymmetryTable:
    """What each placement becomes. A piece that fits nowhere is left alone."""
    turned = np.tile(np.arange(len(model.kinds) * model.cells), (len(symmetries), 1))
    for row, symmetry in zip(turned, symmetries, strict=True):
        for kind, anchors in enumerate(model.anchors):
            images = np.array(symmetry.anchors[kind])[anchors]
            row[kind * model.cells + np.array(anchors)] = (
                symmetry.kinds[kind] * model.cells + images
            )
    return SymmetryTable(
        turned[:, None].astype(np.uint32),
        np.zeros((len(symmetries), 0), np.uint16),
        np.zeros((0, 0), np.int64),
    )


def image(model: Model, keys: Array, turned: Array) -> Array:
    """The keys under a symmetry of `turned_keys`. Placements ascend in the pieces' order."""
    placements = cells_in(model, keys) + np.array(model.kind_of, np.int64) * model.cells
    cell_after = turned.reshape(-1, model.cells) % model.cells
    flags = {
        kind: flags_in(model, keys, kind)[:, cell_after[kind].argsort()] for kind in model.varying
    }
    return keys_of(model, np.sort(turned[placements], axis=1) % model.cells, flags)
