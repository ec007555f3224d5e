"""The third step of reading begins here: what each mark in a drawing means.

A mark that the puzzle declares beats a convention, and two marks mean the same only if the puzzle
declares both.
"""

from collections.abc import Mapping

from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, WALL
from hopgraph.model.kinds import PIECE, are_labelled
from hopgraph.model.model import Model
from hopgraph.notation.rows import Grid

Spelling = Mapping[str, str]
"""Further marks that a puzzle allows, each with the usual mark that it stands for."""

BINARY = {"1": PIECE, "0": OPEN}
"""Identical pieces may always be drawn in ones and zeros."""

_BLANKS = "0xX_-"
_MEANINGS = {OPEN: "an empty square", WALL: "a wall", PIECE: "a piece"}


def in_usual_marks(rows: Grid, spelling: Spelling, conventions: Spelling | None = None) -> Grid:
    """The drawing with each mark of the `spelling` or the `conventions` replaced by its meaning."""
    meanings = {**(conventions or {}), **spelling}
    first: dict[str, str] = {}
    for mark in dict.fromkeys("".join(rows)):
        meaning = meanings.get(mark, mark)
        other = first.setdefault(meaning, mark)
        if other != mark and not (other in spelling and mark in spelling):
            raise InputError(
                f"{other} and {mark} would both mean {_MEANINGS[meaning]}; "
                "keep to one of them, and give any other piece a mark of its own"
            )
    table = str.maketrans(meanings)
    return tuple(row.translate(table) for row in rows)


def for_model(rows: Grid, model: Model, spelling: Spelling) -> Grid:
    """A drawing of the model's own pieces, in the usual marks."""
    drawn = set("".join(rows))
    if model.are_identical and OPEN in drawn and PIECE not in map(spelling.get, drawn):
        # This is how `draw` prints pieces, even where the puzzle has `empty = "o"`.
        spelling = {mark: meaning for mark, meaning in spelling.items() if mark != PIECE}
    takes_binary = model.are_identical or are_labelled(model.kinds)
    conventions = blank_in(rows, model, spelling) | (BINARY if takes_binary else {})
    return in_usual_marks(rows, spelling, conventions)


def blank_in(rows: Grid, model: Model, spelling: Spelling) -> dict[str, str]:
    """Among tiles, the one square whose mark is a usual blank, if no other square is empty."""
    if model.are_identical or not model.all_squares:
        return {}
    squares = [spelling.get(mark, mark) for mark in "".join(rows)]
    blanks = [mark for mark in squares if mark in _BLANKS and mark not in model.marks]
    return {blanks[0]: OPEN} if len(blanks) == 1 and OPEN not in squares else {}


def reclaimed(rows: Grid, spelling: Spelling) -> list[str]:
    """The marks for empty squares or walls that a level leaves free, by drawing . or # itself."""
    drawn = set("".join(rows))
    scenery = drawn & {OPEN, WALL}
    return sorted(mark for mark in drawn - scenery if spelling.get(mark) in scenery)
