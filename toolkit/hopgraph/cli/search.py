"""solve and reach."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph import InputError, Position, Reach, Rules, Solution, StateGraph
from hopgraph.cli import options, output
from hopgraph.cli.boards import print_path
from hopgraph.cli.output import say
from hopgraph.graph.reach import MAX_STATES, VIAS
from hopgraph.graph.reports import CONTEST_MOVES
from hopgraph.puzzle.notation import count
from hopgraph.search import solver
from hopgraph.search.plain import DISCONNECTED, TOO_FAR

_ends = options.stack(
    click.argument("start", required=False),
    click.argument("goal", required=False),
    click.option(
        "--pairs", type=options.FILE, metavar="FILE", help="Read starts and goals; - is stdin."
    ),
)


@click.command()
@_ends
@options.max_moves(None)
@click.option(
    "--method",
    type=click.Choice(solver.METHODS),
    default="bidirectional",
    help="From both ends, or from the start only.  [default: bidirectional]",
)
@options.rules
@options.max_states(solver.MAX_STATES)
@options.formats()
def solve(
    start: str | None,
    goal: str | None,
    pairs: Path | None,
    flags: options.RuleFlags,
    form: str,
    **search: Any,
) -> None:
    """Find a shortest path, in memory.

    \b
    Examples:
      hopgraph solve "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
      hopgraph solve 11122122 88899899 --board 9x9 --jumps chain
    """
    rules = flags.resolve(start)
    solutions = hopgraph.solve_many(_questions(start, goal, pairs, rules), rules, **search)
    _report(solutions, form, brief=pairs is not None)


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
@options.max_states(MAX_STATES)
@options.formats()
def reach(
    db: Path, start: str | None, goal: str | None, pairs: Path | None, form: str, **search: Any
) -> None:
    """Find a shortest path over a database's edges.

    The answer holds for the whole puzzle: where the stored region ends, the search asks the rules.

    \b
    Examples:
      hopgraph reach db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
      hopgraph reach db/sample.db --pairs cases.txt --via arrays --json
    """
    with StateGraph.open(db) as graph:
        questions = _questions(start, goal, pairs, graph.rules)
        solutions = (graph.reach(*ends, **search) for ends in questions)
        _report(solutions, form, brief=pairs is not None)


def print_solution(solution: Solution) -> None:
    say(_verdict(solution), bold=True, fg="green" if solution.reachable else "red")
    if solution.reachable:
        print_path(solution.path)
        say()
    elif solution.reason == TOO_FAR:
        say("To look further, add --max-moves none.")
    effort = f"Visited {count(solution.visited, 'state')}"
    if isinstance(solution, Reach):
        effort += f"; expanded {solution.expanded_stored:,} by stored edges"
        effort += f" and {solution.expanded_rules:,} by the rules"
    say(effort + ".", dim=True)


def _verdict(solution: Solution) -> str:
    where = " by stored edges" if solution.scope == "stored" else ""
    if solution.moves is not None:
        return f"YES: {count(solution.moves, 'move')}{where}"
    if solution.reason == DISCONNECTED:
        return f"NO: disconnected; there is no path{where} of any length"
    return f"NO: too far; there is no path{where} within {count(solution.max_moves or 0, 'move')}"


def _report(solutions: Iterable[Solution], form: str, brief: bool) -> None:
    for solution in solutions:
        if form == "json":
            output.print_json(solution.to_dict())
        elif brief:
            click.echo(_verdict(solution))
        else:
            print_solution(solution)


def _questions(
    start: str | None, goal: str | None, pairs: Path | None, rules: Rules
) -> Iterator[tuple[Position, Position]]:
    if pairs is None and start is not None and goal is not None:
        yield rules.position(start), rules.position(goal)
    elif pairs is not None and start is None:
        batch = None
        for batch in options.positions_in(pairs, rules, per_case=2):
            yield from zip(map(rules._at, batch[::2]), map(rules._at, batch[1::2]), strict=True)
        if batch is None:
            output.note("--pairs was given no positions")
    else:
        raise InputError("give either START and GOAL, each in quotes, or --pairs FILE")
