"""Which columns of a table, or keys of a JSON object, hold the positions."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, Literal

from hopgraph.inputs import tables
from hopgraph.inputs.json_values import Value, as_text, fields_of
from hopgraph.inputs.lines import Entry, Lines, Record
from hopgraph.inputs.shapes import words_in
from hopgraph.wording import quoted

Wanted = Literal["pairs", "positions", "starts", "levels"]

_NEEDED: dict[Wanted, str] = {
    "pairs": "start and goal",
    "positions": "position, state_id, or start and goal",
    "starts": "start, position or state_id",
    "levels": "start, position, board, grid, puzzle or level",
}
_LEVELS = "start", "position", "board", "grid", "puzzle", "level"
_SINGLES = ("position",), ("state_id",), ("result",), ("example",)
_PAIRS = ("start", "goal"), ("source", "target")
_CHOICES: dict[Wanted, tuple[tuple[str, ...], ...]] = {
    "pairs": _PAIRS,
    "positions": (_SINGLES[0], *_PAIRS, *_SINGLES[1:]),
    "starts": (_SINGLES[0], *_PAIRS, ("start",), *_SINGLES[1:]),  # pairs, to refuse them
    "levels": (*((name,) for name in _LEVELS), *_SINGLES[1:]),
}
# Many tables have columns with these names. They are read only in hopgraph's own output, which is
# recognised by the second column.
_ONLY_BESIDE = {"source": "from_row", "result": "kind", "example": "touches_rim"}
_NAMES = "name", "title", "id", "level", "card", "number", "no", "n", "#"
_LISTS = "positions", "seeds", "hardest", "examples", "levels", "starts"
_USUAL_HEADINGS = {"position", "start", "goal", "from", "to", "source", "target", "state", "id"}


def chosen(names: Collection[str], wanted: Wanted) -> tuple[str, ...]:
    """The columns to read, or none."""
    for columns in _CHOICES[wanted]:
        if all(name in names for name in (*columns, _ONLY_BESIDE.get(columns[0], columns[0]))):
            return columns
    return ()


def are_all_names(line: str) -> bool:
    """Whether a line has only the usual names of columns of positions, readable or not."""
    words = words_in(line.lower())
    return bool(words) and _USUAL_HEADINGS.issuperset(words)


def advice(what: str, found: str, wanted: Wanted) -> str:
    return f"the {what} are {quoted(found.strip())}; name those to be read {_NEEDED[wanted]}"


def entries_in_table(
    lines: Lines,
    columns: tuple[str, ...],
    is_comment: Callable[[str], bool],
    on_repeated_header: Callable[[int], object] = lambda _: None,
) -> Iterator[Entry]:
    """What these columns hold, in the table whose header is the next line."""
    tables.require_distinct(columns, lines)
    records = tables.records(lines, is_comment, on_repeated_header)
    return (_entry_in(record, columns) for record in records)


def _entry_in(record: Record, columns: tuple[str, ...]) -> Entry:
    """A row's positions. Its name is in a column meant for names, or else in the first column."""
    line, fields, fault = record
    if fault:
        return Entry(line, fault=fault)
    names = (each for each in (*_NAMES, next(iter(fields))) if each not in (*columns, "goal"))
    name = next((fields[each].strip() for each in names if each in fields), "")
    for column in columns:
        if not fields[column].strip():
            return Entry(line, name=name, fault=f"the {column} is missing")
        if column in ("level", "puzzle") and fields[column].isdigit() and len(fields[column]) < 4:
            return Entry(line, fault=f"the {column} is a number; put the boards under start")
    texts = [f"id:{fields[c].strip()}" if c == "state_id" else fields[c] for c in columns]
    return Entry(line, texts, name, goal=fields.get("goal", "").strip())


def entries_in_json(
    found: Value, wanted: Wanted, is_position: Callable[[list[Any]], bool]
) -> Iterator[Entry]:
    """What a JSON value holds. `is_position` tells one position's list from a list of positions."""
    try:
        if found.fault:
            yield Entry(found.line, fault=found.fault)
        else:
            yield from _walk(found.line, [found.value], wanted, is_position)
    except RecursionError:  # a value that could just be parsed may be too deep to write as text
        yield Entry(found.line, fault="this JSON is nested too deeply")


def _walk(
    line: int, todo: list[Any], wanted: Wanted, is_position: Callable[[list[Any]], bool]
) -> Iterator[Entry]:
    while todo:
        value = todo.pop()
        if isinstance(value, list) and not is_position(value):
            todo += reversed(value)
        elif not isinstance(value, dict):
            yield Entry(line, [as_text(value)], fault="null is no position" * (value is None))
        elif columns := chosen(fields := fields_of(value), wanted):
            yield _entry_in(Record(line, fields), columns)
        elif value.get("path") == []:
            yield Entry(line, fault="the path is empty, so it names no position")
        elif (inner := _listed_in(value, wanted)) is not None:
            todo += reversed(inner)
        else:
            yield Entry(line, fault=advice("keys", ", ".join(value), wanted))


def _listed_in(value: dict[str, Any], wanted: Wanted) -> list[Any] | None:
    """The lists in hopgraph's own JSON, or in any object that wraps a list of rows."""

    def along(path: Any) -> Any:
        """Where pairs are wanted, a path gives only its two ends."""
        return path[:1] + path[-1:] if wanted == "pairs" and isinstance(path, list) else path

    lists = {key.lower(): each for key, each in value.items() if isinstance(each, list)}
    if "path" in lists:
        return [along(lists["path"])]
    if lists_of_rows := [
        rows
        for rows in lists.values()
        if any(isinstance(row, dict) and chosen(fields_of(row), wanted) for row in rows)
    ]:
        return lists_of_rows
    if "paths" in lists:
        return list(map(along, lists["paths"]))
    return next((lists[key] for key in _LISTS if key in lists and wanted != "pairs"), None)
