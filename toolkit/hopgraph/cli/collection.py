"""What `solve --starts` and `paths --starts` print: a row for each level."""

import heapq
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

import click

from hopgraph import HopgraphError, InputError
from hopgraph.cli import output
from hopgraph.cli.inputs import levels_in, name_of
from hopgraph.cli.output import printable, say
from hopgraph.cli.solutions import verdict_in
from hopgraph.cli.tables import Figure, print_rows
from hopgraph.inputs.levels import Level
from hopgraph.progress import Progress, silent
from hopgraph.questions.collection import SOLVING, Question as Question, Row, answers, levels_of
from hopgraph.wording import plural

_SOLVE_COLUMNS = "start", "goal", "reachable", "moves", "reason", "visited", "scope"
_PATHS_COLUMNS = "start", "goal", "reachable", "moves", "reason", "count", "states", "bottlenecks"
_MOST_RANKED = 10


def print_levels(
    question: Question, file: Path, jobs: int | None, scheduler: str | None, form: str
) -> None:
    """Print a row for each level. If any has no answer, raise an error after the last row."""
    if form == "text" and sys.stdout.isatty():
        say(f"Rules: {question.puzzle.rules.describe_moves()}.", dim=True)
    with output.progress() as progress:
        if progress is not silent and file.is_file():
            progress = _with_total(progress, file, question)
        levels = _keeping(sys.stdin, levels_in(file, question.puzzle))
        with closing(answers(question, levels, jobs, scheduler, progress, output.note)) as found:
            rows = _checked(found, name_of(file))
            if form == "csv":
                _print_csv(question, rows)
            elif form == "json":
                for row in rows:
                    output.print_json(row)
            elif question.all_paths:
                _print_ranked(rows)
            else:
                for row in rows:
                    click.echo(_line(row, is_labelled=sys.stdout.isatty()))


def _with_total(progress: Progress, file: Path, question: Question) -> Progress:
    """Count the file's levels on a thread, so that the first row does not wait for that."""
    totals = {}

    def count() -> None:
        with suppress(HopgraphError):  # the run itself will report it
            totals[SOLVING] = sum(1 for _ in levels_of(file, question.puzzle))

    threading.Thread(target=count, daemon=True).start()
    return lambda stage, done, total: progress(stage, done, totals.get(stage, total))


def _keeping(stdin: TextIO, levels: Iterable[Level]) -> Iterator[Level]:
    """The levels, with a reference to `stdin` that lasts as long as a thread is reading them.

    Without one, Python closes it on exit, and aborts if that thread is still waiting for input.
    """
    yield from levels


def _checked(rows: Iterable[Row], source: str) -> Iterator[Row]:
    """The same rows, and then an error if some level was faulty or out of budget."""
    total = failed = 0
    first, is_faulty, is_watched = "", False, sys.stdout.isatty()
    for row in rows:
        total += 1
        if "error" in row:
            failed, is_faulty = failed + 1, is_faulty or "complete" not in row
            first = first or f"{source}, line {row['line']}: {row['error']}"
            row["error"] = output.with_flags(row["error"], click.get_current_context().command)
        if is_watched:
            output.clear_progress()
        yield row
    if failed:
        more = f" ({failed:,} of {total:,} levels have no answer)" if failed > 1 else ""
        raise (InputError if is_faulty else HopgraphError)(first + more)


def _print_csv(question: Question, rows: Iterable[Row]) -> None:
    columns = [*(_PATHS_COLUMNS if question.all_paths else _SOLVE_COLUMNS), "name", "line", "error"]
    columns += ["shortest", "at_least"] * (question.method == "any")
    columns += ["solution"] * bool(question.notation)

    def cell(value: Any) -> Any:
        if type(value) is int:
            return Decimal(value)  # Python refuses to print an int of over 4,300 digits
        return len(value) if isinstance(value, list) else value

    print_rows(columns, ([cell(row.get(name)) for name in columns] for row in rows), "csv")


def _line(row: Row, is_labelled: bool) -> str:
    if "error" in row:
        text = f"{'UNKNOWN' if 'complete' in row else 'ERROR'}: {row['error']}"
    elif "count" in row and row["reachable"]:
        paths = f"{Decimal(row['count']):,} shortest path{'s' * (row['count'] > 1)}"
        text = f"{verdict_in(row)}, {paths}, {plural(len(row['bottlenecks']), 'bottleneck')}"
    else:
        text = verdict_in(row) if row.get("solution") is None else row["solution"]
    place = f"{row['name']} (line {row['line']})" if row["name"] else f"line {row['line']}"
    return printable(f"{place:<16} {text}" if is_labelled else text)


def _print_ranked(rows: Iterable[Row]) -> None:
    """Print each row as it arrives, then a table of the hardest levels, in constant memory."""
    hardest: list[tuple[int, int, int, int, str]] = []  # a heap, with the easiest on top
    try:
        for row in rows:
            click.echo(_line(row, is_labelled=True))
            if row.get("reachable"):
                rank = row["moves"], -row["count"], len(row["bottlenecks"]), -row["line"]
                keep = heapq.heappush if len(hardest) < _MOST_RANKED else heapq.heappushpop
                keep(hardest, (*rank, row["name"] or ""))
    except HopgraphError:
        _print_hardest(hardest)
        raise
    _print_hardest(hardest)


def _print_hardest(hardest: list[tuple[int, int, int, int, str]]) -> None:
    output.clear_progress()
    if len(hardest) > 1:
        say()
        say("The hardest: most moves, then fewest paths, then most bottlenecks", bold=True)
        rows = (
            (name, -line, moves, Figure(f"{Decimal(-count):,}"), bottlenecks)
            for moves, count, bottlenecks, line, name in sorted(hardest, reverse=True)
        )
        print_rows(["name", "line", "moves", "paths", "bottlenecks"], rows, "text")
