"""The flags that state the rules."""

from dataclasses import dataclass, field, fields
from functools import wraps
from typing import Any

import click

from hopgraph.cli.inputs import refuse_file_name
from hopgraph.cli.options import Command, number, stack
from hopgraph.cli.output import note
from hopgraph.errors import InputError
from hopgraph.grid.implied import MovesUnstated, puzzle_for, remarks_on
from hopgraph.grid.puzzle import GridPuzzle
from hopgraph.grid.rules import JUMPS, SLIDES
from hopgraph.model import directions
from hopgraph.model.board import CLASSIC
from hopgraph.space.puzzle import Puzzle
from hopgraph.wording import command_line

_WAYS = "--jumps none", "--jumps single", "--puzzle klotski --slides step"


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
    remarks: list[str] = field(default_factory=list, init=False)  # noted after the answer

    def given(self) -> dict[str, Any]:
        given = {name: value for name in _flag_names() if (value := getattr(self, name))}
        return given if self.puzzle is None else given | {"puzzle": self.puzzle}

    def puzzle_for(self, start: str | None = None, stored: Puzzle | None = None) -> Puzzle:
        """The puzzle that the flags, the start and any database state together."""
        given = self.given()
        named = Puzzle.load(given.pop("puzzle")) if self.puzzle is not None else None
        if (chosen := named or stored) and not chosen.rules.takes_levels:
            _refuse_changes(chosen, given)
            return chosen
        assert isinstance(named, GridPuzzle | None)
        refuse_file_name(start)
        try:
            puzzle = puzzle_for(named, given, start, stored)
        except MovesUnstated as error:
            words = click.get_current_context().meta["words"]
            words = [word.strip().replace("\n", "/") for word in words]
            tiles, jumping, blocks = (command_line([*words, *each.split()]) for each in _WAYS)
            error.args = (
                "the drawing has several marks, so say how they move. "
                f"As tiles: {tiles} | As pieces that jump: {jumping} | As blocks: {blocks}",
            )
            raise
        self.remarks[:] = [] if stored else remarks_on(puzzle, self.given(), start)
        return puzzle


def _refuse_changes(puzzle: Puzzle, given: dict[str, Any]) -> None:
    """Only a grid puzzle has rules that a flag can change."""
    for name in given:
        puzzle.rules.require_model(f"--{name}")
        raise InputError(f"this puzzle gives all its own moves and marks, so it takes no --{name}")


def _flag_names() -> list[str]:
    return [each.name for each in fields(RuleFlags) if each.init]


def rule_flags(command: Command) -> Command:
    """Add the rules' flags, and pass them on as one RuleFlags named `flags`."""

    @wraps(command)
    def with_flags(**options: Any) -> None:
        flags = RuleFlags(*map(options.pop, _flag_names()))
        command(flags=flags, **options)
        for remark in flags.remarks:
            note(remark)

    return stack(
        click.option(
            "--puzzle",
            metavar="NAME|FILE",
            help="Built in (see `hopgraph puzzles`), TOML, or Python.",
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
