"""The grid puzzle that a command means, given its flags, its start and its database.

`given` holds the flags that were typed, as arguments of `Rules`. They always hold. The rest comes
from the first of these that there is:

1. the puzzle named by `--puzzle`, for which the start may be a new level;
2. the database;
3. the start, which has a number of pieces and, if it is drawn, a board;
4. the classic puzzle.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import Any

from hopgraph.errors import InputError
from hopgraph.grid.puzzle import GridPuzzle
from hopgraph.grid.rules import CLASSIC_PIECES, Rules, is_integer, marks_of, respelt, text_of
from hopgraph.model.board import CLASSIC, OPEN, ROW_END, Board
from hopgraph.model.kinds import PIECE
from hopgraph.notation import coordinates, grids, marks, patterns, positions, rows
from hopgraph.notation.board_spec import board_from
from hopgraph.space.puzzle import Puzzle, is_word
from hopgraph.wording import plural

Flags = Mapping[str, Any]

_MOVE_FLAGS = {"directions", "jumps", "slides"}
_SHARED_BY_LEVELS = "pieces", "distinct", "directions", "jumps", "slides", "moves", "free"


class MovesUnstated(InputError):
    """A drawing has several marks, which may be tiles, pieces that jump, or blocks."""


def puzzle_for(
    named: GridPuzzle | None, given: Flags, start: str | None, stored: Puzzle | None
) -> Puzzle:
    """The result may differ from what is `stored` in the database. The builder refuses it then."""
    start = None if is_word(start) else start
    if named:
        level = _level_of(_with_flags(named, given), start, stored, "labelled" in given)
        if start and not stored:
            _require_walls_kept(named, start, level)
        return level
    if stored:
        rules = Rules(**{**stored.rules.to_dict(), **given})
        return stored if rules == stored.rules else Puzzle.of(rules)
    if start is None:
        return Puzzle.of(Rules(**given))
    rules = _rules_of(start, given)
    if "pieces" not in given:
        _refuse_key_that_may_be_an_id(start, rules)
    return Puzzle.of(rules)


def remarks_on(puzzle: Puzzle, given: Flags, start: str | None) -> Iterator[str]:
    """How the start was read, where the picture of the answer does not show it."""
    yield from puzzle.remarks()
    if puzzle.stated or "jumps" in given or not isinstance(rules := puzzle.rules, Rules):
        return
    if start and positions.is_drawing(start, rules.board, marks_of(rules)):
        yield "pieces may jump over each other, as in Solitaire; to forbid that, add --jumps none"


def classic_with(ends: Sequence[object]) -> Rules:
    """The classic rules, with the pieces of the first of these positions. This serves Python."""
    if any(map(is_integer, ends)):
        raise InputError(
            "an integer is a state id, which needs `rules`; a packed key goes in quotes"
        )
    return _unflagged_rules_of(text_of(ends[0])) if ends else Rules()


# With --puzzle: which level is meant.


def _with_flags(puzzle: GridPuzzle, given: Flags) -> GridPuzzle:
    """Flags may change how a puzzle's pieces move, but nothing that its file draws."""
    if drawn := given.keys() & {"board", "pieces"}:
        raise InputError(f"--puzzle draws its own {min(drawn)}, so it takes no --{min(drawn)}")
    if puzzle.rules.drawn and (replaced := given.keys() & {"jumps", "slides"}):
        raise InputError(f"this puzzle draws its own [moves], so it takes no --{min(replaced)}")
    moves = {name: given[name] for name in given.keys() & _MOVE_FLAGS}
    return puzzle.with_moves(**moves) if moves else puzzle


def _level_of(
    puzzle: GridPuzzle, start: str | None, stored: Puzzle | None, labelled: bool
) -> Puzzle:
    """A start draws a new level, unless it is a position of the level that the database holds."""

    def played_from(start: str | None) -> Puzzle:
        level = puzzle if start is None else puzzle.level(start)
        return level.labelled(start) if labelled else level

    if not start or patterns.is_pattern(start) or coordinates.state_id(start) is not None:
        return played_from(None)  # neither a pattern nor an id draws walls or pieces
    if stored is None or puzzle.rules.goal_in(start):  # XSB is always a level, with its own goal
        return played_from(start)
    if (first_level := played_from(None)).rules == stored.rules:
        return first_level
    if stored.stated and _are_levels_of_one(first_level, stored) and stored.rules.may_have(start):
        return stored
    return played_from(start)


def _are_levels_of_one(one: Puzzle, other: Puzzle) -> bool:
    ours, theirs = one.to_dict(), other.to_dict()
    return all(ours.get(key) == theirs.get(key) for key in _SHARED_BY_LEVELS)


def _require_walls_kept(puzzle: GridPuzzle, start: str, level: Puzzle) -> None:
    """A start with fewer walls is ambiguous: a position that omits them, or a level without any."""
    rules = puzzle.rules
    lost = level.rules.require_model("a level").cells - rules.model.cells
    if lost and rules.may_have(start) and not rules.goal_in(start):
        drawn = ROW_END.join(rules.position(start).require_scene().rows())
        raise InputError(
            f"the start leaves out {lost} of the puzzle's walls and stones; to keep them, draw it "
            f"as {drawn}, and to play without them, make it the start of a puzzle file"
        )


# Without --puzzle or a database: the rules that a position implies.


@lru_cache
def _unflagged_rules_of(position: str) -> Rules:
    return _rules_of(position, {})


def _rules_of(position: str, given: Flags) -> Rules:
    if coordinates.state_id(position) is not None:  # which says nothing of the board or pieces
        return Rules(**given)
    board = board_from(given.get("board", CLASSIC))
    if positions.is_drawing(position, board):
        return _rules_of_drawing(position, board, given)
    try:
        pieces = given.get("pieces") or len(coordinates.parse(position, board))
    except InputError as error:
        raise InputError(f"{error}{_id_hint(position, board)}") from None
    return Rules(**{**given, "board": board, "pieces": pieces})


def _rules_of_drawing(text: str, board: Board, given: Flags) -> Rules:
    """Each mark is a kind of single square. The drawing's board holds unless one was given."""
    with positions.faults_in(text):
        grid, spelling = _in_usual_marks(rows.rows_of(text, board))
        arguments = {**given, "board": board if "board" in given else grids.board_of(grid)}
        if grids.ANYTHING in text:  # a pattern does not show all the pieces
            return Rules(**arguments)
        kinds = grids.kinds_of(grids.pieces_in(grid, "squares"), "squares")
        if len(kinds) > 1 and OPEN not in "".join(grid):
            raise InputError(
                f"no piece can move, as no square is empty; draw those as {OPEN}, "
                "or use a --puzzle that names their mark under `empty`"
            )
    arguments.setdefault("pieces", sum(kind.count for kind in kinds))
    if len(kinds) == 1:
        mark = kinds[0].marks[0]
        return respelt(Rules(**arguments), {} if mark == PIECE else {mark: PIECE})
    if not given.keys() & _MOVE_FLAGS:
        raise MovesUnstated(
            "the drawing has several marks, so say how they move: make it a Puzzle's start"
        )
    return respelt(Rules(**arguments, kinds=kinds), spelling)


def _in_usual_marks(grid: rows.Grid) -> tuple[rows.Grid, marks.Spelling]:
    """Decide what 0 and 1 mean. Return the grid, and any spelling that other positions need."""
    squares = "".join(grid)
    drawn = set(squares)
    if drawn <= set(positions.USUAL_MARKS) and not {"0", OPEN} <= drawn:
        # 0 is empty. 1 is the usual piece, or beside an o a second kind of piece.
        return marks.in_usual_marks(
            grid, {"0": OPEN} if {"1", PIECE} <= drawn else marks.BINARY
        ), {}
    if squares.count("0") == 1 and OPEN not in drawn:  # the blank among tiles
        return marks.in_usual_marks(grid, {"0": OPEN}), {"0": OPEN}
    return grid, {}


def _refuse_key_that_may_be_an_id(start: str, rules: Rules) -> None:
    """A quarter of the classic state ids are also packed keys of fewer than four pieces."""
    if rules.pieces < CLASSIC_PIECES and (hint := _id_hint(start, rules.board)):
        raise InputError(
            f"if {start.strip()} is the packed key of {plural(rules.pieces, 'piece')}, "
            f"add --pieces {rules.pieces}{hint}"
        )


def _id_hint(text: str, board: Board) -> str:
    """Nothing has given the number of pieces, so the ids are those of the classic four."""
    return coordinates.id_hint(text, comb(len(board.squares), CLASSIC_PIECES))
