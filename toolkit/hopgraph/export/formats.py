"""Writing a graph as GraphML, DOT or CSV."""

import csv
import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from hopgraph.errors import InputError
from hopgraph.wording import as_cell
from hopgraph.writing import replacing, require_writable

MOVE_COLUMNS = ("source", "target", "from_row", "from_col", "to_row", "to_col", "kind")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DOT_KEYWORDS = {"node", "edge", "graph", "digraph", "subgraph", "strict"}

Records = Iterable[Sequence[Any]]


@dataclass(frozen=True)
class Export:
    """The file that was written, and how much is in it."""

    file: Path
    states: int
    edges: int

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {**vars(self), "file": str(self.file)}


class Listing(NamedTuple):
    """A graph, row by row."""

    size: int  # how many states
    attributes: dict[str, str]  # the name and GraphML type of each further value of a state
    states: Records  # the state id, the canonical text, and those values
    moves: Records  # the two ends come first, and the values of `move_attributes` last
    move_columns: Sequence[str] = MOVE_COLUMNS
    directed: bool = False
    has_free_text: bool = False  # a board's texts and moves' names are safe as they are
    move_attributes: Mapping[str, str] = {"kind": "string"}


Writer = Callable[[TextIO, Listing], None]


def writer_for(path: Path, valid_ids: bool, others: Sequence[str] = ()) -> Writer:
    """The writer for a file's extension. With `valid_ids`, moves must name their ends by id.

    `others` are extensions that the caller writes itself, for the message about an unknown one.
    """
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        known = ", ".join([*_WRITERS, *others])
        raise InputError(f"cannot tell the format of {path}; end it in {known}")
    if valid_ids and writer is not _graphml:
        raise InputError("`valid_ids` goes with a .graphml file")
    require_writable(path)
    return partial(_graphml, valid_ids=True) if valid_ids else writer


def write(path: Path, writer: Writer, graph: Listing) -> Export:
    edges = 0

    def counted() -> Records:
        nonlocal edges
        for row in graph.moves:
            edges += 1
            yield row

    with replacing(path) as file:
        writer(file, graph._replace(moves=counted()))
    return Export(path, graph.size, edges)


def _escaped(graph: Listing, escape: Callable[[str], str]) -> Listing:
    def rows(records: Records) -> Records:
        return (
            [escape(each) if isinstance(each, str) else each for each in row] for row in records
        )

    if not graph.has_free_text:
        return graph
    return graph._replace(states=rows(graph.states), moves=rows(graph.moves))


def _as_xml(text: str) -> str:
    if _NOT_IN_XML.search(text):
        raise InputError(f"GraphML cannot hold the control character in {text!r:.80}")
    return re.sub("[\t\n\r]", lambda space: f"&#{ord(space[0])};", html.escape(text))


def _graphml(file: TextIO, graph: Listing, valid_ids: bool = False) -> None:
    """GraphML's schema allows no space in a node's id, so `valid_ids` uses the state id."""
    graph = _escaped(graph, _as_xml)
    # igraph finds a vertex by `name`. The id is a string because most readers round a large one.
    node_keys = {"name": "string", "state_id": "string", **graph.attributes}
    # A column of a list of edges may have any name, and even that of a state's attribute.
    edge_keys = [
        f"e{n}" if graph.has_free_text else "kind" for n in range(len(graph.move_attributes))
    ]
    keys = [(name, "node", name, kind) for name, kind in node_keys.items()]
    for key, (name, kind) in zip(edge_keys, graph.move_attributes.items(), strict=True):
        keys.append((key, "edge", _as_xml(name), kind))
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for key, owner, name, kind in keys:
        file.write(f'<key id="{key}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
    file.write(f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n')
    for state, position, *values in graph.states:
        data = "".join(
            f'<data key="{name}">{value}</data>'
            for name, value in zip(node_keys, (position, state, *values), strict=True)
            if value is not None
        )
        file.write(f'<node id="{state if valid_ids else position}">{data}</node>\n')
    for source, target, data in _with_attributes(
        graph, edge_keys, '<data key="{}">{}</data>'.format, ""
    ):
        file.write(f'<edge source="{source}" target="{target}">{data}</edge>\n')
    file.write("</graph>\n</graphml>\n")


def _dot(file: TextIO, graph: Listing) -> None:
    graph = _escaped(graph, _as_dot)
    # DOT has no exponents, so only an integer may go without quotes.
    forms = [
        _dot_id(name) + ("={}" if kind == "int" else '="{}"')
        for name, kind in {"state_id": "string", **graph.attributes}.items()
    ]
    keyword, edge = ("digraph", "->") if graph.directed else ("graph", "--")
    file.write(f"{keyword} hopgraph {{\n")
    for state, position, *values in graph.states:
        pairs = zip(forms, (state, *values), strict=True)
        attributes = ", ".join(form.format(value) for form, value in pairs if value is not None)
        file.write(f'"{position}" [{attributes}];\n')

    def attribute(name: str, value: object) -> str:
        style = ", style=dashed" * ((name, value) == ("kind", "jump"))
        return f"{name}={_dot_id(str(value))}{style}"

    names = [_dot_id(_as_dot(name)) for name in graph.move_attributes]
    for source, target, listed in _with_attributes(graph, names, attribute, ", "):
        file.write(f'"{source}" {edge} "{target}"{listed and f" [{listed}]"};\n')
    file.write("}\n")


def _with_attributes(
    graph: Listing, names: list[str], write: Callable[[str, Any], str], between: str
) -> Records:
    """Each edge's ends, and the text for its attributes. Most edges share theirs with others."""

    @lru_cache(maxsize=1024)
    def text(*values: object) -> str:
        pairs = zip(names, values, strict=True)
        return between.join(write(name, each) for name, each in pairs if each not in (None, ""))

    return ((row[0], row[1], text(*row[-len(names) :])) for row in graph.moves)


def _as_dot(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _dot_id(name: str) -> str:
    return name if name.isidentifier() and name.lower() not in _DOT_KEYWORDS else f'"{name}"'


def _csv(file: TextIO, graph: Listing) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_cell, graph.move_columns))
    writer.writerows(_escaped(graph, as_cell).moves)


_WRITERS: dict[str, Writer] = {".graphml": _graphml, ".dot": _dot, ".gv": _dot, ".csv": _csv}
