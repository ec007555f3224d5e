"""Files of positions: seeds, pairs and contest input. All are streams of numbers."""

import io
import math
from collections.abc import Callable, Iterator
from itertools import chain

from hopgraph.errors import InputError
from hopgraph.puzzle import notation, text
from hopgraph.puzzle.notation import Cells, count, quoted
from hopgraph.puzzle.rules import Rules

_MAX_TITLES = 20
_LONG_KEY = 8
_LINES_AT_ONCE = 128

Note = Callable[[str], None]


def read_positions(
    stream: io.BufferedIOBase, source: str, rules: Rules, note: Note, *, per_case: int
) -> Iterator[list[Cells]]:
    """Batches of whole cases of `per_case` positions each, as soon as they have arrived.

    Pieces keep the order in which they were written. The cases before a fault are yielded before
    its InputError is raised. `note` hears of title lines that were skipped.
    """
    reader = _Reader(source, rules, note, per_case)
    try:
        for lines in text.read_lines(stream, source):
            for at in range(0, len(lines), _LINES_AT_ONCE):
                reader.feed(lines[at : at + _LINES_AT_ONCE])
            yield from reader.take()
        reader.finish()
    except InputError:
        yield from reader.take()
        raise


class _Reader:
    """Cuts lines into positions: first any titles, then perhaps a case count, then the data."""

    def __init__(self, source: str, rules: Rules, note: Note, per_case: int) -> None:
        self.source, self.board, self.pieces = source, rules.board, rules.pieces
        self.note, self.per_case = note, per_case
        self.titles: list[tuple[int, str]] = []
        self.data_lines = 0
        self.announced: tuple[int, str] | None = None  # the line and text of a leading count
        self.positions: list[Cells] = []  # read, and not yet taken
        self.total = 0
        self.case_line = 0  # where the unfinished case began
        self.partial: list[str] = []  # the numbers of an unfinished position
        self.partial_line = 0
        self.wrapped_lines = 0  # lines that ended inside a position

    def feed(self, lines: list[tuple[int, str]]) -> None:
        if not (self.data_lines > 1 and not self.partial and self._feed_bare(lines)):
            for number, line in lines:
                self._feed_line(number, line)

    def _feed_bare(self, lines: list[tuple[int, str]]) -> bool:
        """Take the lines all at once if each holds whole positions and nothing is amiss."""
        rows = {number: row for number, line in lines if (row := line.split())}
        if any(size % (2 * self.pieces) for size in set(map(len, rows.values()))):
            return False
        positions = notation.bare(chain.from_iterable(rows.values()), self.board, self.pieces)
        if not positions or self.total + len(positions) > self._most():
            return False
        self.positions += positions
        self.total += len(positions)
        self.case_line = max(rows)  # a case has two positions at most
        return True

    def _feed_line(self, number: int, line: str) -> None:
        words = notation.words(line)
        if not words:
            return
        if self.data_lines == 0 and self._is_title(words):
            self.titles.append((number, line))
            if len(self.titles) > _MAX_TITLES:
                raise self._no_data()
            return
        try:
            words = notation.numbers(line)
        except InputError as error:
            raise self._at(number, error) from None
        self.data_lines += 1
        alone = len(words) == 1 and not self._is_packed(words[0])
        if self.data_lines == 1:
            for at, title in self.titles:
                self.note(f"{self.source}, line {at}: skipped the heading {quoted(title)}")
            if alone:
                self.announced = number, words[0]
                return
        elif self.data_lines == 2 and alone and self.announced:
            # One number a line, so the first was a row and no count.
            (at, first), self.announced = self.announced, None
            self._feed_numbers(at, [first])
        if notation.is_table_row(line):
            self._require_aligned(number, words)
        self._feed_numbers(number, words)

    def take(self) -> Iterator[list[Cells]]:
        whole = len(self.positions) - len(self.positions) % self.per_case
        batch, self.positions = self.positions[:whole], self.positions[whole:]
        if batch:
            yield batch

    def finish(self) -> None:
        if self.titles and not self.data_lines:
            raise self._no_data()
        if self.partial:
            raise self._incomplete()
        if self.total % self.per_case:
            raise self._half_a_case()
        if self.announced and int(self.announced[1]) != self.total // self.per_case:
            raise self._miscounted(f"{self.total // self.per_case:,}")

    def _require_aligned(self, number: int, words: list[str]) -> None:
        """An empty cell or an extra column in a table must not shift the rows that follow."""
        size = 2 * self.pieces
        found = sum(size if self._is_packed(word) else 1 for word in words)
        if found % 2 and found > 1:  # indented JSON has one number a line
            raise self._at(
                number,
                f"{quoted(' '.join(words))} is incomplete: {count(found, 'number')}, "
                "and each piece needs a row and a column",
            )
        if found == size * self.per_case and self.total % self.per_case and not self.partial:
            raise self._half_a_case()

    def _feed_numbers(self, number: int, words: list[str]) -> None:
        # Where positions have kept to their lines, one that does not has lost or gained a
        # number. Reading on would shift every later case and give answers to other questions.
        if self.partial and self.wrapped_lines == 1 and len(words) % (2 * self.pieces) == 0:
            raise self._incomplete()
        for word in words:
            packed = self._is_packed(word)
            if packed and self.partial:
                raise self._incomplete()
            if not self.partial:
                self.partial_line = number
            self.partial += list(word) if packed else [word]
            if len(self.partial) == 2 * self.pieces:
                try:
                    cells = notation.cells_at(self.partial, self.board)
                except InputError as error:
                    raise self._at(number, error) from None
                self.partial = []
                self._add(self.partial_line, cells)
        self.wrapped_lines += bool(self.partial)

    def _add(self, number: int, cells: Cells) -> None:
        if self.total % self.per_case == 0:
            self.case_line = number
            if self.total == self._most():
                raise self._miscounted(f"more, from line {number} on")
        self.positions.append(cells)
        self.total += 1

    def _most(self) -> float:
        """How many positions there may be."""
        return int(self.announced[1]) * self.per_case if self.announced else math.inf

    def _is_packed(self, word: str) -> bool:
        if not notation.is_key(word, self.board, self.pieces):
            return False
        # No square has a 0, so at the top 1000 counts cases. But 44455460 is a mistyped key.
        may_count = "0" in word and (len(word) < _LONG_KEY or word.endswith("000"))
        return self.data_lines > 1 or not may_count

    def _is_title(self, words: list[str]) -> bool:
        """A title has words and few numbers. A position with a slip of the finger is no title."""
        if not any(char.isdigit() for word in words for char in word):
            return True
        # Undecodable bytes count as letters: they are a title in some legacy encoding.
        lettered = sum(any(c.isalpha() or c == "\ufffd" for c in word) for word in words)
        numbers = list(filter(notation.is_number, words))
        starts_like_data = words[0][0].isdigit() and (
            len(words) == 2 * self.pieces
            or (len(words) == 1 and len(words[0]) >= self.pieces)
            or (len(numbers) > 1 and words[:2] == numbers[:2])
        )
        return (
            lettered > 0
            and len(numbers) <= max(self.pieces, lettered)  # as in `row 1, col 1, row 2, ...`
            and not any(map(self._is_packed, numbers))
            and not starts_like_data
        )

    def _at(self, number: int, problem: object) -> InputError:
        return InputError(f"{self.source}, line {number}: {problem}")

    def _no_data(self) -> InputError:
        number, title = self.titles[0]
        return self._at(number, f"{quoted(title)} is not a position, and none follows it")

    def _incomplete(self) -> InputError:
        return self._at(
            self.partial_line,
            f"{quoted(' '.join(self.partial))} is incomplete: {count(len(self.partial), 'number')}"
            f" where {count(self.pieces, 'piece')} need {2 * self.pieces}",
        )

    def _half_a_case(self) -> InputError:
        return self._at(self.case_line, "half a case: this start has no goal")

    def _miscounted(self, found: str) -> InputError:
        assert self.announced
        number, announced = self.announced
        return self._at(number, f"the case count is {announced}, but the input holds {found}")
