"""Refusing a start that parses, but is drawn so wrongly that any answer would mislead."""

from collections.abc import Iterable, Sequence

from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, ROW_END, WALL, Board
from hopgraph.model.directions import NAMED
from hopgraph.model.kinds import Offset
from hopgraph.model.model import Model

_FALLING, _RISING = (1, 1), (1, -1)  # the two diagonals. Six directions have only the rising one


def require_a_gap(model: Model, placements: int) -> None:
    """Refuse a full board on which nothing can move. Its blank was probably read as a piece."""
    is_full = sum(model.covered(model.cells_of(placements))).bit_count() == model.cells
    if is_full and len(model.kinds) > 1 and not model.can_move(placements):
        raise InputError(
            f"no square is empty, so nothing can move; write the blank as a dot ({OPEN}), "
            "or name its mark under `empty` in a puzzle file"
        )


def require_suited(board: Board, offsets: Sequence[Offset], drawing: Iterable[str]) -> None:
    """Refuse an outline that was drawn for other directions than these."""
    if len(board.squares) > 1 and not _neighbours(board, offsets):
        ways = ", ".join(str(list(offset)) for offset in offsets)
        raise InputError(
            f"no two squares are neighbours in the directions {ways}, which are [down, right], so "
            "nothing can move; draw the board along them, with no gaps between its squares"
        )
    if set(offsets) != set(NAMED[6]):
        return
    outline = Board(tuple(map(_filled, board.marks)))
    lean = _neighbours(outline, [_FALLING]) - _neighbours(outline, [_RISING])
    rule = "six directions join a square to those up-right and down-left of it"
    if lean > 1:
        mirrored = ROW_END.join(row[::-1] for row in drawing)
        raise InputError(f"{rule}, and this outline leans the other way; draw it as {mirrored}")
    if _neighbours(board, [_FALLING]) and not _neighbours(board, NAMED[4]):
        raise InputError(f"{rule}; close up each row, as in the triangle ooo/oo#/o##")


def _filled(row: str) -> str:
    """The row with only the walls at its ends, which give the board its outline."""
    inside = row.strip(WALL)
    return row.replace(inside, OPEN * len(inside), 1)


def _neighbours(board: Board, offsets: Iterable[Offset]) -> int:
    """How many times one of these steps leads from an open square to anything but a wall."""
    return sum(
        board.mark(row + down, col + right) != WALL
        for down, right in offsets
        for row, col in board.squares
    )
