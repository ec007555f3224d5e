"""Files of states that are known by their text alone: a Python puzzle's, or a graph's vertices.

A file is a table or JSON if it begins like one. Otherwise each line is one state, or one pair.
"""

import re
from collections.abc import Iterator

from hopgraph.inputs import columns, json_values, tables
from hopgraph.inputs.columns import Wanted
from hopgraph.inputs.lines import Entry, Lines

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|.')


def entries_in(lines: Lines, wanted: Wanted) -> Iterator[Entry]:
    while lines and _says_nothing(lines.peek()):
        next(lines)
    first = lines.peek()
    if re.match(r'\s*\[?\s*\{\s*"', first) or first.strip() == "[":
        for value in json_values.values(lines):
            yield from columns.entries_in(value, wanted, lambda items: not _has_objects(items))
    elif chosen := columns.chosen(tables.names_in(first) if first else (), wanted):
        yield from (columns.entry_in(each, chosen) for each in tables.records(lines, _says_nothing))
    else:
        for number, line in lines:
            if _says_nothing(line):
                continue
            is_pair = wanted == "pairs" or (wanted == "starts" and "\t" in line.strip())
            yield _pair(number, line) if is_pair else Entry(number, [line.strip()])


def _says_nothing(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("# ")


def _has_objects(items: list[object]) -> bool:
    return any(isinstance(each, dict) for each in items)


def _pair(number: int, line: str) -> Entry:
    """Two names or bracketed states. Others need quotes, or a table."""
    words = line.split("\t") if "\t" in line.strip() else _words(line)
    if len(words := [word.strip().strip('"') for word in words if word.strip()]) != 2:
        advice = "write a start and a goal, or make a table with the columns start and goal"
        return Entry(number, fault=f"this is not two states; {advice}")
    return Entry(number, words)


def _words(line: str) -> list[str]:
    """Split at the spaces, commas and semicolons that are outside all brackets and quotes."""
    words, depth = [""], 0
    for token in _TOKEN.findall(line):
        depth += (token in "[({") - (token in "])}")
        if depth == 0 and (token.isspace() or token in ",;"):
            words.append("")
        else:
            words[-1] += token
    return words
