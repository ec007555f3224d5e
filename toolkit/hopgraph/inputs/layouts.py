"""The first step of reading: detect a file's layout from its first lines, and pick its reader."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, takewhile

from hopgraph.errors import InputError
from hopgraph.inputs.drawn_lines import (
    MAX_TITLES,
    DrawingReader,
    LevelReader,
    begins_drawing,
    begins_printed_board,
    is_size,
)
from hopgraph.inputs.forms import is_any_drawing, is_comment, resembles_drawing, squares_in
from hopgraph.inputs.number_stream import NumberReader
from hopgraph.inputs.records import CsvReader, JsonReader
from hopgraph.inputs.source import LayoutReader, Lines, Reading
from hopgraph.model.board import MAX_SIDE, OPEN, Cells
from hopgraph.notation import coordinates, text
from hopgraph.notation.positions import has_tiles, takes_numbers
from hopgraph.puzzle.rules import Rules, model_of
from hopgraph.wording import quoted

_MAX_LOOKAHEAD = 2 * MAX_SIDE + 2  # lines: enough for the tallest drawing, double-spaced
_LINES_AT_ONCE = 64
_COUNT = re.compile(r"\s*\d{1,3}0*\s*")
# JSON that holds only numbers is read as a stream of coordinates, unless the pieces are tiles.
_JSON_START = re.compile(r'[\[\s]*[\[{]\s*"')
_JSON_TILES = re.compile(r"[\[\s]*\[\s*\d+\s*,")


def read_positions(
    stream: io.BufferedIOBase,
    source: str,
    rules: Rules,
    note: Callable[[str], None],
    *,
    per_case: int,
    as_contest: bool = False,
    rules_from: Callable[[str], Rules] | None = None,
) -> Iterator[list[Cells]]:
    """Batches of whole cases of `per_case` positions each, as soon as they have arrived.

    Pieces keep the order in which they were written. The cases on the lines before a fault are
    yielded before its InputError is raised. Lines that all look like positions of another size
    are refused, unless `as_contest` is set: a contest solution pays no heed to line ends.

    `rules_from` is given the text of the first position, and returns the rules to read the file
    by. It is not called for a stream of numbers, which does not show where a position ends.
    """
    reading = Reading(source, rules, per_case, note, rules_from)
    ahead = _Lookahead(text.read_lines(stream, source))
    try:
        layout = _layout_of(reading, ahead, as_contest)
        for lines in chain([list(ahead.lines)], ahead.batches):
            layout.feed(lines)
            yield from _take(reading)
        layout.finish()
        reading.require_whole_cases()
    except InputError:
        yield from _take(reading)
        raise
    yield from _take(reading)


def feed_levels(stream: io.BufferedIOBase, reading: Reading) -> Iterator[None]:
    """Read a collection into `reading`. Yields every few lines, so the caller can take levels."""
    ahead = _Lookahead(text.read_lines(stream, reading.source))
    plain = LevelReader(reading)
    layout: LayoutReader = plain
    while not (plain.has_begun or plain.rows) and ahead.has(1):
        if ahead.lines[0][1].strip() and (fields := _fields_at(reading, ahead)):
            for title in plain.titles:
                reading.note_heading(*title)
            layout = fields
            break
        plain.are_printed = begins_printed_board(ahead.peek())
        plain.feed([ahead.lines.popleft()])
        yield
    for lines in chain([list(ahead.lines)], ahead.batches):
        for at in range(0, len(lines), _LINES_AT_ONCE):
            layout.feed(lines[at : at + _LINES_AT_ONCE])
            yield
    layout.finish()
    yield


def _take(reading: Reading) -> Iterator[list[Cells]]:
    whole = len(reading.ready) - len(reading.ready) % reading.per_case
    batch, reading.ready = reading.ready[:whole], reading.ready[whole:]
    if batch:
        yield batch


class _Lookahead:
    """A buffer of the lines that have been read, but not yet passed to a layout's reader."""

    def __init__(self, batches: Iterator[Lines]) -> None:
        self.batches = batches
        self.lines: deque[tuple[int, str]] = deque()

    def has(self, wanted: int) -> bool:
        """Wait for this many lines, and say whether the input has them."""
        while len(self.lines) < wanted and (batch := next(self.batches, None)):
            self.lines += batch
        return len(self.lines) >= wanted

    def peek(self, skip: int = 0) -> Iterator[str]:
        """The next few non-blank lines, without consuming them. It waits for input lazily."""
        try:
            for at in takewhile(lambda at: self.has(at + 1), range(skip, _MAX_LOOKAHEAD)):
                if (line := self.lines[at][1]).strip():
                    yield line
        except InputError as error:  # it is reported when reading gets that far
            self.batches = _failing(error)


def _failing(error: InputError) -> Iterator[Lines]:
    yield from ()
    raise error


def _layout_of(reading: Reading, ahead: _Lookahead, as_contest: bool) -> LayoutReader:
    """Drop any titles, comments and header from `ahead`, and return the reader for the rest."""
    titles: Lines = []
    while ahead.has(1):
        number, line = ahead.lines[0]
        if line.strip() and (layout := _layout_at(reading, ahead, as_contest, bool(titles))):
            for place, title in titles:
                reading.note_heading(place, title)
            return layout
        ahead.lines.popleft()
        if coordinates.words(line):
            titles.append((number, line))
            if len(titles) > MAX_TITLES:
                break
    if titles:
        number, title = titles[0]
        raise reading.error(number, f"{quoted(title)} is not a position, and none follows it")
    return NumberReader(reading, as_contest, has_heading=False)


def _layout_at(
    reading: Reading, ahead: _Lookahead, as_contest: bool, has_heading: bool
) -> LayoutReader | None:
    """The layout that begins on the next line, or None if that is a title or a comment."""
    (number, line), rules = ahead.lines[0], reading.rules
    if fields := _fields_at(reading, ahead):
        return fields
    if begins_printed_board(ahead.peek()):
        return DrawingReader(reading, are_printed=True)
    if line.strip() in ("start", "goal") and begins_printed_board(ahead.peek(skip=1)):
        return DrawingReader(reading, are_printed=True)
    if (
        has_tiles(model_of(rules))
        and is_size(line, rules)
        and begins_drawing(ahead.peek(skip=1), rules)
    ):
        return DrawingReader(reading)
    if begins_drawing(ahead.peek(), rules) or (reading.rules_from and is_any_drawing(line)):
        return DrawingReader(reading)
    has_marks = OPEN in line or any(map(str.isalpha, line))
    is_drawn = has_marks and not (coordinates.has_decimal(line) or line.strip()[0].isdigit())
    if is_drawn and resembles_drawing(line, rules) and not is_comment(line, rules):
        return DrawingReader(reading)
    if not (words := coordinates.words(line)) or _is_title(words, rules):
        return None
    if _COUNT.fullmatch(line) and begins_drawing(ahead.peek(skip=1), rules):
        raise reading.error(number, "drawings and state ids take no case count; remove it")
    if _is_faulty_drawing(words, rules):
        return DrawingReader(reading)
    return NumberReader(reading, as_contest, has_heading)


def _fields_at(reading: Reading, ahead: _Lookahead) -> LayoutReader | None:
    """The reader for JSON or a table, if one begins on the next line. A header is dropped."""
    if _begins_json(ahead.peek(), reading.rules):
        return JsonReader(reading)
    try:
        table = CsvReader.under(ahead.peek(), reading)
    except InputError as error:
        raise reading.error(ahead.lines[0][0], error) from None
    if table:
        ahead.lines.popleft()
    return table


def _begins_json(lines: Iterator[str], rules: Rules) -> bool:
    opening = ""
    for line in lines:
        opening += line
        if opening.strip("[{ \t"):  # indented JSON opens with lines of nothing but brackets
            break
    if has_tiles(model_of(rules)) and _JSON_TILES.match(opening):
        return len(squares_in(opening, rules)) != rules.board.area  # or else it is one drawing
    return bool(_JSON_START.match(opening))


def _is_faulty_drawing(words: list[str], rules: Rules) -> bool:
    if not takes_numbers(model_of(rules)):
        return True
    return not words[0][0].isdigit() and resembles_drawing(" ".join(words), rules)


def _is_title(words: list[str], rules: Rules) -> bool:
    """A title has words and few numbers. A mistyped position must not pass for one."""
    if resembles_drawing(" ".join(words), rules):
        return False
    if not any(char.isdigit() for word in words for char in word):
        return True
    # Undecodable bytes count as letters: they are a title in some legacy encoding.
    lettered = sum(any(c.isalpha() or c == text.UNDECODED for c in word) for word in words)
    numbers = list(filter(coordinates.is_number, words))
    starts_like_data = words[0][0].isdigit() and (
        len(words) == 2 * rules.pieces
        or (len(words) == 1 and len(words[0]) >= rules.pieces)
        or (len(numbers) > 1 and words[:2] == numbers[:2])
    )
    return (
        lettered > 0
        and len(numbers) <= max(rules.pieces, lettered)  # as in `row 1, col 1, row 2, ...`
        and not any(
            coordinates.is_key(each, rules.board, rules.pieces) and "0" not in each
            for each in numbers
        )
        and not starts_like_data
    )
