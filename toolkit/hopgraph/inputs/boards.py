"""The parser for boards: whole ones on a line, or one row a line, with titles above them."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from hopgraph.inputs.lines import Entry, Line, Lines
from hopgraph.inputs.shapes import Shapes, words_in
from hopgraph.model.board import MAX_SIDE, ROW_END, WALL
from hopgraph.notation import xsb
from hopgraph.notation.patterns import is_pattern
from hopgraph.notation.rows import is_numbered, is_ruler
from hopgraph.wording import plural, quoted

MAX_TITLES = 20
_SIZE = re.compile(r"\s*(\d+)(?:\s*[ x\xd7,]\s*(\d+))?\s*")
"""A board's size, or its number, on the line above its rows."""

_NO_COUNT = "; drawings and state ids take no case count"
_LONGEST_LINE = 100_000

Skip = Callable[[list[Line]], None]


def entries(lines: Lines, shapes: Shapes, heading: list[Line], skip: Skip) -> Iterator[Entry]:
    """The boards. `heading` has the titles above the first, and `skip` reports unused titles.

    If the first one-line level has a title above it, a line of text is the next level's title.
    If it has none, such a line may be a mistyped board, and is a fault.
    """
    titles: list[Line] = []
    are_titled = None
    on_a_line = _level_on if shapes.among_names else _positions_on
    for number, line in lines:
        if len(line) > _LONGEST_LINE:
            yield Entry(number, fault=f"a board's line has at most {_LONGEST_LINE:,} characters")
        elif is_blank(line) or shapes.is_comment(line):
            continue
        elif rows := _rows_from(line, lines, shapes):
            yield from _in_rows(number, rows, heading + titles, shapes, skip)
            heading, titles, are_titled = [], [], True
        elif len(titles) < MAX_TITLES and (shapes.is_title(line) or is_size(line, shapes)):
            titles.append((number, line))
        else:
            entry, above = on_a_line(number, line, shapes), heading + titles
            if are_titled is None:
                are_titled = bool(above) and above[-1][0] == number - 1 and not entry.name
            if are_titled and shapes.among_names and not entry.name:
                entry = entry._replace(name=_name_in(above, skip))
            else:
                skip(heading)
                yield from _strays(titles, shapes)
            yield entry
            heading, titles = [], []
    yield from _strays(heading + titles, shapes)


def is_blank(line: str) -> bool:
    """Whether a line is empty, or only separates, as `-----` and a spreadsheet's `,,,` do."""
    return not "".join(words_in(line)).strip("-=~")


def is_printed(lines: Iterable[str]) -> bool:
    """Whether these are the first two lines of a board as the terminal shows it."""
    lines = iter(lines)
    ruler = next(lines, "")
    return " " in ruler.strip() and is_ruler(ruler) and is_numbered(f"{ruler}\n{next(lines, '')}")


def _rows_from(first: str, lines: Lines, shapes: Shapes) -> list[str]:
    """The run of rows that begins with this line, if one does. The others are consumed."""
    rows, height = [first], shapes.board.rows
    if is_ruler(first) and is_printed([first, lines.peek()]):
        while (line := lines.peek()).strip() and is_numbered("\n".join([*rows, line])):
            rows.append(next(lines)[1])
        if len(rows) > height or not shapes.is_row(first):
            return ["\n".join(rows)]
    elif not shapes.is_row(first) or (height == 1 and shapes.boards_in(first)):
        return []
    width = len(shapes.squares_in(first))
    most = height * (MAX_SIDE // height + 1) if shapes.any_size else height
    while len(rows) < most and (line := lines.peek()).strip():
        is_due = len(rows) % height and len(shapes.squares_in(line)) == width
        if not (is_due or (shapes.is_row(line) and not shapes.is_comment(line))):
            break
        rows.append(next(lines)[1])
    return rows


def _in_rows(
    number: int, rows: list[str], titles: list[Line], shapes: Shapes, skip: Skip
) -> Iterator[Entry]:
    """A run of rows is one board, or several of the puzzle's size with nothing between them."""
    board = shapes.board
    if "\n" in rows[0]:
        yield Entry(number, rows, _name_in(titles, skip))
        return
    drawn = list(map(shapes.squares_in, rows))
    fits = len(drawn[0]) == board.cols and len(rows) % board.rows == 0
    height = board.rows if fits else len(rows)
    size = _SIZE.fullmatch(titles[-1][1]) if titles else None
    gives_size = size is not None and str(height) in size.groups()
    if not "".join(drawn).strip(WALL):  # a line of # is a comment
        return
    if len(rows) == 1 < board.rows and shapes.among_names:
        yield Entry(number, fault=no_board(rows[0], shapes))
    elif not (fits or shapes.any_size):
        shape = f"{plural(len(rows), 'row')} of {len(drawn[0])} squares"
        problem = f"the drawing that begins with {quoted(rows[0].strip())} has {shape}"
        yield Entry(number, fault=f"{problem}, and the board is {board.size}")
    elif size and not gives_size and (size[2] or not shapes.any_size):
        problem = f"its size is given as {size[0].strip()}, but it has {plural(height, 'row')}"
        yield Entry(number, fault=problem + _NO_COUNT * (not size[2]))
    else:
        name = _name_in(titles[: len(titles) - gives_size], skip)
        for at in range(0, len(rows), height):
            yield Entry(number + at, [ROW_END.join(drawn[at : at + height])], "" if at else name)


def _positions_on(number: int, line: str, shapes: Shapes) -> Entry:
    """One position, or several side by side. A faulty one is passed on for `Rules` to explain."""
    found = shapes.boards_in(line)
    words = list(takewhile(lambda word: not shapes.is_comment(word), shapes.words_on(line)))
    may_be_ids = words and all(word.isdigit() and len(word) > shapes.board.cols for word in words)
    if found == [line] or not (found or may_be_ids):
        return Entry(number, [line])
    for word in words if found else ():
        if not (word in found or shapes.resembles_board(word) or is_pattern(word)):
            problem = f"{quoted(word)} is no whole drawing"
            return Entry(number, fault=f"{problem}; a table with other columns needs a header")
    return Entry(number, words)


def _level_on(number: int, line: str, shapes: Shapes) -> Entry:
    """A level among names and numbers, or spaced tiles after their serial number."""
    found, (first, *others) = shapes.boards_in(line), words_in(line)
    if found:
        is_named = line.strip() != found[0].strip() and shapes.words_on(line)[0] != found[0]
        return Entry(number, found, first if is_named else "")
    if shapes.has_tiles and shapes.boards_in(tiles := " ".join(others)) == [tiles]:
        if first == others[-1]:
            return Entry(number, fault=f"{first} is both before and after the tiles; remove one")
        return Entry(number, [tiles], first.rstrip(".:)"))
    return Entry(number, name=first if 0 < len(others) < 5 else "", fault=no_board(line, shapes))


def is_size(line: str, shapes: Shapes) -> bool:
    """Whether a line is only a size such as `4 4` or `3x3`, or a short number."""
    return bool(_SIZE.fullmatch(line)) and not shapes.boards_in(line) and len(line.strip()) < 6


def _name_in(titles: list[Line], skip: Skip) -> str:
    skip(titles[:-1])
    return titles[-1][1].strip().lstrip("; ") if titles else ""


def _strays(titles: list[Line], shapes: Shapes) -> Iterator[Entry]:
    """Lines that looked like titles, but belong to no board, are faults."""
    return (Entry(number, fault=no_board(line, shapes)) for number, line in titles)


def no_board(line: str, shapes: Shapes) -> str:
    if not shapes.among_names:
        return f"{quoted(line.strip())} is not a position" + _NO_COUNT * is_size(line, shapes)
    if shapes.cast:
        return f"{quoted(line.strip())} holds no level: {xsb.LEGEND}"
    return (
        f"{quoted(line.strip())} holds no level: a drawing with / or a newline between its "
        f"{shapes.board.rows} rows, or all {shapes.board.area} squares run together"
    )
