"""The flags that state the rules, and how they combine with a puzzle file and a database."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

import click

from hopgraph import Goal, InputError, Position, Puzzle, Rules
from hopgraph.cli.options import Command, number, stack
from hopgraph.cli.output import note
from hopgraph.model import directions
from hopgraph.model.board import CLASSIC, Board
from hopgraph.notation.coordinates import count, id_hint, state_id
from hopgraph.notation.grids import ANYTHING
from hopgraph.puzzle.implied import implied_by, usual_id_limit
from hopgraph.puzzle.move_limit import PUZZLE_LIMIT
from hopgraph.puzzle.puzzle import (
    goal_named,
    is_same_game,
    is_word,
    labelled,
    position_named,
    with_moves,
)
from hopgraph.puzzle.rules import CLASSIC_PIECES, JUMPS, SLIDES, is_position


@dataclass(frozen=True)
class Game:
    """The rules in play, and the puzzle that supplies the defaults, if there is one."""

    rules: Rules
    puzzle: Puzzle | None = None

    def start(self, given: str | None) -> Position:
        if given is None and not self.puzzle:
            raise InputError("give a START in quotes, or a --puzzle that has one")
        return position_named("start" if given is None else given, self.rules, self.puzzle)

    def goal(self, given: str | Sequence[str] | None) -> Goal:
        if given is None and not (self.puzzle and self.puzzle.goal):
            raise InputError("give a GOAL in quotes, or a --puzzle that has one")
        return goal_named("goal" if given is None else given, self.rules, self.puzzle)

    def max_moves(self, given: int | None, otherwise: int | None) -> int | None:
        """The limit given, or else the puzzle's, which may be none, or else the command's own."""
        if given is not PUZZLE_LIMIT:
            return given
        return self.puzzle.max_moves if self.puzzle else otherwise


@dataclass(frozen=True)
class RuleFlags:
    """The rules as given on the command line. None is a flag that was left out."""

    puzzle: str | None
    board: str | None
    pieces: int | None
    directions: int | str | None
    jumps: str | None
    slides: str | None
    labelled: bool

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    def game(self, start: str | None = None, stored: Game | None = None) -> Game:
        """Fill the gaps from a database, or else from the start and the classic puzzle.

        Where the result differs from what is `stored`, the builder refuses it.
        """
        start = None if is_word(start) else start
        if self.puzzle is not None:
            puzzle = Puzzle.load(self.puzzle)
            game = self._from_file(puzzle, start, stored)
            if start and not stored and is_position(start, puzzle.rules):
                _note_lost_obstacles(puzzle.rules.board, game.rules.board)
            return game
        if stored:
            rules = Rules(**stored.rules.to_dict() | self.given())
            return stored if rules == stored.rules else Game(rules)
        if start is None:
            return Game(Rules(**self.given()))
        rules = implied_by(start, **self.given())
        if not self.pieces:
            _note_if_id(start.strip(), rules)
        return Game(rules)

    def _from_file(self, puzzle: Puzzle, start: str | None, stored: Game | None) -> Game:
        given = self.given()
        for name in given.keys() & {"board", "pieces"}:
            raise InputError(f"--puzzle draws its own {name}, so it takes no --{name}")
        if moves := {
            name: given[name] for name in given.keys() & {"directions", "jumps", "slides"}
        }:
            puzzle = with_moves(puzzle, **moves)

        def played(start: str | None) -> Game:
            if start and state_id(start) is not None:  # an id brings no walls or pieces
                start = None
            level = puzzle if start is None else puzzle.level(start)
            level = labelled(level, start) if self.labelled else level
            return Game(level.rules, level)

        start = None if ANYTHING in (start or "") else start  # a pattern is no level
        if stored is None:
            return played(start)
        if (own := played(None)).rules == stored.rules:
            return own
        is_level = stored.puzzle and own.puzzle and is_same_game(own.puzzle, stored.puzzle)
        if is_level and start and is_position(start, stored.rules):
            return stored  # another position of the level that is stored
        return played(start)


def _note_lost_obstacles(own: Board, level: Board) -> None:
    """Elsewhere a drawing may leave the walls out, so this start may not be meant as a level."""
    if lost := len(level.squares) - len(own.squares):
        note(
            f"a drawn start brings its own walls and stones, so this is played without the "
            f"puzzle's {lost}; draw them to keep them"
        )


def _note_if_id(start: str, rules: Rules) -> None:
    """A quarter of the classic state ids are also packed keys of fewer pieces."""
    if rules.pieces < CLASSIC_PIECES and (hint := id_hint(start, usual_id_limit(rules.board))):
        note(f"{start} is read as the packed key of {count(rules.pieces, 'piece')}{hint}")


def rule_flags(command: Command, *, for_contests: bool = False) -> Command:
    """Add the rules' flags, and pass them on as one RuleFlags named `flags`.

    `for_contests` hides what lies outside the contest's family, which such a command refuses.
    """

    @wraps(command)
    def with_flags(**options: Any) -> Any:
        flags = RuleFlags(*(options.pop(field.name) for field in fields(RuleFlags)))
        return command(flags=flags, **options)

    return stack(
        click.option(
            "--puzzle", metavar="NAME|FILE", help="Built in (see `hopgraph puzzles`), or TOML."
        ),
        click.option(
            "--board",
            metavar="ROWSxCOLS|FILE",
            help=f"A size, or a drawing such as ..#/...  [default: {CLASSIC}]",
        ),
        number("--pieces", least=1, help="How many.  [default: a position's, or 4]"),
        click.option(
            "--directions",
            type=click.Choice(list(directions.NAMED)),
            metavar="[4|6|8]" if for_contests else None,
            help="6: Chinese checkers; 8: Halma.  [default: 4]",
        ),
        click.option(
            "--jumps", type=click.Choice(JUMPS), help="Jumps in one move.  [default: single]"
        ),
        click.option(
            "--slides",
            type=click.Choice(SLIDES),
            hidden=for_contests,
            help="Steps in one move.  [default: step]",
        ),
        click.option(
            "--labelled",
            is_flag=True,
            hidden=for_contests,
            help="Tell the pieces apart, in the order written.",
        ),
    )(with_flags)
