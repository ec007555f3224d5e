"""Whole columns as arrays. One aggregate into text is several times as fast as a cursor over rows.

SQLite promises no order within an aggregate, and a user's index can change it. So each query also
fetches the key, and a run that did not come in key order is sorted here. An ORDER BY would need a
subquery, which allocates for every row, and then threads wait for each other inside SQLite.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np

from hopgraph.arrays import Adjacency, Array, Digraph, chunks, frozen, locate, offsets_of
from hopgraph.store import files, schema, trust
from hopgraph.store.reader import Store, among
from hopgraph.threads import Pool, cores

T = TypeVar("T")

_STATES_PER_QUERY = 1 << 12
# Seeking past each state's lower neighbours is quicker than reading them to test `source < target`.
_HIGHER_TARGETS = """FROM (SELECT id AS hopgraph_id FROM states WHERE id BETWEEN ?1 AND ?2)
                     CROSS JOIN edges ON source = hopgraph_id AND target > hopgraph_id"""

EdgeRun = tuple[Array, Array, Array]
"""The sources, targets and kinds of some edges. The ends are vertex numbers, in ascending order."""


def ids(store: Store) -> Array:
    """The held states, ascending. A state's index here is its vertex number."""
    return store.cached(_ids)


def adjacency(store: Store) -> Adjacency:
    """Each vertex's successors."""
    return store.cached(_adjacency)


def digraph(store: Store) -> Digraph:
    """The `forward` and the `backward` adjacency, which are one object if undirected."""
    return store.cached(_digraph)


def rim(store: Store) -> Array:
    """The vertices that have a move to a state that is not held."""
    return store.cached(_rim)


def integers(store: Store, column: str) -> Array:
    """A column of `states` in the order of `ids`, with -1 for null."""
    runs = _state_runs(
        store, [column], lambda text: _parse(store, text[1:-1].replace("null", "-1"))
    )
    return np.concatenate([values[order] for (values,), order in runs])


def lists(store: Store, names: list[str]) -> list[list[Any]]:
    """Columns of `states` in the order of `ids`, as Python's own values."""
    found: list[list[Any]] = [[] for _ in names]
    for run, order in _state_runs(store, names, json.loads):
        for column, values in zip(found, run, strict=True):
            column += values if isinstance(order, slice) else map(values.__getitem__, order)
    return found


def _state_runs(
    store: Store, names: list[str], parse: Callable[[str], T]
) -> Iterator[tuple[list[T], Array | slice]]:
    """For each run of states: its columns, parsed from JSON, and the index that sorts them."""

    def parsed(keys: str, *texts: str) -> tuple[Array, list[T]]:
        return _parse(store, keys[1:-1]), list(map(parse, texts))

    arrays = ", ".join(f"json_group_array({name})" for name in ["id", *names])
    sql = f"SELECT {arrays} FROM states NOT INDEXED WHERE id BETWEEN ? AND ?"
    expected = chunks(ids(store), _STATES_PER_QUERY)
    for (states, values), held in zip(_in_runs(store, sql, parsed), expected, strict=True):
        if len(states) != len(held):
            raise files.damaged(store.path, "a column does not match the states")
        yield values, _ascending(states)


def id_ranges(store: Store) -> list[tuple[int, int]]:
    """The first and last id of each run of states that is a good size for one query."""
    return [(part.item(0), part.item(-1)) for part in chunks(ids(store), _STATES_PER_QUERY)]


def ends_in(store: Store, sources: str, targets: str) -> tuple[Array, Array]:
    """The vertices for two lists of state ids between commas."""
    return vertices(store, ids(store), _parse(store, sources), _parse(store, targets))


def edge_runs(
    store: Store, *, both_ways: bool = False, with_kinds: bool = False
) -> Iterator[EdgeRun]:
    """Each edge once, or if `both_ways` each row of `edges`. Without kinds, every kind is 0.

    Where they fit in 63 bits, SQLite packs an edge's three numbers into one, which is quicker to
    write and to parse.
    """
    held, rules = ids(store), store.info.rules
    kinds = len(rules.move_names) if with_kinds else 0
    kind, is_halved = "move_kind" if kinds else "0", not (both_ways or rules.directed)
    rows = _HIGHER_TARGETS if is_halved else "FROM edges WHERE source BETWEEN ?1 AND ?2"
    kind_bits = max(kinds - 1, 0).bit_length()
    source_bits = max(last - first for first, last in id_ranges(store)).bit_length()
    if held.item(-1).bit_length() + source_bits + kind_bits > 62:
        return _in_runs(store, f"{_three_lists(kind)} {rows}", partial(_from_lists, store, held))

    def unpacked(text: str | None, first: int) -> EdgeRun:
        packed = _parse(store, text)
        ends = (packed >> kind_bits) - first
        sources, targets = (ends & (1 << source_bits) - 1) + first, ends >> source_bits
        if is_halved and (targets <= sources).any():
            raise files.damaged(store.path, "an edge's target is no state id")
        of_edge = (packed & (1 << kind_bits) - 1).astype(np.min_scalar_type(kinds))
        return _sorted(store, held, sources, targets, of_edge)

    # Arithmetic takes a damaged target that is text for 0. `unpacked` notices that where a target
    # must exceed its source. Elsewhere the text becomes -1, which is no state.
    guarded = f"iif(target < {2**62}, target, -1)"
    source, target = ("hopgraph_id", "target") if is_halved else ("source", guarded)
    number = f"{target} * {1 << source_bits} + {source}"
    number = f"({number}) * {1 << kind_bits} + move_kind" if kind_bits else number
    return _in_runs(store, f"SELECT group_concat({number}), ?1 {rows}", unpacked)


def edges_among(store: Store, states: list[int], *, both_ways: bool) -> Iterator[EdgeRun]:
    """As `edge_runs` with kinds, for the edges among some states. The ends index `states`."""
    chosen = np.array(states, np.int64)
    if len(states) <= _STATES_PER_QUERY:
        sql = f"""{_three_lists("coalesce(move_kind, 0)")} FROM edges
                  WHERE {"1" if both_ways else schema.each_edge_once(store.info.rules)}
                    AND {among("source", states)} AND {among("+target", states)}"""
        yield _from_lists(store, chosen, *store.execute(sql, json.dumps(states)).fetchone())
        return
    # For many states, it is quicker to read every edge on all cores than to look each one up.
    index = locate(chosen, ids(store))
    for sources, targets, kinds in edge_runs(store, both_ways=both_ways, with_kinds=True):
        kept = np.minimum(index[sources], index[targets]) >= 0
        yield index[sources[kept]], index[targets[kept]], kinds[kept]


def vertices(store: Store, held: Array, sources: Array, targets: Array) -> tuple[Array, Array]:
    """The ends of some edges, as indexes into `held`."""
    sources, targets = locate(held, sources), locate(held, targets)
    if len(sources) != len(targets) or min(sources.min(initial=0), targets.min(initial=0)) < 0:
        raise files.damaged(store.path, "an edge leads to a state that is not held")
    return sources, targets


def _three_lists(kind: str) -> str:
    return f"SELECT group_concat(source), group_concat(target), group_concat({kind})"


def _from_lists(store: Store, held: Array, *texts: str | None) -> EdgeRun:
    return _sorted(store, held, *(_parse(store, text) for text in texts))


def _sorted(store: Store, held: Array, sources: Array, targets: Array, kinds: Array) -> EdgeRun:
    sources, targets = vertices(store, held, sources, targets)
    order = _ascending(sources * len(held) + targets)
    return sources[order], targets[order], kinds[order]


def _ascending(keys: Array) -> Array | slice:
    """The index that sorts the keys. It copies nothing if they are sorted already."""
    return np.argsort(keys) if (keys[1:] < keys[:-1]).any() else slice(None)


def _ids(store: Store) -> Array:
    trust.require_sound(store)  # every column is read by way of these
    # Each of these is quick alone, but in one SELECT they would need a scan.
    count, least, greatest = store.execute(
        """SELECT (SELECT count(*) FROM states),
                  (SELECT min(id) FROM states), (SELECT max(id) FROM states)"""
    ).fetchone()
    if (least, greatest) == (0, count - 1):
        found = np.arange(count, dtype=np.int64)
    else:
        (text,) = store.execute("SELECT json_group_array(id) FROM states NOT INDEXED").fetchone()
        found = _parse(store, text[1:-1])
        found = found[_ascending(found)]
    limit = model.id_limit if (model := store.info.rules.model) else count
    in_range = len(found) and found[0] >= 0 and found[-1] < limit
    if not in_range or (np.diff(found) <= 0).any():
        raise files.damaged(store.path, "its states do not fit its rules")
    return frozen(found)


def _rim(store: Store) -> Array:
    return frozen(np.flatnonzero(integers(store, "rim") if store.info.rim else []))


def _adjacency(store: Store) -> Adjacency:
    degrees, rows = np.zeros(len(ids(store)), np.int64), []
    for sources, targets, _ in edge_runs(store, both_ways=True):
        np.add.at(degrees, sources, 1)
        rows.append(targets.astype(np.uint32))
    return Adjacency(offsets_of(degrees), np.concatenate(rows))


def _digraph(store: Store) -> Digraph:
    forward = adjacency(store)
    return Digraph(forward, forward.transposed() if store.info.directed else forward)


def _in_runs(store: Store, sql: str, convert: Callable[..., T]) -> Iterator[T]:
    """Run a one-row query for each range of ids, on all cores, and convert its values."""
    parts = id_ranges(store)
    if len(parts) == 1:  # starting a thread would take longer than the query
        yield convert(*store.execute(sql, *parts[0]).fetchone())
        return
    idle = SimpleQueue[sqlite3.Connection]()

    def read(part: tuple[int, int]) -> T:
        connection = idle.get()
        try:
            return convert(*connection.execute(sql, part).fetchone())
        finally:
            idle.put(connection)

    with store.connections(min(cores(), len(parts))) as connections, Pool(len(connections)) as pool:
        for connection in connections:
            idle.put(connection)
        yield from pool.map(read, parts)


def _parse(store: Store, text: str | None) -> Array:
    """Integers between commas.

    At anything else, numpy 2.0 only warns and returns what it has read, even half a value. So a
    last value is appended, which it reaches only if all the others are whole.
    """
    if not text:
        return np.zeros(0, np.int64)
    with suppress(ValueError, DeprecationWarning):
        values = np.fromstring(text + ",0", np.int64, sep=",")
        if len(values) == text.count(",") + 2:
            return values[:-1]
    raise files.damaged(store.path, "a column of integers holds something else")
