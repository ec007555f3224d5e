"""Positions as a stream of numbers, as in the contest: perhaps a case count, and then the data."""

import math
import re
from itertools import chain

from hopgraph.errors import InputError
from hopgraph.inputs.source import NAME_THE_COLUMNS, Lines, Reading
from hopgraph.model.board import Cells
from hopgraph.notation import coordinates
from hopgraph.puzzle.rules import model_of
from hopgraph.wording import plural, quoted

_LONG_KEY = 8
_LARGEST_COORDINATE = 99  # a number up to this is reported as a square off the board
_LINES_AT_ONCE = 128
_ONE_PIECE = 2  # numbers


class NumberReader:
    """Cuts numbers into positions, and holds them back until a line ends where a case does.

    A stray or missing number shifts all that follow it, and the shifted numbers often make legal
    positions. Only the line ends can show this, so no case is answered before they agree with it.
    """

    def __init__(self, reading: Reading, as_contest: bool, has_heading: bool) -> None:
        self.reading, self.as_contest, self.has_heading = reading, as_contest, has_heading
        self.board, self.pieces = reading.rules.board, reading.rules.pieces
        self.size = 2 * self.pieces  # the numbers in a position
        self.data_lines = 0
        self.widths: set[int] = set()  # how many numbers the lines have had, the count aside
        self.first_line = 0
        self.announced: tuple[int, str] | None = None  # the line and text of a leading count
        self.held: list[Cells] = []
        self.total = 0
        self.case_line = 0  # where the latest case began
        self.partial: list[str] = []  # the numbers of an unfinished position
        self.partial_line = 0
        self.wrapped_lines = 0  # lines that ended inside a position

    def feed(self, lines: Lines) -> None:
        try:
            for at in range(0, len(lines), _LINES_AT_ONCE):
                some = lines[at : at + _LINES_AT_ONCE]
                if not self._feed_bare(some):
                    for number, line in some:
                        self._feed_line(number, line)
        except InputError:
            self._check_width()
            raise

    def finish(self) -> None:
        self._check_width()
        if self.partial:
            raise self._incomplete()
        cases, odd = divmod(self.total, self.reading.per_case)
        if odd:
            raise self.reading.half_a_case(self.case_line)
        if self.announced and int(self.announced[1]) != cases:
            raise self._miscounted(f"{cases:,}")

    def _feed_bare(self, lines: Lines) -> bool:
        """The fast path: take all the lines, if each is one faultless position or case."""
        rows = {number: row for number, line in lines if (row := line.split())}
        widths = set(map(len, rows.values()))
        per_case = self.reading.per_case
        one_each = widths == {self.size}
        whole_cases = widths == {self.size * per_case} and self.total % per_case == 0
        if self.data_lines < 2 or self.partial or not (one_each or whole_cases):
            return False
        positions = coordinates.bare(chain.from_iterable(rows.values()), self.board, self.pieces)
        if not positions or self.total + len(positions) > self._most():
            return False
        self.widths |= widths
        self.data_lines += len(rows)
        self.total += len(positions)
        self.case_line = max(rows)  # a case has two positions at most
        self.reading.ready += self.held + positions
        self.held = []
        return True

    def _feed_line(self, number: int, line: str) -> None:
        """Turn one line of text into positions, or into part of one."""
        try:
            words = coordinates.numbers(line)
        except InputError as error:
            is_table = self.has_heading and coordinates.is_table_row(line)
            raise self.reading.error(
                number, f"{error}; {NAME_THE_COLUMNS}" if is_table else error
            ) from None
        if not words:
            return
        self.data_lines += 1
        alone = len(words) == 1 and not self._is_packed(words[0])
        if alone and self.data_lines == 1:
            self.announced = number, words[0]
            return
        if alone and self.data_lines == 2 and self.announced:
            # The input has one number a line, so the first was a coordinate and not a count.
            (at, first), self.announced = self.announced, None
            self._feed_numbers(at, [first])
        width = self._width(words)
        self.widths.add(width)
        self.first_line = self.first_line or number
        if self.has_heading or "\t" in line.strip() or coordinates.is_table_row(line):
            self._check_row(number, line, width)
        # Where positions have kept to their lines, one that does not has lost or gained a number.
        if self.partial and self.wrapped_lines == 1 and width % self.size == 0:
            raise self._incomplete()
        self._feed_numbers(number, words)
        self.wrapped_lines += bool(self.partial)
        if not (self.partial or self.total % self.reading.per_case or self._is_refused()):
            self.reading.ready += self.held
            self.held = []

    def _check_row(self, number: int, line: str, width: int) -> None:
        """An empty cell or an extra column in a table must not shift the rows that follow."""
        if width > 1 and width % (self.size if width > self.size else 2):
            raise self.reading.error(
                number,
                f"{quoted(line.strip())} has {plural(width, 'number')} where "
                f"{plural(self.pieces, 'piece')} need {self.size}; {NAME_THE_COLUMNS}",
            )
        if self.has_heading:
            cells = {self._width(coordinates.words(cell)) for cell in re.split("[,;|\t]", line)}
            if {1, self.size} <= cells:
                problem = f"{quoted(line.strip())} has cells that are no positions"
                raise self.reading.error(number, f"{problem}; {NAME_THE_COLUMNS}")
        per_case = self.reading.per_case
        if width == self.size * per_case and self.total % per_case and not self.partial:
            raise self.reading.half_a_case(self.case_line)

    def _feed_numbers(self, number: int, words: list[str]) -> None:
        for word in words:
            packed = self._is_packed(word)
            if packed and self.partial:
                raise self._incomplete()
            if not packed and int(word) > _LARGEST_COORDINATE:
                raise self.reading.error(number, self._why_too_large(word))
            if not self.partial:
                self.partial_line = number
            self.partial += list(word) if packed else [word]
            if len(self.partial) == self.size:
                try:
                    cells = coordinates.cells_at(self.partial, self.board)
                except InputError as error:
                    raise self.reading.error(number, f"{error}{self._count_hint()}") from None
                self.partial = []
                self._add(self.partial_line, cells)

    def _add(self, number: int, cells: Cells) -> None:
        if self.total % self.reading.per_case == 0:
            self.case_line = number
            if self.total == self._most():
                raise self._miscounted(f"more, from line {number} on")
        self.held.append(cells)
        self.total += 1

    def _other_width(self) -> int:
        """If all lines have one width, and it suggests another piece count, that width; else 0."""
        if len(self.widths) != 1:
            return 0
        (width,) = self.widths
        per_case = self.reading.per_case
        is_usual = width in (self.size, self.size * per_case)
        is_possible = width % 2 == 0 and width // 2 <= len(self.board.squares)
        # One line alone proves little: it may be cut short, or hold many cases.
        is_telling = self.data_lines - bool(self.announced) > 1 or (
            per_case == 1 and width % self.size == 0
        )
        return width if is_possible and is_telling and not is_usual else 0

    def _is_refused(self) -> bool:
        """Whether reading on would make positions out of parts of different lines."""
        width = self._other_width()
        return not self.as_contest and width > _ONE_PIECE and width % self.size > 0

    def _check_width(self) -> None:
        if width := self._other_width():
            problem = (
                f"every line has {plural(width // 2, 'piece')}, but {self.pieces} are in play; "
                f"if a line is one position, give --pieces {width // 2}"
            )
            if self.reading.per_case == 2 and width % 4 == 0:
                problem += f", and if it is one case, --pieces {width // 4}"
            if self._is_refused():
                raise self.reading.error(self.first_line, problem) from None
            self.reading.note(f"{self.reading.source}: {problem}")

    def _most(self) -> float:
        """The number of positions that the leading case count allows, if there is one."""
        return int(self.announced[1]) * self.reading.per_case if self.announced else math.inf

    def _width(self, words: list[str]) -> int:
        return sum(self.size if self._is_packed(word) else 1 for word in words)

    def _is_packed(self, word: str) -> bool:
        if not coordinates.is_key(word, self.board, self.pieces):
            return False
        # A packed key has no 0, so a first line of 1000 is a case count. But 44455460 is too
        # long and too uneven for a count, and is reported as a mistyped key.
        may_count = "0" in word and (len(word) < _LONG_KEY or word.endswith("000"))
        return self.data_lines > 1 or not may_count

    def _why_too_large(self, word: str) -> str:
        hint = coordinates.id_hint(word, model_of(self.reading.rules).id_limit)
        if set(word) <= set("01"):
            hint = "; if it is a row of a drawing, give the drawing's size with --board"
        rules = f"{plural(self.pieces, 'piece')} on {self.board.size}"
        return f"{quoted(word)} is no row, column or packed key of {rules}{hint}"

    def _count_hint(self) -> str:
        one_over = any(width > 1 and width % self.size == 1 for width in self.widths)
        hint = "; a line has one number too many, and a case count needs a line of its own"
        return hint if one_over and not self.announced else ""

    def _incomplete(self) -> InputError:
        return self.reading.error(
            self.partial_line,
            f"{quoted(' '.join(self.partial))} is incomplete: {plural(len(self.partial), 'number')}"
            f" where {plural(self.pieces, 'piece')} need {self.size}{self._count_hint()}",
        )

    def _miscounted(self, found: str) -> InputError:
        assert self.announced
        number, announced = self.announced
        problem = f"the case count is {announced}, but the input holds {found}"
        return self.reading.error(number, problem)
