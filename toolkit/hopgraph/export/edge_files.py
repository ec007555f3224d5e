"""Writing the edges as Parquet, or as the arrays that graph learning libraries take."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from hopgraph.export import table_files
from hopgraph.export.formats import Export, Listing
from hopgraph.export.subgraph import Subgraph
from hopgraph.writing import replacing

_EDGES_PER_RUN = 1 << 16
_TYPES = {"long": int, "double": float, "string": str}


def write_parquet(path: Path, graph: Listing) -> Export:
    """The table that CSV gets."""
    types: dict[str, type] = dict.fromkeys(graph.move_columns, int) | {"source": str, "target": str}
    types |= {name: _TYPES[kind] for name, kind in graph.move_attributes.items()}
    rows, edges = iter(graph.moves), 0

    def runs() -> Iterator[table_files.Run]:
        nonlocal edges
        while run := list(islice(rows, _EDGES_PER_RUN)):
            edges += len(run)
            yield dict(zip(types, zip(*run, strict=True), strict=True))

    with replacing(path) as file:
        table_files.write_parquet(file, types, runs(), None)
    return Export(path, graph.size, edges)


def write_npz(path: Path, graph: Subgraph) -> Export:
    """A vertex is a row of the table of states. An undirected edge comes in both directions."""
    runs = [(np.zeros(0, np.int64),) * 3, *graph.edge_runs(both_ways=True)]
    sources, targets, kinds = zip(*runs, strict=True)
    edge_index = np.empty((2, sum(map(len, sources))), np.int64)
    np.concatenate(sources, out=edge_index[0])
    np.concatenate(targets, out=edge_index[1])
    arrays = {"edge_index": edge_index, "state_id": graph.ids}
    if any(graph.move_names):
        arrays |= {"edge_type": np.concatenate(kinds), "kinds": np.array(graph.move_names)}
    for name, values in graph.given_values(both_ways=True, typed=True).items():
        key = f"edge_{name}"
        while key in arrays:
            key += "_"
        arrays[key] = _array(values, graph.given_types[name])
    with replacing(path) as file:
        np.savez(file.buffer, **arrays)  # type: ignore[arg-type]
    edges = edge_index.shape[1] if graph.directed else int((edge_index[0] <= edge_index[1]).sum())
    return Export(path, graph.size, edges)


def _array(values: Sequence[Any], kind: str) -> Any:
    """No integer is free to stand for null, so a column that has one becomes reals, with NaN."""
    if kind == "string":
        return np.array([each or "" for each in values], str)
    return np.array(values, float if None in values else _TYPES[kind])
