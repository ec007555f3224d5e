"""Formats 1 to 3, which earlier releases wrote. No other module knows how they differ from ours.

All three lack the tables in `_NEW_TABLES` and the triggers of `guard`, and keep saved distances and
components in tables of other names, behind views and without `paths`. Format 1, for identical
pieces that step and jump, also lacks `edges.move_kind`, and the columns `piece`, `kind` and `mark`
of `pieces`.
"""

import sqlite3
from collections import Counter

from hopgraph.errors import HopgraphError
from hopgraph.space.space import Space
from hopgraph.store import saved_rows, schema

_NEW_TABLES = ("hopgraph_goals", "hopgraph_move_kinds", "hopgraph_edits", "hopgraph_rows")
_OLD_NAMES = {"components": "hopgraph_components", "saved_distances": "hopgraph_distances"}
_LISTED_AS = {
    "components": f"'{saved_rows.COMPONENTS}'",
    "saved_distances": f"'{saved_rows.DISTANCES}' || saved.name",
}
_IS_JUMP = """(SELECT max(abs(a.row - b.row), abs(a.col - b.col)) > 1 FROM cells AS a, cells AS b
               WHERE a.id = edges.from_cell AND b.id = edges.to_cell)"""


def version_of(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA main.user_version").fetchone()[0]
    return version


def lacking(version: int) -> tuple[str, ...]:
    """Those of our tables that a file of this format does not have."""
    return _NEW_TABLES if version < schema.FORMAT_VERSION else ()


def adapt_for_store(db: sqlite3.Connection) -> None:
    """Let hopgraph's own statements read an old file as it is."""
    if version_of(db) == 1:
        db.execute(
            f"""CREATE TEMP VIEW edges AS SELECT source, target, from_cell, to_cell,
                {_IS_JUMP} AS move_kind FROM main.edges"""
        )


def adapt_for_queries(db: sqlite3.Connection) -> None:
    """Let the named queries read an old file, on a connection that has hopgraph's functions."""
    if version_of(db) < schema.FORMAT_VERSION:
        db.execute(
            """CREATE TEMP VIEW hopgraph_goals AS
               SELECT id AS state FROM main.states WHERE hopgraph_is_won(id)"""
        )


def upgrade(db: sqlite3.Connection, rules: Space) -> bool:
    """Give an old file today's tables and columns. If it was one, the caller fills the new tables.

    It runs in the caller's transaction. A damaged file may lack any part.
    """
    from hopgraph.store import additions

    if (version := version_of(db)) >= schema.FORMAT_VERSION:
        return False
    with additions.suspended(db, rules, "trigger"):
        _upgrade(db, rules, version)
    return True


def _upgrade(db: sqlite3.Connection, rules: Space, version: int) -> None:
    for table in _NEW_TABLES:
        if schema.present_columns(db, table):
            raise _in_the_way(f"table {table}")
    if version == 1 and (columns := schema.present_columns(db, "edges")):
        if "move_kind" in columns:
            raise _in_the_way("column edges.move_kind")
        db.execute("ALTER TABLE edges ADD COLUMN move_kind INTEGER DEFAULT 0")
        if {"from_cell", "to_cell"} <= set(columns) and schema.present_columns(db, "cells"):
            db.execute(f"UPDATE edges SET move_kind = 1 WHERE {_IS_JUMP}")
    schema.renew_views(db, rules)
    for name, old in _OLD_NAMES.items():
        if saved_rows.is_ours(db.execute, name):
            db.execute(f"DROP VIEW {name}")
        if saved_rows.is_ours(db.execute, old) and not saved_rows.entry(db.execute, name):
            db.execute("PRAGMA writable_schema = ON")  # users' views of `name` are broken for now
            db.execute(f"ALTER TABLE {old} RENAME TO {name}")
            db.execute("PRAGMA writable_schema = OFF")
            # The views hid the rows of a result that `analyses` no longer listed.
            db.execute(
                f"""DELETE FROM {name} AS saved
                    WHERE {_LISTED_AS[name]} NOT IN (SELECT name FROM analyses)"""
            )
            if name == "saved_distances":
                _add_paths(db)


def _add_paths(db: sqlite3.Connection) -> None:
    """Count the shortest paths of the saved distances, by the edges from each layer to the next."""
    if "paths" in schema.present_columns(db, "saved_distances"):
        raise _in_the_way("column hopgraph_distances.paths")
    db.execute("ALTER TABLE saved_distances ADD COLUMN paths")
    if not {"source", "target"} <= set(schema.present_columns(db, "edges")):
        return  # a repair then drops the distances
    for name, ends in saved_rows.distance_ends(db.execute).items():
        near, far = ("target", "source") if ends.backward else ("source", "target")
        first = "SELECT state FROM saved_distances WHERE name = ? AND moves = 0"
        counts = Counter(state for (state,) in db.execute(first, [name]))
        onward = f"""SELECT a.state, b.state FROM saved_distances AS a
                     CROSS JOIN edges ON edges.{near} = a.state
                     CROSS JOIN saved_distances AS b ON b.name = a.name AND b.state = edges.{far}
                     WHERE a.name = ? AND b.moves = a.moves + 1 ORDER BY a.moves"""
        for earlier, later in db.execute(onward, [name]):
            counts[later] += counts[earlier]
        db.executemany(
            "UPDATE saved_distances SET paths = ? WHERE name = ? AND state = ?",
            ((saved_rows.exactly(count), name, state) for state, count in sorted(counts.items())),
        )


def _in_the_way(what: str) -> HopgraphError:
    return HopgraphError(
        f"nothing was changed: writing upgrades the file to format {schema.FORMAT_VERSION}, which "
        f"needs the name of your {what}; rename that first"
    )
