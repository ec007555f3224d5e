"""Sokoban levels in XSB, the marks in which they are published."""

import re
from itertools import groupby
from textwrap import dedent
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import MAX_SIDE, OPEN, ROW_END, WALL, Square
from hopgraph.model.kinds import Kind
from hopgraph.model.table import ANYTHING, DrawnMoves
from hopgraph.notation.text import narrow
from hopgraph.wording import plural

MARKS = "#@+$*.-_"
_PLAYERS, _BOXES, _GOALS = "@+", "$*", ".*+"
_ROW = re.compile(r"[-#@+$*._\s]*")
_ONLY_IN_XSB = re.compile(r"[@+$]")


class Cast(NamedTuple):
    """The puzzle's own marks for the player and the boxes."""

    player: str
    box: str


class Drawings(NamedTuple):
    start: str
    goal: str


def cast_of(kinds: tuple[Kind, ...], moves: DrawnMoves | None) -> Cast | None:
    """A puzzle takes XSB if it has two kinds of piece, and one single piece makes every move."""
    if not moves or len(kinds) != 2:
        return None
    for player, box in kinds, kinds[::-1]:
        mark = player.marks
        if player.count == 1 and all(
            mark in before and before.index(mark) != after.find(mark)
            for _, before, after in moves.drawings
        ):
            return Cast(mark, box.marks[0])
    return None


def is_row(line: str) -> bool:
    """Whether a line has only XSB marks. A line such as `-----` separates levels, and is no row."""
    return bool(_ROW.fullmatch(line) and line.strip("-_ \t\xa0"))


def is_level(text: str) -> bool:
    """Whether the text is XSB. A board copied from the terminal also has + and @, but is not."""
    return bool(_ONLY_IN_XSB.search(text)) and any(
        _ONLY_IN_XSB.search(row) and (is_row(row) or row.lstrip(" -_").startswith(WALL))
        for row in _lines(text)
    )


def read(text: str, cast: Cast) -> Drawings:
    """The start and the goal, in the puzzle's marks. A title and comments are passed over."""
    rows = _rows(text)
    marks = {(r, c): m for r, row in enumerate(rows) for c, m in enumerate(row) if m != WALL}
    players, boxes, goals = (
        {square for square, mark in marks.items() if mark in wanted}
        for wanted in (_PLAYERS, _BOXES, _GOALS)
    )
    if len(players) != 1:
        raise InputError(f"it has {plural(len(players), 'player')} (@ or +), and needs one")
    if len(boxes) != len(goals) or not boxes:
        raise InputError(
            f"it has {len(boxes)} of the boxes ($ or *) and {len(goals)} of the goals (. * or +); "
            "it needs as many of each, and at least one"
        )
    # Keep an unreachable box or goal, since it makes a NO. A box on its goal can be dropped.
    floor = _floor(rows, marks, *players) | boxes ^ goals
    start = dict.fromkeys(floor, OPEN) | dict.fromkeys(boxes & floor, cast.box)
    start |= dict.fromkeys(players, cast.player)

    def drawing(shown: dict[Square, str], elsewhere: str) -> str:
        cols = range(max(map(len, rows)))
        return ROW_END.join(
            "".join([shown.get((row, col), elsewhere) for col in cols]) for row in range(len(rows))
        )

    return Drawings(drawing(start, WALL), drawing(dict.fromkeys(goals & floor, cast.box), ANYTHING))


def _lines(text: str) -> list[str]:
    """The lines without their comments. Only a line of XSB marks is also cut at /."""
    lines = (line.partition(";")[0] for line in narrow(text).replace("\xa0", " ").splitlines())
    return [
        row.rstrip()
        for line in lines
        for row in (line.split(ROW_END) if _ROW.fullmatch(line.replace(ROW_END, "")) else [line])
    ]


def _rows(text: str) -> list[str]:
    lines = _lines(text)
    for line in lines:
        if re.match(r"[-_\s]*#\S*#|[-_\s]*#.*#$", line) and not _ROW.fullmatch(line):
            mark = _ROW.sub("", line).replace(ROW_END, "")[0]
            raise InputError(f"unknown mark {mark!r}; XSB has {' '.join(MARKS)}")
    filled = groupby(lines, lambda line: bool(line and _ROW.fullmatch(line)))
    blocks = ["\n".join(group) for is_drawn, group in filled if is_drawn]
    if len(blocks := list(filter(is_row, blocks))) != 1:
        raise InputError("its rows are not all together; give one level, or use --starts")
    rows = dedent(blocks[0]).split("\n")
    if any("\t" in row for row in rows):
        raise InputError("a tab could be any number of squares; use spaces or -")
    if max(len(rows), *map(len, rows)) > MAX_SIDE:
        raise InputError(f"a board is at most {MAX_SIDE}x{MAX_SIDE}")
    return rows


def _floor(rows: list[str], marks: dict[Square, str], player: Square) -> set[Square]:
    """The squares that the player could reach if there were no boxes."""
    is_ragged = len(set(map(len, rows))) > 1 or any(row.startswith(" ") for row in rows)
    reached, todo = {player}, [player]
    for row, col in todo:  # grows as it goes
        for near in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
            if near in marks:
                if near not in reached:
                    reached.add(near)
                    todo.append(near)
            elif is_ragged and not (0 <= near[0] < len(rows) and 0 <= near[1] < len(rows[near[0]])):
                raise InputError(f"its walls leave a way out at row {row + 1}, column {col + 1}")
    return reached
