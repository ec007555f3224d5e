"""The rotations and reflections that change neither the board, the directions nor the pieces.

They are only those of the square grid, even with six directions. The bound for chained jumps scores
each cell by its progress, and a hexagonal rotation that fixes both ends may not keep those scores.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from hopgraph.model.board import Board, Square
from hopgraph.model.kinds import Kind, Offset, line_of, shape_of


class Symmetry(NamedTuple):
    """A rotation may turn upright blocks into flat ones. Colours are never exchanged."""

    kinds: tuple[int, ...]  # what each kind becomes
    anchors: tuple[tuple[int, ...], ...]  # for each kind and cell, where its anchor goes


def symmetries(
    board: Board, offsets: Sequence[Offset], kinds: Sequence[Kind]
) -> tuple[Symmetry, ...]:
    """The distinct symmetries, the identity first."""
    found = (
        _symmetry(board, offsets, kinds, *turn) for turn in product((False, True), (1, -1), (1, -1))
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _symmetry(
    board: Board,
    offsets: Sequence[Offset],
    kinds: Sequence[Kind],
    transpose: bool,
    down: int,
    right: int,
) -> Symmetry | None:
    def turn(row: int, col: int) -> Square:
        return (col * down, row * right) if transpose else (row * down, col * right)

    def image(square: Square) -> Square:
        row, col = turn(*square)  # a negative coordinate counts from the far edge
        return row % (board.rows + 1), col % (board.cols + 1)

    def turned(kind: Kind) -> Kind:
        shape = shape_of(turn(*offset) for offset in kind.shape)
        line = kind.line and line_of(shape, image((kind.line, kind.line)))
        return _identity(replace(kind, shape=shape, line=line))

    squares = product(range(1, board.rows + 1), range(1, board.cols + 1))
    identities = list(map(_identity, kinds))
    if (
        (transpose and board.rows != board.cols)
        or {turn(*offset) for offset in offsets} != set(offsets)
        or any(turned(kind) not in identities for kind in kinds)
        or any(board.mark(*image(square)) != board.mark(*square) for square in squares)
    ):
        return None
    return Symmetry(
        tuple(identities.index(turned(kind)) for kind in kinds),
        tuple(
            # Where a piece does not fit, the entry is never read.
            tuple(board.cells.get(min(map(image, kind.squares_at(at))), 0) for at in board.squares)
            for kind in kinds
        ),
    )


def _identity(kind: Kind) -> Kind:
    """What tells a kind from the others. Interchangeable blocks have only shape and number."""
    anonymous = kind.style == "blocks" and not kind.distinct
    return replace(kind, marks="?" * len(kind.marks)) if anonymous else kind
