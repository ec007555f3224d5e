"""The colours of a puzzle's pieces, and the goal's squares, for every kind of picture."""

from typing import NamedTuple

from hopgraph.space.scene import Piece

Point = tuple[float, float]


class Paint(NamedTuple):
    fill: str
    ink: str = "#fff"  # of the piece's mark
    edge: str | None = None  # an outline, for a fill that a light or a dark page would hide


class Look(NamedTuple):
    paints: tuple[Paint, ...]  # one for each kind
    places: tuple[Piece, ...] = ()  # the goal's pieces to outline; none if the goal is a position


MOVED_COLOUR, TAKEN_COLOUR = "#e8833a", "#d3302a"

# Each suits white text, and both light and dark pages.
PAINTS = tuple(
    map(
        Paint,
        ("#3b7dd8", "#b8860b", "#1b8a6b", "#b5528f", "#6f5bc4", "#d3302a", "#4a7f96", "#6b7a2a"),
    )
)
PLAIN_LOOK = Look(PAINTS)


def border_of(piece: Piece) -> list[tuple[Point, Point]]:
    """The sides of a piece's squares that face outwards, by the (row, col) of their ends."""
    return [
        ((y - right / 2, x - down / 2), (y + right / 2, x + down / 2))
        for row, col in piece.squares
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
        if (row + down, col + right) not in piece.squares
        for y, x in [(row + down / 2, col + right / 2)]
    ]
