"""Reading a `[permutations]` table, so that each fault names its move."""

import re
from collections.abc import Mapping
from typing import Any

from hopgraph.errors import InputError, faults_under
from hopgraph.model.board import WALL, Board
from hopgraph.model.permuted import Permutation, inverse
from hopgraph.notation.text import narrow
from hopgraph.wording import plural, quoted

Named = tuple[tuple[str, Permutation], ...]

MOST_MOVES, PRIME = 1000, "'"
_NAME = re.compile(r"\w[\w'+-]{0,39}'?")  # one word, which no spreadsheet takes for a formula
_CYCLE = re.compile(r"\(([0-9\s,]*)\)")
_EXAMPLE = 'turn = "(1 2 3)(4 5)"'


def read(table: Any, inverses: Any, board: Board) -> Named:
    """With `inverses`, each move that is not its own inverse is followed by that inverse."""
    if not isinstance(table, Mapping) or not table:
        raise InputError(f"permutations must be a table under [permutations], such as {_EXAMPLE}")
    if not isinstance(inverses, bool):
        raise InputError(f"inverses must be true or false, not {inverses!r}")
    named: dict[str, Permutation] = {}
    for name, text in table.items():
        with faults_under(f"permutation {quoted(str(name))}"):
            if not (isinstance(name, str) and _NAME.fullmatch(name)):
                raise InputError(
                    f"a name is one word of up to 40 letters, digits, _ + - and {PRIME}"
                )
            moves = {name: (move := _permutation(text, board))}
            if inverses and inverse(move) != move and not _undoes(name, move, named):
                moves[name + PRIME] = inverse(move)
            for each, permutation in moves.items():
                if named.setdefault(each, permutation) != permutation:
                    raise InputError(f"with inverses = true, {each} must undo {each[:-1]}")
        if len(named) > MOST_MOVES:
            raise InputError(f"a puzzle has at most {MOST_MOVES:,} permutations, with its inverses")
    return tuple(named.items())


def text_of(permutation: Permutation, board: Board) -> str:
    """The cycles, as `read` takes them."""
    numbers = [(row - 1) * board.cols + col for row, col in board.squares]
    cycles, seen = [], set[int]()
    for first in range(len(permutation)):
        cycle, cell = [], first
        while cell not in seen:
            seen.add(cell)
            cycle.append(str(numbers[cell]))
            cell = permutation[cell]
        cycles += [f"({' '.join(cycle)})"] * (len(cycle) > 1)
    return "".join(cycles)


def _undoes(name: str, move: Permutation, named: Mapping[str, Permutation]) -> bool:
    """True for a move such as R' that the table lists after R, and that is the inverse of R."""
    return name.endswith(PRIME) and named.get(name[:-1]) == inverse(move)


def _permutation(value: Any, board: Board) -> Permutation:
    if not isinstance(value, str) or _CYCLE.sub("", text := narrow(value)).strip(", \t\n"):
        raise InputError(f"it needs cycles of square numbers, in quotes, as in {_EXAMPLE}")
    to: dict[int, int] = {}
    for cycle in _CYCLE.findall(text):
        numbers = cycle.replace(",", " ").split()
        cells = [_cell(number, board) for number in numbers]
        if len(cells) == 1 and len(numbers[0]) > 1:
            raise InputError(f"({numbers[0]}) moves nothing; put spaces between a cycle's squares")
        for number, cell, onward in zip(numbers, cells, cells[1:] + cells[:1], strict=True):
            if cell in to:
                raise InputError(f"it has square {number} twice; cycles may not share a square")
            to[cell] = onward
    if all(cell == onward for cell, onward in to.items()):
        raise InputError("it changes nothing")
    return tuple(to.get(cell, cell) for cell in range(len(board.squares)))


def _cell(digits: str, board: Board) -> int:
    if len(digits) > 9 or not 1 <= int(digits) <= board.area:
        raise InputError(
            f"square {digits} is off the board, which has {plural(board.area, 'square')}, "
            "numbered from 1 and written with spaces between them"
        )
    row, col = (each + 1 for each in divmod(int(digits) - 1, board.cols))
    if (row, col) not in board.cells:
        what = "a wall" if board.mark(row, col) == WALL else "a stone"
        raise InputError(f"square {digits}, at row {row}, column {col}, is {what}")
    return board.cells[row, col]
