"""Numbers to cells: every way to write a position as rows and columns. Nothing is guessed."""

import re
from collections.abc import Iterable, Sequence

from hopgraph.errors import InputError
from hopgraph.model.board import STONE, Board, Cells
from hopgraph.notation.text import UNDECODED, narrow
from hopgraph.wording import plural, quoted

_WORD = re.compile(r"""[^\s,;|()\[\]{}"']+""")
_BRACKETED = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
# A spreadsheet's error value stands for lost data, so it is no comment.
_COMMENT = re.compile(r"#(?!N/A\b|(?:DIV/0|NULL|NUM|REF|SPILL|VALUE)!|NAME\?)")
_MAX_DIGITS = 200
_ID = "id:"


def words(line: str) -> list[str]:
    """A line's words, without its comment and punctuation."""
    return _WORD.findall(_content(line))


def is_table_row(line: str) -> bool:
    """Whether a line has cells, as in CSV. A position may not run on from such a line."""
    return any(map(_content(line).__contains__, ",;|"))


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) <= _MAX_DIGITS


def is_key(word: str, board: Board, pieces: int) -> bool:
    """Whether this is a whole position packed as one digit a coordinate, such as 44455465."""
    return len(word) == 2 * pieces and max(board.rows, board.cols) <= 9 and is_number(word)


def state_id(text: str) -> int | None:
    """The number in text such as `id:142701`. Bare digits are no id: they may be a mistyped key."""
    before, _, digits = narrow(text).strip().partition(_ID)
    return int(digits) if not before and is_number(digits) else None


def id_hint(text: str, id_limit: int) -> str:
    """Advice to add to an error, if the text that caused it could have been meant as a state id."""
    digits = narrow(text).strip()
    may_be_id = is_number(digits) and int(digits) < id_limit
    return f"; if it is a state id, write {_ID}{digits}" if may_be_id else ""


def numbers(line: str) -> list[str]:
    """A line's words, which must all be numbers, and must pair up within their brackets."""
    found = words(line)
    for word in found:
        if not is_number(word):
            raise InputError(_why_no_number(word))
    for group in _BRACKETED.findall(_content(line)):
        if sum(len(word) <= 2 for word in words(group)) % 2:
            raise InputError(f"{quoted(group)} does not hold whole `row col` pairs")
    return found


def bare(coordinates: Iterable[str], board: Board, pieces: int) -> list[Cells] | None:
    """The fast path: the positions, or None unless the numbers are plain and all make sense."""
    pairs = zip(*[iter(coordinates)] * 2, strict=True)
    try:
        positions = list(zip(*[map(board.cells_by_text.__getitem__, pairs)] * pieces, strict=True))
    except (KeyError, ValueError):
        return None
    return positions if set(map(len, map(set, positions))) == {pieces} else None


def usual(line: str, board: Board) -> Cells | None:
    """One position, if it is written as bare numbers and has no fault."""
    found = line.split()
    return positions[0] if (positions := bare(found, board, len(found) // 2)) else None


def has_decimal(line: str) -> bool:
    """Whether the dots in a line are decimal points among numbers, and not empty squares."""
    found = words(line)
    return len(found) > 1 and all(re.fullmatch(r"-?\d+(\.\d*)?", word) for word in found)


def parse(line: str, board: Board) -> Cells:
    """One position, of any number of pieces, in the order written."""
    if cells := usual(line, board):
        return cells
    found = [word for part in line.splitlines() for word in numbers(part)]
    if len(found) == 1 and is_key(found[0], board, len(found[0]) // 2):
        found = list(found[0])
    if not found:
        raise InputError(f"{quoted(line)} has no pieces; write `row col` pairs, as in '4 4 4 5'")
    if len(found) % 2:
        hint = "; packed keys need a board of at most 9x9" if len(found[-1]) % 2 == 0 else ""
        raise InputError(
            f"{quoted(line)} is incomplete: {plural(len(found), 'number')}, "
            f"and each piece needs a row and a column{hint if len(found) == 1 else ''}"
        )
    return cells_at(found, board)


def cells_at(coordinates: Sequence[str], board: Board) -> Cells:
    """The cells at `row, col, row, col, ...`, in that order."""
    cells: list[int] = []
    for row, col in zip(map(int, coordinates[::2]), map(int, coordinates[1::2]), strict=True):
        cell = board.cells.get((row, col))
        if cell is None or cell in cells:
            why = "is given twice" if cell in cells else _why_no_cell(row, col, board)
            raise InputError(f"{quoted(' '.join(coordinates))}: square {row} {col} {why}")
        cells.append(cell)
    return tuple(cells)


def _content(line: str) -> str:
    line = narrow(line)
    return _COMMENT.split(line, maxsplit=1)[0] if "#" in line else line


def _why_no_number(word: str) -> str:
    if UNDECODED in word:
        return f"{quoted(word)} is not UTF-8 or UTF-16 text"
    if re.fullmatch(r"-[0-9]+", word):
        return f"{quoted(word)} is negative; rows and columns count from 1"
    if re.fullmatch(r"[0-9]+", word):
        return f"{quoted(word)} is too long for a row, a column or a packed key"
    if state_id(word) is not None:
        return f"{quoted(word)} is a state id, and those cannot be mixed with rows and columns"
    if word.lower().startswith(_ID):
        return f"{quoted(word)} is not a whole number; a state id is written as in {_ID}142701"
    return f"{quoted(word)} is not a whole number"


def _why_no_cell(row: int, col: int, board: Board) -> str:
    if row == 0 or col == 0:
        return "is off the board: counting starts at 1, not 0"
    if row > board.rows or col > board.cols:
        return f"is off the {board.size} board"
    return "holds a stone" if board.mark(row, col) == STONE else "is a wall"
