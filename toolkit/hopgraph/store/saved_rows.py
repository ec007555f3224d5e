"""The tables of saved distances and components, which appear when something is first saved.

Release 0.1 did not have them, which has two consequences:

- A user may already have tables of these names. Ours carry the comment `MARK` in their SQL.
- That release can still grow the file, and then empties `analyses` but leaves these rows stale.
  So users read them through views, which show a result only while `analyses` lists it.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hopgraph.store import schema

MARK = "-- Saved by hopgraph, and emptied when the graph grows."
COMPONENTS, DISTANCES = "components", "distances:"
"""Names in `analyses`. The second is followed by the name that the user chose."""

NAME = re.compile(r"[\w.-]{1,60}")
"""The names allowed for saved distances. They become attribute names in exported files."""

_NOT_AMONG = "state NOT IN (SELECT value FROM json_each(?))"

Execute = Callable[[str], sqlite3.Cursor]


class SavedTable(NamedTuple):
    """A table of ours, and the view that users read it through."""

    table: str
    view: str
    table_sql: str
    view_sql: str


class Ends(NamedTuple):
    """The positions and patterns that distances are measured from, or if `backward` to."""

    texts: list[str]
    backward: bool


COMPONENT_ROWS = SavedTable(
    "hopgraph_components",
    "components",
    f"""CREATE TABLE hopgraph_components (
    {MARK} Read it through `components`.
    state INTEGER PRIMARY KEY,
    component INTEGER NOT NULL  -- numbered from 1, largest first
)""",
    f"""CREATE VIEW components AS
{MARK}
SELECT saved.state, saved.component FROM hopgraph_components AS saved
WHERE EXISTS (SELECT 1 FROM analyses WHERE analyses.name = '{COMPONENTS}')""",
)
DISTANCE_ROWS = SavedTable(
    "hopgraph_distances",
    "saved_distances",
    f"""CREATE TABLE hopgraph_distances (
    {MARK} Read it through `saved_distances`.
    name TEXT NOT NULL,
    state INTEGER NOT NULL,  -- a state with no stored path has no row
    moves INTEGER NOT NULL,  -- stored moves from the nearest source, or to the nearest target
    PRIMARY KEY (name, state)
) WITHOUT ROWID""",
    f"""CREATE VIEW saved_distances AS
{MARK}
SELECT saved.name, saved.state, saved.moves FROM hopgraph_distances AS saved
WHERE EXISTS (SELECT 1 FROM analyses WHERE analyses.name = '{DISTANCES}' || saved.name)""",
)
NAMES = (*COMPONENT_ROWS[:2], *DISTANCE_ROWS[:2])


def is_ours(execute: Execute, name: str) -> bool:
    found = _entry(execute, name)
    return found is not None and MARK in found[1]


def has_components(execute: Execute) -> bool:
    return bool(_listed(execute, COMPONENT_ROWS, COMPONENTS))


def distance_ends(execute: Execute) -> dict[str, Ends]:
    """For each name, what its distances are measured from or to."""
    rows = _listed(execute, DISTANCE_ROWS, f"{DISTANCES}*")
    found = {str(name).removeprefix(DISTANCES): _ends(details) for name, details in rows}
    return {name: found[name] for name in sorted(found) if NAME.fullmatch(name)}


def put_components(db: sqlite3.Connection, rows: Iterable[tuple[int, int]]) -> str | None:
    """Save rows of (state, component) in the caller's transaction. Returns why it failed, or None.

    Rows are updated in place, which keeps the values in any column that the user added.
    """
    if cause := _create(db, COMPONENT_ROWS):
        return cause
    rows = list(rows)
    db.execute(f"DELETE FROM hopgraph_components WHERE {_NOT_AMONG}", [_states_of(rows)])
    db.executemany(
        """INSERT INTO hopgraph_components (state, component) VALUES (?, ?)
           ON CONFLICT (state) DO UPDATE SET component = excluded.component""",
        rows,
    )
    return _list(db, COMPONENTS, {})


def put_distances(
    db: sqlite3.Connection, name: str, ends: Ends, rows: Iterable[tuple[int, int]]
) -> str | None:
    """Like `put_components`, for rows of (state, moves) under a name."""
    if cause := _create(db, DISTANCE_ROWS):
        return cause
    _drop_unlisted(db)
    rows = list(rows)
    stale, values = f"FROM hopgraph_distances WHERE {_NOT_AMONG} AND name = ?", _states_of(rows)
    for column in schema.present_columns(db, DISTANCE_ROWS.table):
        is_set = f"SELECT 1 {stale} AND {schema.quote(column)} NOT NULL"
        is_added = column not in ("name", "state", "moves")
        if is_added and db.execute(is_set, [values, name]).fetchone():
            return (
                f"your column {column!r} has values for states that would lose their rows; "
                "choose another name, or drop this one first"
            )
    db.execute(f"DELETE {stale}", [values, name])
    db.executemany(
        """INSERT INTO hopgraph_distances (name, state, moves) VALUES (?, ?, ?)
           ON CONFLICT (name, state) DO UPDATE SET moves = excluded.moves""",
        ((name, *row) for row in rows),
    )
    return _list(db, DISTANCES + name, {"targets" if ends.backward else "sources": ends.texts})


def drop_distances(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM analyses WHERE name = ?", [DISTANCES + name])
    if is_ours(db.execute, DISTANCE_ROWS.table):
        _drop_unlisted(db)


def empty(db: sqlite3.Connection) -> None:
    for saved in COMPONENT_ROWS, DISTANCE_ROWS:
        if is_ours(db.execute, saved.table):
            db.execute(f"DELETE FROM {saved.table}")


def _drop_unlisted(db: sqlite3.Connection) -> None:
    """Delete distances that `analyses` does not list, such as those left stale by release 0.1."""
    db.execute(
        "DELETE FROM hopgraph_distances WHERE ? || name NOT IN (SELECT name FROM analyses)",
        [DISTANCES],
    )


def _states_of(rows: list[tuple[int, int]]) -> str:
    return json.dumps([state for state, _ in rows])


def _listed(execute: Execute, saved: SavedTable, glob: str) -> list[tuple[str, str]]:
    """The rows of `analyses` with such a name, if the table that they describe is ours."""
    if not is_ours(execute, saved.table):
        return []
    try:
        return execute(f"SELECT name, details FROM analyses WHERE name GLOB '{glob}'").fetchall()
    except sqlite3.OperationalError as error:  # the graph can be read without that table
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        return []


def _entry(execute: Execute, name: str) -> tuple[str, str] | None:
    """The type and SQL of the object with this name. Triggers are in a separate namespace."""
    found: tuple[str, str] | None = execute(
        f"""SELECT type, sql FROM main.sqlite_schema
            WHERE name = '{name}' COLLATE NOCASE AND type != 'trigger'"""
    ).fetchone()
    return found


def _create(db: sqlite3.Connection, saved: SavedTable) -> str | None:
    table, view = _entry(db.execute, saved.table), _entry(db.execute, saved.view)
    for name, found in (saved.table, table), (saved.view, view):
        if found and MARK not in found[1]:
            return f"your own {found[0]} is named {name}; rename it first"
    if table is None:
        db.execute(saved.table_sql)
    if view is None or view[1] != saved.view_sql:  # it follows a table that the user renames
        db.execute(f"DROP VIEW IF EXISTS {saved.view}")
        db.execute(saved.view_sql)
    return None


def _list(db: sqlite3.Connection, name: str, details: dict[str, list[str]]) -> str | None:
    written = db.execute(
        """INSERT INTO analyses (name, details) VALUES (?1, ?2)
           ON CONFLICT (name) DO UPDATE SET details = ?2""",
        [name, json.dumps(details)],
    )
    return None if written.rowcount else "a trigger of yours on analyses skipped a row"


def _ends(details: str) -> Ends:
    try:
        backward = "targets" in (keys := json.loads(details))
        return Ends(list(map(str, keys["targets" if backward else "sources"])), backward)
    except (KeyError, TypeError, ValueError):
        return Ends([], False)
