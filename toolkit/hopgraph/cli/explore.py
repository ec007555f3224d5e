"""The `explore` command, which runs `build`, `reach`, `distances` and `hubs` in turn."""

from pathlib import Path

import click

from hopgraph.cli import database, options, output
from hopgraph.cli.analysis import print_distances, print_hubs
from hopgraph.cli.questions import ends_of
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.solutions import print_solution
from hopgraph.puzzle.goal import exact_positions
from hopgraph.puzzle.rules import model_of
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
    max_moves: int | None,
    radius: builder.Radius,
    flags: RuleFlags,
    max_states: int,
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
    game = flags.game(start, database.stored_game(db))
    if game.puzzle and game.goal_for(start, goal) is None:
        origin, target = game.start(start), None
    else:
        origin, target = ends_of(start, goal, game)
    # Where moves are one-way, the states that follow the goal are on no path to it.
    directed = model_of(game.rules).directed
    seeds = [origin, *(exact_positions(target) if target and not directed else [])]
    graph, summary = database.grow(db, seeds, game, radius=radius, max_states=max_states)
    with graph:
        limit = game.limit(max_moves)
        solution = None
        if target is not None:
            solution = graph.reach(origin, target, max_moves=limit, max_states=max_states)
        distances, hubs = graph.distances(), graph.hubs(top=_HUBS_SHOWN)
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
