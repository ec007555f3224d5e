"""Keeping what users have added to hopgraph's tables while those are filled anew."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from hopgraph.errors import HopgraphError
from hopgraph.space.space import Space
from hopgraph.store import files, schema

_OUR_TABLES = (*schema.GRAPH_TABLES, *schema.RESULT_TABLES, "meta")
_FULL_TEXT_CONTENT = re.compile(r"\busing\s+fts[45]\b.*\bcontent\s*=\s*\W?(\w+)", re.I | re.S)


@contextmanager
def suspended(db: sqlite3.Connection, rules: Space, *kinds: str) -> Iterator[None]:
    """Do without the "index" or "trigger" objects on our tables, and afterwards put them back."""
    attached = db.execute(
        """SELECT type, name, sql FROM sqlite_schema
           WHERE type IN (SELECT value FROM json_each(?)) AND sql NOT NULL
             AND lower(tbl_name) IN (SELECT value FROM json_each(?))
           ORDER BY type, rowid""",
        [json.dumps(kinds), json.dumps(schema.names(rules))],
    ).fetchall()
    for kind, name, _ in attached:
        db.execute(f"DROP {kind} {schema.quote(name)}")
    yield
    for kind, name, sql in attached:
        if kind == "index" and name.lower() in schema.indexes(rules):  # comes with the new rows
            continue
        try:
            db.execute(sql)
        except sqlite3.DatabaseError as error:
            if files.result_code(error) not in (sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR):
                raise
            raise HopgraphError(
                f"nothing was changed: your {kind} {name!r} does not fit the grown graph ({error})"
            ) from None


@contextmanager
def emptied(db: sqlite3.Connection, rules: Space) -> Iterator[None]:
    """Empty the graph tables, and afterwards put back the values of added columns."""
    restore = [_set_aside(db, rules, table) for table in schema.GRAPH_TABLES]
    for table in schema.GRAPH_TABLES:
        db.execute(f"DELETE FROM {table}")
    yield
    for statement in filter(None, restore):
        db.execute(statement)


def refresh_derived(db: sqlite3.Connection) -> None:
    """Update full-text indexes, cached counts and statistics. Their triggers were off meanwhile."""
    tables = dict(db.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'table'"))
    for name, sql in tables.items():
        content = _FULL_TEXT_CONTENT.search(sql)
        if content and content[1].lower() in _OUR_TABLES:
            index = schema.quote(name)
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
    counts = schema.present_columns(db, "_counts")
    for table in _OUR_TABLES:
        if sorted(counts) == ["count", "table"]:  # from `sqlite-utils enable-counts`
            db.execute(
                f'UPDATE _counts SET count = (SELECT count(*) FROM {table}) WHERE "table" = ?',
                [table],
            )
        if "sqlite_stat1" in tables:  # from ANALYZE
            db.execute("DELETE FROM sqlite_stat1 WHERE tbl = ?", [table])


def columns(db: sqlite3.Connection, rules: Space, table: str) -> list[str]:
    """The columns that the user added to a graph table."""
    ours = schema.columns(rules)[table]
    return [name for name in schema.present_columns(db, table) if name not in ours]


def _set_aside(db: sqlite3.Connection, rules: Space, table: str) -> str | None:
    """Save the columns that the user added to a table, and give the statement to restore them."""
    added = list(map(schema.quote, columns(db, rules, table)))
    key = schema.key_columns(rules, table)
    if not added:
        return None
    if not set(key) <= set(schema.present_columns(db, table)):
        raise HopgraphError(f"nothing was changed: {table} has lost its key, {' and '.join(key)}")
    db.execute(f"CREATE TEMP TABLE kept_{table} AS SELECT {', '.join(key + added)} FROM {table}")
    return f"""UPDATE {table} SET {", ".join(f"{name} = kept.{name}" for name in added)}
               FROM temp.kept_{table} AS kept
               WHERE {" AND ".join(f"{table}.{name} = kept.{name}" for name in key)}"""
