"""Files of states that are known by their text alone: a Python puzzle's, or a graph's vertices.

A file is a table or JSON if it begins like one. Otherwise each line is one state, or one pair.
Only JSON keeps the spaces at the ends of a state's text.
"""

import json
import re
from collections.abc import Iterator

from hopgraph.inputs import columns, json_values, tables
from hopgraph.inputs.columns import Wanted
from hopgraph.inputs.lines import Entry, Lines
from hopgraph.space.puzzle import Puzzle
from hopgraph.wording import quoted

_JSON = re.compile(r'\s*(\[?\s*\{\s*"|\[\s*$)')
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|.')


def entries_in(lines: Lines, puzzle: Puzzle, wanted: Wanted) -> Iterator[Entry]:
    lines.skip_while(_is_blank_or_comment)
    first = lines.peek()
    if _JSON.match(first):
        for value in json_values.values(lines):
            yield from columns.entries_in_json(value, wanted, _is_one_state)
    elif chosen := columns.chosen(tables.names_in(first), wanted):
        yield from _table(lines, puzzle, chosen)
    elif columns.are_all_names(first) and not all(map(puzzle.rules.may_have, _words(first))):
        raise lines.error(lines.number, columns.advice("columns", first, wanted))
    else:
        for number, line in lines:
            if not _is_blank_or_comment(line):
                is_pair = wanted == "pairs" or (wanted == "starts" and "\t" in line.strip())
                yield _pair(number, line) if is_pair else Entry(number, [line.strip()])


def _table(lines: Lines, puzzle: Puzzle, chosen: tuple[str, ...]) -> Iterator[Entry]:
    """A state may be named like a column, so a header that also reads as a case is refused.

    Commas make a line a header unless its cells are known to be states: a graph lists all its
    vertices, but a Python puzzle only names its start.
    """
    header = lines.peek()
    cells = tables.cells_in(header)
    may_be_case = len(cells) == len(chosen) and all(map(puzzle.rules.may_have, cells))

    def refuse(number: int, if_header: str = "delete it") -> None:
        if may_be_case:
            example = json.dumps(dict(zip(chosen, cells, strict=True)))
            raise lines.error(
                number,
                f"{quoted(header.strip())} could be a header or data; if it is a header, "
                f"{if_header}; if not, write the file as JSON lines, such as {example}",
            )

    if not re.search("[,;|]", header) or not puzzle.stated or str(puzzle.start) in cells:
        refuse(lines.number, "add a column to it, such as name")
    for entry in columns.entries_in_table(lines, chosen, _is_blank_or_comment, refuse):
        yield entry._replace(texts=[text.strip() for text in entry.texts])


def _is_blank_or_comment(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("# ")


def _is_one_state(items: list[object]) -> bool:
    """A JSON list is a state's tuple or set, unless it holds objects."""
    return not any(isinstance(each, dict) for each in items)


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
    return list(filter(None, words))
