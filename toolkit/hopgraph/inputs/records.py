"""Positions in named fields: a table under a header, or JSON. A field holds one whole position."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, tee
from typing import Any

from hopgraph.errors import InputError
from hopgraph.inputs import forms, headers
from hopgraph.inputs.headers import Fields
from hopgraph.inputs.source import Lines, Reading
from hopgraph.notation.positions import takes_numbers
from hopgraph.notation.text import narrow
from hopgraph.puzzle.rules import model_of, text_under
from hopgraph.wording import plural, quoted

_LISTS = ("positions", "seeds", "hardest", "examples", "levels", "starts")
_DELIMITERS = ",\t;|\uff0c\uff1b\uff5c\u3001"  # the last four are full-width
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
            rows = _rows(below, delimiter)
            records = (
                dict(zip(names, row, strict=True)) if len(row) == len(names) else {} for row in rows
            )
            if wanted := _columns(names, records, reading):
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
        # Only a row with an unclosed quote reads the extra blank line, so that detects such a row.
        texts = [*(line + "\n" for _, line in lines), "\n"]
        rows = csv.reader(texts, delimiter=self.delimiter, skipinitialspace=True)
        while (first := rows.line_num) < len(lines):
            number = lines[first][0]
            try:
                row = next(rows)
                if rows.line_num > len(lines):
                    self.unfinished = lines[first:]
                else:
                    self._take(number, self._cells(row, lines[first][1]))
            except (InputError, csv.Error) as error:
                self.reading.fail(number, error)

    def finish(self) -> None:
        if self.unfinished:
            self.reading.fail(self.unfinished[0][0], "a quote opens here and never closes")

    def _cells(self, row: list[str], line: str) -> list[str]:
        """A row that does not fit the header may have been typed with full-width or curly marks."""
        fits = max(self.columns.values()) < len(row) <= len(self.names)
        if fits or line.isascii():
            return row
        narrowed = _split(narrow(line), narrow(self.delimiter))
        return narrowed if len(narrowed) == len(self.names) else row

    def _is_comment(self, row: list[str]) -> bool:
        first = row[0].strip()
        if not first.startswith("#") or _NOT_A_COMMENT.match(first):
            return False
        if 0 not in self.columns.values():
            return True
        return "\n" not in first and forms.is_comment(first, self.reading.rules)

    def _take(self, number: int, row: list[str]) -> None:
        if not "".join(row).strip() or _names(row) == self.names:  # joined files repeat the header
            return
        is_whole = len(row) >= len(self.names) > 1
        is_named = self.reading.wants_levels and is_whole and re.fullmatch(r"#\d+", row[0].strip())
        if self._is_comment(row) and not (is_named and 0 not in self.columns.values()):
            if is_whole:  # its first cell may be an id, such as #1
                self.reading.note(f"{self.reading.source}, line {number}: skipped a comment")
            return
        if len(self.names) == 1:  # with one column, a comma can only be part of the position
            row = [self.delimiter.join(row)]
        if any(cell.strip() for cell in row[len(self.names) :]):
            raise InputError(
                f"{plural(len(row), 'cell')} under a header of {len(self.names)}; "
                f"put a cell that holds {self.delimiter!r} in double quotes"
            )
        texts = []
        for name, column in self.columns.items():
            if column >= len(row) or not row[column].strip():
                raise InputError(f"the {name} is missing")
            texts.append(self.wanted.text_in(row[column], self.reading))
        record = dict(zip(self.names, row, strict=False))
        self.reading.take(number, texts, headers.name_in(record, self.wanted))


def _columns(
    names: list[str], records: Iterator[headers.Record], reading: Reading
) -> Fields | None:
    if not reading.wants_levels:
        return headers.usual(names, reading.per_case) or headers.own(names, records, reading)
    if not headers.may_head_levels(names):
        return None
    first = next(records, {})
    wanted = headers.of_level(first, reading) or headers.usual(names, 1)
    if not wanted and headers.of_level(first, reading, names):
        return None  # under an unknown heading, so each line is searched for its level
    if not wanted and len(names) > 1 and "start" in names:
        wanted = Fields(("start",))
    if not wanted:
        return headers.own(names, chain([first], records), reading)
    if "goal" in names:
        _note_goals(reading)
    return Fields(wanted.names[:1])


def _note_goals(reading: Reading) -> None:
    reading.note(f"{reading.source}: its goals are not used; to use them, give it as --pairs")


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    """The first rows below a header. A fault among them is reported when they are read."""
    with suppress(csv.Error):
        yield from csv.reader(
            (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True
        )


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))


def _names(cells: list[str]) -> list[str]:
    return [narrow(cell).strip().strip('"').lower() for cell in cells]


class JsonReader:
    """JSON Lines, which is read as it arrives, or multi-line JSON, which is read at the end."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.spanning: Lines = []  # every line from the first that is no whole value
        self.noted: Fields | None = None
        self.has_noted_goals = False
        self.is_by_line = False  # whether a line has held a whole object

    def feed(self, lines: Lines) -> None:
        for number, line in lines:
            if not self.spanning:
                try:
                    value = json.loads(line.lstrip("\ufeff")) if line.strip() else []
                except (ValueError, RecursionError):
                    if self.is_by_line and not line.rstrip().endswith(tuple("[{,")):
                        self.reading.fail(number, "this is not JSON, as the lines above it are")
                        continue
                else:
                    self.is_by_line |= isinstance(value, dict)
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
            fields = list(self._in(value))
            if not self.reading.wants_levels:
                return self.reading.take(number, [text for text, _ in fields])
            for text, name in fields:
                self.reading.take(number, [text], name)
        except InputError as error:
            self.reading.fail(number, error)
        except RecursionError:
            self.reading.fail(number, "this JSON is nested too deeply")

    def _in(self, value: Any) -> Iterator[tuple[str, str]]:
        """The text of each position in a value, with its name if it has one."""
        reading = self.reading
        if isinstance(value, list) and not self._is_drawing(value):
            for item in value:
                yield from self._in(item)
        elif not isinstance(value, dict):
            yield self._position(value)
        elif wanted := self._fields(value):
            name = headers.name_in(self._record(value), wanted) if reading.wants_levels else ""
            yield from ((self._position(value[key])[0], name) for key in wanted.names)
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
            record = self._record(value)
            wanted = headers.of_level(record, reading, record) if reading.wants_levels else None
            if not (wanted := wanted or headers.own(record, [record], reading)):
                keys = quoted(", ".join(value))
                raise InputError(f"no key is named position, or start and goal, among {keys}")
            if wanted != self.noted:
                self.noted = wanted
                wanted.note_ids(reading)
            name = headers.name_in(record, wanted)
            yield from ((wanted.text_in(record[key], reading), name) for key in wanted.names)

    def _fields(self, value: dict[str, Any]) -> Fields | None:
        usual = headers.usual(value, self.reading.per_case)
        if not self.reading.wants_levels:
            return usual
        if "goal" in value and not self.has_noted_goals:
            self.has_noted_goals = True
            _note_goals(self.reading)
        wanted = headers.of_level(self._record(value), self.reading) or usual
        return wanted and Fields(wanted.names[:1])

    def _record(self, value: dict[str, Any]) -> dict[str, str]:
        return {name: self._position(each)[0] for name, each in value.items()}

    def _is_drawing(self, items: list[Any]) -> bool:
        """Whether a list holds the squares or the rows of one position, and not whole positions."""
        rules = self.reading.rules
        if not items or takes_numbers(model_of(rules)):
            return False
        is_row = (isinstance(each, list) and all(map(_is_square, each)) for each in items)
        if all(is_row):
            return len(items[0]) != rules.board.area
        widths = {len(each) if isinstance(each, str) else 0 for each in items}
        are_rows = widths == {rules.board.cols} and len(items) == rules.board.rows > 1
        return are_rows or all(map(_is_square, items))

    def _position(self, value: Any) -> tuple[str, str]:
        if isinstance(value, list) and self._is_drawing(value):
            return text_under(self.reading.rules, value), ""
        return value if isinstance(value, str) else json.dumps(value), ""

    def _along(self, path: list[Any]) -> Iterator[tuple[str, str]]:
        if not path:
            raise InputError("the path is empty, so it names no position")
        return map(self._position, path if self.reading.per_case == 1 else (path[0], path[-1]))

    def _is_table(self, value: Any) -> bool:
        return isinstance(value, list) and any(
            isinstance(row, dict) and self._fields(row) for row in value
        )


def _is_square(value: Any) -> bool:
    return isinstance(value, int | str) and len(str(value)) <= 2
