"""Rows as an aligned table, JSON or CSV, and histograms."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

import click

from hopgraph.cli.output import begin_file, printable, width
from hopgraph.wording import as_cell

Row = Sequence[Any]

_ROWS_TO_MEASURE = 200


class Figure(str):
    """A number that is already formatted. A table aligns it as it does any other number."""


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: str) -> None:
    """Stream rows as an aligned table, as a JSON list of objects, or as CSV."""
    {"text": _print_table, "json": _print_json_rows, "csv": _print_csv}[form](columns, iter(rows))


def print_bars(heading: Sequence[str], rows: Sequence[Row], sizes: Sequence[int]) -> None:
    """A table of right-aligned cells, with a bar for each row."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    room = max(min(width(), 100) - sum(widths) - 2 * len(widths), 1)
    block = "\u2588" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    click.secho("  ".join(map(str.rjust, heading, widths)), bold=True)
    largest = max([*sizes, 1])
    for row, size in zip(rows, sizes, strict=True):
        bar = block * round(room * size / largest)
        figures = "  ".join(map(str.rjust, row, widths))
        click.echo(f"{figures}  {click.style(bar, fg='blue')}" if bar else figures)


def _print_table(columns: Sequence[str], rows: Iterator[Row]) -> None:
    """Columns are as wide as the first rows need, so that the rest can stream."""
    from rich.cells import cell_len

    def pad(text: str, size: int, right: bool) -> str:
        space = " " * (size - cell_len(text))
        return space + text if right else text + space

    first = list(islice(rows, _ROWS_TO_MEASURE))
    by_column = list(zip(columns, *first, strict=True))
    sizes = [max(cell_len(line) for cell in cells for line in _lines(cell)) for cells in by_column]
    numeric = [any(isinstance(cell, int | float | Figure) for cell in cells) for cells in by_column]
    for row in chain([columns, ["-" * size for size in sizes]], first, rows):
        cells = [_lines(value) for value in row]
        for line in zip_longest(*cells, fillvalue=""):
            sys.stdout.write("  ".join(map(pad, line, sizes, numeric)).rstrip() + "\n")
        if row is not columns and max(map(len, cells)) > 1:
            sys.stdout.write("\n")


def _lines(value: Any) -> list[str]:
    if value is None:
        return [""]
    text = f"{value:.10g}" if isinstance(value, float) else str(_plain(value))
    return [printable(line) for line in text.split("\n")]


def _print_json_rows(columns: Sequence[str], rows: Iterator[Row]) -> None:
    import json

    before = "["
    for row in rows:
        sys.stdout.write(before + json.dumps(dict(zip(columns, map(_plain, row), strict=True))))
        before = ",\n "
    sys.stdout.write("[]\n" if before == "[" else "]\n")


def _print_csv(columns: Sequence[str], rows: Iterator[Row]) -> None:
    import csv

    cells = (map(as_cell, map(_plain, row)) for row in chain([columns], rows))
    csv.writer(_UnixLines()).writerows(cells)


class _UnixLines:
    """Prints CSV records with LF in place of their CRLF.

    The csv module of Python 3.11 quotes a carriage return only if its own lines end with one.
    """

    def __init__(self) -> None:
        self._shown = begin_file()

    def write(self, record: str) -> None:
        lines = record.removesuffix("\r\n").split("\n")
        sys.stdout.write("\n".join(map(self._shown, lines)) + "\n")


def _plain(value: Any) -> Any:
    """Blobs as hexadecimal, and the infinities, which JSON lacks, as text."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and math.isinf(value) else value
