"""The `explore` command, which runs `build`, `reach`, `distances` and `hubs` in turn."""

from pathlib import Path

import click

from hopgraph import StateGraph
from hopgraph.cli import database, options, output
from hopgraph.cli.analysis import print_distances, print_hubs
from hopgraph.cli.questions import ends_of
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.solutions import print_solution
from hopgraph.space.puzzle import Limit
from hopgraph.store import builder, extent

_HUBS_SHOWN = 4


@click.command()
@options.database
@click.argument("start", required=False)
@click.argument("goal", required=False)
@options.max_moves()
@database.radius
@rule_flags
@options.max_states(extent.MAX_STATES)
@options.formats()
def explore(
    db: Path,
    start: str | None,
    goal: str | None,
    max_moves: Limit,
    radius: builder.Radius,
    flags: RuleFlags,
    max_states: int | None,
    form: str,
) -> None:
    """Build around two positions, find a path, and show the graph.

    START and GOAL default to the puzzle's. Without a goal there is no path to find. Where moves
    are one-way, it builds from START alone, and also counts the states that are lost.

    \b
    Examples:
      hopgraph explore db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
      hopgraph explore db/klotski.db --puzzle klotski
    """
    puzzle = flags.puzzle_for(start, database.stored_puzzle(db))
    if puzzle.stated and puzzle.goal_for(start, goal) is None:
        origin, target = puzzle.read_start(start), None
    else:
        origin, target = ends_of(start, goal, puzzle)
    # Where moves are one-way, the states that follow the goal are on no path to it.
    directed = puzzle.rules.directed
    seeds = [origin, *(target.positions if target and not directed else [])]
    if puzzle.rules.model or flags.puzzle or radius is not None:
        request = {"radius": radius, "max_states": max_states}
        graph, summary = database.grow(db, seeds, puzzle, flags, **request)
    else:  # the database holds no code, so it cannot grow
        graph = StateGraph.open(db)
        summary = database.summary_of("Opened", db, graph.info())
    with graph:
        limit = puzzle.limit(max_moves)
        if target and target is puzzle.goal and not puzzle.rules.model:
            target = graph.puzzle.goal if graph.puzzle else target  # the same, among held states
        solution = None
        if target is not None:
            solution = graph.reach(origin, target, max_moves=limit, max_states=max_states)
        distances = graph.distances() if graph.info().seeds else graph.distances(source=origin)
        hubs = graph.hubs(top=_HUBS_SHOWN)
        to_goal = graph.distances(to=target) if target and directed else None
        info = graph.info()
    if form == "json":
        parts = {"info": info.to_dict(), "reach": None if solution is None else solution.to_dict()}
        parts |= {"distances": distances.to_dict(), "hubs": hubs.to_dict()}
        output.print_json(parts | ({"to_goal": to_goal.to_dict()} if to_goal else {}))
        return
    click.echo(summary + "\n")
    if target is not None and solution is not None:
        print_solution((origin, target), solution)
        click.echo()
    for each in filter(None, [distances, to_goal]):
        print_distances(each)
        click.echo()
    print_hubs(hubs)
