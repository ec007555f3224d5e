"""Positions, the moves between them, and paths."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from hopgraph.errors import InputError
from hopgraph.puzzle import draw, ids
from hopgraph.puzzle.board import Square
from hopgraph.puzzle.notation import Cells

if TYPE_CHECKING:
    from hopgraph.puzzle.rules import Rules


@dataclass(frozen=True, slots=True)
class Position:
    """The occupied cells, ascending. Make one with `Rules.position` or `Rules.from_id`.

    >>> from hopgraph import Rules
    >>> position = Rules().position("(6,5) (4,4) (5,4) (4,5)")
    >>> str(position), position.id
    ('4 4 4 5 5 4 6 5', 142701)
    """

    rules: Rules
    cells: Cells

    @property
    def id(self) -> int:
        """The state id, which is the same in every database with the same rules."""
        return ids.rank(self.rules._binomials, self.cells)

    @property
    def squares(self) -> tuple[Square, ...]:
        """The pieces' `(row, col)` pairs, sorted."""
        return tuple(self.rules.board.squares[cell] for cell in self.cells)

    def images(self) -> list[Position]:
        """The position's symmetry class, least id first."""
        found = {
            self.rules._at(turn[cell] for cell in self.cells) for turn in self.rules._symmetries
        }
        return sorted(found, key=lambda image: image.id)

    def draw(self) -> str:
        """The board as text, with `o` for a piece."""
        return "\n".join(draw.text_rows(self.rules.board, self.squares))

    def __str__(self) -> str:
        return " ".join(self.rules.board.labels[cell] for cell in self.cells)

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def _repr_svg_(self) -> str:
        return draw.svg(self.rules.board, self.squares)


@dataclass(frozen=True, slots=True)
class Move:
    """One piece's route, from its origin through every landing, and the position that results."""

    route: tuple[Square, ...]
    result: Position

    @property
    def kind(self) -> str:
        """Either "step" or "jump"."""
        (row, col), (next_row, next_col) = self.route[:2]
        return "step" if max(abs(next_row - row), abs(next_col - col)) == 1 else "jump"

    def __str__(self) -> str:
        origin, *landings = (f"({row},{col})" for row, col in self.route)
        return f"{origin} {self.kind}s to {', '.join(landings)}"


class Path(tuple[Position, ...]):
    """The positions along a path, both ends included."""

    __slots__ = ()

    @property
    def moves(self) -> list[Move]:
        """The move from each position to the next."""
        return [_move(before, after) for before, after in pairwise(self)]

    def _repr_html_(self) -> str:
        stages = [(position, (), "start") for position in self[:1]]
        return "".join(
            '<figure style="display:inline-block;margin:.4em;text-align:center">'
            f"{draw.svg(position.rules.board, position.squares, route)}"
            f"<figcaption>{caption}</figcaption></figure>"
            for position, route, caption in [
                *stages,
                *((move.result, move.route, str(move)) for move in self.moves),
            ]
        )


def _move(before: Position, after: Position) -> Move:
    for move in before.rules.moves(before):
        if move.result.cells == after.cells:
            return move
    raise InputError(f"no move leads from {before} to {after}")
