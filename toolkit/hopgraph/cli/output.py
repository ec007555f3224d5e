"""Results to standard output; notes and progress to standard error."""

import csv
import json
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice, zip_longest
from typing import Any

import click

from hopgraph.progress import Progress, silent

Row = Sequence[Any]

_ROWS_TO_MEASURE = 200
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 80


def printable(text: str) -> str:
    """One line that cannot steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(text: str = "", **style: Any) -> None:
    """Print a paragraph, wrapped to the terminal."""
    for line in textwrap.wrap(text, width(), break_long_words=False, break_on_hyphens=False) or [
        ""
    ]:
        click.echo(click.style(line, **style) if style else line)


def note(message: str) -> None:
    click.echo(printable(f"Note: {message}"), err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: str) -> None:
    """Stream rows as an aligned table, as a JSON list of objects, or as CSV."""
    {"text": _print_table, "json": _print_json_rows, "csv": _print_csv}[form](columns, iter(rows))


def print_bars(heading: Sequence[str], rows: Sequence[Row], sizes: Sequence[int]) -> None:
    """A table of right-aligned cells, with a bar for each row."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    room = max(min(width(), 100) - sum(widths) - 2 * len(widths), 1)
    block = "\u2588" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    click.secho("  ".join(map(str.rjust, heading, widths)), bold=True)
    for row, size in zip(rows, sizes, strict=True):
        bar = block * round(room * size / max(*sizes, 1))
        click.echo(
            "  ".join([*map(str.rjust, row, widths), *[click.style(bar, fg="blue")] * bool(bar)])
        )


@contextmanager
def progress() -> Iterator[Progress]:
    """A progress bar, if anyone is watching. It goes when the block ends."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.fields[count]}"),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with ExitStack() as shown:

        def report(stage: str, done: int, total: int | None) -> None:
            if not bar.tasks:
                shown.enter_context(bar)
            elif bar.tasks[0].description != stage:
                bar.remove_task(bar.tasks[0].id)
            if not bar.tasks:
                bar.add_task(stage, total=total, completed=done, count="")
            bar.update(bar.tasks[0].id, completed=done, count=f"{done:,}" if done else "")

        yield report


def _print_table(columns: Sequence[str], rows: Iterator[Row]) -> None:
    """Columns are as wide as the first rows need, so that the rest can stream."""
    from rich.cells import cell_len

    def lines_of(value: Any) -> list[str]:
        text = (
            ""
            if value is None
            else f"{value:.10g}"
            if isinstance(value, float)
            else str(_plain(value))
        )
        return [printable(line) for line in text.split("\n")]

    def pad(text: str, size: int, right: bool) -> str:
        space = " " * (size - cell_len(text))
        return space + text if right else text + space

    first = list(islice(rows, _ROWS_TO_MEASURE))
    by_column = list(zip(columns, *first, strict=True))
    sizes = [
        max(cell_len(line) for cell in cells for line in lines_of(cell)) for cells in by_column
    ]
    numeric = [any(isinstance(cell, int | float) for cell in cells) for cells in by_column]
    for row in chain([columns, ["-" * size for size in sizes]], first, rows):
        cells = [lines_of(value) for value in row]
        for line in zip_longest(*cells, fillvalue=""):
            sys.stdout.write("  ".join(map(pad, line, sizes, numeric)).rstrip() + "\n")
        if row is not columns and max(map(len, cells)) > 1:
            sys.stdout.write("\n")


def _print_json_rows(columns: Sequence[str], rows: Iterator[Row]) -> None:
    before = "["
    for row in rows:
        sys.stdout.write(before + json.dumps(dict(zip(columns, map(_plain, row), strict=True))))
        before = ",\n "
    sys.stdout.write("[]\n" if before == "[" else "]\n")


def _print_csv(columns: Sequence[str], rows: Iterator[Row]) -> None:
    def inert(value: Any) -> Any:
        """A spreadsheet would run text that starts like a formula, unless it has an apostrophe."""
        is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        return "'" + value if is_formula else _plain(value)

    csv.writer(sys.stdout, lineterminator="\n").writerows(
        map(inert, row) for row in chain([columns], rows)
    )


def _plain(value: Any) -> Any:
    """Blobs as hexadecimal, and the infinities, which JSON lacks, as text."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and math.isinf(value) else value
