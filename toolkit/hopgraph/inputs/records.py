"""Positions in named fields: a table under a header, or JSON. A field holds one whole position."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator
from itertools import tee
from typing import Any

from hopgraph.errors import InputError
from hopgraph.inputs import headers
from hopgraph.inputs.headers import Fields
from hopgraph.inputs.source import Lines, Reading
from hopgraph.model.board import Cells
from hopgraph.notation.text import narrow
from hopgraph.wording import plural, quoted

_LISTS = ("positions", "seeds", "hardest", "examples")
_DELIMITERS = ",\t;|"
_LONGEST_HEADER = 100_000  # within the csv module's limit for one field
_NOT_A_COMMENT = re.compile(r"#[^\s,;|]*[/!?]")  # `#N/A`, `#REF!`, or a wall that starts a drawing
_NOT_SPACE = re.compile(r"\S")


class CsvReader:
    """Comma-separated values, or another delimiter's, read by the names in the header."""

    def __init__(self, reading: Reading, names: list[str], delimiter: str, wanted: Fields) -> None:
        self.reading, self.names, self.delimiter, self.wanted = reading, names, delimiter, wanted
        self.columns = {name: names.index(name) for name in wanted.names}
        self.unfinished: Lines = []  # a row whose quoted cell goes on in a line yet to come

    @classmethod
    def under(cls, lines: Iterator[str], reading: Reading) -> CsvReader | None:
        """The table that the first line heads, if it names the columns that hold positions."""
        header = next(lines)
        if len(header) > _LONGEST_HEADER or re.match(r"\s*#[^,\t;|]", header):
            return None
        for delimiter, below in zip(_DELIMITERS, tee(lines, len(_DELIMITERS)), strict=True):
            names = _names(_split(header, delimiter))
            rows = (_split(line, delimiter) for line in below)
            records = (
                dict(zip(names, row, strict=True)) if len(row) == len(names) else {} for row in rows
            )
            if wanted := headers.usual(names, reading.per_case) or headers.own(
                names, records, reading
            ):
                if twice := [name for name in wanted.names if names.count(name) > 1]:
                    raise InputError(f"two columns are named {twice[0]}")
                wanted.note_ids(reading)
                if len(wanted.names) < reading.per_case:
                    reading.note(
                        f"{reading.source} has no columns named start and goal, "
                        "so its rows are taken as start, goal, start, goal..."
                    )
                return cls(reading, names, delimiter, wanted)
        return None

    def feed(self, lines: Lines) -> None:
        lines, self.unfinished = self.unfinished + lines, []
        # The extra blank line is read only by a row whose quote is still open, which shows it up.
        texts = [*(narrow(line) + "\n" for _, line in lines), "\n"]
        rows = csv.reader(texts, delimiter=self.delimiter, skipinitialspace=True)
        while (first := rows.line_num) < len(lines):
            number = lines[first][0]
            try:
                row = next(rows)
                if rows.line_num > len(lines):
                    self.unfinished = lines[first:]
                else:
                    self.reading.add(number, self._positions(number, row))
            except (InputError, csv.Error) as error:
                raise self.reading.error(number, error) from None

    def finish(self) -> None:
        if self.unfinished:
            raise self.reading.error(self.unfinished[0][0], "a quote opens here and never closes")

    def _positions(self, number: int, row: list[str]) -> list[Cells]:
        if not "".join(row).strip() or _names(row) == self.names:  # joined files repeat the header
            return []
        if (first := row[0].strip()).startswith("#") and not _NOT_A_COMMENT.match(first):
            if len(row) >= len(self.names) > 1:  # its first cell may be an id, such as #1
                self.reading.note(f"{self.reading.source}, line {number}: skipped a comment")
            return []
        if len(self.names) == 1:  # with one column, a comma can only be part of the position
            row = [self.delimiter.join(row)]
        if any(cell.strip() for cell in row[len(self.names) :]):
            raise InputError(
                f"{plural(len(row), 'cell')} under a header of {len(self.names)}; "
                f"put a cell that holds {self.delimiter!r} in double quotes"
            )
        positions = []
        for name, column in self.columns.items():
            if column >= len(row) or not row[column].strip():
                raise InputError(f"the {name} is missing")
            positions.append(self.wanted.cells_in(row[column], self.reading))
        return positions


def _split(line: str, delimiter: str) -> list[str]:
    return next(
        csv.reader([narrow(line[:_LONGEST_HEADER])], delimiter=delimiter, skipinitialspace=True)
    )


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


class JsonReader:
    """One JSON value a line, each read as it arrives, or else values that span lines."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.spanning: Lines = []  # every line from the first that is no whole value
        self.noted: Fields | None = None

    def feed(self, lines: Lines) -> None:
        for number, line in lines:
            if not self.spanning:
                try:
                    value = json.loads(line) if line.strip() else []
                except (ValueError, RecursionError):
                    pass
                else:
                    self._add(number, value)
                    continue
            self.spanning.append((number, line))

    def finish(self) -> None:
        text, end = "\n".join(line for _, line in self.spanning), 0
        row, counted = 0, 0
        while start := _NOT_SPACE.search(text, end):
            row, counted = row + text.count("\n", counted, start.start()), start.start()
            try:
                value, end = json.JSONDecoder().raw_decode(text, start.start())
            except json.JSONDecodeError as error:
                number = self.spanning[error.lineno - 1][0]
                raise self.reading.error(number, f"this is not JSON: {error.msg}") from None
            except (ValueError, RecursionError):
                problem = "this JSON is nested too deeply, or holds too long a number"
                raise self.reading.error(self.spanning[row][0], problem) from None
            self._add(self.spanning[row][0], value)

    def _add(self, number: int, value: Any) -> None:
        try:
            self.reading.add(number, list(self._in(value)))
        except InputError as error:
            raise self.reading.error(number, error) from None
        except RecursionError:
            raise self.reading.error(number, "this JSON is nested too deeply") from None

    def _in(self, value: Any) -> Iterator[Cells]:
        """The positions in a value."""
        if isinstance(value, list):
            for item in value:
                yield from self._in(item)
        elif not isinstance(value, dict):
            yield self._position(value)
        elif wanted := headers.usual(value, self.reading.per_case):
            yield from (self._position(value[name]) for name in wanted.names)
        elif isinstance(value.get("path"), list):
            yield from self._along(value["path"])
        elif tables := [each for each in value.values() if self._is_table(each)]:
            yield from self._in(tables)
        elif isinstance(paths := value.get("paths"), list):
            for path in paths:
                yield from self._along(path) if isinstance(path, list) else self._in(path)
        elif lists := [value[name] for name in _LISTS if isinstance(value.get(name), list)]:
            yield from map(self._position, lists[0])
        else:
            record = {name: _text(each) for name, each in value.items()}
            if not (wanted := headers.own(record, [record], self.reading)):
                keys = quoted(", ".join(value))
                raise InputError(f"no key is named position, or start and goal, among {keys}")
            if wanted != self.noted:
                self.noted = wanted
                wanted.note_ids(self.reading)
            yield from (wanted.cells_in(record[name], self.reading) for name in wanted.names)

    def _position(self, value: Any) -> Cells:
        return self.reading.cells_in(_text(value))

    def _along(self, path: list[Any]) -> Iterator[Cells]:
        if not path:
            raise InputError("the path is empty, so it names no position")
        return map(self._position, path if self.reading.per_case == 1 else (path[0], path[-1]))

    def _is_table(self, value: Any) -> bool:
        return isinstance(value, list) and any(
            isinstance(row, dict) and headers.usual(row, self.reading.per_case) for row in value
        )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
