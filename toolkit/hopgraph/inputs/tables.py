"""The parser for tables: a header, and rows of cells."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest

from hopgraph.inputs.lines import Line, Lines, Record
from hopgraph.wording import plural

_LONGEST_HEADER = 100_000  # within the csv module's limit for one field
_SNIFFED = 1_000  # csv.Sniffer is slow on a long line with many quotes


def separator_in(header: str) -> str:
    with suppress(csv.Error):
        return csv.Sniffer().sniff(header[:_SNIFFED], ",;|\t").delimiter
    return ","


def cells_in(header: str) -> list[str]:
    rows = csv.reader(
        [header[:_LONGEST_HEADER]], delimiter=separator_in(header), skipinitialspace=True
    )
    return [cell.strip() for cell in next(rows)]


def names_in(header: str) -> list[str]:
    return [cell.lower() for cell in cells_in(header)]


def require_distinct(wanted: Iterable[str], lines: Lines) -> None:
    """Refuse a header, which is the next line, that has one of these names twice."""
    counts = Counter(names_in(lines.peek()))
    if twice := next((name for name in wanted if counts[name] > 1), None):
        raise lines.error(lines.number, f"two columns are named {twice}")


def records(
    lines: Lines,
    is_comment: Callable[[str], bool],
    on_repeated_header: Callable[[int], object] = lambda _: None,
) -> Iterator[Record]:
    """The rows below the header, which is the next line.

    A row that has a cell for each of several columns is never a comment, so it may be named `#1`.
    Files that were joined repeat their header. Such a line is skipped, and its number is passed on.
    """
    _, header = next(lines)
    names, separator = names_in(header), separator_in(header)
    row: list[Line] = []  # the lines of the current row, as a quoted cell may span several

    def texts() -> Iterator[str]:
        for line in lines:
            row.append(line)
            yield line[1] + "\n"
        row.append((0, ""))  # only a row with an unclosed quote asks for a line after the last

    reader = csv.reader(texts(), delimiter=separator, skipinitialspace=True)
    while True:
        row.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise lines.error(row[0][0], error) from None
        number, line = row[0][0], row[0][1].lstrip("\ufeff")
        is_remark = len(cells) == 1 or (len(cells) != len(names) and line.startswith("# "))
        if not row[-1][0]:
            yield Record(number, {}, "a quote opens here and never closes")
        elif not "".join(cells).strip() or (is_remark and is_comment(line)):
            continue
        elif line == header:
            on_repeated_header(number)
        elif len(names) == 1:  # a separator can then only be a part of the cell
            yield Record(
                number, {names[0]: separator.join(cells) if '"' in line else line.lstrip()}
            )
        elif "".join(cells[len(names) :]).strip():
            problem = f"{plural(len(cells), 'cell')} under a header of {len(names)}"
            yield Record(number, {}, f"{problem}; put a cell with {separator!r} in double quotes")
        else:
            yield Record(number, dict(zip_longest(names, cells[: len(names)], fillvalue="")))
