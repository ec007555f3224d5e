"""An empty board from its size, its drawing, or a file that holds the drawing."""

import os
import re

from hopgraph.errors import InputError, faults_under
from hopgraph.model.board import MAX_SIDE, OPEN, ROW_END, STONE, WALL, Board
from hopgraph.notation import rows, text


def board_from(spec: Board | str | os.PathLike[str]) -> Board:
    """The board for a size such as `9x9`, a drawing, or the path of a file that holds one."""
    if isinstance(spec, Board):
        return spec
    if isinstance(spec, str):
        size = re.fullmatch(r"(\d{1,9}) *[xX\xd7] *(\d{1,9})", text.narrow(spec).strip())
        if size:
            return _blank(int(size[1]), int(size[2]))
        marks = set(spec) - {" ", ROW_END}
        if "\n" in spec or (marks and marks <= {OPEN, WALL, STONE}):
            return _drawn(spec, "the board")
    if not isinstance(spec, str | os.PathLike) or not os.path.exists(spec):
        raise InputError(
            f"the board {str(spec)!r} is neither ROWSxCOLS nor a file, "
            f"nor a drawing in {OPEN} {WALL} and {STONE}"
        )
    return _drawn(text.read_short_file(spec, str(spec)), str(spec))


def _blank(height: int, width: int) -> Board:
    if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE):
        raise InputError(f"boards run from 1x1 to {MAX_SIDE}x{MAX_SIDE}, not {height}x{width}")
    return Board((OPEN * width,) * height)


def _drawn(drawing: str, source: str) -> Board:
    lines = ["".join(line.split()) for line in text.narrow(drawing).splitlines()]
    for number, line in enumerate(lines, 1):
        if unknown := re.search(f"[^{OPEN}{WALL}{STONE}{ROW_END}]", line):
            raise InputError(
                f"{source}, line {number}, column {unknown.end()}: unknown mark {unknown[0]!r}; "
                f"use {OPEN} (open), {WALL} (wall) or {STONE} (stone)"
            )
    if OPEN not in "".join(lines):
        raise InputError(f"{source} has no open square")
    with faults_under(source):
        return Board(rows.rows_of(ROW_END.join(lines)))
