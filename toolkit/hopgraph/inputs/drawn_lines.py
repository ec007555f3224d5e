"""Positions as drawings or state ids in a file: one or more to a line, or a row to a line."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from hopgraph.errors import InputError
from hopgraph.inputs.source import NAME_THE_COLUMNS, Lines, Reading
from hopgraph.model.board import OPEN, ROW_END, WALL
from hopgraph.model.kinds import is_mark
from hopgraph.notation import positions
from hopgraph.notation.coordinates import id_hint, is_key, state_id, usual
from hopgraph.notation.grids import SCENERY
from hopgraph.notation.text import narrow
from hopgraph.puzzle.rules import Rules, marks_of, model_of
from hopgraph.wording import plural, quoted

_WORD = re.compile(r"""[^\s,;|"']+""")


def words_in(line: str) -> list[str]:
    return _WORD.findall(narrow(line))


def begins_drawing(lines: Iterator[str], rules: Rules) -> bool:
    """Whether these lines begin with a drawing or a state id. Only those needed are taken."""
    line = next(lines, "")
    words, board = words_in(line), rules.board
    if not words or _is_comment(line, rules):
        return False
    if state_id(words[0]) is not None:
        return True
    if _is_whole(words[0], rules) and _may_be_drawn(words[0], rules):
        return True
    squares = "".join(words)
    if len(squares) in (board.cols, board.area) and _may_be_drawn(squares, rules):
        return True
    return _are_binary_rows(chain([line], lines), rules)


def is_any_drawing(line: str) -> bool:
    """Whether a line begins with a drawing in any marks: rows of one length, with a gap."""
    first, *_ = words_in(line) or [""]
    rows = first.split(ROW_END)
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and OPEN in first


def resembles_drawing(line: str, rules: Rules) -> bool:
    """Whether a line, or a word in it, is mostly the puzzle's marks, and over half a board of them.

    Such a line is never skipped as a heading, however faulty it is.
    """
    words, known = words_in(line), set(_known_marks(rules))
    return any(
        2 * sum(mark in known for mark in part) > max(len(part), rules.board.area)
        for part in [*words, "".join(words)]
    )


class DrawingReader:
    """Reads drawings, and hands on those of a line only once it has checked them all."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.rows: Lines = []  # of an unfinished drawing

    def feed(self, lines: Lines) -> None:
        for number, line in lines:
            is_comment = _is_comment(line, self.reading.rules)
            if words := [] if is_comment else words_in(line):
                self._feed_words(number, words)
            elif self.rows and not is_comment:
                raise self._incomplete()

    def finish(self) -> None:
        if self.rows:
            raise self._incomplete()

    def _feed_words(self, number: int, words: list[str]) -> None:
        rules, board = self.reading.rules, self.reading.rules.board
        if _is_whole(words[0], rules):
            words = list(takewhile(lambda word: not _begins_comment(word, rules), words))
        squares, first = "".join(words), words[0]
        is_bare = len(words) > 1 and len(first) > 1 and squares.isdigit()  # perhaps two state ids
        is_row = len(squares) == board.cols and ROW_END not in squares
        if is_row and state_id(words[0]) is None and not _are_pairs(words, rules):
            self.rows.append((number, squares))
            if len(self.rows) < board.rows:
                return
            number, words, self.rows = self.rows[0][0], ["/".join(row for _, row in self.rows)], []
        elif self.rows:
            raise self._incomplete()
        elif not any(_is_whole(word, rules) for word in words):
            words = [" ".join(words)]
        if len(words) > 1:
            self.reading.require_whole_cases()
            for word in words:
                if not (_is_whole(word, rules) or is_key(word, board, rules.pieces)):
                    problem = f"{quoted(word)} is no whole drawing; {NAME_THE_COLUMNS}"
                    raise self.reading.error(number, problem)
        try:
            self.reading.add(number, [self.reading.cells_in(word) for word in words])
        except InputError as error:
            hint = id_hint(first, model_of(rules).id_limit) if is_bare else ""
            raise self.reading.error(number, f"{error}{hint}") from None

    def _incomplete(self) -> InputError:
        (number, first), board = self.rows[0], self.reading.rules.board
        return self.reading.error(
            number,
            f"the drawing that begins with {quoted(first)} has {plural(len(self.rows), 'row')} "
            f"of {board.cols} squares, and the board is {board.size}",
        )


def _is_whole(word: str, rules: Rules) -> bool:
    return ROW_END in word or len(word) == rules.board.area or state_id(word) is not None


def _are_pairs(words: list[str], rules: Rules) -> bool:
    """Whether these are a whole position as `row col` pairs, which may be as many as a row."""
    cells = usual(" ".join(words), rules.board) if model_of(rules).are_identical else None
    return cells is not None and len(cells) == rules.pieces


def _are_binary_rows(lines: Iterator[str], rules: Rules) -> bool:
    """Whether the lines begin with a whole board of ones and zeros.

    One line cannot tell, as 1000 may be a case count and 1 1 a square.
    """
    board = rules.board
    is_row = re.compile(f"[01{WALL}]{{{board.cols}}}").fullmatch
    squares = ("".join(words_in(line)) for line in islice(lines, board.rows))
    rows = list(takewhile(is_row, squares))
    if len(rows) < board.rows or board.cols == 1:
        return False
    first, rest = rows[0], "".join(rows[1:])
    return "0" in rest or ("0" in first and (first + rest).count("1") == rules.pieces)


def _is_comment(line: str, rules: Rules) -> bool:
    """A `#` begins a comment, unless the line's walls are those of the board or of a row of it."""
    words, rows = words_in(line), rules.board.marks
    if not line.lstrip().startswith(WALL) or not _begins_comment(words[0], rules):
        return False
    walls = _walls_in("".join(words), rules)
    return not any(walls == _walls_in(each, rules) for each in [*rows, "".join(rows)])


def _begins_comment(word: str, rules: Rules) -> bool:
    may_be_wall = rules.board.mark(1, 1) == WALL and _is_whole(word, rules)
    return word.startswith(WALL) and not (may_be_wall and _may_be_drawn(word, rules))


def _walls_in(squares: str, rules: Rules) -> list[bool]:
    return [rules._spelling.get(mark, mark) == WALL for mark in squares if mark != ROW_END]


def _known_marks(rules: Rules) -> str:
    usual = positions.USUAL_MARKS if model_of(rules).all_squares else SCENERY + ROW_END
    return usual + marks_of(rules)


def _may_be_drawn(squares: str, rules: Rules) -> bool:
    """Blocks may have any marks. Digits alone are numbers, unless the puzzle has them as marks."""
    unknown, marks = set(squares) - set(_known_marks(rules)), marks_of(rules)
    if not model_of(rules).all_squares:
        return all(is_mark(mark, "blocks") for mark in unknown)
    is_no_number = any(map(str.isdigit, marks)) or not squares.strip(WALL)
    return not unknown and (is_no_number or positions.is_drawing(squares, rules.board, marks))
