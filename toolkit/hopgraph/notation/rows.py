"""Splitting a drawing's text into rows of marks. `marks.py` then gives each mark its meaning."""

import re
from string import ascii_uppercase

from hopgraph.errors import InputError
from hopgraph.model.board import MAX_SIDE, OPEN, ROW_END, WALL, Board
from hopgraph.model.kinds import PIECE
from hopgraph.notation.text import narrow
from hopgraph.wording import plural

Grid = tuple[str, ...]
"""A drawing's rows, all of one length, with a mark for each square."""

TILES = {f"{number:02}": mark for number, mark in enumerate("0123456789" + ascii_uppercase)}
"""The mark of each tile that is written in two digits."""

_WORD = re.compile(r"""[^\s,"']+""")
_INNERMOST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
# The terminal puts signs on empty squares (+ ^ _), and after pieces (- ! _). A mover is @.
_AFTER_A_PIECE = re.compile(r"(?<=[^\W_]|[@\[])[-!_]")
_PRINTED = str.maketrans("+^_@", OPEN * 3 + PIECE)


def rows_of(text: str, board: Board | None = None) -> Grid:
    """Split a drawing at /, newlines or inner lists. If it has none, cut it to fit the `board`.

    >>> rows_of("[[1, 10], [0, 2]]"), rows_of("1 2 3 0", Board(("..", "..")))
    (('1A', '02'), ('12', '30'))
    """
    text = narrow(text)
    lines = _unnumbered(text) or _listed(text) or text.splitlines()
    words = [row for line in lines for part in line.split(ROW_END) if (row := _WORD.findall(part))]
    if not words:
        raise InputError("the drawing is empty")
    if _are_tiles([word for row in words for word in row], board):
        rows = ["".join(TILES.get(word, word) for word in row) for row in words]
    else:
        if not set(text) & set(ROW_END + "])"):
            _require_even_indent([line for line in lines if line.strip()])
        rows = list(map("".join, words))
    if board and len(rows) == 1 and len(rows[0]) == board.area:
        # `12 34 56` on a 2x3 board is three rows of the wrong length, and not one run to be cut.
        is_transposed = list(map(len, words[0])) == [board.rows] * board.cols
        is_oblong = board.rows != board.cols and min(board.rows, board.cols) > 1
        rows = words[0] if is_transposed and is_oblong else re.findall("." * board.cols, rows[0])
    _require_rectangle(rows, board)
    return tuple(rows)


def is_numbered(text: str) -> bool:
    """Whether this is a board as the terminal shows it, with its rows and columns numbered."""
    return "\n" in text and bool(_unnumbered(text))


def is_ruler(line: str) -> bool:
    """Whether a line could be the column numbers above a printed board."""
    words = line.split()
    return bool(words) and all(word == str(col % 10) for col, word in enumerate(words, 1))


def _unnumbered(text: str) -> list[str]:
    """The rows of a board copied from the terminal, perhaps with its title. Else an empty list."""
    lines = [line for line in text.splitlines() if line.strip()]
    top = next((at for at, line in enumerate(lines[:2]) if is_ruler(line)), None)
    if top is None:
        return []
    rows = []
    for number, line in enumerate(lines[top + 1 :], 1):
        label, *squares = line.split()
        rows.append("".join(_AFTER_A_PIECE.sub("", each) for each in squares).translate(_PRINTED))
        if label != str(number) or len(rows[-1]) != len(lines[top].split()):
            return []
    return rows


def _listed(text: str) -> list[str]:
    """The rows of a list in brackets. A `[` that never closes is a block's mark."""
    inner = _INNERMOST.findall(text)
    if not inner or _INNERMOST.sub("", text).strip("[](), \t\r\n"):
        return []
    if len(inner) > 1:
        return inner
    lines = inner[0].strip().splitlines()
    widths = {len(_WORD.findall(line)) for line in lines}
    return lines if len(widths) == 1 and widths != {1} else [" ".join(lines)]


def _are_tiles(words: list[str], board: Board | None) -> bool:
    """Whether the words are tile numbers, as in `9 10 0`. But `12 30` may be four squares."""
    if not all(len(word) == 1 or word in TILES for word in words):
        return False
    if set(map(len, words)) == {2}:
        return board is not None and len(words) == board.area
    long = [word for word in words if len(word) == 2]
    return bool(long) and min(long) >= "10"


def _require_rectangle(rows: list[str], board: Board | None) -> None:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {number} has {plural(len(row), 'square')}, but row 1 has {len(rows[0])}"
            )
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise InputError(
            f"the drawing is {len(rows)}x{len(rows[0])}, and a board is at most "
            f"{MAX_SIDE}x{MAX_SIDE}; rows end at a newline or /"
            + (f", or all {board.area} squares are run together" if board else "")
        )


def _require_even_indent(lines: list[str]) -> None:
    indents = [len(line) - len(line.lstrip()) for line in lines]
    for number, indent in enumerate(indents, 1):
        if indent != indents[0]:
            raise InputError(
                f"row {number} is not indented as row 1 is; a space is no square, "
                f"so draw {WALL} where the board has none"
            )
