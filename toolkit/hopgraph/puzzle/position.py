"""Positions, the moves between them, and paths."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import Cells, Square
from hopgraph.model.table import Row
from hopgraph.model.table_model import TableModel
from hopgraph.puzzle.look import look_of
from hopgraph.puzzle.scene import Piece, Scene, scene
from hopgraph.wording import square_text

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


class Finish(NamedTuple):
    """Free moves that follow a path's last counted one, between these two positions."""

    after: Position
    end: Position

    def steps(self) -> tuple[tuple[Square, Square], ...]:
        model = self.end.rules._model
        assert isinstance(model, TableModel)
        rows = model.walk(*(model.placements(each.cells) for each in self))
        return tuple((model.square(row.origin), model.square(row.landing)) for row in rows)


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
        origin, *landings = map(square_text, self.route)
        piece = origin if self.mark is None else f"{self.mark} {origin}"
        if self._effects is None:
            return f"{piece} {self.kind}s to {', '.join(landings)}"
        pushed = (f"moving {square_text(a)} to {square_text(b)}" for a, b in self._effects.pushed)
        taken = (f"taking {square_text(each.squares[0])}" for each in self._effects.taken)
        return ", ".join([f"{self.kind}: {piece} to {landings[0]}", *pushed, *taken])


class Path(tuple[Position, ...]):
    """The positions along a path, both ends included.

    The last move takes in any free moves that follow it. A path of no moves has only its start.
    """

    _finish: Finish | None = None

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
        stops = [model.placements(each.cells) for each in stops_of(self)]
        end = self._finish and model.placements(self._finish.end.cells)
        return move_text.write(model, stops, notation, end)

    def _repr_html_(self) -> str:
        from hopgraph.puzzle import svg

        if not self:
            return ""
        captions = ["start", *map(str, self.moves)]
        return svg.figures(scenes_along(self), look_of(self[0].rules._model), captions)


def walked_on(path: Path, end: Position) -> Path:
    """The path, followed by the free moves that lead to `end`."""
    if end == path[-1]:
        return path
    longer = Path((*path[:-1], end) if path[1:] else path)
    longer._finish = Finish(path[-1], end)
    return longer


def finish_of(path: Path) -> Finish | None:
    return path._finish


def stops_of(path: Path) -> tuple[Position, ...]:
    """The start, and the position right after each counted move. These are the graph's states."""
    return (*path[:-1], path._finish.after) if path._finish else path


def moves_from(position: Position) -> list[Move]:
    return list(_moves(position, None))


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
    return [*map(scene_of, path[:1]), *(_scene_after(*each) for each in _followed(path))]


def last_move_of(path: Path) -> tuple[Move, Scene]:
    """The last of `path.moves` and of `scenes_along(path)`, without keeping the others."""
    ((move, cells),) = deque(_followed(path), maxlen=1)
    return move, _scene_after(move, cells)


def _scene_after(move: Move, cells: Cells) -> Scene:
    picture = scene(move.result.rules._model, cells, move.route)
    return picture._replace(**effects_of(move)._asdict())


def _followed(path: Path) -> Iterator[tuple[Move, Cells]]:
    """Each move, and the cells after it in an order that keeps every piece's first mark."""
    cells = list(path[0].cells) if path else []
    for number, (before, after) in enumerate(pairwise(stops_of(path)), 2):
        model = before.rules._model
        if (move := next(_moves(before, after), None)) is None:
            raise InputError(f"no move leads from {before} to {after}")
        if move._effects:  # under drawn moves, all the pieces of a kind have one mark
            if path._finish and number == len(path):
                walk = move._effects.walk + path._finish.steps()
                move = replace(move, result=path[-1], _effects=move._effects._replace(walk=walk))
            yield move, move.result.cells
            continue
        piece = cells.index(model.board.cells[move.route[0]])
        cells[piece] = model.board.cells[move.route[-1]]
        yield replace(move, mark=move.mark and model.marks[piece]), tuple(cells)


def _moves(position: Position, wanted: Position | None) -> Iterator[Move]:
    """The moves from a position, or only the one whose result is `wanted`."""
    rules, model, cells = position.rules, position.rules._model, position.cells
    if isinstance(model, TableModel):
        result = wanted and model.placements(wanted.cells)
        for after, run in model.runs(model.placements(cells)):
            if result in (None, after):
                yield _drawn_move(Position(rules, model.cells_of(after)), model, run)
        return
    for piece, route, kind in model.moves(cells):
        if wanted and route[-1] not in wanted.cells:
            continue
        moved = model.in_order((*cells[:piece], route[-1], *cells[piece + 1 :]))
        if not wanted or moved == wanted.cells:
            squares = tuple(model.board.squares[cell] for cell in route)
            mark = None if model.are_identical else model.marks[piece]
            yield Move(squares, Position(rules, moved), kind, mark)


def _drawn_move(result: Position, model: TableModel, run: list[Row]) -> Move:
    square = model.square

    def piece(bit: int) -> Piece:
        return Piece(model.kinds[bit // model.cells].marks[0], bit // model.cells, (square(bit),))

    *free, last = run
    others = last.shifts(model.cells)[1:]
    effects = Effects(
        tuple((square(left), square(to)) for left, to in others if to is not None),
        tuple(piece(left) for left, to in others if to is None),
        tuple((square(row.origin), square(row.landing)) for row in free),
    )
    route = square(last.origin), square(last.landing)
    mark = None if model.are_identical else piece(last.origin).mark
    return Move(route, result, model.move_names[last.name], mark, effects)
