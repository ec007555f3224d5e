"""The rotations and reflections that change neither the board nor the directions of movement."""

from itertools import product

from hopgraph.puzzle.board import Board, Square
from hopgraph.puzzle.moves import DIRECTIONS

Permutation = tuple[int, ...]
"""The image of each cell."""


def symmetries(board: Board, directions: int) -> tuple[Permutation, ...]:
    """The distinct symmetries, the identity first."""
    found = (
        _permutation(board, directions, transpose, down, right)
        for transpose, down, right in product((False, True), (1, -1), (1, -1))
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _permutation(
    board: Board, directions: int, transpose: bool, down: int, right: int
) -> Permutation | None:
    def turn(row: int, col: int) -> Square:
        return (col * down, row * right) if transpose else (row * down, col * right)

    def image(square: Square) -> Square:
        row, col = turn(*square)  # a negative coordinate counts from the far edge
        return row % (board.rows + 1), col % (board.cols + 1)

    steps = DIRECTIONS[directions]
    squares = product(range(1, board.rows + 1), range(1, board.cols + 1))
    if (
        (transpose and board.rows != board.cols)
        or {turn(*step) for step in steps} != set(steps)
        or any(board.mark(*image(square)) != board.mark(*square) for square in squares)
    ):
        return None
    return tuple(board.cells[image(square)] for square in board.squares)
