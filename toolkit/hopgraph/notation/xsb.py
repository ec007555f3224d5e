"""Sokoban levels in XSB, the marks in which they are published."""

import re
from itertools import groupby
from textwrap import dedent
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import MAX_SIDE, OPEN, ROW_END, WALL, Square
from hopgraph.model.kinds import Kind
from hopgraph.model.table import ANYTHING, DrawnMoves
from hopgraph.notation import run_lengths
from hopgraph.notation.rows import is_numbered
from hopgraph.notation.text import narrow
from hopgraph.wording import plural

MARKS = "#@+$*.-_"
LEGEND = "XSB has # wall, @ player, $ box, . goal, + and * for those on a goal, and - floor"
_LETTERS = str.maketrans("pPbB", "@+$*")  # the .sok format allows these too
_PLAYERS, _BOXES, _GOALS = "@+", "$*", ".*+"
_ROW = re.compile(r"[-@+$*._\s|/]*")
_WALLED_ROW = re.compile(r"(?:[0-9]*+[-#@+$*._\spPbB()|/])*+")  # letters and counts need a wall
_ROW_ENDS = re.compile(r"[|/]")
_NAMED = re.compile(r"\s*+[^\W_]++\s.*[|/]")  # a level on one line, after its name or number
_LONGEST = 2 * MAX_SIDE * MAX_SIDE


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
    """Whether a line has only XSB marks, counts and row ends, and perhaps a comment."""
    line = _content(line)
    if WALL in line:
        return bool(_WALLED_ROW.fullmatch(line)) and not _NAMED.match(line)
    return bool(_ROW.fullmatch(line) and line.strip("|/"))


def resembles_row(line: str) -> bool:
    """Whether a line is a row with a wall, a player or a box in it, however mistyped."""
    if is_row(line := _content(line)):
        return any(mark in line for mark in "#@+$")
    marks = re.sub(r"[\s\d()|/]", "", line)
    if set(marks) & set("@$") and 2 * sum(mark in MARKS for mark in marks) >= len(marks):
        return True
    return marks.count(WALL) > 1 and not re.search(r"[^\W\d_]{3}", line)  # a word makes a comment


def has_rows(line: str) -> bool:
    """Whether several rows stand on this one line."""
    return WALL in line and bool(_ROW_ENDS.search(_content(line)))


def has_player(line: str) -> bool:
    return bool(set(_content(line).translate(_LETTERS)) & set(_PLAYERS))


def is_level(text: str, cast: Cast) -> bool:
    """Whether text is meant as XSB, however faulty, and not as a drawing in the puzzle's marks.

    It is if it has a mark that only XSB has, or if it is a drawing without the puzzle's player.
    A board copied from the terminal also has + and @, but is not XSB.
    """
    if is_numbered(text):
        return False
    only_in_xsb = set("@+$pb") - set(cast)
    rows = map(_content, text.splitlines())
    if any(not only_in_xsb.isdisjoint(row) and resembles_row(row) for row in rows):
        return True
    is_drawing = len(re.split(r"[|/\n]", text.strip())) > 2 and ANYTHING not in text
    return is_drawing and cast.player not in text and any(map(str.isalpha, text))


def read(text: str, cast: Cast) -> Drawings:
    """The start and the goal, in the puzzle's marks. A title and comments are passed over."""
    rows = _rows(text, cast)
    width = max(map(len, rows))
    marks = {(r, c): row[c] for r, row in enumerate(rows) for c in _span(row)}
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
    # Out of the player's reach, a box on its goal becomes wall. A lone box or goal there is kept,
    # because it makes the level unsolvable.
    floor = _floor(marks, len(rows), width, *players) | boxes ^ goals
    start = dict.fromkeys(floor, OPEN) | dict.fromkeys(boxes & floor, cast.box)
    start |= dict.fromkeys(players, cast.player)

    def drawing(shown: dict[Square, str], elsewhere: str) -> str:
        grid = [[elsewhere] * width for _ in rows]
        for (row, col), mark in shown.items():
            grid[row][col] = mark
        return ROW_END.join(map("".join, grid))

    return Drawings(drawing(start, WALL), drawing(dict.fromkeys(goals & floor, cast.box), ANYTHING))


def _content(line: str) -> str:
    return narrow(line).replace("\xa0", " ").partition(";")[0].rstrip()


def _rows(text: str, cast: Cast) -> list[str]:
    """The level's rows in the usual marks of XSB, one character a square."""
    lines = list(map(_content, text.splitlines()))
    runs = ["\n".join(run) for is_drawn, run in groupby(lines, is_row) if is_drawn]
    blocks = [run for run in runs if run.strip("-_ \t\n")]
    for line in lines:
        if line and not is_row(line) and (resembles_row(line) or not blocks):
            mark = next((each for each in line if not is_row(WALL + each)), line[-1])
            raise InputError(
                f"unknown mark {mark!r}; {LEGEND}; or draw {cast.player} for the player, "
                f"{cast.box} for a box and {OPEN} for floor"
            )
    if len(blocks) != 1:
        raise InputError("its rows are not all together; give one level, or use --starts")
    drawn = run_lengths.expand(blocks[0], _LONGEST).translate(_LETTERS)
    drawn = re.sub(r"[|/]\n?", "\n", drawn).strip("\n")
    rows = [row.rstrip() for row in dedent(drawn).split("\n")]
    if any("\t" in row for row in rows):
        raise InputError("a tab could be any number of squares; use spaces or -")
    if max(len(rows), *map(len, rows)) > MAX_SIDE:
        raise InputError(f"a board is at most {MAX_SIDE}x{MAX_SIDE}")
    return rows


def _span(row: str) -> range:
    """The columns from a row's first mark to its last."""
    return range(len(row) - len(row.lstrip()), len(row))


def _floor(marks: dict[Square, str], height: int, width: int, player: Square) -> set[Square]:
    """The squares that the player could reach if there were no boxes.

    The edge of the drawing is a wall. The space beside a short row could be wall or floor, so only
    a player who stands in a gap of the outer wall may touch it.
    """
    reached, todo = {player}, [player]
    for row, col in todo:  # grows as it goes
        for near in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
            if near in marks:
                if marks[near] != WALL and near not in reached:
                    reached.add(near)
                    todo.append(near)
            elif 0 <= near[0] < height and 0 <= near[1] < width and (row, col) != player:
                raise InputError(
                    f"its walls leave a way out at row {row + 1}, column {col + 1}; "
                    "draw # or - in the space beside it"
                )
    return reached
