"""The tables of saved distances and components, which appear when something is first saved.

A user may already have tables of these names. Ours carry the comment `MARK` in their SQL.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hopgraph.errors import HopgraphError
from hopgraph.store import schema

MARK = "-- Saved by hopgraph, and emptied when the graph grows."
COMPONENTS, DISTANCES = "components", "distances:"
"""Names in `analyses`. The second is followed by the name that the user chose."""

NAME = re.compile(r"[\w.-]{1,60}")
"""The names allowed for saved distances. They become attribute names in exported files."""

_NOT_AMONG = "state NOT IN (SELECT value FROM json_each(?))"

Execute = Callable[[str], sqlite3.Cursor]
Rows = Sequence[tuple[object, ...]]


class Ends(NamedTuple):
    """The positions and patterns that distances are measured from, or if `backward` to."""

    texts: list[str]
    backward: bool
    conditions: dict[str, str]  # the SQL of `only` and `avoid`, if it was given

    @property
    def text(self) -> str:
        conditions = (f"{name} {sql}" for name, sql in self.conditions.items())
        return "; ".join([" or ".join(self.texts), *conditions])


TABLES = {
    "components": f"""CREATE TABLE components (
    {MARK}
    state INTEGER PRIMARY KEY,
    component INTEGER NOT NULL  -- numbered from 1, largest first
)""",
    "saved_distances": f"""CREATE TABLE saved_distances (
    {MARK}
    name TEXT NOT NULL,
    state INTEGER NOT NULL,  -- a state with no stored path has no row
    moves INTEGER NOT NULL,  -- stored moves from the nearest source, or to the nearest target
    paths,                   -- how many shortest paths there are; from 2^63 up, as text
    PRIMARY KEY (name, state)
) WITHOUT ROWID""",
}


def is_ours(execute: Execute, name: str) -> bool:
    found = entry(execute, name)
    return found is not None and MARK in found[1]


def has_components(execute: Execute) -> bool:
    return bool(_listed(execute, "components", COMPONENTS))


def distance_ends(execute: Execute) -> dict[str, Ends]:
    """For each name, what its distances are measured from or to."""
    rows = _listed(execute, "saved_distances", f"{DISTANCES}*")
    found = {str(name).removeprefix(DISTANCES): _ends(details) for name, details in rows}
    return {name: found[name] for name in sorted(found) if NAME.fullmatch(name)}


def put(db: sqlite3.Connection, table: str, key: list[str], others: list[str], rows: Rows) -> None:
    """Write every one of the rows, in the caller's transaction, or else raise."""
    if schema.upsert(db, table, key, others, rows) != len(rows):
        raise HopgraphError(f"a trigger of yours on {table} skipped a row")


def put_details(db: sqlite3.Connection, name: str, details: Mapping[str, object]) -> None:
    put(db, "analyses", ["name"], ["details"], [(name, json.dumps(details))])


def put_components(db: sqlite3.Connection, rows: Rows) -> None:
    """Save rows of (state, component)."""
    _create(db, "components")
    db.execute(f"DELETE FROM components WHERE {_NOT_AMONG}", [_states_of(rows)])
    put(db, "components", ["state"], ["component"], rows)
    put_details(db, COMPONENTS, {})


def exactly(count: int) -> int | str:
    """A count as SQLite can keep it. `str` has a limit of 4,300 digits, which Decimal avoids."""
    if count < 2**63:
        return count
    from decimal import Decimal

    return str(Decimal(count))


def put_distances(db: sqlite3.Connection, name: str, ends: Ends, rows: Rows) -> None:
    """Save rows of (state, moves, paths) under a name."""
    _create(db, "saved_distances")
    stale, values = f"FROM saved_distances WHERE {_NOT_AMONG} AND name = ?", _states_of(rows)
    for column in schema.present_columns(db, "saved_distances"):
        is_set = f"SELECT 1 {stale} AND {schema.quote(column)} NOT NULL"
        is_added = column not in ("name", "state", "moves", "paths")
        if is_added and db.execute(is_set, [values, name]).fetchone():
            raise HopgraphError(
                f"your column {column!r} has values for states that would lose their rows; "
                "choose another name, or drop this one first"
            )
    db.execute(f"DELETE {stale}", [values, name])
    named = [(name, *row) for row in rows]
    put(db, "saved_distances", ["name", "state"], ["moves", "paths"], named)
    details = {"targets" if ends.backward else "sources": ends.texts, **ends.conditions}
    put_details(db, DISTANCES + name, details)


def drop_distances(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM analyses WHERE name = ?", [DISTANCES + name])
    db.execute("DELETE FROM saved_distances WHERE name = ?", [name])


def empty(db: sqlite3.Connection) -> None:
    for table in TABLES:
        if is_ours(db.execute, table):
            db.execute(f"DELETE FROM {table}")


def _states_of(rows: Rows) -> str:
    return json.dumps([row[0] for row in rows])


def _listed(execute: Execute, table: str, glob: str) -> list[tuple[str, str]]:
    """The rows of `analyses` with such a name, if the table that they describe is ours."""
    if not is_ours(execute, table):
        return []
    try:
        return execute(f"SELECT name, details FROM analyses WHERE name GLOB '{glob}'").fetchall()
    except sqlite3.OperationalError as error:  # the graph can be read without that table
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        return []


def entry(execute: Execute, name: str) -> tuple[str, str] | None:
    """The type and SQL of the object with this name. Triggers are in a separate namespace."""
    found: tuple[str, str] | None = execute(
        f"""SELECT type, sql FROM main.sqlite_schema
            WHERE name = '{name}' COLLATE NOCASE AND type != 'trigger'"""
    ).fetchone()
    return found


def _create(db: sqlite3.Connection, table: str) -> None:
    if (found := entry(db.execute, table)) is None:
        db.execute(TABLES[table])
    elif MARK not in found[1]:
        raise HopgraphError(f"your own {found[0]} is named {table}; rename it first")


def _ends(details: str) -> Ends:
    try:
        backward = "targets" in (keys := json.loads(details))
        texts = list(map(str, keys["targets" if backward else "sources"]))
        return Ends(texts, backward, {key: keys[key] for key in ("only", "avoid") if key in keys})
    except (KeyError, TypeError, ValueError):
        return Ends([], False, {})
