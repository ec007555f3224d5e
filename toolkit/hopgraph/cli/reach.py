"""The `reach` command: a shortest path, found with a database's edges."""

from itertools import tee
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph.cli import options, plot
from hopgraph.cli.questions import drawn, end_arguments, questions_in, refuse_for_batch
from hopgraph.cli.solutions import print_solutions, require_fit
from hopgraph.graph.reach import MAX_STATES, VIAS
from hopgraph.store.reader import puzzle_in


@click.command()
@options.database
@end_arguments
@options.notation
@options.max_moves()
@click.option(
    "--via",
    type=click.Choice(VIAS),
    default="sqlite",
    help="The adjacency to read.  [default: sqlite]",
)
@click.option("--stored-only", is_flag=True, help="Keep to stored edges.")
@options.conditions
@click.option("--through", multiple=True, metavar="POS", help="Visit this; repeat for more.")
@click.option("--cost", metavar="SQL", help="Find the cheapest path, by this cost of a move.")
@options.plot("the path, as a PNG, SVG, PDF or GIF")
@click.option("--puzzle", "code", metavar="FILE.py", help="A Python puzzle, to go past the rim.")
@options.max_states(MAX_STATES)
@options.formats(csv=True)
def reach(
    db: Path,
    start: str | None,
    goal: str | None,
    pairs: Path | None,
    notation: str | None,
    picture: Path | None,
    through: tuple[str, ...],
    code: str | None,
    form: str,
    **search: Any,
) -> None:
    """Find a shortest path over a database's edges.

    The answer holds for the whole puzzle: where the stored region ends, the search asks the rules.
    START and GOAL default to those of the database's puzzle.

    --only, --avoid, --through and --cost keep to the stored edges. Their SQL is on the view moves,
    or for --avoid on the table states.

    \b
    Examples:
      hopgraph reach db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
      hopgraph reach db/sample.db --pairs cases.txt --via arrays --json
      hopgraph reach db/sample.db 44455465 24333646 --only "kind = 'step'"
      hopgraph reach db/roads.db Ayr York --through Hull --cost weight
    """
    refuse_for_batch(picture, pairs)
    plot.check(picture, animated=True)
    with hopgraph.StateGraph.open(db, puzzle=code) as graph:
        puzzle = puzzle_in(graph.info())
        require_fit(notation, puzzle.rules)
        to_solve, to_draw, to_print = tee(questions_in(start, goal, pairs, puzzle), 3)
        found = graph.reach_many(to_solve, through=list(through), **search)
        solutions = drawn(to_draw, found, puzzle, picture)
        is_brief, columns = pairs is not None, ["cost"] * (search["cost"] is not None)
        print_solutions(
            to_print, solutions, form, brief=is_brief, notation=notation, more_columns=columns
        )
