"""Keys: the form of a wide state, whose rank would not fit in 63 bits.

A key is a number of several 64-bit words. Each piece that is always in play has a field for its
cell, which never spans two words. Then each kind that varies in number has the mask of its cells.
"""

from collections.abc import Sequence

from hopgraph.model.moves import cells_in

WORD = 64


class KeyLayout:
    """Where the parts of one puzzle's keys are, in bits from the lowest."""

    def __init__(self, cells: int, kind_of: Sequence[int], varying: Sequence[int]) -> None:
        self._cells, self._kind_of = cells, kind_of
        self.field_bits = max((cells - 1).bit_length(), 1)
        per_word = WORD // self.field_bits
        self.fields = [
            piece // per_word * WORD + piece % per_word * self.field_bits
            for piece in range(len(kind_of))
        ]
        self.field_words, self.mask_words = -(-len(kind_of) // per_word), -(-cells // WORD)
        self.masks = {
            kind: WORD * (self.field_words + index * self.mask_words)
            for index, kind in enumerate(varying)
        }
        self.words = self.field_words + len(varying) * self.mask_words

    def key_of(self, placements: int) -> int:
        fields, key = iter(self.fields), 0
        for bit in cells_in(placements):
            kind, cell = divmod(bit, self._cells)
            key |= 1 << self.masks[kind] + cell if kind in self.masks else cell << next(fields)
        return key

    def placements_of(self, key: int) -> int:
        cells, placements = self._cells, 0
        for kind, field in zip(self._kind_of, self.fields, strict=True):
            placements |= 1 << kind * cells + (key >> field) % (1 << self.field_bits)
        for kind, first in self.masks.items():
            placements |= (key >> first) % (1 << cells) << kind * cells
        return placements
