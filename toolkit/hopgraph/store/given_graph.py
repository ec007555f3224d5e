"""The rows for a graph that was given as a list of edges."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from hopgraph.arrays import Adjacency, Array, chunks, distinct, locate
from hopgraph.edge_lists.edge_list import EdgeList
from hopgraph.errors import InputError
from hopgraph.space.space import Space
from hopgraph.store import columns
from hopgraph.store.listed import Listed, numbered
from hopgraph.store.reader import Store
from hopgraph.wording import quoted

_AFRESH = "use another file, or start afresh with `replace`"


def region_of(given: EdgeList, rules: Space, known: Mapping[str, int]) -> Listed:
    """Vertices that are `known` by name keep their ids."""
    if lost := next((name for name in known if name not in given.numbers), None):
        raise InputError(f"the database has {quoted(lost)}, and these edges do not; {_AFRESH}")
    texts = list(given.numbers)
    ids = numbered(texts, known).astype(np.uint32)
    ends = np.frombuffer(given.ends, np.uint32).reshape(-1, 2)
    ends = ids[ends] if known else ends
    lines = np.arange(len(ends)) if given.columns else _beyond_edges(ends, given.directed)
    pairs = ends[ends[:, 0] != ends[:, 1]]
    both_ways = (pairs, pairs[:, ::-1])
    graph = Adjacency.of_edges(len(texts), *(pairs.T if given.directed else both_ways))
    by_id, depths = np.array(texts, object)[np.argsort(ids)], np.full(len(texts), -1, np.int8)
    rows = _rows(given, ends, lines)
    return Listed(rules, by_id, graph, graph.degrees, depths, rows, list(given.columns))


def require_kept(store: Store, region: Listed, path: Path) -> None:
    """Refuse a list that lacks one of the stored edges."""
    keys = region.graph.sources.astype(np.int64) << 32 | region.graph.targets
    with store.snapshot():
        for sources, targets, _ in columns.edge_runs(store):
            old = sources.astype(np.int64) << 32 | targets
            for lost in old[locate(keys, old) < 0][:1].tolist():
                a, b = (quoted(region.texts[each]) for each in divmod(lost, 1 << 32))
                raise InputError(
                    f"{path} has an edge from {a} to {b}, and this list does not; to drop it and "
                    "keep your own tables, add `repair`"
                )


def _beyond_edges(ends: Array, directed: bool) -> Array:
    """The rows that `edges` does not hold: loops, and pairs that an earlier row has."""
    sources, targets = ends.T if directed else (ends.min(axis=1), ends.max(axis=1))
    keys = sources.astype(np.int64) << 32 | targets
    ordered = np.sort(keys)
    twice = distinct(ordered[1:][ordered[1:] == ordered[:-1]])
    is_repeated = (locate(twice, part) >= 0 for part in chunks(keys, 1 << 20))
    repeated = np.flatnonzero(np.concatenate([np.zeros(0, bool), *is_repeated]))
    _, first = np.unique(keys[repeated], return_index=True)
    return np.union1d(np.delete(repeated, first), np.flatnonzero(sources == targets))


def _rows(given: EdgeList, ends: Array, lines: Array) -> Iterator[Array]:
    """Runs of source, target, row number and values, in key order. Undirected rows come twice."""
    pairs = ends[lines]
    if not given.directed:
        is_two_way = pairs[:, 0] != pairs[:, 1]
        pairs = np.concatenate([pairs, pairs[is_two_way, ::-1]])
        lines = np.concatenate([lines, lines[is_two_way]])
    for run in chunks(np.lexsort((lines, pairs[:, 1], pairs[:, 0])), 1 << 16):
        rows = np.empty((len(run), 3 + len(given.columns)), object)
        rows[:, :2], rows[:, 2] = pairs[run], lines[run] + 1
        for at, column in enumerate(given.columns.values(), 3):
            rows[:, at] = list(map(column.__getitem__, lines[run].tolist()))
        yield rows
