"""The `build`, `info`, `verify` and `export` commands."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from hopgraph import DatabaseError, Export, Info, InputError, Position, StateGraph
from hopgraph.cli import options, output
from hopgraph.cli.inputs import name_of, opened, positions_in
from hopgraph.cli.output import say
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.model.arrangements import count
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Space
from hopgraph.store import builder, extent, files
from hopgraph.store.reader import TO, has_components
from hopgraph.wording import plural

_SEEDS_LISTED = 5


radius = options.number_or(
    "--radius",
    "none",
    "none",
    help=f"Moves from a seed.  [default: the database's; else {extent.DEFAULT_RADIUS}, or with "
    "--puzzle as far as a million states go]",
)


@click.command()
@options.database
@click.option("--seed", "seeds", multiple=True, metavar="POS", help="A seed; repeat for more.")
@click.option(
    "--seeds", "seed_file", type=options.FILE, metavar="FILE", help="Read seeds; - is stdin."
)
@radius
@click.option("--all", "all_states", is_flag=True, help="Hold every state of the puzzle.")
@click.option("--edges", type=options.FILE, metavar="FILE", help="A graph: a list, or GraphML.")
@click.option("--directed/--undirected", default=None, help="Which way the --edges run.")
@click.option("--repair", is_flag=True, help="Rebuild hopgraph's tables, and keep your own.")
@click.option("--replace", is_flag=True, help="Start afresh, dropping your own tables too.")
@rule_flags
@options.max_states(extent.MAX_STATES)
@options.formats()
def build(
    db: Path,
    seeds: Sequence[str],
    seed_file: Path | None,
    edges: Path | None,
    directed: bool | None,
    flags: RuleFlags,
    form: str,
    **request: Any,
) -> None:
    """Store the states around seeds, or grow what is there.

    A database remembers its puzzle and radius. Growing it keeps your own tables, views and indexes.

    \b
    Examples:
      hopgraph build db/sample.db --seed "4 4 4 5 5 4 6 5" --radius 6
      hopgraph build db/small.db --all --board 5x5 --pieces 3
      hopgraph build db/klotski.db --puzzle klotski
      hopgraph build db/words.db --edges words.csv --undirected
    """
    if edges:
        if seeds or seed_file or flags.given() or request["radius"] is not None:
            raise InputError("--edges gives the whole graph, so it takes no seeds, radius or rules")
        _load(db, edges, directed, form, **request)
        return
    if directed is not None:
        raise InputError("--directed and --undirected go with --edges")
    stored = stored_puzzle(db, request["replace"], request["repair"])
    puzzle = flags.puzzle_for(seeds[0] if seeds else None, stored)
    positions = [each for seed in seeds for each in _seeds_named(seed, puzzle)]
    if seed_file:

        def rules_from(first: str) -> Space:
            nonlocal puzzle
            puzzle = flags.puzzle_for(first, stored)
            return puzzle.rules

        def check(seed: str) -> None:
            puzzle.read_seed(seed)

        from_first = None if seeds else rules_from
        batches = positions_in(seed_file, puzzle, from_first, per_case=1, check=check)
        if not (listed := [seed for batch in batches for seed in batch]):
            raise InputError(f"{name_of(seed_file)} holds no positions")
        positions += listed
    graph, summary = grow(db, positions, puzzle, flags, **request)
    with graph:
        if form == "json":
            output.print_json(graph.info().to_dict())
        else:
            click.echo(summary)


def _load(db: Path, file: Path, directed: bool | None, form: str, **request: Any) -> None:
    from hopgraph.edge_lists.files import read_edges

    before = builder.recipe(db, request["replace"], request["repair"])
    most = request["max_states"] or extent.MAX_STATES
    with opened(file) as stream, output.progress() as progress:
        progress("Reading the edges", 0, None)
        given = read_edges(stream, name_of(file), directed, most)
        builder.load(db, given, request["replace"], request["repair"], progress)
    with StateGraph.open(db) as graph:
        after, loops = graph.info(), given.loops
    if unkept := ", ".join(given.unkept_attributes):
        output.note(f"only the vertices' names are stored, and not their attributes: {unkept}")
    counts = {"rows": len(given), "duplicates": len(given) - loops - after.edges, "loops": loops}
    if form == "json":
        output.print_json(after.to_dict() | counts)
    else:
        rows, duplicates, loops_met = (plural(n, each[:-1]) for each, n in counts.items())
        click.echo(summary_of("Updated" if before else "Built", db, after))
        click.echo(
            f"Read {rows}, with {duplicates} and {loops_met}. The view `moves` has them all."
        )
        for column, cells in given.columns.items():
            holds = "text" if any(isinstance(cell, str) for cell in cells) else "numbers"
            click.echo(output.printable(f"Its column {column} holds {holds}."))


def _seeds_named(seed: str, puzzle: Puzzle) -> list[Position]:
    if seed != "goal":
        return [puzzle.read_seed(seed)]
    if not (positions := puzzle.read_goal(seed).positions):
        raise InputError("the goal is a pattern, and a seed must be a position")
    return positions


def stored_puzzle(db: Path, afresh: bool = False, repair: bool = False) -> Puzzle | None:
    """The rules and puzzle of an existing database, or None if the build starts afresh."""
    old = builder.recipe(db, afresh, repair)
    return old.puzzle if old else None


def grow(
    db: Path, seeds: list[Position], puzzle: Puzzle, flags: RuleFlags, **request: Any
) -> tuple[StateGraph, str]:
    """Build, and sum up in a line what happened."""
    stated = puzzle.stated if flags.puzzle else None
    repair = request.get("repair")
    before = None if repair or request.get("replace") else builder.existing(db)
    with output.progress() as progress:
        graph = StateGraph.build(
            db, seeds, rules=puzzle.rules, puzzle=stated, progress=progress, **request
        )
    after = graph.info()
    if request["radius"] not in (None, "none", after.radius):
        output.note(f"{db} already holds more than radius {request['radius']}; it never shrinks")
    if before is None:
        is_chosen = stated and request["radius"] is None and not (repair or after.all_states)
        summary = summary_of("Repaired" if repair else "Built", db, after)
        return graph, f"{summary}\n{_extent_of(after)}" if is_chosen else summary
    cause = "the puzzle changed" if before.states == after.states else "the graph grew"
    for name in sorted(before.saved_distances.keys() - after.saved_distances):
        output.note(f"{cause}, so the distances named {name} were dropped; save them again")
    if has_components(before) and not has_components(after):
        output.note("the graph grew, so its components were dropped; run `components` again")
    old, new = (each.puzzle and each.puzzle.goal for each in (before, after))
    if old and str(old) != str(new):
        output.note(f"the goal of {db} was {old}, and is now {new or 'gone'}")
    only_puzzle = (before.seeds, before.radius) == (after.seeds, after.radius)
    did = "Nothing to add to" if before == after else "Updated" if only_puzzle else "Grew"
    return graph, summary_of(did, db, after)


def _extent_of(info: Info) -> str:
    seeds = "the start" if len(info.seeds) == 1 else "the seeds"
    if info.radius is None:
        return f"That is all that {seeds} can reach."
    return (
        f"That is all within {plural(info.radius, 'move')} of {seeds}: the whole layers that fit "
        f"in {extent.DEFAULT_STATES:,} states. For more, give --radius."
    )


@click.command()
@options.database
@options.formats()
def info(db: Path, form: str) -> None:
    """Show what a database holds.

    \b
    Example:
      hopgraph info db/sample.db
    """
    with StateGraph.open(db) as graph:
        found = graph.info()
    if form == "json":
        output.print_json(found.to_dict())
    else:
        for name, lines in _describe(found).items():
            for label, line in zip([name, *[""] * len(lines)], lines, strict=False):
                click.echo(click.style(f"{label:8}", bold=True) + output.printable(line))


def _describe(info: Info) -> dict[str, list[str]]:
    model, unlisted = info.rules.model, len(info.seeds) - _SEEDS_LISTED
    seeds = [str(seed) for seed in info.seeds[:_SEEDS_LISTED]]
    whole = "none: every state is held" if info.all_states else "none: all that the seeds can reach"
    # Counting the arrangements of blocks can take long.
    total = f" of the puzzle's {count(model):,}" if model and model.all_squares else ""
    drawing = model.board.marks if model and str(model.board) != model.board.size else ()
    puzzle, beyond = info.puzzle, "successor" if info.directed else "neighbour"
    return {
        "puzzle": [puzzle.title] if puzzle and puzzle.title else [],
        "rules": [str(info.rules), *drawing],
        "start": [str(puzzle.start)] if puzzle else [],
        "goal": puzzle.goal.texts if puzzle and puzzle.goal else [],
        "seeds": seeds + [f"and {unlisted:,} more"] * (unlisted > 0) or ["none"],
        "radius": [whole if info.radius is None else str(info.radius)],
        "states": [f"{info.states:,}{total}"],
        "edges": [f"{info.edges:,}{', directed' * info.directed}"],
        "rim": [f"{plural(info.rim, 'state')} with a {beyond} that is not held"],
        "saved": [
            f"distances {name}, {'from ' * (not ends.startswith(TO))}{ends}"
            for name, ends in info.saved_distances.items()
        ],
        "format": [f"version {info.format_version}"],
    }


@click.command()
@options.database
@options.formats()
def verify(db: Path, form: str) -> None:
    """Check the file, every state and edge, and the saved results.

    Exits with 1 if anything is wrong.

    \b
    Example:
      hopgraph verify db/sample.db
    """
    from hopgraph.graph.verify import Verification, needs_repair

    files.require_ours(db)  # another program's file is bad input; damage to ours is reported below
    try:
        with StateGraph.open(db) as graph, output.progress() as progress:
            result = graph.verify(progress=progress)
    except DatabaseError as error:
        result = Verification((str(error),), complete=False)
    if form == "json":
        output.print_json(result.to_dict())
    elif result.ok:
        say("OK: the file is sound, and every state and edge agrees with the rules.", fg="green")
    else:
        for fault in result.faults:
            click.echo(output.printable(fault))
        found = plural(len(result.faults), "fault")
        say(f"FAILED: {found if result.complete else f'stopped after {found}'}.", fg="red")
        if needs_repair(result):
            output.note(files.REPAIR_ADVICE)
    if not result.ok:
        sys.exit(1)


@click.command()
@options.database
@click.argument("file", type=options.FILE)
@click.option("--around", multiple=True, metavar="POS", help="Only the states near these.")
@options.number_or(
    "--radius", "none", sys.maxsize, help="Stored moves from --around.  [default: 2]"
)
@click.option("--where", metavar="SQL", help="Only the states that meet this condition.")
@click.option("--quotient", is_flag=True, help="One vertex for each symmetry class.")
@options.valid_ids
@click.option("--states", is_flag=True, help="A row for each state: .csv, .parquet or .npz.")
@click.option("--to", multiple=True, metavar="GOAL", help="Add distance, best moves and paths.")
@options.number("--per-distance", least=1, help="Sample so many at each distance --to.")
@options.number("--random-seed", default=0, help="For --per-distance.")
@options.formats()
def export(
    db: Path, file: Path, around: tuple[str, ...], to: tuple[str, ...], form: str, **part: Any
) -> None:
    """Write the graph, or its states, for another tool.

    FILE ends in .graphml, .dot, .csv, .parquet or .npz.

    \b
    Examples:
      hopgraph export db/sample.db near.graphml --around 44455465 --radius 2
      hopgraph export db/sample.db classes.dot --where "depth < 3" --quotient
      hopgraph export db/eight.db labels.parquet --states --to goal
    """
    with StateGraph.open(db) as graph:
        done = graph.export(file, around=list(around) or None, to=list(to) or None, **part)
    if form == "json":
        output.print_json(done.to_dict())
    elif part["states"]:
        click.echo(output.printable(f"Wrote {file}: {plural(done.states, 'state')}"))
    else:
        click.echo(summary_of("Wrote", file, done))


def summary_of(did: str, file: Path, totals: Info | Export) -> str:
    return output.printable(
        f"{did} {file}: {plural(totals.states, 'state')}, {plural(totals.edges, 'edge')}"
    )
