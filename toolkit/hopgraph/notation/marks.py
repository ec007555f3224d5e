"""What each mark in a drawing means.

A puzzle may declare marks, as in `empty = "o"`, and those override conventions such as 0 for an
empty square. One drawing may use two marks for the same thing only if the puzzle declares both.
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
    if not meanings:
        return rows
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
    """Read 0, x, _ or - as the gap among tiles, if it occurs once and no square is drawn empty."""
    if model.are_identical or not model.all_squares or set(_BLANKS).isdisjoint("".join(rows)):
        return {}
    squares = [spelling.get(mark, mark) for mark in "".join(rows)]
    blanks = [mark for mark in squares if mark in _BLANKS and mark not in model.marks]
    return {blanks[0]: OPEN} if len(blanks) == 1 and OPEN not in squares else {}


def reclaimed(rows: Grid, spelling: Spelling) -> list[str]:
    """The puzzle's marks for empty squares or walls that this level uses for pieces instead.

    With `empty = "o"`, a level that has both . and o in it is taken to have a piece named o.
    """
    drawn = set("".join(rows))
    scenery = drawn & {OPEN, WALL}
    return sorted(mark for mark in drawn - scenery if spelling.get(mark) in scenery)
