"""Which kind a file is. Its first line that is no comment or title decides, once and for all."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from hopgraph.inputs import boards, columns, json_values, slc, sokoban, tables
from hopgraph.inputs.columns import Wanted
from hopgraph.inputs.lines import Entry, Line, Lines
from hopgraph.inputs.shapes import Shapes, words_in
from hopgraph.model.board import MAX_SIDE
from hopgraph.notation import coordinates, xsb
from hopgraph.wording import quoted

_JSON = re.compile(r'\s*+(\{\s*+("|$)|\[[\[\s]*+(["{]|$))')
_JSON_NUMBERS = re.compile(r"\s*+\[[\[\s]*+\d+\s*,[\d\s,\[\]]*+$")
_XML = re.compile(r"\s*+<[?!A-Za-z]")


def entries_in(
    lines: Lines, shapes: Shapes, wanted: Wanted, note: Callable[[str], None]
) -> Iterator[Entry] | None:
    """The entries that the file's parser finds, or None if the file is a contest stream."""

    def skip(titles: list[Line]) -> None:
        for number, title in titles:
            note(f"{lines.source}, line {number}: skipped the heading {quoted(title)}")

    heading = list(_heading(lines, shapes, wanted))
    titles = [each for each in heading if each[1]]
    line = lines.peek()
    if _is_json(line, shapes):
        skip(titles)
        return (
            entry
            for value in json_values.values(lines)
            for entry in columns.entries_in_json(value, wanted, shapes.is_position)
        )
    if _is_header(lines, shapes, wanted):
        skip(titles)
        if not (chosen := columns.chosen(tables.names_in(line), wanted)):
            raise lines.error(lines.number, columns.advice("columns", line, wanted))
        return columns.entries_in_table(lines, chosen, shapes.is_comment)
    if _XML.match(line) or _is_sokoban(lines, shapes):
        if wanted in ("pairs", "starts") or not shapes.cast:
            problem = "Sokoban levels are read by `solve --puzzle sokoban --starts`"
            raise lines.error(lines.number, problem)
        above = [text for _, text in heading]
        return slc.entries(lines) if _XML.match(line) else sokoban.entries(lines, above)
    if titles and (not line or len(titles) > boards.MAX_TITLES):
        next(lines, None)  # which reports binary data, if that is what ended the lines
        problem = f"{boards.no_board(titles[0][1], shapes)}, and none follows it"
        raise lines.error(titles[0][0], problem)
    if titles and wanted != "levels" and _has_cells_for(titles[-1][1], line):
        problem = columns.advice("columns", titles[-1][1], wanted)
        raise lines.error(titles[-1][0], f"{problem}, or put # before a title")
    if wanted == "levels" or _is_drawn(lines, shapes):
        return boards.entries(lines, shapes, titles, skip)
    skip(titles)
    return None


def _heading(lines: Lines, shapes: Shapes, wanted: Wanted) -> Iterator[Line]:
    """Consume the lines above the data. Yield the titles, and an empty line for each gap."""
    count, is_in_gap = 0, True
    while count <= boards.MAX_TITLES and lines:
        line = lines.peek()
        if _is_json(line, shapes) or _XML.match(line) or _is_header(lines, shapes, wanted):
            return
        if shapes.cast and sokoban.is_own_line(line):
            return
        is_title = not (boards.is_blank(line) or shapes.is_comment(line))
        if is_title and not shapes.is_title(line):
            return
        number, _ = next(lines)
        if is_title or not is_in_gap:
            yield number, line if is_title else ""
        count, is_in_gap = count + is_title, not is_title


def _is_json(line: str, shapes: Shapes) -> bool:
    """A list of numbers is JSON only if it holds tiles, and is not just one board of them."""
    are_tiles = shapes.has_tiles and _JSON_NUMBERS.match(line)
    return bool(_JSON.match(line) or (are_tiles and shapes.boards_in(line) != [line]))


def _is_header(lines: Lines, shapes: Shapes, wanted: Wanted) -> bool:
    """Whether the next line names columns of positions, be they the wanted ones or not."""
    line = lines.peek()
    if not re.search("[A-Za-z]", line) or line.lstrip().startswith(("# ", "; ")):
        return False
    names = tables.names_in(line)
    is_named = columns.chosen(names, wanted) or {"position", "start", "goal"} & set(names)
    if not (is_named or columns.are_all_names(line)):
        return False
    # A lone `start` above a drawn board is that board's caption.
    is_caption = len(words_in(line)) == 1 and (
        shapes.is_row(lines.peek(1)) or boards.is_printed(islice(lines.ahead(3), 1, None))
    )
    return not is_caption


def _has_cells_for(title: str, line: str) -> bool:
    """Whether a title is really a header: it has several cells, one above each of the line's."""
    names = tables.names_in(title)
    cells = line.split(tables.separator_in(title))
    return sum(name[:1].isalpha() for name in names) > 1 and len(cells) >= len(names)


def _is_sokoban(lines: Lines, shapes: Shapes) -> bool:
    """Whether the file is an XSB collection.

    For a puzzle that takes XSB it is, unless it has one board a line or uses the puzzle's marks.
    """
    first = lines.peek()
    if not (shapes.cast and first) or boards.is_printed(lines.ahead(2)):
        return False
    if shapes.boards_in(first):
        return "|" in first and xsb.is_row(first)
    block = "\n".join(takewhile(str.strip, lines.ahead(MAX_SIDE)))
    has_own_marks = shapes.cast.player in block and not xsb.is_level(block, shapes.cast)
    return not (has_own_marks and shapes.is_row(first))


def _is_drawn(lines: Lines, shapes: Shapes, skip: int = 0) -> bool:
    """Whether the data begins with a drawing or a state id, and not with `row col` pairs.

    If the first line could be a board's size, the test is repeated with that line skipped.
    """
    first, board = lines.peek(skip), shapes.board
    if not shapes.takes_numbers or boards.is_printed(lines.ahead(2)):
        return True
    # One row of ones and zeros could be a case count or a square, but a whole board cannot.
    rows = list(takewhile(shapes.is_row, islice(lines.ahead(board.rows + skip), skip, None)))
    if rows and (
        not shapes.squares_in(first).isdigit() or (len(rows) == board.rows and board.cols > 1)
    ):
        return True
    is_numeric = first.lstrip()[:1].isdigit() or coordinates.has_decimal(first)
    if shapes.boards_in(first) if is_numeric else shapes.resembles_board(first):
        return not shapes.is_numbers(first)
    return not skip and boards.is_size(first, shapes) and _is_drawn(lines, shapes, 1)
