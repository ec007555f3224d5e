"""A goal's text: its alternatives, and the patterns among them."""

import re
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model import arrangements, moves
from hopgraph.model.board import OPEN, ROW_END, STONE, WALL, Board
from hopgraph.model.kinds import PIECE
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern
from hopgraph.notation import coordinates, grids, positions, rows
from hopgraph.notation.grids import ANYTHING
from hopgraph.notation.marks import Spelling
from hopgraph.notation.text import narrow

OR = " or "
_COUNT = re.compile(r"\s*(\S)\s*=\s*([0-9]{1,9})\s*")


class DrawnPattern(NamedTuple):
    pattern: Pattern
    text: str  # canonical


def alternatives(text: str) -> list[str]:
    """Split a goal at " or ", unless that is a row of a drawing or a word in a comment."""
    if OR not in text or "\n" in text.strip():
        return [text]
    words = coordinates.words(text)
    may_be_drawn = ROW_END in text.partition(OR)[0]  # if so, # is a wall, not a comment
    is_commented = (
        "#" in text and words and all(map(coordinates.is_number, words)) and not may_be_drawn
    )
    return [text] if is_commented else text.split(OR)


def is_pattern(text: str) -> bool:
    """Whether the text is a count such as `o=1`, or has a ? that is not in a comment."""
    text = narrow(text)
    numbers, comment, _ = text.partition(" #")
    is_commented = comment and numbers.replace(" ", "").isdigit()
    return bool(_COUNT.fullmatch(text)) or (ANYTHING in text and not is_commented)


def pattern_in(text: str, model: Model, spelling: Spelling, carried: bool) -> DrawnPattern:
    """Parse a pattern. If it is `carried` over from another level, match its blocks by shape."""
    if found := _COUNT.fullmatch(narrow(text)):
        with positions.faults_in(text):
            return _counted(found[1], int(found[2]), model, spelling)
    style = model.kinds[0].style
    by_shape = carried and style != "squares"
    with positions.faults_in(text):
        grid = positions.grid_in(text, model, spelling)
        pieces = grids.pieces_in(grid, style, is_pattern=True)
        kind_of = grids.kind_by_shape if by_shape else grids.kind_by_mark
        groups = positions.grouped(pieces, model, kind_of)
        open_squares = model.board.cells.items()
        empty = moves.mask_of(cell for (r, c), cell in open_squares if grid[r - 1][c - 1] == OPEN)
        pattern = _placing(groups, empty, model)
    canonical = _redrawn(grid, groups, model)
    if model.are_identical and OPEN not in canonical:
        canonical = in_declared_mark(canonical, spelling)
    return DrawnPattern(pattern, canonical)


def in_declared_mark(text: str, spelling: Spelling) -> str:
    """Rewrite each `o` as the puzzle's own mark for a piece, if `o` means something else there."""
    own = [mark for mark, meaning in spelling.items() if meaning == PIECE]
    return text.replace(PIECE, own[0]) if own and PIECE in spelling else text


def moved_to(board: Board, text: str, model: Model, spelling: Spelling) -> str:
    """Adapt one alternative of the model's goal to a level whose `board` lacks some obstacles.

    A wall or stone that the level lacks becomes ? in a pattern that places a piece, and
    otherwise an empty square.
    """
    if _COUNT.fullmatch(narrow(text)) or coordinates.state_id(text) is not None:
        return text
    if not is_pattern(text) and positions.cells_by_numbers(text, model, spelling):
        return text
    written = "".join(rows.rows_of(text, model.board))
    usual = "".join(positions.grid_in(text, model, spelling))
    opened = ANYTHING if ANYTHING in usual and usual.strip(grids.SCENERY + ANYTHING) else OPEN
    level = "".join(board.marks) if board.size == model.board.size else usual

    def adapted(own: str, mark: str, there: str) -> str:
        """A piece keeps the mark that it was written with, which the level's keys will read."""
        if mark not in grids.SCENERY:
            return own
        return opened if mark in WALL + STONE and mark != there else mark

    squares = map(adapted, written, usual, level)
    return ROW_END.join(re.findall("." * model.board.cols, "".join(squares)))


def _placing(groups: list[list[int]], empty: int, model: Model) -> Pattern:
    """The pattern with these anchors for each kind, and nothing on the mask of `empty` cells."""
    required = forbidden = 0
    for kind, anchors in enumerate(groups):
        required += sum(model.placement(kind, cell) for cell in anchors)
        forbidden += sum(
            model.placement(kind, cell)
            for cell in (model.anchors[kind] if empty else ())
            if model.footprints[kind][cell] & empty
        )
    area = sum(kind.count * len(kind.shape) for kind in model.kinds)
    has_room = model.cells - empty.bit_count() >= area
    if not (has_room and arrangements.at_most(model, required, forbidden)):
        raise InputError(f"no position fits: its {ANYTHING} squares cannot hold the other pieces")
    return Pattern(required, forbidden)


def _redrawn(grid: rows.Grid, groups: list[list[int]], model: Model) -> str:
    """A pattern's canonical text, in which each kind's pieces take its marks in reading order."""
    marks = list(map(list, grid))
    for kind, anchors in zip(model.kinds, groups, strict=True):
        for mark, cell in zip(kind.marks, anchors, strict=False):
            for row, col in kind.squares_at(model.board.squares[cell]):
                marks[row - 1][col - 1] = mark
    return ROW_END.join(map("".join, marks))


def _counted(mark: str, total: int, model: Model, spelling: Spelling) -> DrawnPattern:
    """The positions in which exactly so many squares have this mark."""
    mark = mark if mark in model.marks else spelling.get(mark, mark)
    text, squares = f"{mark}={total}", 0
    if mark == OPEN:
        counted, total = model.every_placement, model.cells - total
    elif mark in model.marks:
        (index,) = (index for index, kind in enumerate(model.kinds) if mark in kind.marks)
        counted = model.placements_by_kind[index]
    else:
        marks = ", ".join(sorted(set(model.marks)))
        raise InputError(f"count the empty squares ({OPEN}) or one of the puzzle's marks: {marks}")
    for kind in model.kinds:
        squares += len(kind.shape) * (kind.count if mark == OPEN else kind.marks.count(mark))
    if any(model.placements_by_kind[kind] & counted for kind in model.varying):
        if not arrangements.at_most(model, 0, 0, counted, total) or (
            total > model.cells - (mark != OPEN) * model.pieces
        ):
            raise InputError("no position fits: the board has too few squares")
        return DrawnPattern(Pattern(0, 0, counted, total), text)
    if squares != total:
        raise InputError("no position fits: no move changes that number")
    return DrawnPattern(Pattern(0, 0), text)
