"""The parser for a contest stream: perhaps a case count, and then numbers."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import chain

from hopgraph.errors import InputError
from hopgraph.grid.rules import Rules
from hopgraph.inputs.columns import Wanted
from hopgraph.inputs.lines import Line, Lines
from hopgraph.model.board import Cells
from hopgraph.notation import coordinates
from hopgraph.wording import plural, quoted

HALF_A_CASE = "half a case: this start has no goal"
NOT_ONE_START = (
    "each case is one start, for the puzzle's goal; for starts and goals, add --case pair"
)
_NEEDS_A_HEADER = "a table with other columns needs a header with position, or start and goal"
_LONG_KEY = 8
_LARGEST_COORDINATE = 99  # a number up to this is reported as a square off the board
_LINES_AT_ONCE = 128


def batches(
    lines: Lines, rules: Rules, wanted: Wanted, as_contest: bool, note: Callable[[str], None]
) -> Iterator[list[Cells]]:
    """Whole cases as they arrive. Those before a fault are yielded before it is raised.

    A file is refused if all its lines suit another number of pieces. With `as_contest`, lines of
    one piece or of several whole positions are read all the same, as a contest solution would.
    """
    stream = _Stream(lines, rules, wanted, as_contest)
    try:
        for arrived in lines.batches():
            for at in range(0, len(arrived), _LINES_AT_ONCE):
                stream.feed(arrived[at : at + _LINES_AT_ONCE])
            yield from stream.take()
    except InputError:
        yield from stream.take()
        stream.require_width()
        raise
    stream.require_width()
    stream.require_end()
    if remark := stream.other_width():
        note(f"{lines.source}: {remark}")


class _Stream:
    """Cuts numbers into positions, and holds them back until a line ends where a case does.

    A stray or missing number shifts all that follow it, and the shifted numbers often make legal
    positions. Only the line ends can show this, so no case is answered before they agree with it.
    """

    def __init__(self, lines: Lines, rules: Rules, wanted: Wanted, as_contest: bool) -> None:
        self.error, self.wanted, self.as_contest = lines.error, wanted, as_contest
        self.per_case = 2 if wanted == "pairs" else 1
        self.rules, self.board, self.pieces = rules, rules.board, rules.pieces
        self.size = 2 * self.pieces  # the numbers in a position
        self.data_lines = 0
        self.widths: set[int] = set()  # how many numbers the lines have had, the count aside
        self.first_line = 0
        self.announced: tuple[int, str] | None = None  # the line and text of a leading count
        self.held: list[Cells] = []  # parsed, but not yet confirmed by a line end
        self.ready: list[Cells] = []
        self.total = 0  # of the positions so far
        self.case_line = 0  # where the latest case began
        self.partial: list[str] = []  # the numbers of an unfinished position
        self.partial_line = 0
        self.wrapped_lines = 0  # lines that ended inside a position

    def feed(self, lines: list[Line]) -> None:
        if not self._feed_bare(lines):
            for number, line in lines:
                self._feed_line(number, line)

    def take(self) -> Iterator[list[Cells]]:
        whole = len(self.ready) - len(self.ready) % self.per_case
        ready, self.ready = self.ready[:whole], self.ready[whole:]
        if ready:
            yield ready

    def require_width(self) -> None:
        if self._is_refused():
            raise self.error(self.first_line, self.other_width()) from None

    def require_end(self) -> None:
        if self.partial:
            raise self._incomplete()
        cases, odd = divmod(self.total, self.per_case)
        if odd:
            raise self.error(self.case_line, HALF_A_CASE)
        if self.announced and int(self.announced[1]) != cases:
            raise self._miscounted(f"{cases:,}")

    def _feed_bare(self, lines: list[Line]) -> bool:
        """The fast path: take all the lines, if each is one faultless position or case."""
        rows = {number: row for number, line in lines if (row := line.split())}
        widths = set(map(len, rows.values()))
        one_each = widths == {self.size}
        whole_cases = widths == {self.size * self.per_case} and self.total % self.per_case == 0
        if self.data_lines < 2 or self.partial or not (one_each or whole_cases):
            return False
        positions = coordinates.bare(chain.from_iterable(rows.values()), self.board, self.pieces)
        if not positions or self.total + len(positions) > self._most():
            return False
        self.widths |= widths
        self.data_lines += len(rows)
        self.total += len(positions)
        self.case_line = max(rows)  # a case has two positions at most
        self.ready += self.held + positions
        self.held = []
        return True

    def _feed_line(self, number: int, line: str) -> None:
        """Turn one line of text into positions, or into part of one."""
        try:
            words = coordinates.numbers(line)
        except InputError as error:
            hint = f"; {_NEEDS_A_HEADER}" * (coordinates.is_table_row(line) and not self.total)
            raise self.error(number, f"{error}{hint}") from None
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
        if "\t" in line.strip() or coordinates.is_table_row(line):
            self._check_row(number, line, width)
        # Where positions have kept to their lines, one that does not has lost or gained a number.
        if self.partial and self.wrapped_lines == 1 and width % self.size == 0:
            raise self._incomplete()
        self._feed_numbers(number, words)
        self.wrapped_lines += bool(self.partial)
        if not (self.partial or self.total % self.per_case or self._is_refused()):
            self.ready += self.held
            self.held = []

    def _check_row(self, number: int, line: str, width: int) -> None:
        """An empty cell or an extra column in a table must not shift the rows that follow."""
        if width > 1 and width % (self.size if width > self.size else 2):
            raise self.error(
                number,
                f"{quoted(line.strip())} has {plural(width, 'number')} where "
                f"{plural(self.pieces, 'piece')} need {self.size}; {_NEEDS_A_HEADER}",
            )
        cells = {self._width(coordinates.words(cell)) for cell in re.split("[,;|\t]", line)}
        if {1, self.size} <= cells:
            problem = f"{quoted(line.strip())} has cells that are no positions"
            raise self.error(number, f"{problem}; {_NEEDS_A_HEADER}")
        if width == self.size * self.per_case and self.total % self.per_case and not self.partial:
            raise self.error(self.case_line, HALF_A_CASE)

    def _feed_numbers(self, number: int, words: list[str]) -> None:
        for word in words:
            packed = self._is_packed(word)
            if packed and self.partial:
                raise self._incomplete()
            if not packed and int(word) > _LARGEST_COORDINATE:
                raise self.error(number, self._why_too_large(word))
            if not self.partial:
                self.partial_line = number
            self.partial += list(word) if packed else [word]
            if len(self.partial) == self.size:
                try:
                    cells = coordinates.cells_at(self.partial, self.board)
                except InputError as error:
                    raise self.error(number, f"{error}{self._count_hint()}") from None
                self.partial = []
                self._add(self.partial_line, cells)

    def _add(self, number: int, cells: Cells) -> None:
        if self.total % self.per_case == 0:
            self.case_line = number
            if self.total == self._most():
                raise self._miscounted(f"more, from line {number} on")
        self.held.append(cells)
        self.total += 1

    def _odd_width(self) -> int:
        """If all lines have one width, and it suggests another piece count, that width; else 0."""
        if len(self.widths) != 1:
            return 0
        (width,) = self.widths
        is_usual = width in (self.size, self.size * self.per_case)
        is_possible = width % 2 == 0 and width // 2 <= len(self.board.squares)
        # One line alone proves little: it may be cut short, or hold many cases.
        is_telling = self.data_lines - bool(self.announced) > 1 or (
            self.per_case == 1 and width % self.size == 0
        )
        return width if is_possible and is_telling and not is_usual else 0

    def _is_refused(self) -> bool:
        width = self._odd_width()
        may_read_on = self.as_contest and (width == 2 or width % self.size == 0)
        return width > 0 and (self._has_goals() or not may_read_on)

    def _has_goals(self) -> bool:
        """Whether each line is a pair, where a contest's cases are single starts."""
        return self.wanted == "starts" and self._odd_width() == 2 * self.size

    def other_width(self) -> str:
        if self._has_goals():
            return NOT_ONE_START
        if not (pieces := self._odd_width() // 2):
            return ""
        as_case = f", and if it is one case, --pieces {pieces // 2}"
        return (
            f"every line has {plural(pieces, 'piece')}, but {self.pieces} are in play; "
            f"write one position a line, or if a line is one, give --pieces {pieces}"
        ) + as_case * (self.per_case == 2 and pieces % 2 == 0)

    def _most(self) -> float:
        """The number of positions that the leading case count allows, if there is one."""
        return int(self.announced[1]) * self.per_case if self.announced else math.inf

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
        hint = coordinates.id_hint(word, self.rules.model.id_limit)
        if set(word) <= set("01"):
            hint = "; if it is a row of a drawing, give the drawing's size with --board"
        rules = f"{plural(self.pieces, 'piece')} on {self.board.size}"
        return f"{quoted(word)} is no row, column or packed key of {rules}{hint}"

    def _count_hint(self) -> str:
        one_over = any(width > 1 and width % self.size == 1 for width in self.widths)
        hint = "; a line has one number too many, and a case count needs a line of its own"
        return hint if one_over and not self.announced else ""

    def _incomplete(self) -> InputError:
        return self.error(
            self.partial_line,
            f"{quoted(' '.join(self.partial))} is incomplete: {plural(len(self.partial), 'number')}"
            f" where {plural(self.pieces, 'piece')} need {self.size}{self._count_hint()}",
        )

    def _miscounted(self, found: str) -> InputError:
        assert self.announced
        number, announced = self.announced
        problem = f"the case count is {announced}, but the input holds {found}"
        return self.error(number, problem)
