"""The flags that state the rules."""

from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

import click

from hopgraph.cli.options import Command, number, stack
from hopgraph.cli.output import note
from hopgraph.model import directions
from hopgraph.model.board import CLASSIC
from hopgraph.puzzle.game import Game
from hopgraph.puzzle.implied import game_for
from hopgraph.puzzle.rules import JUMPS, SLIDES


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
        given = {name: value for name, value in vars(self).items() if value}
        return given if self.puzzle is None else given | {"puzzle": self.puzzle}

    def game(self, start: str | None = None, stored: Game | None = None) -> Game:
        return game_for(self.given(), start, stored, note)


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
