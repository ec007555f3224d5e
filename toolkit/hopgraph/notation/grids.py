"""A drawing in the usual marks: its board, its pieces, and which kind each of them is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, STONE, WALL, Board, Square
from hopgraph.model.kinds import Kind, Shape, Style, is_mark, line_of, shape_of
from hopgraph.model.table import ANYTHING as ANYTHING
from hopgraph.notation.rows import Grid

SCENERY = OPEN + WALL + STONE
_PIECE_MARK = re.compile(f"[^{SCENERY}]")


class Drawn(NamedTuple):
    """One piece in a drawing."""

    mark: str
    anchor: Square
    shape: Shape

    def __str__(self) -> str:
        return f"{self.mark} at row {self.anchor[0]}, column {self.anchor[1]}"


def board_of(grid: Grid) -> Board:
    return Board(tuple(_PIECE_MARK.sub(OPEN, row) for row in grid))


def require_fit(grid: Grid, board: Board) -> None:
    """A drawing may leave the board's walls and stones out, but may not have others."""
    if (len(grid), len(grid[0])) != (board.rows, board.cols):
        raise InputError(f"the drawing is {len(grid)}x{len(grid[0])}, and the board {board.size}")
    names = {OPEN: "is open", WALL: "is a wall", STONE: "holds a stone"}
    for (row, col), mark in _marks_except(grid, OPEN + ANYTHING).items():
        there = board.marks[row - 1][col - 1]
        if mark != there and (there != OPEN or mark in SCENERY):
            raise InputError(f"row {row}, column {col} has {mark!r}, but {names[there]}")


def pieces_in(grid: Grid, style: Style, *, is_pattern: bool = False) -> list[Drawn]:
    """The pieces, in reading order."""
    groups: dict[object, list[Square]] = defaultdict(list)
    marks = _marks_except(grid, SCENERY + ANYTHING * is_pattern)
    for (row, col), mark in marks.items():
        if is_mark(mark, style):
            groups[(row, col) if style == "squares" else mark].append((row, col))
        elif mark == ANYTHING:
            raise InputError(f"row {row}, column {col}: {ANYTHING} belongs in a goal's pattern")
        else:
            raise InputError(
                f"row {row}, column {col}: unknown mark {mark!r}; use a letter or digit for a "
                f"piece, {OPEN} (empty), {WALL} (wall) or {STONE} (stone)"
            )
    for squares in () if style == "squares" else groups.values():
        _require_whole(marks[squares[0]], squares, style)
    return [Drawn(marks[each[0]], each[0], shape_of(each)) for each in groups.values()]


def kinds_of(pieces: Sequence[Drawn], style: Style, distinct: str = "") -> tuple[Kind, ...]:
    """The kinds of piece in a puzzle's start. Their order is that of the digits of a state id."""
    if not pieces:
        raise InputError("there is no piece; draw each as a letter or a digit")
    groups: dict[tuple[Shape, str], list[Drawn]] = defaultdict(list)
    for piece in pieces:
        if style == "blocks":
            groups[piece.shape, piece.mark if piece.mark in distinct else ""].append(piece)
        else:
            groups[(), piece.mark].append(piece)
    return tuple(
        Kind(
            "".join(piece.mark for piece in group),
            style,
            group[0].shape,
            distinct=style == "blocks" and bool(mark),
            line=line_of(group[0].shape, group[0].anchor) if style == "vehicles" else 0,
        )
        for (_, mark), group in sorted(groups.items())
    )


def kind_by_mark(kinds: Sequence[Kind], piece: Drawn) -> int:
    """The kind whose marks include the piece's. Its shape must agree."""
    for index, kind in enumerate(kinds):
        if piece.mark in kind.marks:
            if piece.shape != kind.shape:
                raise InputError(f"{piece} is not drawn whole, in the shape that it starts with")
            if not kind.may_stand_at(piece.anchor):
                raise InputError(f"{piece} has left its own row or column")
            return index
    marks = ", ".join(sorted({mark for kind in kinds for mark in kind.marks}))
    raise InputError(f"{piece} is no piece of the start, whose marks are {marks}")


def kinds_fitting(kinds: Sequence[Kind], piece: Drawn) -> list[int]:
    """The kinds that have the piece's shape, and can stand where it does."""
    return [
        index
        for index, kind in enumerate(kinds)
        if kind.shape == piece.shape and kind.may_stand_at(piece.anchor)
    ]


def kind_by_shape(kinds: Sequence[Kind], piece: Drawn) -> int:
    """A block's or vehicle's kind, found by its shape. If several kinds fit, its mark decides."""
    fitting = kinds_fitting(kinds, piece)
    named = [index for index in fitting if piece.mark in kinds[index].marks]
    if any(_is_namesake(kind, piece) for kind in kinds):
        return kind_by_mark(kinds, piece)
    if len(fitting) == 1:
        return fitting[0]
    if named:
        return named[0]
    for index in fitting:
        if kinds[index].style == "blocks" and not kinds[index].distinct:
            return index
    if fitting:
        marks = " or ".join(kinds[index].marks for index in fitting)
        raise InputError(f"{piece} could be {marks}; give it that mark")
    raise InputError(f"{piece} is no piece of the start: none has its shape and can stand there")


def _marks_except(grid: Grid, ignored: str) -> dict[Square, str]:
    return {
        (row, col): mark
        for row, line in enumerate(grid, 1)
        if line.strip(ignored)
        for col, mark in enumerate(line, 1)
        if mark not in ignored
    }


def _is_namesake(kind: Kind, piece: Drawn) -> bool:
    """True if the mark decides: for a distinct block, or a vehicle on the same row or column."""
    is_in_line = kind.shape[:2] == piece.shape[:2] and kind.may_stand_at(piece.anchor)
    return kind.marks == piece.mark and (kind.distinct or (kind.style == "vehicles" and is_in_line))


def _require_whole(mark: str, squares: list[Square], style: Style) -> None:
    joined, apart = squares[:1], set(squares[1:])
    for row, col in joined:  # grows as it goes
        around = apart & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
        joined += around
        apart -= around
    if apart:
        row, col = min(apart)
        raise InputError(
            f"row {row}, column {col}: this {mark} does not touch the one at row "
            f"{squares[0][0]}, column {squares[0][1]}; each block needs a mark of its own"
        )
    rows, cols = map(set, zip(*squares, strict=True))
    if style == "vehicles" and (len(rows) > 1) == (len(cols) > 1):
        raise InputError(
            f"row {squares[0][0]}, column {squares[0][1]}: {mark} is no vehicle, "
            "which is a straight line of two squares or more"
        )
