"""Reading a graph from a file.

A file is GraphML if it starts with `<`, and a table if its first line names the two ends in cells
of their own. Any other file is in plain lines.
"""

import io
import re
from itertools import islice

from hopgraph.edge_lists import cells, graphml, plain_lines
from hopgraph.edge_lists.edge_list import EdgeList
from hopgraph.edge_lists.plain_lines import HEADERS, refuse_header_that_may_be_an_edge
from hopgraph.errors import InputError
from hopgraph.inputs import tables
from hopgraph.inputs.lines import Lines
from hopgraph.notation.text import UNDECODED
from hopgraph.wording import quoted

_XML = re.compile(r"\s*<(\?xml|!--|graphml)")
_ROWS_AT_ONCE = 4096


def read_edges(
    stream: io.BufferedIOBase, source: str, directed: bool | None, max_states: int
) -> EdgeList:
    """Only GraphML says which way its edges run, so any other file needs `directed`."""
    lines = Lines(stream, source)
    lines.skip_while(_is_blank_or_comment)
    if _XML.match(lines.peek()):
        found = graphml.read(lines, directed, max_states)
    elif directed is None:
        raise InputError(
            f"{source} does not say which way its edges run; give --directed or --undirected"
        )
    else:
        found, names = EdgeList(directed, max_states), tables.names_in(lines.peek())
        if ends := next((ends for ends in HEADERS if set(ends) <= set(names)), None):
            _read_table(lines, ends, found)
        else:
            plain_lines.read(lines, found)
    if not found.numbers:
        raise InputError(f"{source} holds no edges")
    if garbled := next((name for name in found.numbers if UNDECODED in name), None):
        raise InputError(f"{source} mixes encodings, at {quoted(garbled)}; save it as UTF-8")
    return found


def _is_blank_or_comment(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def _read_table(lines: Lines, ends: tuple[str, str], found: EdgeList) -> None:
    header = lines.peek()
    names = list(filter(None, tables.names_in(header)))
    tables.require_distinct(names, lines)
    others = [name for name in names if name not in ends]
    # Tab-separated lines need no header, so the first may be an edge. So may any repeat of it.
    doubtful = [lines.number] if "\t" in header else []
    records = tables.records(lines, _is_blank_or_comment, on_repeated_header=doubtful.append)
    while batch := list(islice(records, _ROWS_AT_ONCE)):
        pairs = []
        for line, fields, fault in batch:
            if fault or not all(pair := [fields[end].strip() for end in ends]):
                raise lines.error(line, fault or f"an edge needs both {ends[0]} and {ends[1]}")
            pairs += pair
        rows = enumerate(batch if others else ())
        found.add_rows(pairs, {at: {n: row.fields[n].strip() for n in others} for at, row in rows})
    if doubtful:
        refuse_header_that_may_be_an_edge(lines, doubtful[0], tables.cells_in(header), found)
    for name, column in found.columns.items():
        column[:] = cells.typed(list(map(str, column)), f"{lines.source}: the column {name}")
