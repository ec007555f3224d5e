"""From the text of a position or a pattern to the pieces of a given puzzle."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from hopgraph.errors import InputError, faults_under
from hopgraph.model.board import OPEN, ROW_END, WALL, Board, Cells
from hopgraph.model.kinds import PIECE, Kind, are_labelled
from hopgraph.model.model import Model
from hopgraph.notation import coordinates, grids, rows
from hopgraph.notation.grids import ANYTHING, SCENERY, Drawn
from hopgraph.notation.marks import BINARY, Spelling, for_model
from hopgraph.notation.rows import Grid
from hopgraph.notation.text import narrow
from hopgraph.wording import plural, quoted

USUAL_MARKS = SCENERY + ANYTHING + ROW_END + PIECE + "".join(BINARY)

KindOf = Callable[[Sequence[Kind], Drawn], int]


def is_drawing(text: str, board: Board, marks: str = "") -> bool:
    """Whether text is a drawing, as opposed to numbers. `marks` are those that the puzzle adds."""
    text = narrow(text)
    if rows.is_numbered(text):
        return True
    squares = "".join(text.split())
    if len(listed := re.sub(r"[,\[\]()]", "", squares)) == board.area and "0" in listed:
        squares = listed if set(listed) <= {*BINARY, WALL} else squares
    if not set(squares) <= {*USUAL_MARKS, *marks}:
        return _has_rows_or_gaps(text.partition(f" {WALL}")[0], board)
    if not squares.replace(WALL, "").isdigit():
        return bool(squares.strip(WALL))
    # No row or column is numbered 0, so ones and zeros are never both a drawing and numbers.
    is_binary = "0" in squares and set(squares) <= {*BINARY, WALL}
    return (is_binary or any(map(str.isdigit, marks))) and len(squares) == board.area


def takes_numbers(model: Model) -> bool:
    """Whether `row col` pairs suffice: the pieces are identical, or each has its own letter."""
    is_lettered = all(kind.count == 1 and kind.marks.isalpha() for kind in model.kinds)
    return model.are_identical or (model.all_squares and is_lettered)


def has_tiles(model: Model) -> bool:
    """Whether some pieces are known by a digit, so that numbers are marks and not coordinates."""
    return not model.are_identical and any(map(str.isdigit, model.marks))


def own_marks(model: Model, spelling: Spelling) -> str:
    return "".join(spelling) + ("" if model.are_identical else model.marks)


def cells_in(text: str, model: Model, spelling: Spelling) -> Cells:
    """A whole position, in any notation."""
    cells = cells_by_numbers(text, model, spelling) or _cells_by_drawing(text, model, spelling)
    if len(cells) != model.pieces and not model.varying:
        raise InputError(
            f"{_shown(text)} has {plural(len(cells), 'piece')}, but {model.pieces} are in play"
        )
    return tuple(sorted(cells)) if model.are_identical else cells


def cells_by_numbers(text: str, model: Model, spelling: Spelling) -> Cells | None:
    """The cells in the order written, or None if the text is a drawing."""
    marks = own_marks(model, spelling)
    usual = None if has_tiles(model) else coordinates.usual(text, model.board)
    if not takes_numbers(model):
        if usual:
            raise InputError(f"{_shown(text)} does not say which piece is which; draw the position")
        return None
    if usual or is_drawing(text, model.board, marks):
        return usual
    return coordinates.parse(text, model.board)


def _cells_by_drawing(text: str, model: Model, spelling: Spelling) -> Cells:
    style = model.kinds[0].style
    with faults_in(text):
        pieces = grids.pieces_in(grid_in(text, model, spelling), style)
        are_unmarked = all(piece.mark == PIECE for piece in pieces)
        if are_unmarked and (model.are_identical or are_labelled(model.kinds)):
            return tuple(model.board.cells[piece.anchor] for piece in pieces)
        kind_of = grids.kind_by_shape if style == "blocks" else grids.kind_by_mark
        groups = grouped(pieces, model, kind_of)
        for kind, anchors in zip(model.kinds, groups, strict=True):
            if len(anchors) < kind.count:
                raise _miscounted(kind, len(anchors))
    return model.cells_from(groups)


def grid_in(text: str, model: Model, spelling: Spelling) -> Grid:
    """A drawing on the model's board, in the usual marks."""
    grid = for_model(rows.rows_of(text, model.board), model, spelling)
    grids.require_fit(grid, model.board)
    return grid


def grouped(pieces: Sequence[Drawn], model: Model, kind_of: KindOf) -> list[list[int]]:
    """The anchors of each kind, ascending. No kind may have more pieces than are in play."""
    groups: list[list[int]] = [[] for _ in model.kinds]
    for piece in pieces:
        groups[kind_of(model.kinds, piece)].append(model.board.cells[piece.anchor])
    for kind, anchors in zip(model.kinds, groups, strict=True):
        if len(anchors) > kind.count and not kind.varies:
            raise _miscounted(kind, len(anchors))
    return groups


def faults_in(text: str) -> AbstractContextManager[None]:
    """Say which drawing a fault is in."""
    return faults_under(_shown(text))


def _shown(text: str) -> str:
    return quoted(ROW_END.join(text.strip().splitlines()))


def _has_rows_or_gaps(content: str, board: Board) -> bool:
    """Whether text with unknown marks is still a drawing, going by its row ends or its dots."""
    parts = ["".join(row.split()) for row in content.strip().strip(ROW_END).split(ROW_END)]
    has_rows = len(parts) > 1 and (len(parts) == board.rows or len(set(map(len, parts))) == 1)
    return has_rows or (OPEN in content and not coordinates.has_decimal(content))


def _miscounted(kind: Kind, found: int) -> InputError:
    like = "shaped like" if kind.style == "blocks" and not kind.distinct else "marked"
    return InputError(
        f"it has {plural(found, 'piece')} {like} {kind.marks[0]}, "
        f"but the start has {len(kind.marks)}"
    )
