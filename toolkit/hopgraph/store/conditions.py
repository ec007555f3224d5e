"""Users' conditions in SQL, and the part of the stored graph that they allow.

numpy is imported only to read every move, so that a short search starts quickly.
"""

from __future__ import annotations

import json
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from hopgraph.errors import InputError, faults_under
from hopgraph.store import formats, trust
from hopgraph.store.reader import Store

if TYPE_CHECKING:
    from hopgraph.arrays import Adjacency, Array

Fetch = Callable[..., Iterator[tuple[Any, ...]]]
"""Streams the rows of a statement with these parameters, on the connection for users' SQL."""

_ID_AND_LITERAL = re.compile(
    r"\b(source|target|id)\s*(?:[!=]?=|<>|is\s+(?:not\s+)?|(?:not\s+)?in\s*\()\s*('[^']*'|\d+\b)",
    re.IGNORECASE,
)
_SECONDS_TO_START, _SECONDS_PER_EDGE = 0.3, 1e-6  # about what it costs to read every move

# One statement reads all the runs of sources, so that SQLite evaluates a user's subquery once.
# LIMIT keeps the inner query apart from the aggregate, which lets SQLite skip the view's unused
# joins. `quote` writes every digit of a real, and a cost that is no number becomes -1.
_EVERY_MOVE = """
    SELECT (
        SELECT coalesce(group_concat(source), '') || ';' || coalesce(group_concat(target), '')
               || ';' || coalesce(group_concat(
                   CASE typeof(cost) WHEN 'integer' THEN cost WHEN 'real' THEN quote(cost)
                   ELSE -1 END), '')
        FROM (SELECT moves.source, moves.target, {cost} AS cost FROM {moves} AS moves
              WHERE moves.source BETWEEN hopgraph_first AND hopgraph_last AND {only} LIMIT -1))
    FROM (SELECT value ->> 0 AS hopgraph_first, value ->> 1 AS hopgraph_last FROM json_each(?))"""

_SOME_MOVES = """
    SELECT hopgraph_near, hopgraph_far
    FROM (SELECT edges.{near} AS hopgraph_near, edges.{far} AS hopgraph_far
          FROM json_each(?) AS asked CROSS JOIN main.edges ON edges.{near} = asked.value)
    CROSS JOIN {moves} AS moves ON moves.source = {source} AND moves.target = {target}
    WHERE {only}"""

# In a puzzle, the view `moves` has one row for moves that share a result, with the first kind.
# These are the rows that the other kinds would have.
_OTHER_KINDS = """(
    SELECT other.source, other.target, edge.from_row, edge.from_col, edge.to_row, edge.to_col,
           (SELECT name FROM main.hopgraph_move_kinds WHERE id = other.hopgraph_row) AS kind
    FROM main.hopgraph_rows AS other
    CROSS JOIN main.moves AS edge ON edge.source = other.source AND edge.target = other.target)"""
_MOST_KINDS_SHOWN = 12


class Conditions(NamedTuple):
    """`avoid` is SQL on `states`, and the others are SQL on `moves`."""

    only: str | None = None
    avoid: str | None = None
    cost: str | None = None

    @property
    def given(self) -> dict[str, str]:
        return {name: text for name, text in self._asdict().items() if text is not None}


def states_where(fetch: Fetch, name: str, condition: str) -> list[int]:
    """The ids of the states that meet the condition, which is the argument of this `name`."""
    sql = f"SELECT states.id FROM main.states AS states WHERE {_checked(fetch, name, condition)}"
    with faults_under(f"`{name}`"):
        return [state for (state,) in fetch(sql) if isinstance(state, int)]


def _checked(fetch: Fetch, name: str, text: object) -> str:
    """The user's SQL in brackets, once SQLite has compiled it alone. A newline ends any comment."""
    table = "moves" if name in ("only", "cost") else "states"
    if not isinstance(text, str) or not text.strip():
        what = "expression" if name == "cost" else "condition"
        raise InputError(f"`{name}` takes a SQL {what} on {table}, not {text!r}")
    bracketed = f"({text.rstrip().rstrip(';')}\n)"
    try:
        list(fetch(f"SELECT 1 FROM main.{table} AS {table} WHERE {bracketed} LIMIT 0"))
    except InputError as error:
        names = fetch("SELECT name FROM pragma_table_xinfo(?, 'main')", table)
        usable = ", ".join(column for (column,) in names)
        raise InputError(f"`{name}`: {error}; the columns of {table} are {usable}") from None
    for column, literal in _ID_AND_LITERAL.findall(text):
        value = literal.strip("'")
        if not value.isdecimal() or list(
            fetch("SELECT 1 FROM main.states WHERE position = ?", value)
        ):
            raise InputError(
                f"`{name}`: {column} is a state id, and {literal} is a name; compare "
                f"position({column}) with '{value}', or for an id write {column} + 0"
            )
    return bracketed


def _has_other_kinds(store: Store) -> bool:
    """Whether some edge of a puzzle stands for moves of several kinds."""
    rules = store.info.rules
    if "hopgraph_rows" not in formats.lacking(store.info.format_version):
        return bool(rules.move_names and store.execute("SELECT 1 FROM hopgraph_rows").fetchone())
    if rules.model and rules.model.coinciding_kinds():
        raise InputError(
            f"moves of two kinds may have one result here, and the format of {store.path} keeps "
            "only the first kind; upgrade it with `hopgraph build --repair`"
        )
    return False


class Allowed:
    """The stored moves that meet `only`, and enter no state that meets `avoid`.

    It is valid until the file changes. A condition may allow a move and forbid its reverse, so
    this graph is directed even if the stored one is not.
    """

    def __init__(self, store: Store, fetch: Fetch, conditions: Conditions) -> None:
        trust.require_sound(store)
        self._store, self._fetch, self.conditions = store, fetch, conditions
        only, avoid, cost = conditions
        # Inside `iif`, the condition cannot lead SQLite away from the index on the ends.
        self._only = "1" if only is None else f"iif({_checked(fetch, 'only', only)}, 1, 0)"
        self._cost = "0" if cost is None else _checked(fetch, "cost", cost)
        self.avoided = set(() if avoid is None else states_where(fetch, "avoid", avoid))
        self._seconds_left = _SECONDS_TO_START + _SECONDS_PER_EDGE * store.info.edges
        self._tables = ["main.moves"]
        if "kind" in (self._only + self._cost).lower() and _has_other_kinds(store):
            self._tables.append(_OTHER_KINDS)

    def require_some_move(self) -> None:
        """Refuse an `only` that no move meets, as it is likely a slip. This may scan every move."""
        if self.conditions.only is not None and not self._has_a_move:
            names = self._store.info.rules.move_names
            kinds = ", ".join(map(repr, names[:_MOST_KINDS_SHOWN]))
            kinds += ", ..." * (len(names) > _MOST_KINDS_SHOWN)
            hint = f"; the rules' kinds of move are {kinds}" * bool(names)
            raise InputError(f"`only`: no stored move meets this condition{hint}")

    @cached_property
    def _has_a_move(self) -> bool:
        with self._faults_named():
            return any(
                list(self._fetch(f"SELECT 1 FROM {table} AS moves WHERE {self._only} LIMIT 1"))
                for table in self._tables
            )

    def neighbours(self, states: list[int], backward: bool) -> dict[int, list[int]]:
        """Each held state's allowed successors, ascending, or if `backward` its predecessors."""
        if backward:
            entered = [state for state in states if state not in self.avoided]
            return {state: [] for state in states} | self._meeting_only(entered, True)
        return {
            state: [each for each in found if each not in self.avoided]
            for state, found in self._meeting_only(states, False).items()
        }

    def kinds_along(self, path: list[int]) -> tuple[str, ...]:
        """The cheapest allowed kind for each move, or nothing if no edge has several."""
        if len(self._tables) == 1:
            return ()
        sql = " UNION ALL ".join(
            f"""SELECT kind, {self._cost} FROM {table} AS moves
                WHERE (moves.source, moves.target) = (?1, ?2) AND {self._only}"""
            for table in self._tables
        )
        with self._faults_named():
            return tuple(
                min(self._fetch(sql, *ends), key=lambda row: row[1])[0] for ends in pairwise(path)
            )

    def adjacency(self, backward: bool) -> Adjacency:
        """Each vertex's allowed successors, or if `backward` its predecessors."""
        return self._backward if backward else self._forward

    @cached_property
    def _forward(self) -> Adjacency:
        from hopgraph.arrays import Adjacency

        sources, targets, _ = self.moves()
        return Adjacency.of_edges(self._store.info.states, sources, targets)

    @cached_property
    def _backward(self) -> Adjacency:
        return self._forward.transposed()

    def moves(self) -> tuple[Array, Array, Array]:
        """The source vertex, the target vertex and the cost of every allowed move."""
        import numpy as np

        from hopgraph.store import columns

        ids = columns.ids(self._store)
        is_open = ~np.isin(ids, list(self.avoided))
        parts = []
        for sources, targets, costs in self._runs():
            kept = is_open[targets]
            for at in np.flatnonzero(kept & ~((costs >= 0) & (costs < np.inf)))[:1]:
                raise self._bad_cost(ids.item(sources[at]), ids.item(targets[at]))
            parts.append(
                (sources[kept].astype(np.uint32), targets[kept].astype(np.uint32), costs[kept])
            )
        sources, targets, costs = map(np.concatenate, zip(*parts, strict=True))
        return sources, targets, costs

    def _runs(self) -> Iterator[tuple[Array, Array, Array]]:
        import numpy as np

        from hopgraph.store import columns

        store = self._store
        if by_kind := self._by_kind():  # no SQL need then run for each move, and all cores can read
            is_allowed, of_kind = map(np.array, zip(*by_kind, strict=True))
            for sources, targets, kinds in columns.edge_runs(
                store, both_ways=True, with_kinds=True
            ):
                kept = slice(None) if is_allowed.all() else is_allowed[kinds] > 0
                yield sources[kept], targets[kept], of_kind[kinds[kept]]
            return
        with self._faults_named():
            for table in self._tables:
                sql = _EVERY_MOVE.format(moves=table, only=self._only, cost=self._cost)
                for (texts,) in self._fetch(sql, json.dumps(columns.id_ranges(store))):
                    *ends, costs = texts.split(";")
                    kind = float if "." in costs or "Inf" in costs else np.int64
                    yield *columns.ends_in(store, *ends), np.fromstring(costs, kind, sep=",")

    def _by_kind(self) -> list[tuple[int, float]] | None:
        """Whether each kind of move is allowed, and its cost, if these depend on nothing else.

        SQLite decides that: a generated column may use no other column than its table's, no
        subquery and no `random()`. But it would take an unknown name in double quotes for text.
        """
        names, sql = self._store.info.rules.move_names, self._only + self._cost
        # A list of edges has no `move_kind`, and a puzzle's edge may stand for several kinds.
        has_one_kind_each = names and len(self._tables) == 1
        if '"' in sql or (not has_one_kind_each and self.conditions.given.keys() - {"avoid"}):
            return None
        with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.Error):
            db.execute(
                f"""CREATE TABLE moves (kind TEXT, hopgraph_only AS ({self._only}),
                                        hopgraph_cost AS ({self._cost}))"""
            )
            db.executemany("INSERT INTO moves VALUES (?)", zip(names or [""]))
            rows = db.execute("SELECT hopgraph_only, hopgraph_cost FROM moves ORDER BY rowid")
            return [(only, cost if isinstance(cost, int | float) else -1) for only, cost in rows]
        return None

    def _meeting_only(self, states: list[int], backward: bool) -> dict[int, list[int]]:
        """Ask SQLite about these states alone, until that has cost as much as reading every move.

        Each statement evaluates the condition's subqueries afresh, which may be slow.
        """
        store, is_directed = self._store, self._store.info.directed
        if self.conditions.only is None:
            return store.neighbours(states, True, backward and is_directed)
        if self._seconds_left < 0:
            return self._loaded(states, backward)
        # An undirected graph has no index by target, but its edges lead to its predecessors too.
        near, far = ("target", "source") if backward and is_directed else ("source", "target")
        source, target = ("hopgraph_near", "hopgraph_far")[:: -1 if backward else 1]
        parts = {"near": near, "far": far, "source": source, "target": target, "only": self._only}
        found: dict[int, list[int]] = {state: [] for state in states}
        began = time.thread_time()
        with self._faults_named():
            for table in self._tables:
                sql = _SOME_MOVES.format(moves=table, **parts)
                for state, other in self._fetch(sql, json.dumps(states)):
                    found[state].append(other)
        self._seconds_left -= time.thread_time() - began
        return {state: sorted(others) for state, others in found.items()}

    def _loaded(self, states: list[int], backward: bool) -> dict[int, list[int]]:
        from hopgraph.store import columns

        ids, (offsets, targets) = columns.ids(self._store), self.adjacency(backward)
        return {
            state: ids[targets[offsets[vertex] : offsets[vertex + 1]]].tolist()
            for state, vertex in zip(states, ids.searchsorted(states).tolist(), strict=True)
        }

    @contextmanager
    def _faults_named(self) -> Iterator[None]:
        names = [f"`{name}`" for name in self.conditions.given if name != "avoid"]
        with faults_under(" or ".join(names)):
            yield

    def _bad_cost(self, source: int, target: int) -> InputError:
        rows = (
            f"AS moves WHERE (moves.source, moves.target) = ({source}, {target}) AND {self._only}"
        )
        statements = (f"SELECT {self._cost} FROM {table} {rows}" for table in self._tables)
        costs = (cost for sql in statements for (cost,) in self._fetch(sql))
        bad = next((c for c in costs if not (isinstance(c, int | float) and 0 <= c < 1e999)), None)
        shown = "null" if bad is None else f"the text {bad!r:.60}" if isinstance(bad, str) else bad
        a, b = map(self._store.info.rules.from_id, (source, target))
        return InputError(
            f"`cost` is {shown!s} for the move from {a} to {b}, and must be a finite number from 0 "
            "up; `only` can leave such moves out"
        )
