"""The rules that are meant where none are given: the classic ones, with a position's pieces."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import Any

from hopgraph.errors import InputError
from hopgraph.model.board import CLASSIC, OPEN, Board
from hopgraph.model.kinds import PIECE
from hopgraph.notation import coordinates, grids, positions
from hopgraph.puzzle.goal import Goal
from hopgraph.puzzle.position import Position
from hopgraph.puzzle.rules import CLASSIC_PIECES, Rules, is_integer, respelt, text_of


def rules_for(positions: Sequence[object], rules: Rules | None) -> Rules:
    """The rules given, or else the positions' own, or else those that the first one implies."""
    if isinstance(rules, Rules):
        return rules
    if rules is not None:
        raise InputError(f"rules must be a Rules, such as Rules('5x5', pieces=3), not {rules!r}")
    own = {each.rules for each in positions if isinstance(each, Position | Goal)}
    if len(own) > 1:
        raise InputError(
            f"the positions have different rules ({'; '.join(sorted(map(str, own)))}); "
            "choose with `rules`"
        )
    if own:
        return own.pop()
    if any(map(is_integer, positions)):
        raise InputError(
            "an integer is a state id, which needs `rules`; a packed key goes in quotes"
        )
    return _implied_by(text_of(positions[0])) if positions else Rules()


def implied_by(position: str, **given: Any) -> Rules:
    """The classic rules, changed by those `given`, with the pieces that a position brings.

    A drawing also brings its board, unless one is given. A state id brings nothing.
    """
    if coordinates.state_id(position) is not None:
        return Rules(**given)
    board = Board.of(given.get("board", CLASSIC))
    if not positions.is_drawing(position, board):
        try:
            pieces = given.get("pieces") or len(coordinates.parse(position, board))
        except InputError as error:
            hint = coordinates.id_hint(position, usual_id_limit(board))
            raise InputError(f"{error}{hint}") from None
        given.update(board=board, pieces=pieces)
        return Rules(**given)
    with positions.faults_in(position):
        grid = grids.grid_of(position, {}, board)
        if set("".join(grid)) <= set(positions.USUAL_MARKS):
            grid = grids.grid_of(position, positions.BINARY, board)
        given["board"] = board if "board" in given else grids.board_of(grid)
        if grids.ANYTHING in position:  # a pattern does not show all the pieces
            return Rules(**given)
        kinds = grids.kinds_of(grids.pieces_in(grid, "squares"), "squares")
        if len(kinds) > 1 and OPEN not in "".join(grid):
            raise InputError(f"no piece can move, as no square is empty; draw those as {OPEN}")
    given.setdefault("pieces", sum(len(kind.marks) for kind in kinds))
    if len(kinds) > 1:
        return Rules(**given, kinds=kinds)
    mark = kinds[0].marks[0]
    return respelt(Rules(**given), {} if mark == PIECE else {mark: PIECE})


def usual_id_limit(board: Board) -> int:
    """How many state ids there are where nothing gives the number of pieces."""
    return comb(len(board.squares), CLASSIC_PIECES)


@lru_cache
def _implied_by(position: str) -> Rules:
    return implied_by(position)
