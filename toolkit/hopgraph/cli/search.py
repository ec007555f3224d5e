"""solve and reach."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph import InputError, Solution
from hopgraph.cli import options, output, plot
from hopgraph.cli.inputs import opened, positions_in
from hopgraph.cli.output import say
from hopgraph.cli.rule_flags import Game, RuleFlags, rule_flags
from hopgraph.cli.solutions import Question, print_solutions
from hopgraph.graph.reach import MAX_STATES, VIAS
from hopgraph.graph.reports import CONTEST_MOVES
from hopgraph.search import solver

_ends = options.stack(
    click.argument("start", required=False),
    click.argument("goal", required=False),
    click.option(
        "--pairs", type=options.FILE, metavar="FILE", help="Read starts and goals; - is stdin."
    ),
)


@click.command()
@_ends
@click.option("--starts", type=options.FILE, metavar="FILE", help="Read a --puzzle's levels.")
@options.max_moves(None)
@click.option(
    "--method",
    type=click.Choice(solver.METHODS),
    default="auto",
    help="auto adds bounds and symmetry to a large search.  [default: auto]",
)
@click.option("--explain", is_flag=True, help="Compare the layers of the pure searches.")
@plot.option("the path, as a PNG, SVG or GIF")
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
    questions = _levels(starts, game) if starts else _questions(start, goal, pairs, game)
    limit = game.max_moves(max_moves, None)
    if explain and (pairs or starts or form == "csv"):
        raise InputError("--explain takes one START and GOAL, and prints text or --json")
    _refuse_for_batch(picture, pairs or starts)
    plot.check(picture, flags.board, flags.puzzle, animated=not explain)
    with output.progress() as progress:
        search |= {"max_moves": limit, "progress": progress}
        if explain:
            _explain(next(questions), game, picture, form, **search)
        else:
            asked, questions = tee(questions)
            solutions = _drawn(hopgraph.solve_many(questions, **search), game, picture)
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
        plot.explanation(found, game, picture)
    more = {"explain": found.to_dict()}
    try:
        print_solutions(
            [question], hopgraph.solve_many([question], method=method, **search), form, more
        )
    finally:
        if form == "text":
            say()
            print_explanation(found)


def _refuse_for_batch(picture: Path | None, batch: Path | None) -> None:
    if picture and batch:
        raise InputError("--plot takes one START and GOAL, not a file of them")


def _drawn(solutions: Iterable[Solution], game: Game, picture: Path | None) -> Iterator[Solution]:
    """Each solution is drawn before it is printed, because a closed pipe ends the command."""
    for solution in solutions:
        if picture:
            plot.solution(solution, game, picture)
        yield solution


@click.command()
@options.database
@_ends
@options.max_moves(CONTEST_MOVES)
@click.option(
    "--via",
    type=click.Choice(VIAS),
    default="sqlite",
    help="The adjacency to read.  [default: sqlite]",
)
@click.option("--stored-only", is_flag=True, help="Keep to stored edges.")
@plot.option("the path, as a PNG, SVG or GIF")
@options.max_states(MAX_STATES)
@options.formats(csv=True)
def reach(
    db: Path,
    start: str | None,
    goal: str | None,
    pairs: Path | None,
    picture: Path | None,
    form: str,
    **search: Any,
) -> None:
    """Find a shortest path over a database's edges.

    The answer holds for the whole puzzle: where the stored region ends, the search asks the rules.
    START and GOAL default to those of the database's puzzle.

    \b
    Examples:
      hopgraph reach db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
      hopgraph reach db/sample.db --pairs cases.txt --via arrays --json
    """
    _refuse_for_batch(picture, pairs)
    plot.check(picture, animated=True)
    with hopgraph.StateGraph.open(db) as graph:
        game = Game(graph.rules, graph.puzzle)
        asked, questions = tee(_questions(start, goal, pairs, game))
        solutions = _drawn((graph.reach(*ends, **search) for ends in questions), game, picture)
        print_solutions(asked, solutions, form, brief=pairs is not None)


def _questions(
    start: str | None, goal: str | None, pairs: Path | None, game: Game
) -> Iterator[Question]:
    if pairs is None and (goal is not None or game.puzzle):
        yield game.start(start), game.goal(goal)
    elif pairs is not None and start is None:
        ends = None
        for _, ends in positions_in(pairs, game, per_case=2):
            yield from zip(ends[::2], ends[1::2], strict=True)
        if ends is None:
            output.note("--pairs was given no positions")
    else:
        raise InputError("give either START and GOAL, each in quotes, or --pairs FILE")


def _levels(file: Path, game: Game) -> Iterator[Question]:
    from hopgraph.puzzle.levels import read_levels

    assert game.puzzle
    game.goal(None)  # there must be one
    context, name = opened(file)
    with context as stream:
        for level in read_levels(stream, name, game.puzzle, output.note):
            yield level.start, Game(level.rules, level).goal(None)
