"""The `paths` command: counting, listing and exporting all the shortest paths."""

from itertools import islice
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph import BudgetError, InputError, Paths
from hopgraph.cli import options, output, plot, targets
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.output import say
from hopgraph.cli.questions import ends_of
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.solutions import print_unfinished, verdict_in
from hopgraph.cli.tables import print_bars, print_rows
from hopgraph.cli.understood import print_ends, print_rules
from hopgraph.export import formats
from hopgraph.search import solver
from hopgraph.search.plain import TOO_FAR
from hopgraph.space.puzzle import Limit
from hopgraph.tabular import table_of
from hopgraph.wording import plural

_MOST_DRAWN = 12


@click.command()
@click.argument("start", required=False)
@click.argument("goal", required=False)
@options.collection
@options.number("--list", "listed", help="Also list the first N paths.")
@click.option("--export", "file", type=options.FILE, metavar="FILE", help="Write their graph.")
@options.valid_ids
@options.plot("the first, as a PNG, SVG, PDF or GIF")
@options.max_moves()
@rule_flags
@options.max_states(solver.MAX_STATES)
@options.formats(csv=True)
def paths(
    start: str | None,
    goal: str | None,
    starts: Path | None,
    jobs: int | None,
    scheduler: str | None,
    listed: int | None,
    file: Path | None,
    valid_ids: bool,
    picture: Path | None,
    max_moves: Limit,
    flags: RuleFlags,
    max_states: int | None,
    form: str,
) -> None:
    """Count all the shortest paths, and find their bottlenecks.

    START and GOAL default to the puzzle's. GOAL may be a pattern, in which ? is anything.

    \b
    Examples:
      hopgraph paths "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6" --list 3
      hopgraph paths --puzzle rush-hour --export solutions.graphml
      hopgraph paths --puzzle rush-hour --starts levels.txt
    """
    if starts:
        from hopgraph.cli.collection import Question, print_levels

        if start or listed is not None or file or valid_ids or picture:
            raise InputError("--starts takes the place of START, --list, --export and --plot")
        if not (puzzle := flags.puzzle_for()).stated:
            raise InputError("--starts goes with --puzzle")
        question = Question(puzzle, puzzle.limit(max_moves), max_states, all_paths=True)
        print_levels(question, starts, jobs, scheduler, form)
        return
    options.require_starts(jobs, scheduler)
    if file:
        formats.writer_for(file, valid_ids)  # fail before the search
        targets.require_unused("--export", file, flags.board, flags.puzzle)
    elif valid_ids:
        raise InputError("--valid-ids goes with --export")
    plot.check(picture, flags.board, flags.puzzle, animated=True)
    puzzle = flags.puzzle_for(start)
    ends, limit = ends_of(start, goal, puzzle), puzzle.limit(max_moves)
    try:
        with output.progress() as progress:
            found = hopgraph.paths(*ends, max_moves=limit, max_states=max_states, progress=progress)
    except BudgetError as error:
        print_unfinished(error, ends[1], form)
        raise
    if picture:
        plot.paths(found, ends[1], puzzle, picture)
    written = found.export(file, valid_ids=valid_ids) if file and found else None
    first = (path for _, path in zip(range(listed or 0), found, strict=False))
    if form == "json":
        facts: dict[str, Any] = found.to_dict()
        if listed is not None:
            facts["paths"] = [list(map(str, path)) for path in first]
        output.print_json(facts)
    elif form == "text":
        _print_paths(found)
        for number, path in enumerate(first, 1):
            say()
            say(f"Path {number}", bold=True)
            for step, move in enumerate(path.moves, 1):
                say(f"{step:>3}. {move}")
        if found:
            say()
        else:
            print_ends(*ends)
        print_rules(puzzle.rules, found.assumes)
    elif listed is None:
        print_rows(*table_of(found), form)
    else:
        rows = (
            (number, moves, str(position))
            for number, path in enumerate(first, 1)
            for moves, position in enumerate(path)
        )
        print_rows(["path", "moves", "position"], rows, form)
    if written:
        output.note(
            f"wrote {file}: {plural(written.states, 'state')}, {plural(written.edges, 'edge')}"
        )
    elif file:
        output.note(f"there is no path, so {file} was not written")


def _print_paths(found: Paths) -> None:
    if not found:
        say(verdict_in(found.to_dict()), bold=True, fg="red")
        if found.reason == TOO_FAR:
            say("To look further, add --max-moves none.")
        return
    say(f"{found.title}, through {plural(found.states, 'state')}", bold=True, fg="green")
    rows = [(str(moves), f"{size:,}") for moves, size in enumerate(found.widths)]
    print_bars(["moves", "states"], rows, found.widths)
    say()
    narrow = [moves for moves, size in enumerate(found.widths[1:-1], 1) if size == 1]
    if not narrow:
        say("No bottleneck: no position between the ends lies on every path.")
        return
    say(f"{plural(len(narrow), 'bottleneck')} on every path", bold=True)
    passed = list(zip(narrow, found.bottlenecks, strict=True))
    print_rows(["moves", "position"], ((moves, str(each)) for moves, each in passed), "text")
    print_boards([Panel(f"move {moves}", each) for moves, each in islice(passed, _MOST_DRAWN)])
