"""explore: the tour, which only composes other commands."""

from pathlib import Path

import click

from hopgraph.cli import database, options, output
from hopgraph.cli.analysis import print_distances, print_hubs
from hopgraph.cli.search import print_solution
from hopgraph.graph.reports import CONTEST_MOVES
from hopgraph.store import builder

_HUBS_SHOWN = 4


@click.command()
@options.database
@click.argument("start")
@click.argument("goal")
@options.max_moves(CONTEST_MOVES)
@database.radius
@options.rules
@options.max_states(builder.MAX_STATES)
@options.formats()
def explore(
    db: Path,
    start: str,
    goal: str,
    max_moves: int | None,
    radius: int | None,
    flags: options.RuleFlags,
    max_states: int,
    form: str,
) -> None:
    """Build around two positions, find a path, and show the graph.

    \b
    Example:
      hopgraph explore db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
    """
    graph, summary = database.grow(db, [start, goal], flags, radius=radius, max_states=max_states)
    with graph:
        solution = graph.reach(start, goal, max_moves=max_moves, max_states=max_states)
        distances, hubs = graph.distances(), graph.hubs(top=_HUBS_SHOWN)
        info = graph.info()
    if form == "json":
        parts = {"info": info.to_dict(), "reach": solution.to_dict()}
        output.print_json(parts | {"distances": distances.to_dict(), "hubs": hubs.to_dict()})
        return
    click.echo(summary + "\n")
    print_solution(solution)
    click.echo()
    print_distances(distances)
    click.echo()
    print_hubs(hubs)
