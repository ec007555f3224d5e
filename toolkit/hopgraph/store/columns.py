"""Whole columns as arrays. One `group_concat` is several times as fast as a cursor over rows.

SQLite promises no order within an aggregate, and a user's index can change it. So each query also
fetches the key, and a run that did not come in key order is sorted here. An ORDER BY would need a
subquery, which allocates for every row, and then threads wait for each other inside SQLite.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import TypeVar

import numpy as np

from hopgraph.arrays import Adjacency, Array, Digraph, chunks, frozen, locate, offsets_of
from hopgraph.store import files, schema, trust
from hopgraph.store.reader import Store, among
from hopgraph.threads import Pool, cores

T = TypeVar("T")

_STATES_PER_QUERY = 1 << 12
_IN_RUN = "source BETWEEN ?1 AND ?2"
_PAIRS = "group_concat(source), group_concat(target)"
_COLUMNS = f"{_PAIRS}, group_concat(coalesce(move_kind, 0))"
_PACKED = f"""group_concat(
    (iif(target < {2**30}, target, -1) * (?2 - ?1 + 1) + source - ?1) * 4 + move_kind), ?1, ?2"""
"""An edge as one number, which is quicker to parse. It needs ids below 2^30, and four kinds.

A damaged target that is text would count as 0 in arithmetic, so it becomes -1, which is no state.
"""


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
    return np.flatnonzero(integers(store, "rim"))


def integers(store: Store, column: str) -> Array:
    """A column of `states`, with -1 for null."""
    return of_states(store, column)[0]


def of_states(store: Store, *names: str) -> list[Array]:
    """Columns of `states`, in the order of `ids`: `position` as text, others as `integers`."""
    mismatch = files.damaged(store.path, "a column does not match the states")

    def aggregate(name: str) -> str:
        if name == "position":
            return "json_group_array(position)"
        return f"group_concat(coalesce({name}, -1))"

    def parse(name: str, text: str) -> Array:
        if name == "position":
            return np.array(json.loads(text), object)
        return _parse(store, text)

    def in_order(keys: str | None, *texts: str) -> list[Array]:
        states, values = _parse(store, keys), list(map(parse, names, texts))
        if any(len(column) != len(states) for column in values):
            raise mismatch
        order = _ascending(states)
        return [column[order] for column in values]

    sql = f"""SELECT group_concat(id), {", ".join(map(aggregate, names))}
              FROM states NOT INDEXED WHERE id BETWEEN ? AND ?"""
    found = [np.concatenate(runs) for runs in zip(*_in_runs(store, sql, in_order), strict=True)]
    if len(found[0]) != len(ids(store)):
        raise mismatch
    return found


def edge_runs(store: Store, condition: str = "") -> Iterator[tuple[Array, Array]]:
    """Sources and targets as vertex numbers, in sorted runs. By default each edge comes once."""
    held, condition = ids(store), condition or schema.each_edge_once(store.info.rules)

    def vertices(*texts: str | None) -> tuple[Array, Array]:
        sources, targets = _vertices(store, held, *(_parse(store, text) for text in texts))
        order = _ascending(sources * len(held) + targets)
        return sources[order], targets[order]

    return _in_runs(store, f"SELECT {_PAIRS} FROM edges WHERE {_IN_RUN} AND {condition}", vertices)


def id_ranges(store: Store) -> list[tuple[int, int]]:
    """The first and last id of each run of states that is a good size for one query."""
    return [(part.item(0), part.item(-1)) for part in chunks(ids(store), _STATES_PER_QUERY)]


def ends_in(store: Store, sources: str, targets: str) -> tuple[Array, Array]:
    """The vertices for two lists of state ids between commas."""
    return _vertices(store, ids(store), _parse(store, sources), _parse(store, targets))


def move_runs(
    store: Store, states: list[int] | None, both_ways: bool = False
) -> Iterator[tuple[Array, Array, Array]]:
    """Runs of (sources, targets, kinds) for the edges among `states`, or with None among all.

    Each edge comes once, or if `both_ways` each row does. Its ends are indexes into the states.
    """
    held = ids(store) if states is None else np.array(states, np.int64)
    rules = store.info.rules
    is_small = 0 < len(rules.move_names) <= 4 and ids(store)[-1] < 2**30

    def select(values: str, condition: str) -> str:
        chosen = "1" if both_ways else schema.each_edge_once(rules)
        return f"SELECT {values} FROM edges WHERE {chosen} AND {condition}"

    def moves(sources: Array, targets: Array, kinds: Array) -> tuple[Array, Array, Array]:
        sources, targets = _vertices(store, held, sources, targets)
        order = _ascending(sources * len(held) + targets)
        return sources[order], targets[order], kinds[order]

    def of_columns(*texts: str | None) -> tuple[Array, Array, Array]:
        return moves(*(_parse(store, text) for text in texts))

    def of_packed(text: str | None, first: int, last: int) -> tuple[Array, Array, Array]:
        packed = _parse(store, text)
        targets, sources = np.divmod(packed >> 2, last - first + 1)
        return moves(sources + first, targets, packed.astype(np.int8) & 3)

    if states is None:
        values, convert = (_PACKED, of_packed) if is_small else (_COLUMNS, of_columns)
        return _in_runs(store, select(values, _IN_RUN), convert)
    if len(states) <= _STATES_PER_QUERY:
        sql = select(_COLUMNS, f"{among('source', states)} AND {among('+target', states)}")
        return iter([of_columns(*store.execute(sql, json.dumps(states)).fetchone())])
    # For many states, it is quicker to read every edge on all cores than to look each one up.
    index = locate(held, ids(store))
    return (
        (index[sources[kept]], index[targets[kept]], kinds[kept])
        for sources, targets, kinds in move_runs(store, None, both_ways)
        for kept in [np.minimum(index[sources], index[targets]) >= 0]
    )


def _vertices(store: Store, held: Array, sources: Array, targets: Array) -> tuple[Array, Array]:
    """The ends of some edges, as indexes into `held`."""
    sources, targets = locate(held, sources), locate(held, targets)
    if len(sources) != len(targets) or min(sources.min(initial=0), targets.min(initial=0)) < 0:
        raise files.damaged(store.path, "an edge leads to a state that is not held")
    return sources, targets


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
        (text,) = store.execute("SELECT group_concat(id) FROM states NOT INDEXED").fetchone()
        found = _parse(store, text)
        found = found[_ascending(found)]
    limit = model.id_limit if (model := store.info.rules.model) else count
    in_range = len(found) and found[0] >= 0 and found[-1] < limit
    if not in_range or (np.diff(found) <= 0).any():
        raise files.damaged(store.path, "its states do not fit its rules")
    return frozen(found)


def _adjacency(store: Store) -> Adjacency:
    degrees, rows = np.zeros(len(ids(store)), np.int64), []
    for sources, targets in edge_runs(store, "1"):
        np.add.at(degrees, sources, 1)
        rows.append(targets.astype(np.uint32))
    return Adjacency(offsets_of(degrees), np.concatenate(rows))


def _digraph(store: Store) -> Digraph:
    forward = adjacency(store)
    return Digraph(forward, forward.transposed() if store.info.directed else forward)


def _in_runs(store: Store, sql: str, convert: Callable[..., T]) -> Iterator[T]:
    """Run a one-row query for each range of ids, on all cores, and convert its values."""
    parts = id_ranges(store)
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
