"""What is on a board: the one description that every picture of a position is drawn from."""

from collections.abc import Sequence
from typing import NamedTuple

from hopgraph.model.board import WALL, Board, Cells, Square
from hopgraph.model.directions import NAMED
from hopgraph.model.model import Model
from hopgraph.model.table_model import TableModel


class Piece(NamedTuple):
    mark: str
    kind: int  # pieces of one kind are interchangeable, and are drawn in one colour
    squares: tuple[Square, ...]  # the anchor first
    moved: bool = False


class Scene(NamedTuple):
    board: Board
    pieces: tuple[Piece, ...]
    are_identical: bool  # if so, the pieces need no marks
    route: tuple[Square, ...] = ()  # of the anchor of the piece that has just moved
    is_hexagonal: bool = False  # six directions: each square has six neighbours at one distance
    has_discs: bool = False  # whether a piece of one square is drawn round, and not as a tile
    pushed: tuple[tuple[Square, Square], ...] = ()  # where the move shifted other pieces: from, to
    taken: tuple[Piece, ...] = ()  # the pieces that it removed
    walk: tuple[tuple[Square, Square], ...] = ()  # the free moves before it: from, to

    @property
    def trail(self) -> set[Square]:
        """The squares that the moved piece covered on its way, and that are now empty."""
        passed = {
            (row + square[0] - piece.squares[0][0], col + square[1] - piece.squares[0][1])
            for piece in self.pieces
            if piece.moved
            for square in piece.squares
            for row, col in self.route
        }
        passed.update(*self.walk)
        return passed - {square for piece in self.pieces for square in piece.squares}

    def is_pushed(self, piece: Piece) -> bool:
        return any(piece.squares[0] == to for _, to in self.pushed)

    def rows(self) -> list[str]:
        """The drawing: the board's marks, with the pieces' own on top."""
        marks = list(map(list, self.board.marks))
        for piece in self.pieces:
            for row, col in piece.squares:
                marks[row - 1][col - 1] = piece.mark
        return list(map("".join, marks))


def scene(model: Model, cells: Cells, route: Sequence[Square] = ()) -> Scene:
    """Within a kind, the pieces take its marks in the order of `cells`, sorted or not."""
    anchors = model.board.squares
    pieces = (
        Piece(
            mark,
            kind,
            tuple(model.kinds[kind].squares_at(anchors[cell])),
            moved=anchors[cell] in route[-1:],
        )
        for mark, kind, cell in zip(
            model.marks_in(cells), model.kinds_in(cells), cells, strict=True
        )
    )
    looks = _is_hexagonal(model), has_discs(model)
    return Scene(model.board, tuple(pieces), need_no_marks(model), tuple(route), *looks)


def squares_drawn(board: Board, is_hexagonal: bool) -> list[Square]:
    """On hexagons, walls at the ends of a row only pad a shape to a rhombus, and are omitted."""
    padding = WALL * is_hexagonal
    return [
        (row, col + 1)
        for row, marks in enumerate(board.marks, 1)
        for col in range(len(marks) - len(marks.lstrip(padding)), len(marks.rstrip(padding)))
    ]


def need_no_marks(model: Model) -> bool:
    """Whether the pieces are single squares of one kind, whose number may change."""
    return len(model.kinds) == 1 and model.all_squares


def has_discs(model: Model) -> bool:
    """Pieces that differ and only slide along rows and columns are tiles, as are blocks."""
    only_slide = (
        not isinstance(model, TableModel)
        and model.jumps == "none"
        and set(model.offsets) <= set(NAMED[4])
    )
    return model.are_identical or _is_hexagonal(model) or (model.all_squares and not only_slide)


def _is_hexagonal(model: Model) -> bool:
    return set(model.offsets) == set(NAMED[6])
