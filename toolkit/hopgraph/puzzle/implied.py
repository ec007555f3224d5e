"""Working out the `Game` from whichever of rules, puzzle, start and database the user gave."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import Any

from hopgraph.errors import InputError
from hopgraph.model.board import CLASSIC, OPEN, ROW_END, Board
from hopgraph.model.kinds import PIECE
from hopgraph.notation import coordinates, grids, marks, patterns, positions, rows
from hopgraph.notation.board_spec import board_from
from hopgraph.puzzle.game import Game, is_word
from hopgraph.puzzle.goal import Goal
from hopgraph.puzzle.position import Position, scene_of
from hopgraph.puzzle.puzzle import Puzzle, is_same_game, labelled, pieces_meant, with_moves
from hopgraph.puzzle.rules import (
    CLASSIC_PIECES,
    Rules,
    is_integer,
    is_position,
    marks_of,
    respelt,
    text_of,
    xsb_in,
)
from hopgraph.wording import plural


class MovesUnstated(InputError):
    """A drawing has several marks, which may be tiles, pieces that jump, or blocks."""


def game_for(given: Mapping[str, Any], start: str | None, stored: Game | None) -> Game:
    """`given` has arguments of `Rules`, and perhaps the name of a `puzzle`.

    Gaps are filled from what is `stored` in a database, or else from the start and the classic
    puzzle. Where the result differs from what is stored, the builder refuses it.
    """
    start = None if is_word(start) else start
    if "puzzle" in given:
        puzzle = Puzzle.load(given["puzzle"])
        game = _from_file(puzzle, given, start, stored)
        if start and not stored:
            _require_walls(puzzle, start, game.rules.board)
        return game
    if stored:
        rules = Rules(**{**stored.rules.to_dict(), **given})
        return stored if rules == stored.rules else Game(rules)
    if start is None:
        return Game(Rules(**given))
    rules = _implied_by(start, **given)
    # A quarter of the classic state ids are also packed keys of fewer pieces.
    hint = coordinates.id_hint(start, _usual_id_limit(rules.board))
    if hint and "pieces" not in given and rules.pieces < CLASSIC_PIECES:
        raise InputError(
            f"if {start.strip()} is the packed key of {plural(rules.pieces, 'piece')}, "
            f"add --pieces {rules.pieces}{hint}"
        )
    return Game(rules)


def remarks_on(game: Game, given: Mapping[str, Any], start: str | None) -> Iterator[str]:
    """How the start was read, where the Game that `game_for` gave does not show it."""
    rules, puzzle = game
    is_drawn = start and positions.is_drawing(start, rules.board, marks_of(rules))
    if puzzle:
        yield from pieces_meant(puzzle)
    elif is_drawn and "jumps" not in given:
        yield "pieces may jump over each other, as in Solitaire; to forbid that, add --jumps none"


def _require_walls(puzzle: Puzzle, start: str, board: Board) -> None:
    """A position may leave out the walls, but a level brings its own. This could be either."""
    lost = len(board.squares) - len(puzzle.rules.board.squares)
    if lost and is_position(start, puzzle.rules) and not xsb_in(puzzle.rules, start):
        drawn = ROW_END.join(scene_of(puzzle.rules.position(start)).rows())
        raise InputError(
            f"the start leaves out {lost} of the puzzle's walls and stones; to keep them, draw it "
            f"as {drawn}, and to play without them, make it the start of a puzzle file"
        )


def rules_for(ends: Sequence[object], rules: Rules | None) -> Rules:
    """The rules given, or else the positions' own, or else those that the first one implies."""
    if isinstance(rules, Rules):
        return rules
    if rules is not None:
        raise InputError(f"rules must be a Rules, such as Rules('5x5', pieces=3), not {rules!r}")
    own = {each.rules for each in ends if isinstance(each, Position | Goal)}
    if len(own) > 1:
        raise InputError(
            f"the positions have different rules ({'; '.join(sorted(map(str, own)))}); "
            "choose with `rules`"
        )
    if own:
        return own.pop()
    if any(map(is_integer, ends)):
        raise InputError(
            "an integer is a state id, which needs `rules`; a packed key goes in quotes"
        )
    return _classic_with(text_of(ends[0])) if ends else Rules()


def _from_file(
    puzzle: Puzzle, given: Mapping[str, Any], start: str | None, stored: Game | None
) -> Game:
    for name in given.keys() & {"board", "pieces"}:
        raise InputError(f"--puzzle draws its own {name}, so it takes no --{name}")
    if moves := {name: given[name] for name in given.keys() & {"directions", "jumps", "slides"}}:
        puzzle = with_moves(puzzle, **moves)

    def played(start: str | None) -> Game:
        if start and coordinates.state_id(start) is not None:  # an id brings no walls or pieces
            start = None
        level = puzzle if start is None else puzzle.level(start)
        level = labelled(level, start) if "labelled" in given else level
        return Game(level.rules, level)

    start = None if patterns.is_pattern(start or "") else start  # a pattern is no level
    if stored is None:
        return played(start)
    if start and xsb_in(puzzle.rules, start):  # it brings its own goal
        return played(start)
    if (own := played(None)).rules == stored.rules:
        return own
    is_level = stored.puzzle and own.puzzle and is_same_game(own.puzzle, stored.puzzle)
    if is_level and start and is_position(start, stored.rules):
        return stored  # another position of the level that is stored
    return played(start)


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
