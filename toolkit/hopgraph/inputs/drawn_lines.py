"""Reading drawings or state ids from plain lines: whole ones on a line, or a row to a line.

`DrawingReader` reads positions. It knows the board, so it counts rows, and stops at the first
fault. `LevelReader` reads a collection. A level may have a board of its own, so it finds where
each one ends from the lines around it, keeps its name, and carries on after a fault.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from hopgraph.errors import InputError
from hopgraph.inputs import forms
from hopgraph.inputs.forms import is_whole, squares_in, words_in
from hopgraph.inputs.source import NAME_THE_COLUMNS, Lines, Reading
from hopgraph.model.board import MAX_SIDE, ROW_END, WALL
from hopgraph.notation import coordinates, positions
from hopgraph.notation.coordinates import id_hint, is_key, state_id, usual
from hopgraph.notation.rows import is_numbered, is_ruler
from hopgraph.puzzle.rules import Rules, model_of, xsb_cast
from hopgraph.wording import plural, quoted

MAX_TITLES = 20
_LONGEST_LEVEL = 100_000
_SIZE = re.compile(r"(\d\d?)(?:\s*[ x\xd7,]\s*(\d\d?))?")
_PROPERTY = re.compile(r"([A-Za-z-]+):\s*(.*)")  # as in "Title: ..." below a Sokoban level


def begins_drawing(lines: Iterator[str], rules: Rules) -> bool:
    """Whether these lines begin with a drawing or a state id. It reads as few as it can."""
    line = next(lines, "")
    words, board = words_in(line), rules.board
    if not words or forms.is_comment(line, rules):
        return False
    if state_id(words[0]) is not None:
        return True
    if is_whole(words[0], rules) and forms.may_be_drawn(words[0], rules):
        return True
    squares = squares_in(line, rules)
    if len(squares) in (board.cols, board.area) and forms.may_be_drawn(squares, rules):
        return True
    return _are_binary_rows(chain([line], lines), rules)


def begins_printed_board(lines: Iterator[str]) -> bool:
    line = next(lines, "")
    return len(line.split()) > 1 and is_ruler(line) and is_numbered(f"{line}\n{next(lines, '')}")


def is_size(line: str, rules: Rules) -> bool:
    found = _SIZE.fullmatch(line.strip())
    return bool(found and f"{found[1]}x{found[2] or found[1]}" == rules.board.size)


class _BlockReader(ABC):
    """Gathers rows into blocks. A blank line, a title or a whole drawing ends a block."""

    def __init__(self, reading: Reading, are_printed: bool = False) -> None:
        self.reading = reading
        self.rows: Lines = []  # of the open block
        self.titles: Lines = []  # since the last drawing
        # In boards copied from the terminal, `1 2 3 4` numbers the columns and is not a position.
        self.are_printed = are_printed

    def feed(self, lines: Lines) -> None:
        for number, line in lines:
            if self.rows and self._is_printed(line):
                self._add_row(number, line)
            elif line.strip(" \t,"):
                self._feed_line(number, line)
            else:
                self._end_block()

    def _is_printed(self, line: str) -> bool:
        """Whether this is the next row of a board that has its rows and columns numbered."""
        ruler = self.rows[0][1]
        return is_ruler(ruler) and is_numbered("\n".join([*(row for _, row in self.rows), line]))

    def _has_ruler(self) -> bool:
        return begins_printed_board(row for _, row in self.rows)

    def _text(self, rows: Lines) -> str:
        if self._has_ruler() or xsb_cast(self.reading.rules):
            return "\n".join(row for _, row in rows)
        rules = self.reading.rules
        return ROW_END.join(squares_in(row, rules) for _, row in rows)

    @abstractmethod
    def _add_row(self, number: int, line: str) -> None: ...

    @abstractmethod
    def _feed_line(self, number: int, line: str) -> None: ...

    @abstractmethod
    def _end_block(self) -> None: ...


class DrawingReader(_BlockReader):
    """Positions on a known board. If one position on a line is faulty, none of that line counts."""

    def finish(self) -> None:
        self._end_block()
        self._refuse_titles()

    def _feed_line(self, number: int, line: str) -> None:
        rules, board, words = self.reading.rules, self.reading.rules.board, words_in(line)
        if not words:
            return self._end_block()
        if forms.is_comment(line, rules):
            return None
        if is_whole(words[0], rules):
            words = list(takewhile(lambda word: not forms.is_comment(word, rules), words)) or words
        squares = squares_in(" ".join(words), rules)
        is_row = len(squares) == board.cols and ROW_END not in squares
        is_phrase = len(words) > 1 and len(words[0]) > 2 and _is_title(line, rules)
        is_title = not self.rows and (is_phrase or line.strip() in ("start", "goal"))
        is_row &= not is_title and state_id(words[0]) is None
        if is_row and ((self.are_printed and is_ruler(line)) or not _are_pairs(words, rules)):
            return self._add_row(number, line if is_ruler(line) else " ".join(words))
        self._end_block()
        if any(is_whole(word, rules) for word in words):
            return self._feed_words(number, words)
        if len(self.titles) < MAX_TITLES and (is_size(line, rules) or _is_title(line, rules)):
            return self.titles.append((number, line))
        return self._feed_words(number, [" ".join(words)])

    def _feed_words(self, number: int, words: list[str]) -> None:
        self._refuse_titles()
        rules, parts = self.reading.rules, words[0].split()
        squares = squares_in(" ".join(words), rules).replace(ROW_END, "")
        if len(squares) == rules.board.area and state_id(words[0]) is None:
            words = [" ".join(words)]  # the words are parts of a single drawing
        if len(words) > 1:
            self.reading.require_whole_cases()
            for word in words:
                if not (is_whole(word, rules) or is_key(word, rules.board, rules.pieces)):
                    problem = f"{quoted(word)} is no whole drawing; {NAME_THE_COLUMNS}"
                    problem = self.reading.misplaced_pattern(word) or problem
                    raise self.reading.error(number, problem)
        try:
            self.reading.take(number, words)
        except InputError as error:
            may_be_ids = len(parts) > 1 and len(parts[0]) > 1 and "".join(parts).isdigit()
            hint = id_hint(parts[0], model_of(rules).id_limit) if may_be_ids else ""
            raise self.reading.error(number, f"{error}{hint}") from None

    def _add_row(self, number: int, line: str) -> None:
        self.rows.append((number, line))
        if len(self.rows) - self._has_ruler() < self.reading.rules.board.rows:
            return
        if self.are_printed and len(self.rows) == 1:  # so far only the column numbers
            return
        number, text = self.rows[0][0], self._text(self.rows)
        self.rows, self.titles = [], []
        try:
            self.reading.take(number, [text])
        except InputError as error:
            raise self.reading.error(number, error) from None

    def _end_block(self) -> None:
        if self.rows:
            (number, first), board = self.rows[0], self.reading.rules.board
            raise self.reading.error(
                number,
                f"the drawing that begins with {quoted(first.strip())} has "
                f"{plural(len(self.rows), 'row')} of {board.cols} squares, "
                f"and the board is {board.size}",
            )

    def _refuse_titles(self) -> None:
        """A title belongs above a block of rows. Anywhere else it may be a mistyped position."""
        for number, line in self.titles:
            problem = f"{quoted(line.strip())} is not a position"
            raise self.reading.error(number, self.reading.misplaced_pattern(line) or problem)


class LevelReader(_BlockReader):
    """Levels, which bring their own boards, and may stand among names, numbers and notes."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.is_xsb = bool(xsb_cast(reading.rules))
        self.has_begun = False
        self.are_titled = False  # whether the first level had a title on the line above it
        self.last_label = ""  # the number before the last level's tiles

    def finish(self) -> None:
        self._end_block()
        if not self.has_begun and self.titles:
            number, line = self.titles[0]
            raise self.reading.error(number, no_level(line, self.reading.rules))
        if not (self.is_xsb or self.are_titled):
            self._refuse_titles()

    def _feed_line(self, number: int, line: str) -> None:
        if len(line) > _LONGEST_LEVEL:
            self._end_block()
            self._fail(number, f"a level's line has at most {_LONGEST_LEVEL:,} characters")
            return
        rules, words = self.reading.rules, words_in(line)
        width = len(squares_in(self.rows[0][1], rules)) if self.rows else 0
        is_row = forms.is_level_row(line, rules, width) or (self.are_printed and is_ruler(line))
        is_wall = is_row and (self.is_xsb or len(words) == 1 or len(words) == rules.board.cols)
        if not is_wall and forms.is_comment(line, rules) and not self._begins_with_level(line):
            return
        starts = [] if is_row and rules.board.rows > 1 else forms.levels_in(line, rules)
        tiles = [] if starts else self._numbered_tiles(words)
        if is_row and not (starts or tiles):
            self._add_row(number, line)
            return
        below = _PROPERTY.fullmatch(line.strip())
        self._end_block(below[2] if below and below[1].lower() == "title" else "")
        if starts and self.last_label and len(words) == rules.board.area:
            self._fail(number, "it lacks a tile, or the number that the levels above it have")
        elif starts:
            self._add_line(number, starts, _name_before(starts, line))
        elif tiles:
            self._add_numbered(number, words, tiles)
        elif _is_data(line, rules) and not (self.is_xsb and ROW_END not in line):
            self._fail(number, no_level(line, rules), words[0] if 1 < len(words) < 6 else "")
        elif words and not (below and self.has_begun and below[1].lower() != "level"):
            self._add_title(number, line)

    def _begins_with_level(self, line: str) -> bool:
        first = words_in(line)[0]
        return bool(first.strip(WALL)) and forms.levels_in(first, self.reading.rules) == [first]

    def _add_title(self, number: int, line: str) -> None:
        if len(self.titles) == MAX_TITLES:
            if not (self.is_xsb or self.has_begun):
                first, title = self.titles[0]
                raise self.reading.error(first, no_level(title, self.reading.rules))
            if not self.is_xsb:
                self._refuse_titles()
            del self.titles[1:]
        self.titles.append((number, line.strip()))

    def _numbered_tiles(self, words: list[str]) -> list[str]:
        rules = self.reading.rules
        if len(words) != rules.board.area + 1 or not positions.has_tiles(model_of(rules)):
            return []
        return forms.levels_in(" ".join(words[1:]), rules)

    def _add_numbered(self, number: int, words: list[str], tiles: list[str]) -> None:
        if words[0] == words[-1] and not self.last_label:
            self._fail(number, f"{words[0]} is both before and after the tiles; remove one of them")
        else:
            self._add_line(number, tiles, words[0].rstrip(".:)"))
        self.last_label = words[0]

    def _add_line(self, number: int, starts: list[str], name: str) -> None:
        """Add a one-line level. Among untitled levels, a stray line is a fault and not a title."""
        if self.has_begun and not self.is_xsb and (name or not self.are_titled):
            self._refuse_titles()
        title = self._title(number, is_used=not name and self.has_begun)
        self.reading.take(number, starts, name or (title if self.are_titled else ""))

    def _add_row(self, number: int, line: str) -> None:
        self.rows.append((number, line))
        height = self.reading.rules.board.rows
        if height == 1 and not is_ruler(line):
            self._end_block()
        elif len(self.rows) > 2 * MAX_SIDE:  # too tall: several levels with no blank between
            whole = len(self.rows) - (0 if self.is_xsb else len(self.rows) % height)
            self.rows, rest = self.rows[:whole], self.rows[whole:]
            self._end_block()
            self.rows = rest

    def _end_block(self, name: str = "") -> None:
        rules, height = self.reading.rules, self.reading.rules.board.rows
        if len(self.rows) == height + 1 and self._begins_with_word():
            self._add_title(*self.rows.pop(0))
        if not any(row.strip(WALL + " \t") for _, row in self.rows):  # a line of # is a comment
            self.rows = []
            return
        rows, (number, first) = self.rows, self.rows[0]
        is_own_size = len(squares_in(first, rules)) == rules.board.cols and len(rows) % height == 0
        step = height if is_own_size and not (self.is_xsb or self._has_ruler()) else len(rows)
        size = _SIZE.fullmatch(self.titles[-1][1]) if self.titles and not self.is_xsb else None
        if len(rows) == 1 < height and not self.is_xsb:
            if first.lstrip().startswith(WALL) and forms.is_comment(first, rules):
                pass
            elif _is_title(first, rules) and self._begins_with_word():
                self._add_title(number, first)
            else:
                self._fail(number, no_level(first, rules))
        elif size and size[2] and str(step) not in size.groups():
            self.titles.pop()
            self._fail(number, f"its size is given as {size[0]}, but it has {plural(step, 'row')}")
        else:
            if size and (size[2] or int(size[1]) == step):
                self.titles.pop()
            title = self._title(number, is_used=True)
            for at in range(0, len(rows), step):
                text = self._text(rows[at : at + step])
                self.reading.take(rows[at][0], [text], "" if at else name or title)
        self.rows = []

    def _begins_with_word(self) -> bool:
        """Whether the block's first line is a title that happens to be as long as a row."""
        first, *rest = ({m for m in row if m.islower()} for _, row in self.rows)
        declared = self.reading.rules._spelling.keys()
        return not self.is_xsb and len(first) > 1 and set[str]().union(*rest) <= declared

    def _title(self, number: int, is_used: bool) -> str:
        """Clear the pending titles and return the last. Each unused one is noted as skipped."""
        titles, self.titles = self.titles, []
        if not self.has_begun:
            self.are_titled = bool(titles) and (is_used or titles[-1][0] == number - 1)
        self.has_begun = True
        for place, title in () if self.is_xsb else titles[: len(titles) - is_used]:
            self.reading.note_heading(place, title)
        return titles[-1][1].lstrip("; ") if titles else ""

    def _refuse_titles(self) -> None:
        for number, line in self.titles:
            self.reading.fail(number, no_level(line, self.reading.rules))
        self.titles = []

    def _fail(self, number: int, problem: str, name: str = "") -> None:
        self._title(number, is_used=False)
        self.reading.fail(number, problem, name)


def _name_before(starts: list[str], line: str) -> str:
    """A line's first word, unless it is a part of the level."""
    first, *others = words_in(line)
    squares = starts[0].replace(ROW_END, "")
    is_spread = len("".join([first, *others]).replace(ROW_END, "")) == len(squares)
    is_part = is_spread or len(others) + 1 == len(squares) or first[0] in "[("
    return "" if is_part or first in starts or line.strip() in starts else first


def no_level(line: str, rules: Rules) -> str:
    return (
        f"{quoted(line.strip())} holds no level: a drawing with / or a newline between its "
        f"{rules.board.rows} rows, or all {rules.board.area} squares run together"
    )


def _is_data(line: str, rules: Rules) -> bool:
    """Whether an unreadable line looks like a mistyped position, and so cannot be a title."""
    words = coordinates.words(line)
    are_numbers = len(words) > 1 and all(map(str.isdigit, words))
    is_size = bool(_SIZE.fullmatch(line.strip()))
    return forms.resembles_drawing(line, rules) or (are_numbers and not is_size)


def _is_title(line: str, rules: Rules) -> bool:
    return any(map(str.islower, line)) and not _is_data(line, rules) and state_id(line) is None


def _are_pairs(words: list[str], rules: Rules) -> bool:
    """Whether the words are a position in `row col` pairs. It may be as long as a drawn row."""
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
