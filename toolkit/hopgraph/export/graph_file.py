"""The stored graph, or a part of it, as a file. States are named by their canonical text."""

from pathlib import Path

from hopgraph.errors import InputError
from hopgraph.export import formats
from hopgraph.export.formats import Export
from hopgraph.export.subgraph import Choice, Subgraph
from hopgraph.store.reader import Store

_FOR_ARRAYS = (".parquet", ".npz")


def require_apart(store: Store, path: Path) -> None:
    if path.exists() and path.samefile(store.file):
        raise InputError(f"{path} is the database itself")  # opening it would drop SQLite's lock


def export(store: Store, path: Path, choice: Choice, valid_ids: bool) -> Export:
    require_apart(store, path)
    suffix = path.suffix.lower()
    if suffix not in _FOR_ARRAYS:
        writer = formats.writer_for(path, valid_ids, _FOR_ARRAYS)
        return formats.write(path, writer, _listing(store, Subgraph(store, choice), valid_ids))
    from hopgraph.export import edge_files, table_files

    if valid_ids:
        raise InputError("`valid_ids` goes with a .graphml file")
    table_files.writer_for(path)  # fails early, if the file cannot be written
    graph = Subgraph(store, choice)
    if suffix == ".npz":
        return edge_files.write_npz(path, graph)
    return edge_files.write_parquet(path, _listing(store, graph, False))


def _listing(store: Store, graph: Subgraph, valid_ids: bool) -> formats.Listing:
    has_board = store.info.rules.model is not None
    listing = formats.Listing(
        graph.size,
        graph.types,
        graph.rows(),
        (),
        directed=graph.directed,
        has_free_text=not has_board,
    )
    if has_board and not graph.is_quotient:  # an edge between classes has no squares
        moves = store.moves_among(graph.states, "id" if valid_ids else "position")
        return listing._replace(moves=moves)
    attributes = graph.given_types or listing.move_attributes
    return listing._replace(
        moves=_edges(graph, valid_ids),
        move_columns=["source", "target", *attributes],
        move_attributes=attributes,
    )


def _edges(graph: Subgraph, valid_ids: bool) -> formats.Records:
    names = [state if valid_ids else position for state, position, *_ in graph.rows()]
    given = zip(*graph.given_values(typed=True).values(), strict=True)
    for sources, targets, kinds in graph.edge_runs():
        for source, target, kind in zip(sources.tolist(), targets.tolist(), kinds, strict=True):
            values = next(given) if graph.given_types else [graph.move_names[kind] or None]
            yield names[source], names[target], *values
