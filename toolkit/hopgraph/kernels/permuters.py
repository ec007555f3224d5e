"""The compiled generator of moves that permute the squares. `model.permuted` is its definition."""

from typing import Any

from hopgraph.arrays import Array
from hopgraph.kernels.bits import count_bits, lowest_bit
from hopgraph.kernels.generators import describe, image_after, least_after, moves_from, target_of
from hopgraph.kernels.jit import implements, inlined, kernel, unsigned
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.permutation_tables import EMPTY as EMPTY, Permuters

_WORD = 64


@implements(moves_from, Permuters)
def _permutations(generator: Permuters, state: int, side: int) -> int:
    ranks, count = generator.ranks, 0
    read_cells(generator, state)
    for move in range(len(generator.names)):
        rank = _rank(generator, generator.moves[unsigned(side), move])
        earlier = 0 if generator.may_repeat else count
        while earlier < count and ranks[unsigned(earlier)] != rank:
            earlier += 1
        ranks[unsigned(count)], generator.listed[unsigned(count)] = rank, move
        count += (earlier == count) & (rank != state)
    return count


@implements(target_of, Permuters)
def _result(generator: Permuters, state: int, move: int) -> int:
    return generator.ranks[unsigned(move)]  # type: ignore[no-any-return]


@implements(describe, Permuters)
def _name(generator: Permuters, move: int) -> tuple[int, int, int]:
    return -1, -1, generator.names[generator.listed[move]]


@implements(least_after, Permuters)
def _least(generator: Permuters, symmetries: SymmetryTable, state: int, move: int) -> int:
    least = target_of(generator, state, move)
    for symmetry in range(len(symmetries.first)):
        least = min(least, image_after(generator, symmetries, symmetry, move))
    return least


@implements(image_after, Permuters)
def _image_after(generator: Permuters, symmetries: SymmetryTable, symmetry: int, move: int) -> int:
    """A symmetry is one more permutation. Only moves on side 0 are asked about."""
    moved, turned = generator.moves[0, generator.listed[move]], symmetries.anchors[symmetry, 0]
    for cell in range(len(moved)):
        generator.free[cell] = turned[moved[cell]]
    return _rank(generator, generator.free)


@inlined
def read_cells(generator: Permuters, state: int) -> None:
    """Decode a state id into `scratch.cells`: first to places, and then those to cells."""
    cells, free, starts = generator.scratch.cells, generator.free, generator.starts
    for kind in range(len(starts) - 2, -1, -1):
        first, end = starts[unsigned(kind)], starts[unsigned(kind + 1)]
        place = len(free) - first  # the places of a kind descend from its last piece
        for piece in range(end - 1, first - 1, -1):
            row = generator.numbering.weights[unsigned(piece)]
            place = state // row[1] if end - first == 1 else place - 1
            while row[unsigned(place)] > state:
                place -= 1
            cells[unsigned(piece)], state = place, state - row[unsigned(place)]
    if len(free) <= _WORD:
        _places_to_cells(generator)
        return
    for cell in range(len(free)):
        free[cell] = cell
    for kind in range(len(starts) - 1):
        piece, end = starts[kind], starts[kind + 1]
        kept = first = cells[unsigned(piece)] + 0
        for place in range(first, len(free) - piece):
            if piece < end and cells[unsigned(piece)] == place:
                cells[unsigned(piece)], piece = free[unsigned(place)], piece + 1
            else:
                free[unsigned(kept)], kept = free[unsigned(place)], kept + 1


@inlined
def _places_to_cells(generator: Permuters) -> None:
    """The same on a board that fits in a word, where the free cells are a mask."""
    cells, starts, free = generator.scratch.cells, generator.starts, -1
    for kind in range(len(starts) - 1):
        onward, place, piece = free, 0, starts[kind]
        while piece < starts[kind + 1]:
            while place < cells[unsigned(piece)]:
                onward, place = onward & onward - 1, place + 1
            cells[unsigned(piece)], free = lowest_bit(onward), free ^ onward & -onward
            piece += 1


@inlined
def _rank(generator: Permuters, to: Array) -> int:
    """The id of `scratch.cells` after a permutation.

    A piece's place is its cell, less the cells below that earlier kinds have taken. On a board that
    fits in a word, one population count gives those.
    """
    if len(to) > _WORD:
        return _rank_by_labels(generator, to)
    cells, weights = generator.scratch.cells, generator.numbering.weights
    state = taken = 0
    if generator.are_distinct:
        for piece in range(generator.ranked):
            cell = to[cells[piece]] + 0
            state += weights[piece, unsigned(cell - count_bits(taken & (1 << cell) - 1))]
            taken |= 1 << cell
        return state
    piece = unsigned(0)
    while piece < unsigned(generator.ranked):
        held, other = 0, unsigned(generator.numbering.end[piece])
        while other > piece:  # LLVM would vectorise a `for`, which is slower for few
            other -= unsigned(1)
            held |= 1 << (to[cells[other]] & 63)
        earlier, taken = taken, taken | held
        while held:
            cell, held = lowest_bit(held), held & held - 1
            state += weights[piece, unsigned(cell - count_bits(earlier & (1 << cell) - 1))]
            piece += unsigned(1)
    return state


@inlined
def _rank_by_labels(generator: Permuters, to: Array) -> int:
    """Go through the cells in order, counting for each kind those that were free for it."""
    piece_of, places, labels, state = generator.counters, generator.places, generator.labels, 0
    label_squares(generator, to)
    for kind in range(len(places)):
        piece_of[kind], places[kind] = generator.starts[kind], 0
    empty = 0  # such a cell is free for every kind
    for cell in range(len(labels)):
        kind, labels[cell] = labels[cell] + 0, EMPTY
        if kind == EMPTY:
            empty += 1
            continue
        state += generator.numbering.weights[piece_of[kind], places[kind] + empty]
        piece_of[kind] += 1
        for earlier in range(kind + 1):
            places[earlier] += 1
    return state


@inlined
def label_squares(generator: Permuters, to: Array) -> None:
    """Write each piece's kind in `labels`, on its cell after a permutation."""
    for kind in range(len(generator.starts) - 1):
        for piece in range(generator.starts[kind], generator.starts[kind + 1]):
            generator.labels[to[generator.scratch.cells[unsigned(piece)]]] = kind


@kernel
def list_permuted(
    generator: Any, symmetries: SymmetryTable, states: Array, cells: Array, images: Array
) -> None:
    """As `ids.list_images`."""
    for index in range(len(states)):
        read_cells(generator, states[index])
        for piece in range(cells.shape[1]):
            cells[index, piece] = generator.scratch.cells[piece]
        for symmetry in range(len(images)):
            images[symmetry, index] = _rank(generator, symmetries.anchors[symmetry, 0])
