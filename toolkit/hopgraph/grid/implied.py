"""Working out a grid puzzle from whichever of rules, puzzle, start and database the user gave."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import Any

from hopgraph.errors import InputError
from hopgraph.grid.puzzle import GridPuzzle, is_same_game, labelled, with_moves
from hopgraph.grid.rules import (
    CLASSIC_PIECES,
    Rules,
    is_integer,
    is_position,
    marks_of,
    respelt,
    text_of,
    xsb_in,
)
from hopgraph.model.board import CLASSIC, OPEN, ROW_END, Board
from hopgraph.model.kinds import PIECE
from hopgraph.notation import coordinates, grids, marks, patterns, positions, rows
from hopgraph.notation.board_spec import board_from
from hopgraph.space.puzzle import Puzzle, is_word
from hopgraph.wording import plural


class MovesUnstated(InputError):
    """A drawing has several marks, which may be tiles, pieces that jump, or blocks."""


def puzzle_for(
    named: GridPuzzle | None, given: Mapping[str, Any], start: str | None, stored: Puzzle | None
) -> Puzzle:
    """The puzzle that is `named`, or else a bare one. `given` has arguments of `Rules`.

    Gaps are filled from what is `stored` in a database, or else from the start and the classic
    puzzle. Where the result differs from what is stored, the builder refuses it.
    """
    start = None if is_word(start) else start
    if named:
        level = _level_of(named, given, start, stored)
        if start and not stored:
            _require_walls(named, start, level.rules.require_model("a level").board)
        return level
    if stored:
        rules = Rules(**{**stored.rules.to_dict(), **given})
        return stored if rules == stored.rules else Puzzle.of(rules)
    if start is None:
        return Puzzle.of(Rules(**given))
    rules = _implied_by(start, **given)
    # A quarter of the classic state ids are also packed keys of fewer pieces.
    hint = coordinates.id_hint(start, _usual_id_limit(rules.board))
    if hint and "pieces" not in given and rules.pieces < CLASSIC_PIECES:
        raise InputError(
            f"if {start.strip()} is the packed key of {plural(rules.pieces, 'piece')}, "
            f"add --pieces {rules.pieces}{hint}"
        )
    return Puzzle.of(rules)


def remarks_on(puzzle: Puzzle, given: Mapping[str, Any], start: str | None) -> Iterator[str]:
    """How the start was read, where the picture of the answer does not show it."""
    yield from puzzle.remarks()
    if puzzle.stated or "jumps" in given or not isinstance(rules := puzzle.rules, Rules):
        return
    if start and positions.is_drawing(start, rules.board, marks_of(rules)):
        yield "pieces may jump over each other, as in Solitaire; to forbid that, add --jumps none"


def _require_walls(puzzle: GridPuzzle, start: str, board: Board) -> None:
    """A position may leave out the walls, but a level brings its own. This could be either."""
    lost = len(board.squares) - len(puzzle.rules.board.squares)
    if lost and is_position(start, puzzle.rules) and not xsb_in(puzzle.rules, start):
        drawn = ROW_END.join(puzzle.rules.position(start).require_scene().rows())
        raise InputError(
            f"the start leaves out {lost} of the puzzle's walls and stones; to keep them, draw it "
            f"as {drawn}, and to play without them, make it the start of a puzzle file"
        )


def classic_with(ends: Sequence[object]) -> Rules:
    """The classic rules, with the pieces of the first of these positions."""
    if any(map(is_integer, ends)):
        raise InputError(
            "an integer is a state id, which needs `rules`; a packed key goes in quotes"
        )
    return _classic_with(text_of(ends[0])) if ends else Rules()


def _level_of(
    puzzle: GridPuzzle, given: Mapping[str, Any], start: str | None, stored: Puzzle | None
) -> Puzzle:
    """The level that a start draws, unless it is only another position of one already chosen."""
    for name in given.keys() & {"board", "pieces"}:
        raise InputError(f"--puzzle draws its own {name}, so it takes no --{name}")
    for name in given.keys() & {"jumps", "slides"} if "moves" in puzzle.rules.to_dict() else ():
        raise InputError(f"this puzzle draws its own [moves], so it takes no --{name}")
    if moves := {name: given[name] for name in given.keys() & {"directions", "jumps", "slides"}}:
        puzzle = with_moves(puzzle, **moves)

    def played_from(start: str | None) -> Puzzle:
        level = puzzle if start is None else puzzle.level(start)
        return labelled(level, start) if "labelled" in given else level

    if not start or patterns.is_pattern(start) or coordinates.state_id(start) is not None:
        start = None  # neither a pattern nor an id brings walls or pieces
    brings_goal = start and xsb_in(puzzle.rules, start)
    if stored is None or brings_goal:
        return played_from(start)
    if (own := played_from(None)).rules == stored.rules:
        return own
    if stored.stated and is_same_game(own, stored) and start and is_position(start, stored.rules):
        return stored
    return played_from(start)


def _implied_by(position: str, **given: Any) -> Rules:
    """The classic rules, changed by those `given`, with the pieces that a position brings.

    A drawing also brings its board, unless one is given. A state id brings nothing.
    """
    if coordinates.state_id(position) is not None:
        return Rules(**given)
    board = board_from(given.get("board", CLASSIC))
    if not positions.is_drawing(position, board):
        try:
            pieces = given.get("pieces") or len(coordinates.parse(position, board))
        except InputError as error:
            hint = coordinates.id_hint(position, _usual_id_limit(board))
            raise InputError(f"{error}{hint}") from None
        given.update(board=board, pieces=pieces)
        return Rules(**given)
    with positions.faults_in(position):
        grid = rows.rows_of(position, board)
        drawn = set("".join(grid))
        spelling = {}
        if drawn <= set(positions.USUAL_MARKS) and not {"0", OPEN} <= drawn:
            is_two_colours = {"1", PIECE} <= drawn
            grid = marks.in_usual_marks(grid, {"0": OPEN} if is_two_colours else marks.BINARY)
        elif "".join(grid).count("0") == 1 and OPEN not in drawn:  # the blank among tiles
            grid = marks.in_usual_marks(grid, spelling := {"0": OPEN})
        given["board"] = board if "board" in given else grids.board_of(grid)
        if grids.ANYTHING in position:  # a pattern does not show all the pieces
            return Rules(**given)
        kinds = grids.kinds_of(grids.pieces_in(grid, "squares"), "squares")
        if len(kinds) > 1 and OPEN not in "".join(grid):
            raise InputError(
                f"no piece can move, as no square is empty; draw those as {OPEN}, "
                "or use a --puzzle that names their mark under `empty`"
            )
    given.setdefault("pieces", sum(len(kind.marks) for kind in kinds))
    if len(kinds) > 1:
        if not given.keys() & {"directions", "jumps", "slides"}:
            raise MovesUnstated(
                "the drawing has several marks, so say how they move: make it a Puzzle's start"
            )
        return respelt(Rules(**given, kinds=kinds), spelling)
    mark = kinds[0].marks[0]
    return respelt(Rules(**given), {} if mark == PIECE else {mark: PIECE})


def _usual_id_limit(board: Board) -> int:
    """How many state ids there are where nothing gives the number of pieces."""
    return comb(len(board.squares), CLASSIC_PIECES)


_classic_with = lru_cache(_implied_by)
