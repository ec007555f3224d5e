"""The stored graph, or a part of it, as a file. States are named by their canonical text."""

from pathlib import Path

from hopgraph.errors import InputError
from hopgraph.export import formats
from hopgraph.export.formats import Export
from hopgraph.export.subgraph import Choice, Subgraph
from hopgraph.store.reader import Store


def require_apart(store: Store, path: Path) -> None:
    if path.exists() and path.samefile(store.file):
        raise InputError(f"{path} is the database itself")  # opening it would drop SQLite's lock


def export(store: Store, path: Path, choice: Choice, valid_ids: bool) -> Export:
    require_apart(store, path)
    if path.suffix.lower() in (".parquet", ".npz"):
        raise InputError(f"a {path.suffix} file holds a row for each state, so it needs `states`")
    writer = formats.writer_for(path, valid_ids)
    graph = Subgraph(store, choice)
    moves: formats.Records
    has_board = store.info.rules.model is not None
    if choice.quotient or not has_board:  # an edge between classes has no squares either
        moves, columns = _edges(graph, valid_ids), ["source", "target", "kind"]
    else:
        moves = store.moves_among(graph.states, "id" if valid_ids else "position")
        columns = list(formats.MOVE_COLUMNS)
    listing = formats.Listing(graph.size, graph.types, graph.rows(), moves, columns, graph.directed)
    return formats.write(path, writer, listing._replace(has_free_text=not has_board))


def _edges(graph: Subgraph, valid_ids: bool) -> formats.Records:
    names = [state if valid_ids else position for state, position, *_ in graph.rows()]
    for sources, targets, kinds in graph.edge_runs():
        for source, target, kind in zip(sources.tolist(), targets.tolist(), kinds, strict=True):
            yield names[source], names[target], graph.move_names[kind]
