"""Positions, the moves between them, and paths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import Cells, Square
from hopgraph.model.table_model import TableModel
from hopgraph.puzzle.look import look_of
from hopgraph.puzzle.scene import Piece, Scene, scene

if TYPE_CHECKING:
    from hopgraph.notation.move_lists import Notation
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

        return svg.svg(scene_of(self), look_of(self.rules._model))


class Effects(NamedTuple):
    """What a drawn move does besides moving its mover. These become the fields of a Scene."""

    pushed: tuple[tuple[Square, Square], ...]
    taken: tuple[Piece, ...]
    walk: tuple[tuple[Square, Square], ...]


@dataclass(frozen=True, slots=True)
class Move:
    """One piece's route, from its origin through every landing, and the position that results.

    `kind` is "step", "jump", "slide" for more than one step, or a drawn move's name. `mark` is the
    piece's before the move, or None where the pieces are identical. A block's route is that of its
    first square. Free moves that come first are no part of the route.
    """

    route: tuple[Square, ...]
    result: Position
    kind: str
    mark: str | None = None
    _effects: Effects | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        origin, *landings = map(_spelt, self.route)
        piece = origin if self.mark is None else f"{self.mark} {origin}"
        if self._effects is None:
            return f"{piece} {self.kind}s to {', '.join(landings)}"
        pushed = (f"moving {_spelt(a)} to {_spelt(b)}" for a, b in self._effects.pushed)
        taken = (f"taking {_spelt(each.squares[0])}" for each in self._effects.taken)
        return ", ".join([f"{self.kind}: {piece} to {landings[0]}", *pushed, *taken])


class Path(tuple[Position, ...]):
    """The positions along a path, both ends included."""

    __slots__ = ()

    @property
    def moves(self) -> list[Move]:
        """The move from each position to the next. A block keeps its first mark throughout."""
        return [move for move, _ in _followed(self)]

    def to_text(self, notation: Notation = "squares") -> str:
        """The moves on one line, as `replay` reads them."""
        from hopgraph.puzzle import move_text

        if not self:
            raise InputError("there is no path, so there are no moves to write")
        model = self[0].rules._model
        return move_text.write(model, [model.placements(each.cells) for each in self], notation)

    def _repr_html_(self) -> str:
        from hopgraph.puzzle import svg

        if not self:
            return ""
        captions = ["start", *map(str, self.moves)]
        return svg.figures(scenes_along(self), look_of(self[0].rules._model), captions)


def moves_from(position: Position) -> list[Move]:
    model, cells = position.rules._model, position.cells
    if isinstance(model, TableModel):
        return list(_drawn_moves(position, model))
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


def step_of(move: Move) -> dict[str, Any]:
    """A move for JSON."""
    route = list(map(list, move.route))
    return {"route": route, "kind": move.kind, "text": str(move), "result": str(move.result)}


def effects_of(move: Move) -> Effects:
    return move._effects or Effects((), (), ())


def scene_of(position: Position) -> Scene:
    return scene(position.rules._model, position.cells)


def scenes_along(path: Path) -> list[Scene]:
    """A scene for each position of a path, showing the move that led to it."""
    return [*map(scene_of, path[:1]), *(picture for _, picture in _followed(path))]


def _followed(path: Path) -> Iterator[tuple[Move, Scene]]:
    """Each move and the scene after it, with every piece keeping the mark that it started with."""
    cells = list(path[0].cells) if path else []
    for before, after in pairwise(path):
        model = before.rules._model
        moves = _drawn_moves(before, model) if isinstance(model, TableModel) else moves_from(before)
        move = next((each for each in moves if each.result.cells == after.cells), None)
        if move is None:
            raise InputError(f"no move leads from {before} to {after}")
        if move._effects:
            yield move, scene(model, after.cells, move.route)._replace(**move._effects._asdict())
            continue
        piece = cells.index(model.board.cells[move.route[0]])
        cells[piece] = model.board.cells[move.route[-1]]
        picture = scene(model, tuple(cells), move.route)
        yield replace(move, mark=move.mark and picture.pieces[piece].mark), picture


def _drawn_moves(position: Position, model: TableModel) -> Iterator[Move]:
    def square(bit: int) -> Square:
        return model.board.squares[bit % model.cells]

    def piece(bit: int) -> Piece:
        return Piece(model.kinds[bit // model.cells].marks[0], bit // model.cells, (square(bit),))

    for after, (*free, last) in model.runs(model.placements(position.cells)):
        others = last.shifts(model.cells)[1:]
        effects = Effects(
            tuple((square(left), square(to)) for left, to in others if to is not None),
            tuple(piece(left) for left, to in others if to is None),
            tuple((square(row.origin), square(row.landing)) for row in free),
        )
        yield Move(
            (square(last.origin), square(last.landing)),
            Position(position.rules, model.cells_of(after)),
            model.move_names[last.name],
            None if model.are_identical else piece(last.origin).mark,
            effects,
        )


def _spelt(square: Square) -> str:
    return f"({square[0]},{square[1]})"
