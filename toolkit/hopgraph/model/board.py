"""The board: which squares are open, and how they are numbered."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from hopgraph.errors import InputError
from hopgraph.notation import text

OPEN, WALL, STONE = ".", "#", "*"
ROW_END = "/"
MAX_SIDE = 19
CLASSIC = "8x8"

Square = tuple[int, int]
"""A row and a column, both counted from 1."""

Cells = tuple[int, ...]
"""A cell for each piece."""


@dataclass(frozen=True)
class Board:
    """A rectangle of marks, one string a row. Its open squares are the cells, numbered from 0."""

    marks: tuple[str, ...]

    @classmethod
    def of(cls, spec: Board | str | os.PathLike[str]) -> Board:
        """The board for a size such as `9x9`, a drawing, or the path of a file that holds one."""
        if isinstance(spec, Board):
            return spec
        if isinstance(spec, str):
            size = re.fullmatch(r"(\d{1,9}) *[xX\xd7] *(\d{1,9})", text.narrow(spec).strip())
            if size:
                return cls._blank(int(size[1]), int(size[2]))
            marks = set(spec) - {" ", ROW_END}
            if "\n" in spec or (marks and marks <= {OPEN, WALL, STONE}):
                return cls._drawn(list(enumerate(spec.splitlines(), 1)), "the board")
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
        return cls._drawn(lines, str(spec))

    @classmethod
    def _blank(cls, rows: int, cols: int) -> Board:
        if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
            raise InputError(f"boards run from 1x1 to {MAX_SIDE}x{MAX_SIDE}, not {rows}x{cols}")
        return cls((OPEN * cols,) * rows)

    @classmethod
    def _drawn(cls, lines: list[tuple[int, str]], source: str) -> Board:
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
                    f"{place}: row {len(rows) + 1} has {len(row)} squares, "
                    f"but row 1 has {len(rows[0])}"
                )
            if len(rows) == MAX_SIDE or len(row) > MAX_SIDE:
                raise InputError(f"{place}: a board is at most {MAX_SIDE}x{MAX_SIDE}")
            rows.append(row)
        if not any(OPEN in row for row in rows):
            raise InputError(f"{source} has no open square")
        return cls(tuple(rows))

    @property
    def rows(self) -> int:
        return len(self.marks)

    @property
    def cols(self) -> int:
        return len(self.marks[0])

    @property
    def area(self) -> int:
        return self.rows * self.cols

    @property
    def size(self) -> str:
        return f"{self.rows}x{self.cols}"

    @cached_property
    def squares(self) -> tuple[Square, ...]:
        """The square of each cell."""
        return tuple(
            (row, col)
            for row, marks in enumerate(self.marks, 1)
            for col, mark in enumerate(marks, 1)
            if mark == OPEN
        )

    @cached_property
    def cells(self) -> dict[Square, int]:
        """The cell of each open square."""
        return {square: cell for cell, square in enumerate(self.squares)}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The `row col` text of each cell."""
        return tuple(f"{row} {col}" for row, col in self.squares)

    @cached_property
    def cells_by_text(self) -> dict[tuple[str, str], int]:
        """The cell of each row and column as they are usually written."""
        return {(str(row), str(col)): cell for (row, col), cell in self.cells.items()}

    def mark(self, row: int, col: int) -> str:
        """What is on a square. Beyond the edge it is all wall."""
        inside = 1 <= row <= self.rows and 1 <= col <= self.cols
        return self.marks[row - 1][col - 1] if inside else WALL

    def __str__(self) -> str:
        """The text that `Board.of` reads back: the size if every square is open, else a drawing."""
        return self.size if len(self.squares) == self.rows * self.cols else "\n".join(self.marks)
