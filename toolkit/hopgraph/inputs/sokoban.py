"""The parser for Sokoban collections in text, such as .xsb and .sok."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from operator import not_

from hopgraph.inputs.lines import Entry, Lines
from hopgraph.model.board import MAX_SIDE
from hopgraph.notation import xsb

_MOST_NOTES = 1_000  # lines that are kept between two levels, or searched for a Comment-End
_TITLE = re.compile(r"title\s*:\s*(.*)", re.IGNORECASE)
_NO_NAME = re.compile(
    r"""\#|::                                 # a comment
    | (?!level)[a-z-]+(\ [a-z]+)?:(\s|$)     # a property, such as Author:
    | [-=~*._\ ]*$                           # an ornament
    | solution\b | (\d*[lurd()*]){8}         # a saved game""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"((level|puzzle|no)[.:]? *)?\d+\.?", re.IGNORECASE)
_COMMENT = re.compile(r"\s*comment([-_ ]end)?\s*:", re.IGNORECASE)


def entries(lines: Lines, heading: list[str]) -> Iterator[Entry]:
    """The levels, each named by the notes above or below it. `heading` is already read."""
    above = _notes(lines, heading)
    are_named_above, are_titled_above = bool(_name_in(above)), bool(_title_in(_last_of(above)))
    for number, first in lines:
        rows = _rows(first, lines)
        notes = _notes(lines, [], to_blank=True)
        # Notes past the blank line are read before the level is yielded only if they may name it,
        # because on a pipe that means waiting for the next level.
        if is_in_doubt := not (_title_in(notes) or _sure_name_in(above)):
            notes = _notes(lines, notes)
        is_last = (is_in_doubt or "" not in notes) and not lines
        title = _title_in(_split(notes, are_titled_above, is_last)[0])
        title = title or (_title_in(_last_of(above)) if are_titled_above else "")
        below = (n for n in _split(notes, are_named_above, is_last)[0] if not _NO_NAME.match(n))
        name = title or _sure_name_in(above) or next(below, "") or _name_in(above)
        yield Entry(number, ["\n".join(rows)], name)
        above = _split(_notes(lines, notes), are_named_above or are_titled_above, is_last)[1]


def is_own_line(line: str) -> bool:
    """Whether a line is an XSB row or opens a Comment block, and so is no title of the file."""
    return xsb.resembles_row(line) or bool(_COMMENT.match(line))


def _rows(first: str, lines: Lines) -> list[str]:
    """A level's rows. Too many for a board are not all kept."""
    rows = [first]
    while _is_row(line := lines.peek(), beside=rows[-1]):
        if all(xsb.has_rows(each) and xsb.has_player(each) for each in (first, line)):
            break  # each is a whole level on one line
        rows[MAX_SIDE:] = [next(lines)[1]]
    return rows


def _is_row(line: str, beside: str) -> bool:
    """A line of only dots or dashes is an ornament, unless the row `beside` it lacks a wall."""
    if xsb.resembles_row(line):
        return True
    is_open = not re.fullmatch(r"\s*#(.*#)?\s*", beside) and xsb.is_row(beside)
    is_alike = is_open and len(line.rstrip()) == len(beside.rstrip())
    return xsb.is_row(line) and (is_alike or line.strip() == "-")


def _notes(lines: Lines, notes: list[str], to_blank: bool = False) -> list[str]:
    """The `notes`, and then the lines up to the next level, less any `;` or Comment block."""
    notes = [each.strip().lstrip("; ") for each in notes]
    while lines and not _begins_level(line := lines.peek(), lines):
        for _ in range(_lines_in_note(line, lines)):
            next(lines)
        notes[_MOST_NOTES:] = [line.strip().lstrip("; ")]
        if to_blank and not notes[-1]:
            break
    return notes


def _begins_level(line: str, lines: Lines) -> bool:
    """A line of walls, dots or dashes begins a level only if a row follows it."""
    if xsb.resembles_row(line) and line.strip("# "):
        return True
    if not xsb.is_row(line) or line.strip() == "-":
        return False
    return xsb.resembles_row(below := lines.peek(1)) and _is_row(line, beside=below)


def _lines_in_note(line: str, lines: Lines) -> int:
    """One, unless this is a `Comment:` that a `Comment-End:` closes."""
    if (opening := _COMMENT.match(line)) and not opening[1]:
        for count, each in enumerate(lines.ahead(_MOST_NOTES), 1):
            if count > 1 and (found := _COMMENT.match(each)):
                return count if found[1] else 1
    return 1


def _split(notes: list[str], stand_above: bool, is_last: bool) -> tuple[list[str], list[str]]:
    """The notes between two levels: those of the upper one, and those of the lower.

    A paragraph belongs to the level that it touches. If it touches both or neither, it belongs to
    the lower level if the notes of the file's first level `stand_above` it, and else to the upper.
    """
    if "" not in notes or (is_last and not stand_above):
        return ([], notes) if stand_above and not is_last else (notes, [])
    cut = notes.index("") if stand_above else len(notes) - notes[::-1].index("")
    return notes[:cut], notes[cut:]


def _last_of(notes: list[str]) -> list[str]:
    """The last paragraph."""
    return list(takewhile(bool, dropwhile(not_, reversed(notes))))[::-1]


def _title_in(notes: list[str]) -> str:
    return next((found[1] for found in map(_TITLE.match, notes) if found), "")


def _name_in(above: list[str]) -> str:
    """The last line that can be a name. If the line before is a number, the two are joined."""
    *earlier, last = ["", *(each for each in above if not _NO_NAME.match(each))]
    is_nickname = earlier and _NUMBER.fullmatch(earlier[-1]) and not _NUMBER.fullmatch(last)
    return f"{earlier[-1]} {last}" if is_nickname else last


def _sure_name_in(above: list[str]) -> str:
    """The name, if it is numbered or touches the level. Any other may be the collection's."""
    name = _name_in(above)
    return name if _NUMBER.match(name) or (above[-1:] != [""] and _name_in(_last_of(above))) else ""
