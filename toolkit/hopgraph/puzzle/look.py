"""The colours of a puzzle's pieces, and the goal's squares, for every kind of picture."""

from itertools import cycle
from typing import NamedTuple

from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.target import Pattern
from hopgraph.puzzle.scene import Piece

Point = tuple[float, float]


class Paint(NamedTuple):
    fill: str
    ink: str = "#fff"  # of the piece's mark
    edge: str | None = None  # an outline, for a fill that a light or a dark page would hide


class Look(NamedTuple):
    paints: tuple[Paint, ...]  # one for each kind
    places: tuple[Piece, ...] = ()  # where the goal wants pieces, unless it only rearranges them


MOVED_COLOUR, TAKEN_COLOUR = "#e8833a", "#d3302a"

# Each suits white text, and both light and dark pages.
_BLUE, _GOLD, _GREEN, _PINK, _VIOLET, _RED, _SLATE, _OLIVE = _PAINTS = tuple(
    map(
        Paint,
        ("#3b7dd8", "#b8860b", "#1b8a6b", "#b5528f", "#6f5bc4", "#d3302a", "#4a7f96", "#6b7a2a"),
    )
)
_BESIDE_RED = _BLUE, _GOLD, _GREEN, _VIOLET, _SLATE, _OLIVE
_BLACK, _WHITE = Paint("#22262e", edge="#8a93a3"), Paint("#fbfaf5", "#22262e", "#8a93a3")
_BY_INITIAL = {
    "b": _BLUE,
    "g": _GREEN,
    "o": _SLATE,  # the mark of an ordinary piece; orange is for the one that moved
    "p": _VIOLET,
    "r": _RED,
    "w": _WHITE,
    "y": Paint("#f0c929", "#22262e"),
}


def border_of(piece: Piece) -> list[tuple[Point, Point]]:
    """The sides of a piece's squares that face outwards, by the (row, col) of their ends."""
    return [
        ((y - right / 2, x - down / 2), (y + right / 2, x + down / 2))
        for row, col in piece.squares
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
        if (row + down, col + right) not in piece.squares
        for y, x in [(row + down / 2, col + right / 2)]
    ]


def look_of(model: Model, goal: Pattern | None = None) -> Look:
    """The look of a puzzle that is played towards one part of a goal."""
    wanted = cells_in(goal.required if goal and (model.varying or not goal.is_exact(model)) else 0)
    places = tuple(
        Piece(kind.marks[0], index, tuple(kind.squares_at(model.board.squares[cell])))
        for index, cell in (divmod(bit, model.cells) for bit in wanted)
        for kind in [model.kinds[index]]
    )
    return Look(_paints(model, {piece.kind for piece in places}), places)


def _paints(model: Model, named: set[int]) -> tuple[Paint, ...]:
    """Marks that are all initials of colours get those. Else the kind that a goal names is red."""
    kinds = range(len(model.kinds))
    initials = [kind.marks[0].lower() for kind in model.kinds if kind.style == "squares"]
    if len(kinds) > 1 and len(_BY_INITIAL.keys() & initials) == len(kinds):
        paints = _BY_INITIAL | ({"b": _BLACK} if "w" in initials else {})
        return tuple(paints[initial] for initial in initials)
    if len(kinds) > 1 and len(named) == 1:
        others = cycle(_BESIDE_RED)
        return tuple(_RED if kind in named else next(others) for kind in kinds)
    return tuple(_PAINTS[kind % len(_PAINTS)] for kind in kinds)
