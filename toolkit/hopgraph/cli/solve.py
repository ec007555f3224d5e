"""The `solve` command: a shortest path, found without a database."""

from itertools import tee
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph import InputError
from hopgraph.cli import options, output, plot
from hopgraph.cli.output import say
from hopgraph.cli.questions import drawn, end_arguments, questions_in, refuse_for_batch
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.solutions import Ends, print_solutions, require_fit
from hopgraph.search import solver
from hopgraph.space.puzzle import Limit, Puzzle


@click.command()
@end_arguments
@options.collection
@options.notation
@options.max_moves()
@click.option(
    "--method",
    type=click.Choice([each for each in solver.METHODS if each != "any"]),
    default="auto",
    help="auto adds bounds and symmetry to a large search.  [default: auto]",
)
@click.option("--any", "hasty", is_flag=True, help="A path soon, shortest or not.")
@click.option("--explain", is_flag=True, help="Compare the layers of the pure searches.")
@options.plot("the path, as a PNG, SVG, PDF or GIF")
@rule_flags
@options.max_states(solver.MAX_STATES)
@options.formats(csv=True)
def solve(
    start: str | None,
    goal: str | None,
    pairs: Path | None,
    starts: Path | None,
    jobs: int | None,
    scheduler: str | None,
    notation: str | None,
    max_moves: Limit,
    hasty: bool,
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
      hopgraph solve --puzzle sokoban --notation lurd
      hopgraph solve --puzzle rush-hour --starts levels.txt
    """
    puzzle = flags.puzzle_for(start)
    if starts and (start or pairs or not puzzle.stated):
        raise InputError("--starts goes with --puzzle, and takes the place of START and of --pairs")
    limit = puzzle.limit(max_moves)
    if hasty:
        if explain or search["method"] != "auto":
            raise InputError("--any excludes --explain and --method")
        search["method"] = "any"
    if explain and (pairs or starts or form == "csv"):
        raise InputError("--explain takes one START and GOAL, and prints text or --json")
    if explain and notation:
        raise InputError("--explain and --notation exclude each other")
    refuse_for_batch(picture, pairs or starts)
    require_fit(notation, puzzle.rules)
    if starts:
        from hopgraph.cli import collection

        search |= {"notation": notation, "with_steps": form == "json"}
        question = collection.Question(puzzle, limit, **search)
        collection.print_levels(question, starts, jobs, scheduler, form)
        return
    options.require_starts(jobs, scheduler)
    questions = questions_in(start, goal, pairs, puzzle)
    plot.check(picture, flags.board, flags.puzzle, animated=not explain)
    with output.progress() as progress:
        search |= {"max_moves": limit, "progress": progress}
        if explain:
            _explain(next(questions), puzzle, picture, form, **search)
        else:
            to_solve, to_draw, to_print = tee(questions, 3)
            solutions = drawn(to_draw, hopgraph.solve_many(to_solve, **search), puzzle, picture)
            columns = ["shortest", "at_least"] * hasty
            print_solutions(
                to_print,
                solutions,
                form,
                brief=bool(pairs),
                notation=notation,
                more_columns=columns,
            )


def _explain(
    question: Ends,
    puzzle: Puzzle,
    picture: Path | None,
    form: str,
    method: solver.Method,
    **search: Any,
) -> None:
    """Print the answer, then the layers. If the budget ran out, the layers show what used it."""
    from hopgraph.cli.explain import print_explanation

    found = hopgraph.explain(*question, **search)
    if picture:
        from hopgraph.pictures import charts, prefix

        charts.explanation(found, puzzle.rules, picture, prefix(puzzle.stated))
    more = {"explain": found.to_dict()}
    try:
        solutions = hopgraph.solve_many([question], method=method, **search)
        print_solutions([question], solutions, form, more=more)
    finally:
        if form == "text":
            say()
            print_explanation(found)
