"""The generator for wide states. It turns an id into a key, and the moves' keys into ids.

The moves themselves are those of the family that would serve the puzzle if its states had ranks.
"""

from hopgraph.arrays import Array
from hopgraph.kernels.bits import lowest_bit
from hopgraph.kernels.generators import describe, inner, least_after, moves_from, target_of
from hopgraph.kernels.ids import fits
from hopgraph.kernels.jit import implements, inlined, unsigned
from hopgraph.kernels.key_arrays import Fields
from hopgraph.kernels.moves import legal_moves
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.permutation_tables import Permuters
from hopgraph.kernels.permuters import EMPTY, label_squares
from hopgraph.kernels.registry import are_same, copy_words, has_room, id_of
from hopgraph.kernels.rewrite_tables import PASSED, RESULTS, Rewriters
from hopgraph.kernels.rewrites import list_results, put, words_fit
from hopgraph.kernels.tables import Hoppers, MoveGenerator, Sliders, Wide


def moves_from_key(generator: MoveGenerator, fields: Fields, key: Array, side: int) -> int:
    """As `moves_from`."""
    raise NotImplementedError("only kernels call this")


def key_after(generator: MoveGenerator, fields: Fields, key: Array, move: int, out: Array) -> None:
    """Write the key after one of the listed moves."""
    raise NotImplementedError("only kernels call this")


def key_fits(generator: MoveGenerator, fields: Fields, key: Array) -> bool:
    """Whether a key fits any of the generator's patterns."""
    raise NotImplementedError("only kernels call this")


@implements(moves_from, Wide)
def _by_key(generator: Wide, state: int, side: int) -> int:
    """Once the table is full no state has moves, so that the kernel soon ends."""
    table = generator.table
    if not has_room(table, 0):
        return 0
    count = moves_from_key(generator.inner, generator.fields, table.keys[unsigned(state)], side)
    return count if has_room(table, count) else 0


@implements(target_of, Wide)
def _registered(generator: Wide, state: int, move: int) -> int:
    table = generator.table
    key_after(generator.inner, generator.fields, table.keys[unsigned(state)], move, table.spare)
    return id_of(table, table.spare)


@implements(least_after, Wide)
def _unfolded(generator: Wide, symmetries: SymmetryTable, state: int, move: int) -> int:
    """`search.expansion` takes the images of keys, a whole array at a time."""
    return target_of(generator, state, move)


@implements(describe, Wide)
def _described(generator: Wide, move: int) -> tuple[int, int, int]:
    return describe(generator.inner, move)


@implements(inner, Wide)
def _wrapped(generator: Wide) -> MoveGenerator:
    return generator.inner


@implements(inner, Hoppers, Sliders, Rewriters, Permuters)
def _itself(generator: MoveGenerator) -> MoveGenerator:
    return generator


@inlined
def _unpack(fields: Fields, key: Array, cells: Array) -> None:
    for piece in range(len(cells)):
        cells[piece] = key[unsigned(fields.word[piece])] >> fields.shift[piece] & fields.mask


@inlined
def _toggle(fields: Fields, key: Array, piece: int, bits: int) -> None:
    key[unsigned(fields.word[unsigned(piece)])] ^= bits << fields.shift[unsigned(piece)]


@inlined
def _clear(words: Array) -> None:
    for word in range(len(words)):
        words[word] = 0


@implements(key_fits, Hoppers, Sliders, Permuters)
def _cells_fit(generator: Hoppers | Sliders | Permuters, fields: Fields, key: Array) -> bool:
    _unpack(fields, key, generator.scratch.cells)
    return fits(generator.patterns, generator.scratch.cells)


@implements(moves_from_key, Hoppers, Sliders)
def _steps(generator: Hoppers | Sliders, fields: Fields, key: Array, side: int) -> int:
    _unpack(fields, key, generator.scratch.cells)
    return legal_moves(generator)


@implements(key_after, Hoppers, Sliders)
def _stepped(
    generator: Hoppers | Sliders, fields: Fields, key: Array, move: int, out: Array
) -> None:
    """The pieces of a kind stay in order, so each that the mover passes shifts by one field."""
    cells, _, movers, landings, _, _ = generator.scratch
    place, target = movers[unsigned(move)] + 0, landings[unsigned(move)] + 0
    first, end = generator.numbering.first[place], generator.numbering.end[place]
    copy_words(key, out)
    while place + 1 < end and cells[place + 1] < target:
        _toggle(fields, out, place, cells[place] + 0 ^ cells[place + 1] + 0)
        place += 1
    while place > first and cells[place - 1] > target:
        _toggle(fields, out, place, cells[place] + 0 ^ cells[place - 1] + 0)
        place -= 1
    _toggle(fields, out, place, cells[place] + 0 ^ target)


@implements(moves_from_key, Permuters)
def _permutations(generator: Permuters, fields: Fields, key: Array, side: int) -> int:
    """Make each move's key at once, since only that tells whether it repeats an earlier move."""
    cells, piece_of, keys, count = generator.scratch.cells, generator.counters, generator.keys, 0
    _unpack(fields, key, cells)
    for move in range(len(generator.names)):
        label_squares(generator, generator.moves[side, move])
        _clear(keys[count])
        for kind in range(len(piece_of)):
            piece_of[kind] = generator.starts[kind]
        for cell in range(len(generator.labels)):
            kind = generator.labels[cell]
            if kind != EMPTY:
                _toggle(fields, keys[count], piece_of[kind], cell)
                piece_of[kind], generator.labels[cell] = piece_of[kind] + 1, EMPTY
        is_new = not are_same(keys[count], key)
        for earlier in range(count if generator.may_repeat else 0):
            is_new &= not are_same(keys[count], keys[earlier])
        generator.listed[count] = move
        count += is_new
    return count


@implements(key_after, Permuters)
def _permuted(generator: Permuters, fields: Fields, key: Array, move: int, out: Array) -> None:
    copy_words(generator.keys[unsigned(move)], out)


@inlined
def _place(generator: Rewriters, fields: Fields, key: Array, words: Array) -> None:
    """As `rewrites.decode`."""
    cells = generator.scratch.cells
    _unpack(fields, key, cells)
    _clear(words)
    for piece in range(len(cells)):
        put(words, generator.placements.offsets[piece] + cells[piece], 1)
    for word in range(fields.first_mask_word, len(key)):
        held = key[word]
        while held:
            put(words, fields.placement_of[64 * word + lowest_bit(held)], 1)
            held &= held - 1


@implements(moves_from_key, Rewriters)
def _rewrites(generator: Rewriters, fields: Fields, key: Array, side: int) -> int:
    """The positions that free moves only pass through get no id."""
    _place(generator, fields, key, generator.lists.words[PASSED, 0])
    return list_results(generator, len(key), side)  # any number will do as the first hash


@implements(key_after, Rewriters)
def _rewritten(generator: Rewriters, fields: Fields, key: Array, move: int, out: Array) -> None:
    """As `rewrites.encode`."""
    words, piece = generator.lists.words[RESULTS, unsigned(move)], 0
    _clear(out)
    for word in range(len(words)):
        held = words[word]
        while held:
            bit, held = unsigned(64 * word + lowest_bit(held)), held & held - 1
            if generator.placements.piece_of[bit] < 0:
                put(out, fields.bit_of[bit], 1)
            else:
                _toggle(fields, out, piece, generator.placements.cell_of[bit])
                piece += 1


@implements(key_fits, Rewriters)
def _placements_fit(generator: Rewriters, fields: Fields, key: Array) -> bool:
    _place(generator, fields, key, generator.spare)
    return words_fit(generator, generator.spare)
