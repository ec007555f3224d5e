"""Reading a graph from a file.

A file is GraphML if it starts with `<`, and a table if its first line names the two ends. Otherwise
each line has two names, and perhaps a weight or a dictionary, as SNAP and networkx write them.
"""

import ast
import io
import re
from contextlib import suppress
from itertools import islice
from xml.etree.ElementTree import ParseError

from hopgraph.edge_lists import objects
from hopgraph.edge_lists.edge_list import EdgeList, Value
from hopgraph.errors import InputError
from hopgraph.inputs import tables
from hopgraph.inputs.lines import Line, Lines
from hopgraph.wording import quoted

_HEADERS = ("source", "target"), ("from", "to")
_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,17})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_LOCAL_NUMBER = re.compile(r"[-+]?(\d{1,3}([\s,.]\d{3})+([.,]\d+)?|\d+,\d+)")
_NO_VALUE = {"", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE"}
_COMMENT = re.compile(r"(^|\s)#.*")
_XML = re.compile(r"\s*<(\?xml|!--|graphml)")
_ROWS_AT_ONCE = 4096
_AS_TABLE = "put a header such as source,target above lines with commas, or tabs between names"


def read_edges(
    stream: io.BufferedIOBase, source: str, directed: bool | None, max_states: int
) -> EdgeList:
    """Only GraphML says which way its edges run, so any other file needs `directed`."""
    lines = Lines(stream, source)
    while lines and _says_nothing(lines.peek()):
        next(lines)
    if _XML.match(lines.peek()):
        found = _graphml(lines, directed, max_states)
    elif directed is None:
        raise InputError(
            f"{source} does not say which way its edges run; give --directed or --undirected"
        )
    else:
        found = EdgeList(directed, max_states)
        if ends := _ends_among(tables.names_in(lines.peek() or " ")):
            _table(lines, ends, found)
        else:
            _pairs(lines, found)
    if not found.numbers:
        raise InputError(f"{source} holds no edges")
    if garbled := next((name for name in found.numbers if "\ufffd" in name), None):
        raise InputError(f"{source} mixes encodings, at {quoted(garbled)}; save it as UTF-8")
    return found


def _says_nothing(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def _ends_among(names: list[str]) -> tuple[str, str] | None:
    return next((ends for ends in _HEADERS if set(ends) <= set(names)), None)


def _table(lines: Lines, ends: tuple[str, str], found: EdgeList) -> None:
    names = [name for name in tables.names_in(lines.peek()) if name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise lines.error(next(lines)[0], f"two columns are named {twice}")
    others = [name for name in names if name not in ends]
    records = tables.records(lines, _says_nothing)
    while batch := list(islice(records, _ROWS_AT_ONCE)):
        pairs = []
        for line, cells, fault in batch:
            if fault or not all(pair := [cells[end].strip() for end in ends]):
                raise lines.error(line, fault or f"an edge needs both {ends[0]} and {ends[1]}")
            pairs += pair
        rows = enumerate(batch if others else ())
        found.add_rows(pairs, {at: {n: row.fields[n].strip() for n in others} for at, row in rows})
    for name, column in found.columns.items():
        column[:] = _typed([str(cell) for cell in column], f"{lines.source}: the column {name}")


def _typed(cells: list[str], what: str) -> list[Value]:
    """Numbers, if that is what every cell is that has a value. Otherwise text."""
    others = [cell for cell in cells if not (_NUMBER.fullmatch(cell) or cell.upper() in _NO_VALUE)]
    if not others and any(map(_NUMBER.fullmatch, cells)):
        return [None if cell.upper() in _NO_VALUE else _number(cell) for cell in cells]
    if others and all(map(_LOCAL_NUMBER.fullmatch, others)):
        raise InputError(f"{what} has {quoted(others[0])}; write numbers as in 1234.5")
    return [cell or None for cell in cells]


def _pairs(lines: Lines, found: EdgeList) -> None:
    first = _words(lines.peek())
    third = "weight"
    if has_header := tuple(word.lower() for word in first[:2]) in _HEADERS:
        third = first[2].lower() if first[2:] else third
        next(lines)
    for batch in lines.batches():
        ends: list[str] = []
        values = {}
        for line in batch:
            words = line[1].split()
            if len(words) != 2 or "#" in line[1]:
                if not (words := _words(line[1])):
                    continue
                if len(words) != 2:
                    values[len(ends) // 2] = _rest(lines, line, words, third)
            ends += words[:2]
        found.add_rows(ends, values)
    names = list(islice(found.numbers, 1000))
    if odd := next((name for name in names if name[-1] in ",;" or name[0] == '"'), None):
        raise InputError(f"{lines.source} has {quoted(odd)} for a name; {_AS_TABLE}")
    is_number = list(map(str.isdigit, names))
    if names[2:] and all(is_number[2:]) and not (has_header or any(is_number[:2])):
        raise InputError(
            f"{lines.source} starts with {quoted(' '.join(names[:2]))}, and goes on in numbers; "
            "put # before it if it is a header, or else a line `source target` above it"
        )


def _words(line: str) -> list[str]:
    """Split at tabs if there are any, so that names may have spaces."""
    has_dictionary = line.rstrip().endswith("}") and not _says_nothing(line)  # it may hold a #
    text = (line if has_dictionary else _COMMENT.sub("", line)).strip()
    words = text.split("\t", 2) if "\t" in text else text.split(None, 2)
    return [word.strip() for word in words]


def _rest(lines: Lines, line: Line, words: list[str], name: str) -> dict[str, Value]:
    """The columns that follow the two names."""
    if words[2:] and all(words):
        if _NUMBER.fullmatch(words[2]):
            return {name: _number(words[2])}
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            if words[2][0] == "{" and isinstance(cells := ast.literal_eval(words[2]), dict):
                return objects.plain(cells)
    problem = f"{quoted(line[1].strip())} is not two names and perhaps a weight"
    raise lines.error(line[0], f"{problem}; {_AS_TABLE}")


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _graphml(lines: Lines, directed: bool | None, max_states: int) -> EdgeList:
    """A vertex goes by its `name` if each has its own, as igraph writes them, or else by its id."""
    import networkx

    try:
        text = "\n".join(line for _, line in lines).lstrip()
        graph = networkx.parse_graphml(text, force_multigraph=True)
    except (networkx.NetworkXError, ParseError, KeyError, ValueError) as error:
        raise InputError(f"{lines.source} cannot be read as GraphML: {error}") from None
    if directed and not graph.is_directed():
        raise InputError(f"{lines.source} says that it is undirected; leave out --directed")
    names = networkx.get_node_attributes(graph, "name")
    if len(set(names.values())) == len(graph):
        graph = networkx.relabel_nodes(graph, names)
    found = objects.edges_of(graph, max_states)
    found.directed = graph.is_directed() and directed is not False
    return found
