"""Whole columns as arrays. One `group_concat` is several times as fast as a cursor over rows."""

import sqlite3
from collections.abc import Iterator
from queue import SimpleQueue

import numpy as np

from hopgraph.arrays import Adjacency, Array, chunks, frozen, locate, offsets_of
from hopgraph.kernels.pool import Pool, cores
from hopgraph.store import files
from hopgraph.store.reader import Store

_STATES_PER_QUERY = 1 << 15


def ids(store: Store) -> Array:
    """The held states, ascending. A state's index here is its vertex number."""
    return store.cached(_ids)


def adjacency(store: Store) -> Adjacency:
    return store.cached(_adjacency)


def integers(store: Store, column: str) -> Array:
    """A column of `states`, with -1 for null."""
    return np.concatenate(
        [_parse(store, text) for text in _joined(store, f"coalesce({column}, -1)")]
    )


def positions(store: Store) -> list[str]:
    return [position for text in _joined(store, "position") for position in text.split(",")]


def edge_list(store: Store) -> tuple[Array, Array]:
    """The lower and the higher vertex of each edge."""
    upward = _read_adjacency(store, "AND target > states.id")
    return np.repeat(np.arange(upward.vertices), upward.degrees), upward.targets


def _ids(store: Store) -> Array:
    # With no index to tempt it, SQLite scans the table, and so joins the values in order of id.
    (text,) = store.execute("SELECT group_concat(id) FROM states NOT INDEXED").fetchone()
    found = _parse(store, text)
    if len(found) == 0 or found[0] < 0 or found[-1] >= store.info.rules.states:
        raise files.damaged(store.path, "its states do not fit its rules")
    return frozen(found)


def _adjacency(store: Store) -> Adjacency:
    return _read_adjacency(store, "")


def _read_adjacency(store: Store, condition: str) -> Adjacency:
    # Each state's targets are followed by -1, which spares reading the source of every row.
    row = f"(SELECT group_concat(target) FROM edges WHERE source = states.id {condition})"
    degrees, targets = [], []
    for text in _joined(store, f"coalesce({row} || ',-1', '-1')"):
        values = _parse(store, text)
        is_end = values == -1
        degrees.append(np.diff(np.flatnonzero(is_end), prepend=-1) - 1)
        vertices = locate(ids(store), values[~is_end])
        if (vertices < 0).any():
            raise files.damaged(store.path, "an edge leads to a state that is not held")
        targets.append(vertices.astype(np.uint32))
    graph = Adjacency(offsets_of(np.concatenate(degrees)), np.concatenate(targets))
    if graph.vertices != len(ids(store)):
        raise files.damaged(store.path, "an edge leads to a state that is not held")
    return graph


def _joined(store: Store, expression: str) -> Iterator[str]:
    """An expression's values over all states, joined by commas, in runs read on all cores."""
    sql = f"SELECT group_concat({expression}) FROM states NOT INDEXED WHERE id BETWEEN ? AND ?"
    parts = list(chunks(ids(store), _STATES_PER_QUERY))
    idle = SimpleQueue[sqlite3.Connection]()

    def read(part: Array) -> str:
        connection = idle.get()
        try:
            return str(connection.execute(sql, (part.item(0), part.item(-1))).fetchone()[0])
        finally:
            idle.put(connection)

    with store.connections(min(cores(), len(parts))) as connections, Pool(len(connections)) as pool:
        for connection in connections:
            idle.put(connection)
        yield from pool.map(read, parts)


def _parse(store: Store, text: str | None) -> Array:
    try:
        return np.fromstring(text or "", np.int64, sep=",")
    except ValueError:
        raise files.damaged(store.path, "a column of integers holds something else") from None
