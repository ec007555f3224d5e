"""What is on a board: the one description that every picture of a position is drawn from."""

from typing import NamedTuple

from hopgraph.model.board import WALL, Board, Square


class Piece(NamedTuple):
    mark: str
    kind: int  # pieces of one kind are interchangeable, and are drawn in one colour
    squares: tuple[Square, ...]  # the anchor first
    moved: bool = False


class Effects(NamedTuple):
    """What a drawn move does besides moving its mover. These become the fields of a Scene."""

    pushed: tuple[tuple[Square, Square], ...]
    taken: tuple[Piece, ...]
    walk: tuple[tuple[Square, Square], ...]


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


def squares_drawn(board: Board, is_hexagonal: bool) -> list[Square]:
    """On hexagons, walls at the ends of a row only pad a shape to a rhombus, and are omitted."""
    padding = WALL * is_hexagonal
    return [
        (row, col + 1)
        for row, marks in enumerate(board.marks, 1)
        for col in range(len(marks) - len(marks.lstrip(padding)), len(marks.rstrip(padding)))
    ]
