"""What a line looks like: whole boards, one row of a board, a comment or a title.

These tests look at the form alone. Whether a board is a valid position is decided later.
"""

import re
from itertools import takewhile
from typing import Any

from hopgraph.grid.rules import Rules, marks_of, xsb_cast
from hopgraph.model.board import OPEN, ROW_END, WALL
from hopgraph.notation import coordinates, positions, xsb
from hopgraph.notation.grids import SCENERY
from hopgraph.notation.rows import TILES
from hopgraph.notation.text import narrow

_WORD = re.compile(r"""[^\s,;|"']+""")
_SQUARE = re.compile(r"""[^\s,;|"'/]+""")
_BRACKETED = r"[\[(](?:[^\[\]()]|[\[(][^\[\]()]*+[\])])*+[\])]"
_BRACKETS = re.compile(r"[\[\]()]")
_INITIAL = re.compile(r"[A-Za-z]\d?")
_LETTERS = re.compile(r"[^\W\d_]{2}|[^\x00-\x7f]")


def words_in(line: str) -> list[str]:
    return _WORD.findall(narrow(line))


class Shapes:
    """The forms of a puzzle's boards.

    With `any_size`, a board may differ in size from the puzzle's. With `among_names`, it may stand
    on a line beside other words. A collection's levels may do both.
    """

    def __init__(self, rules: Rules, *, any_size: bool, among_names: bool) -> None:
        model = rules.model
        self.board, self.pieces = rules.board, rules.pieces
        self.any_size, self.among_names = any_size, among_names
        self.cast = xsb_cast(rules)
        self.has_tiles = positions.has_tiles(model)
        self.takes_numbers = positions.takes_numbers(model)
        self._any_letters = not model.all_squares  # blocks are known by their shapes
        usual = positions.USUAL_MARKS if model.all_squares else SCENERY
        self._marks = set(usual + marks_of(rules))
        self._gaps = {OPEN, *(mark for mark, meant in rules.spelling.items() if meant == OPEN)}
        listed = rf"(?<![^\s\"])\w\w?(?:,\w\w?){{{self.board.area - 1}}}(?![^\s\"])"
        self._word = re.compile(rf"{listed}|{_BRACKETED}|{_WORD.pattern}")

    def words_on(self, line: str) -> list[str]:
        """The words, where a board's squares with commas between, or in brackets, are one word."""
        return self._word.findall(narrow(line))

    def squares_in(self, text: str) -> str:
        """The marks run together, with one for each tile that is written in two digits."""
        words = _parts(text)
        are_tiles = self.has_tiles and self.board.area > 10 and _are_spaced(words)
        return "".join([TILES.get(word, word) for word in words] if are_tiles else words)

    def boards_in(self, line: str) -> list[str]:
        """The whole boards on a line: the line itself, or else some of its words."""
        if self.cast and xsb.is_level(line, self.cast):
            return list(filter(xsb.has_rows, [line] if xsb.is_row(line) else line.split()))
        parts, squares = _parts(line), self.squares_in(line)
        is_spread = _are_spaced(parts) or set(map(len, parts)) == {self.board.cols}
        if self.is_numbers(line) or (is_spread and self._is_full(squares)):
            return [line]
        return list(filter(self._is_board, takewhile(WALL.__ne__, self.words_on(line))))

    def is_numbers(self, line: str) -> bool:
        """Whether a line is one position in `row col` pairs, or a packed key."""
        words = coordinates.words(line)
        if not (self.takes_numbers and words and all(map(coordinates.is_number, words))):
            return False
        count = len(words[0]) if len(words) == 1 else len(words)
        is_sized = count == 2 * self.pieces or (self.among_names and count % 2 == 0)
        return is_sized and "0" not in (words[0] if len(words) == 1 else words)

    def is_row(self, line: str) -> bool:
        words, squares = _parts(line), self.squares_in(line)
        if ROW_END in line or not (len(words) == 1 or _are_spaced(words)) or self.is_numbers(line):
            return False
        fits = len(squares) == self.board.cols
        if fits and self._any_letters:
            is_word = squares.isalpha() and (squares.istitle() or squares in ("start", "goal"))
            return not is_word and coordinates.state_id(line) is None
        is_number = squares.isdigit() and (self.takes_numbers or len(words) < 3)
        may_differ = self.any_size and len(squares) < self.board.area and not is_number
        return (fits or may_differ) and self._is_drawn(squares, self._any_letters)

    def is_comment(self, line: str) -> bool:
        """A leading `#` begins a comment, unless it is a wall at the start of a drawing or row."""
        if not line.lstrip().startswith(WALL) or coordinates.words(line):
            return False
        words = _parts(line)
        drawn = self.squares_in(line if _are_spaced(words) else words_in(line)[0])
        may_be_wall = self.board.marks[0][0] == WALL or len(drawn) >= self.board.area
        is_number = drawn[1:].isdigit() and not (may_be_wall or ROW_END in line)  # as in `#12`
        is_sign = not drawn.strip(WALL) and drawn != self.squares_in(line)  # as in `## Part two`
        return drawn == WALL or is_sign or is_number or not self._is_drawn(drawn)

    def is_title(self, line: str) -> bool:
        """A title has words, few numbers, and nothing like a position, however mistyped."""
        if self.cast and line.lstrip().startswith(";"):
            return True
        words = words_in(line)
        numbers = list(filter(coordinates.is_number, words))
        lettered = sum(bool(_LETTERS.search(word)) for word in words)
        are_initials = not numbers and all(map(_INITIAL.fullmatch, words))
        return (
            (lettered > 0 or are_initials)
            and len(numbers) <= max(2, lettered)
            and not any(len(each) == 2 * self.pieces > 4 for each in numbers)
            and not (self.resembles_board(line) or self.is_row(line))
        )

    def resembles_board(self, line: str) -> bool:
        """Whether a line has a board, or is mostly marks that would fill over half of one."""
        return bool(self.boards_in(line)) or any(
            2 * sum(mark in self._marks for mark in text) > max(len(text), self.board.area)
            for text in [*words_in(line), self.squares_in(line)]
        )

    def is_position(self, items: list[Any]) -> bool:
        """Whether a JSON list holds the squares or the rows of one position."""
        if all(isinstance(each, list) and all(map(_is_square, each)) for each in items):
            whole = 2 * self.pieces if self.takes_numbers else self.board.area
            return bool(items) and len(items[0]) != whole
        widths = {len(each) if isinstance(each, str) else 0 for each in items}
        are_rows = widths == {self.board.cols} and len(items) == self.board.rows > 1
        return (are_rows and not self.takes_numbers) or all(map(_is_square, items))

    def _is_board(self, word: str) -> bool:
        """Whether a word is a board, and not a name of that length, or a URL or a date."""
        if coordinates.state_id(word) is not None:
            return True
        squares, rows = self.squares_in(word), word.strip(ROW_END).split(ROW_END)
        if len(rows) == 1:
            return self._is_full(squares)
        is_even = len(set(map(len, rows))) == 1
        is_shaped = len(rows) == self.board.rows or is_even
        return is_shaped and all(rows) and self._is_drawn(squares)

    def _is_full(self, squares: str) -> bool:
        return len(squares) == self.board.area and self._is_drawn(squares)

    def _is_drawn(self, squares: str, any_letters: bool = True) -> bool:
        """Whether these are mostly the puzzle's marks, or else letters with an empty square."""
        if self.takes_numbers and squares.isdigit():
            return set(squares) <= {"0", "1"}
        others = [mark for mark in squares if mark not in self._marks]
        are_letters = any_letters and sum(not mark.isalnum() for mark in others) <= 1
        return 2 * len(others) < len(squares) or (are_letters and bool(self._gaps & set(squares)))


def _parts(text: str) -> list[str]:
    """The words, without brackets and row ends. A `[` that never closes is a block's mark."""
    text = narrow(text)
    return _SQUARE.findall(_BRACKETS.sub(" ", text) if "]" in text or ")" in text else text)


def _are_spaced(words: list[str]) -> bool:
    """Whether each of several words is one square."""
    return len(words) > 1 and all(len(word) == 1 or word in TILES for word in words)


def _is_square(value: Any) -> bool:
    return isinstance(value, int | str) and len(str(value)) <= 2
