"""The flags that state the rules, and how they combine with a puzzle file and a database."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

import click

from hopgraph import Goal, InputError, Position, Puzzle, Rules
from hopgraph.cli.options import Command, number, stack
from hopgraph.graph.reports import PUZZLE_LIMIT
from hopgraph.puzzle import directions, notation
from hopgraph.puzzle.board import CLASSIC
from hopgraph.puzzle.drawing import ANYTHING
from hopgraph.puzzle.implied import implied_by
from hopgraph.puzzle.puzzle import (
    goal_named,
    is_same_game,
    is_word,
    labelled,
    position_named,
    with_moves,
)
from hopgraph.puzzle.rules import JUMPS, SLIDES, is_position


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
            return self._from_file(Puzzle.load(self.puzzle), start, stored)
        if stored:
            rules = Rules(**stored.rules.to_dict() | self.given())
            return stored if rules == stored.rules else Game(rules)
        return Game(Rules(**self.given()) if start is None else implied_by(start, **self.given()))

    def _from_file(self, puzzle: Puzzle, start: str | None, stored: Game | None) -> Game:
        given = self.given()
        for name in given.keys() & {"board", "pieces"}:
            raise InputError(f"--puzzle draws its own {name}, so it takes no --{name}")
        if moves := {
            name: given[name] for name in given.keys() & {"directions", "jumps", "slides"}
        }:
            puzzle = with_moves(puzzle, **moves)

        def played(start: str | None) -> Game:
            if start and notation.state_id(start) is not None:  # an id brings no walls or pieces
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


def rule_flags(command: Command) -> Command:
    """Add the rules' flags, and pass them on as one RuleFlags named `flags`."""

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
            help="6: Chinese checkers; 8: Halma.  [default: 4]",
        ),
        click.option(
            "--jumps", type=click.Choice(JUMPS), help="Jumps in one move.  [default: single]"
        ),
        click.option(
            "--slides", type=click.Choice(SLIDES), help="Steps in one move.  [default: step]"
        ),
        click.option(
            "--labelled", is_flag=True, help="Tell the pieces apart, in the order written."
        ),
    )(with_flags)
