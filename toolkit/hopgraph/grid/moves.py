"""A board's moves as people see them: whose they are, by what route, and what else they shift."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, repeat

from hopgraph.errors import InputError
from hopgraph.model.board import Cells
from hopgraph.model.model import Model
from hopgraph.model.table import Row
from hopgraph.model.table_model import TableModel
from hopgraph.space.scene import Effects, Piece
from hopgraph.space.space import Move, Position


def moves_from(model: Model, position: Position, wanted: Position | None = None) -> Iterator[Move]:
    """The moves from a position, or only the one whose result is `wanted`."""
    rules, cells = position.rules, position.state
    if isinstance(model, TableModel):
        result = wanted and model.placements(wanted.state)
        for after, run in model.runs(model.placements(cells)):
            if result in (None, after):
                yield _drawn_move(Position(rules, model.cells_of(after)), model, run)
        return
    for piece, route, kind in model.moves(cells):
        if wanted and route[-1] not in wanted.state:
            continue
        moved = model.in_order((*cells[:piece], route[-1], *cells[piece + 1 :]))
        if not wanted or moved == wanted.state:
            squares = tuple(model.board.squares[cell] for cell in route)
            mark = None if model.are_identical else model.marks[piece]
            yield Move(squares, Position(rules, moved), kind, mark)


def making(model: Model, kinds: Sequence[str]) -> Iterator[Model]:
    """For each move of a path, a model in which no other kind of move has its result."""
    alone = model.coinciding_kinds() if kinds else {}
    yield from (alone.get(model.move_names.index(kind), model) for kind in kinds)
    yield from repeat(model)


def follow(
    model: Model, path: Sequence[Position], kinds: Sequence[str]
) -> Iterator[tuple[Move, Cells]]:
    """Each move, and the cells after it. They are not sorted, so each block keeps its mark."""
    cells = list(path[0].state)
    for (before, after), maker in zip(pairwise(path), making(model, kinds), strict=False):
        if (move := next(moves_from(maker, before, after), None)) is None:
            raise InputError(f"no move leads from {before} to {after}")
        if move.effects:  # under drawn moves, all the pieces of a kind have one mark
            yield move, after.state
            continue
        piece = cells.index(model.board.cells[move.route[0]])
        cells[piece] = model.board.cells[move.route[-1]]
        yield replace(move, mark=move.mark and model.marks[piece]), tuple(cells)


def _drawn_move(result: Position, model: Model, run: list[Row]) -> Move:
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
