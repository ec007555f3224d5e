"""The board: which squares are open, and how they are numbered."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

OPEN, WALL, STONE = ".", "#", "*"
ROW_END = "/"
MAX_SIDE = 64
CLASSIC = "8x8"

Square = tuple[int, int]
"""A row and a column, both counted from 1."""

Cells = tuple[int, ...]
"""A cell for each piece."""


@dataclass(frozen=True)
class Board:
    """A rectangle of marks, one string a row. Its open squares are the cells, numbered from 0."""

    marks: tuple[str, ...]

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
        """The size if every square is open, and otherwise a drawing. `Rules` reads either."""
        return self.size if len(self.squares) == self.rows * self.cols else "\n".join(self.marks)


def marks_in(rows: Iterable[Iterable[str]]) -> dict[Square, str]:
    return {(row, col): m for row, line in enumerate(rows, 1) for col, m in enumerate(line, 1)}
