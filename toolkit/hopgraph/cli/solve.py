"""solve."""

from collections.abc import Iterator
from functools import cache
from itertools import tee
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph import InputError
from hopgraph.cli import options, output, plot
from hopgraph.cli.inputs import levels_in, name_of
from hopgraph.cli.output import say
from hopgraph.cli.questions import drawn, end_arguments, questions_in, refuse_for_batch
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.solutions import Question, print_solutions
from hopgraph.errors import faults_under
from hopgraph.puzzle.game import Game
from hopgraph.search import solver


@click.command()
@end_arguments
@click.option("--starts", type=options.FILE, metavar="FILE", help="Read a --puzzle's levels.")
@options.max_moves(None)
@click.option(
    "--method",
    type=click.Choice(solver.METHODS),
    default="auto",
    help="auto adds bounds and symmetry to a large search.  [default: auto]",
)
@click.option("--explain", is_flag=True, help="Compare the layers of the pure searches.")
@plot.option("the path, as a PNG, SVG, PDF or GIF")
@rule_flags
@options.max_states(solver.MAX_STATES)
@options.formats(csv=True)
def solve(
    start: str | None,
    goal: str | None,
    pairs: Path | None,
    starts: Path | None,
    max_moves: int | None,
    explain: bool,
    picture: Path | None,
    flags: RuleFlags,
    form: str,
    **search: Any,
) -> None:
    """Find a shortest path, in memory.

    START and GOAL default to the puzzle's. GOAL may be a pattern, in which ? is anything.

    \b
    Examples:
      hopgraph solve "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
      hopgraph solve 11122122 88899899 --board 9x9 --jumps chain
      hopgraph solve --puzzle klotski --plot klotski.gif
      hopgraph solve --puzzle rush-hour --starts levels.txt
    """
    game = flags.game(start)
    if starts and (start or pairs or not game.puzzle):
        raise InputError("--starts goes with --puzzle, and takes the place of START and of --pairs")
    questions = _levels(starts, game) if starts else questions_in(start, goal, pairs, game)
    limit = game.limit(max_moves, None)
    if explain and (pairs or starts or form == "csv"):
        raise InputError("--explain takes one START and GOAL, and prints text or --json")
    refuse_for_batch(picture, pairs or starts)
    plot.check(picture, flags.board, flags.puzzle, animated=not explain)
    with output.progress() as progress:
        search |= {"max_moves": limit, "progress": progress}
        if explain:
            _explain(next(questions), game, picture, form, **search)
        else:
            asked, questions = tee(questions)
            solutions = drawn(hopgraph.solve_many(questions, **search), goal, game, picture)
            print_solutions(asked, solutions, form, brief=bool(pairs or starts))


def _explain(
    question: Question,
    game: Game,
    picture: Path | None,
    form: str,
    method: solver.Method,
    **search: Any,
) -> None:
    """The layers are shown even if the answer is out of budget, as they tell where it went."""
    from hopgraph.cli.explain import print_explanation

    found = hopgraph.explain(*question, **search)
    if picture:
        from hopgraph.pictures import charts, prefix

        charts.explanation(found, game.rules, picture, prefix(game.puzzle))
    more = {"explain": found.to_dict()}
    try:
        print_solutions(
            [question], hopgraph.solve_many([question], method=method, **search), form, more
        )
    finally:
        if form == "text":
            say()
            print_explanation(found)


def _levels(file: Path, game: Game) -> Iterator[Question]:
    from hopgraph.inputs.levels import puzzle_of

    assert game.puzzle
    game.goal()  # there must be one
    note_once = cache(output.note)
    for level in levels_in(file, game.puzzle):
        with faults_under(f"{name_of(file)}, line {level.line}"):
            played = puzzle_of(level, game.puzzle, note_once)
        yield played.start, Game(played.rules, played).goal()
