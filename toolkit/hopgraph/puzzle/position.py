"""Positions, the moves between them, and paths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from hopgraph.errors import InputError
from hopgraph.model.board import Cells, Square
from hopgraph.puzzle.scene import Scene, scene

if TYPE_CHECKING:
    from hopgraph.puzzle.rules import Rules


@dataclass(frozen=True, slots=True)
class Position:
    """Where the pieces are. Make one with `Rules.position` or `Rules.from_id`.

    `cells` has each piece's first cell in reading order: kind by kind, ascending within a kind.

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
        return self.rules._model.encode(self.cells)

    @property
    def squares(self) -> tuple[Square, ...]:
        """The `(row, col)` of each of `cells`."""
        return tuple(self.rules.board.squares[cell] for cell in self.cells)

    def images(self) -> list[Position]:
        """The position's symmetry class, least id first."""
        model = self.rules._model
        found = {model.image(symmetry, self.cells) for symmetry in model.symmetries}
        return [Position(self.rules, cells) for cells in sorted(found, key=model.encode)]

    def draw(self) -> str:
        """The board as text, with each piece's mark: `o` where they are identical."""
        return "\n".join(map(" ".join, scene_of(self).rows()))

    def __str__(self) -> str:
        if self.rules._model.are_identical:
            return " ".join(self.rules.board.labels[cell] for cell in self.cells)
        return "/".join(scene_of(self).rows())

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def _repr_svg_(self) -> str:
        from hopgraph.puzzle import svg

        return svg.svg(scene_of(self))


@dataclass(frozen=True, slots=True)
class Move:
    """One piece's route, from its origin through every landing, and the position that results.

    `kind` is "step", "jump", or "slide" for more than one step. `mark` is the piece's before the
    move, or None where the pieces are identical. A block's route is that of its first square.
    """

    route: tuple[Square, ...]
    result: Position
    kind: str
    mark: str | None = None

    def __str__(self) -> str:
        origin, *landings = (f"({row},{col})" for row, col in self.route)
        piece = origin if self.mark is None else f"{self.mark} {origin}"
        return f"{piece} {self.kind}s to {', '.join(landings)}"


class Path(tuple[Position, ...]):
    """The positions along a path, both ends included."""

    __slots__ = ()

    @property
    def moves(self) -> list[Move]:
        """The move from each position to the next. A block keeps its first mark throughout."""
        return [move for move, _ in _followed(self)]

    def _repr_html_(self) -> str:
        from hopgraph.puzzle import svg

        return svg.figures(scenes_along(self), ["start", *map(str, self.moves)])


def moves_from(position: Position) -> list[Move]:
    model, cells = position.rules._model, position.cells
    return [
        Move(
            tuple(model.board.squares[cell] for cell in route),
            Position(
                position.rules, model.in_order((*cells[:piece], route[-1], *cells[piece + 1 :]))
            ),
            kind,
            None if model.are_identical else model.marks[piece],
        )
        for piece, route, kind in model.moves(cells)
    ]


def scene_of(position: Position) -> Scene:
    return scene(position.rules._model, position.cells)


def scenes_along(path: Path) -> list[Scene]:
    """A scene for each position of a path, showing the move that led to it."""
    return [*map(scene_of, path[:1]), *(picture for _, picture in _followed(path))]


def _followed(path: Path) -> Iterator[tuple[Move, Scene]]:
    """Each move and the scene after it, with every piece keeping the mark that it started with."""
    cells = list(path[0].cells) if path else []
    for before, after in pairwise(path):
        move = next((each for each in moves_from(before) if each.result.cells == after.cells), None)
        if move is None:
            raise InputError(f"no move leads from {before} to {after}")
        model = before.rules._model
        piece = cells.index(model.board.cells[move.route[0]])
        cells[piece] = model.board.cells[move.route[-1]]
        picture = scene(model, tuple(cells), move.route)
        yield replace(move, mark=move.mark and picture.pieces[piece].mark), picture
