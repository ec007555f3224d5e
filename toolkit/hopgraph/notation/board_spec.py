"""An empty board from its size, its drawing, or a file that holds the drawing."""

import os
import re
from itertools import chain

from hopgraph.errors import InputError
from hopgraph.model.board import MAX_SIDE, OPEN, ROW_END, STONE, WALL, Board
from hopgraph.notation import text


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
            return _drawn(list(enumerate(spec.splitlines(), 1)), "the board")
    if not isinstance(spec, str | os.PathLike) or not os.path.exists(spec):
        raise InputError(
            f"the board {str(spec)!r} is neither ROWSxCOLS nor a file, "
            f"nor a drawing in {OPEN} {WALL} and {STONE}"
        )
    lines = []
    with text.open_binary(spec) as stream:
        for number, line in chain.from_iterable(text.read_lines(stream, str(spec))):
            if line.strip():
                lines.append((number, line))
            if len(lines) > MAX_SIDE:
                break
    return _drawn(lines, str(spec))


def _blank(rows: int, cols: int) -> Board:
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise InputError(f"boards run from 1x1 to {MAX_SIDE}x{MAX_SIDE}, not {rows}x{cols}")
    return Board((OPEN * cols,) * rows)


def _drawn(lines: list[tuple[int, str]], source: str) -> Board:
    rows: list[str] = []
    for number, row in (
        (number, "".join(part.split()))
        for number, line in lines
        for part in text.narrow(line).split(ROW_END)
    ):
        if not row:
            continue
        place = f"{source}, line {number}"
        for col, mark in enumerate(row, 1):
            if mark not in (OPEN, WALL, STONE):
                raise InputError(
                    f"{place}, column {col}: unknown mark {mark!r}; "
                    f"use {OPEN} (open), {WALL} (wall) or {STONE} (stone)"
                )
        if rows and len(row) != len(rows[0]):
            raise InputError(
                f"{place}: row {len(rows) + 1} has {len(row)} squares, but row 1 has {len(rows[0])}"
            )
        if len(rows) == MAX_SIDE or len(row) > MAX_SIDE:
            raise InputError(f"{place}: a board is at most {MAX_SIDE}x{MAX_SIDE}")
        rows.append(row)
    if not any(OPEN in row for row in rows):
        raise InputError(f"{source} has no open square")
    return Board(tuple(rows))
