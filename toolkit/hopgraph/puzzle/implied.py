"""Working out the `Game` from whichever of rules, puzzle, start and database the user gave."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import Any

from hopgraph.errors import InputError
from hopgraph.model.board import CLASSIC, OPEN, Board
from hopgraph.model.kinds import PIECE
from hopgraph.notation import coordinates, grids, marks, patterns, positions, rows
from hopgraph.notation.board_spec import board_from
from hopgraph.puzzle.game import Game, is_word
from hopgraph.puzzle.goal import Goal
from hopgraph.puzzle.position import Position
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


def game_for(
    given: Mapping[str, Any], start: str | None, stored: Game | None, note: Callable[[str], None]
) -> Game:
    """`given` has arguments of `Rules`, and perhaps the name of a `puzzle`.

    Gaps are filled from what is `stored` in a database, or else from the start and the classic
    puzzle. Where the result differs from what is stored, the builder refuses it.
    """
    start = None if is_word(start) else start
    if "puzzle" in given:
        puzzle = Puzzle.load(given["puzzle"])
        game = _from_file(puzzle, given, start, stored)
        is_level = start and not stored and is_position(start, puzzle.rules)
        if is_level and (lost := len(game.rules.board.squares) - len(puzzle.rules.board.squares)):
            note(  # elsewhere a drawing may leave the walls out, so this may not be meant
                "a drawn start brings its own walls and stones, so this is played without the "
                f"puzzle's {lost}; draw them to keep them"
            )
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
        note(f"{start.strip()} is read as the packed key of {plural(rules.pieces, 'piece')}{hint}")
    return Game(rules)


def remarks_on(game: Game, given: Mapping[str, Any], start: str | None) -> Iterator[str]:
    """What may surprise whoever reads the answer for the Game that `game_for` gave."""
    rules, puzzle = game
    is_drawn = start and not puzzle and positions.is_drawing(start, rules.board, marks_of(rules))
    if is_drawn and "jumps" not in given:
        yield "pieces may jump over each other, as in Solitaire; to forbid that, add --jumps none"
    if puzzle:
        yield from pieces_meant(puzzle)
        first = puzzle.start
    elif start and is_drawn and is_position(start, rules):
        first = rules.position(start)
    else:
        return
    if not rules.moves(first):
        yield (
            f"nothing can move in the start; if a mark stands for an empty square, write {OPEN} "
            "in its place, or name it under `empty` in a puzzle file"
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
        if drawn <= set(positions.USUAL_MARKS) and not {"0", OPEN} <= drawn:
            is_two_colours = {"1", PIECE} <= drawn
            grid = marks.in_usual_marks(grid, {"0": OPEN} if is_two_colours else marks.BINARY)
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
        return Rules(**given, kinds=kinds)
    mark = kinds[0].marks[0]
    return respelt(Rules(**given), {} if mark == PIECE else {mark: PIECE})


def _usual_id_limit(board: Board) -> int:
    """How many state ids there are where nothing gives the number of pieces."""
    return comb(len(board.squares), CLASSIC_PIECES)


_classic_with = lru_cache(_implied_by)
