"""Positions in named fields: a table under a header, or JSON. A field holds one whole position."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from hopgraph.errors import InputError
from hopgraph.puzzle.board import Cells
from hopgraph.puzzle.notation import count, is_number, quoted
from hopgraph.puzzle.reading import NAME_THE_COLUMNS, Lines, Reading
from hopgraph.puzzle.rules import is_position, model_of
from hopgraph.puzzle.text import narrow

_ONE, _PAIR = ("position",), ("start", "goal")
# Failing those, the names in hopgraph's own tables. Beside other columns, `id` may number the rows.
_ALONE = ("id",), ("state",), ("state_id",)
_AMONG_OTHERS = ("source", "target"), ("state",), ("state_id",), ("result",), ("example",)
_MAY_HOLD_IDS = ("id", "state", "state_id", "source", "target")
_LISTS = ("positions", "seeds", "hardest", "examples")
_DELIMITERS = ",\t;|"
_LONGEST_HEADER = 100_000  # within the csv module's limit for one field
_NOT_A_COMMENT = re.compile(r"#[^\s,;|]*[/!?]")  # `#N/A`, `#REF!`, or a wall that starts a drawing
_NOT_SPACE = re.compile(r"\S")


def _wanted(names: Collection[str], per_case: int) -> tuple[str, ...]:
    """The names of the fields to read, if any of them are here."""
    usual = (_ONE, _PAIR) if per_case == 1 else (_PAIR, _ONE)
    choices = usual + (_ALONE if len(names) == 1 else _AMONG_OTHERS)
    return next((choice for choice in choices if all(name in names for name in choice)), ())


def _cells_in(reading: Reading, name: str, text: str) -> Cells:
    """One field's position. In a field for ids, bare digits are one, unless they are ambiguous."""
    digits, rules = text.strip(), reading.rules
    if name in _MAY_HOLD_IDS and is_number(digits) and int(digits) < model_of(rules).id_limit:
        if is_position(digits, rules):
            raise InputError(
                f"{digits} could be a state id or a position; "
                f"write id:{digits}, or name the column position, start or goal"
            )
        text = f"id:{digits}"
    return reading.cells_in(text)


class CsvReader:
    """Comma-separated values, or another delimiter's, read by the names in the header."""

    def __init__(self, reading: Reading, names: list[str], delimiter: str) -> None:
        self.reading, self.names, self.delimiter = reading, names, delimiter
        self.columns = {name: names.index(name) for name in _wanted(names, reading.per_case)}
        self.unfinished: Lines = []  # a row whose quoted cell goes on in a line yet to come

    @classmethod
    def under(cls, line: str, number: int, reading: Reading) -> CsvReader | None:
        """The table that this line heads, if it names the columns that hold positions."""
        if len(line) > _LONGEST_HEADER or re.match(r"\s*#[^,\t;|]", line):
            return None
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([narrow(line)], delimiter=delimiter, skipinitialspace=True))
            names = _names(cells)
            if wanted := _wanted(names, reading.per_case):
                if twice := [name for name in wanted if names.count(name) > 1]:
                    raise reading.error(number, f"two columns are named {twice[0]}")
                if len(wanted) < reading.per_case:
                    reading.note(
                        f"{reading.source} has no columns named start and goal, "
                        "so its rows are taken as start, goal, start, goal..."
                    )
                return cls(reading, names, delimiter)
            if "id" in names:  # read as a stream, its numbers would become rows and columns
                raise reading.error(number, f"{NAME_THE_COLUMNS}; name a column of ids state_id")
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
                f"{count(len(row), 'cell')} under a header of {len(self.names)}; "
                f"put a cell that holds {self.delimiter!r} in double quotes"
            )
        positions = []
        for name, column in self.columns.items():
            if column >= len(row) or not row[column].strip():
                raise InputError(f"the {name} is missing")
            positions.append(_cells_in(self.reading, name, row[column]))
        return positions


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


class JsonReader:
    """One JSON value a line, each read as it arrives, or else values that span lines."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.spanning: Lines = []  # every line from the first that is no whole value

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
            positions = [
                _cells_in(self.reading, name, each if isinstance(each, str) else json.dumps(each))
                for name, each in self._in(value)
            ]
            self.reading.add(number, positions)
        except InputError as error:
            raise self.reading.error(number, error) from None
        except RecursionError:
            raise self.reading.error(number, "this JSON is nested too deeply") from None

    def _in(self, value: Any) -> Iterator[tuple[str, Any]]:
        """The parts of a value that stand for positions, each after the name of its field."""
        if isinstance(value, list):
            for item in value:
                yield from self._in(item)
        elif not isinstance(value, dict):
            yield "", value
        elif wanted := _wanted(value, self.reading.per_case):
            yield from ((name, value[name]) for name in wanted)
        elif isinstance(path := value.get("path"), list):
            if not path:
                raise InputError("the path is empty, so it names no position")
            ends = path if self.reading.per_case == 1 else (path[0], path[-1])
            yield from (("path", each) for each in ends)
        elif isinstance(paths := value.get("paths"), list):
            yield from self._in([{"path": path} for path in paths])
        elif lists := [name for name in _LISTS if isinstance(value.get(name), list)]:
            yield from ((lists[0], each) for each in value[lists[0]])
        elif tables := [each for each in value.values() if self._is_table(each)]:
            yield from self._in(tables)
        else:
            keys = quoted(", ".join(value))
            raise InputError(f"no key is named position, or start and goal, among {keys}")

    def _is_table(self, value: Any) -> bool:
        return isinstance(value, list) and any(
            isinstance(row, dict) and _wanted(row, self.reading.per_case) for row in value
        )
