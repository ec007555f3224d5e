"""Filling a draft with a region's rows."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from hopgraph.arrays import Array, chunks
from hopgraph.errors import HopgraphError
from hopgraph.kernels.pool import Pool
from hopgraph.progress import Progress
from hopgraph.puzzle.rules import Rules
from hopgraph.store import files, schema
from hopgraph.store.draft import Draft
from hopgraph.store.reader import Info
from hopgraph.store.region import Region

_VALUES_PER_STATEMENT = 2000
_OUR_TABLES = (*schema.GRAPH_TABLES, *schema.RESULT_TABLES, "meta")
_FULL_TEXT_CONTENT = re.compile(r"\busing\s+fts[45]\b.*\bcontent\s*=\s*\W?(\w+)", re.I | re.S)


def write(
    draft: Draft,
    region: Region,
    seeds: list[int],
    radius: int | None,
    old: Info | None,
    progress: Progress,
) -> None:
    """Write the whole graph. Growing starts from a copy, so all that the user added is kept."""
    rules = region.rules
    with closing(draft.connect()) as db:
        if old:
            with closing(files.connect_read_only(draft.target)) as source:
                source.backup(db)
        schema.create(db, rules)
        db.execute("BEGIN")
        with _emptied(db, rules):
            if old and old.states != len(region.ids):
                for table in schema.RESULT_TABLES:
                    db.execute(f"DELETE FROM {table}")
            db.executemany("INSERT INTO seeds (state) VALUES (?)", zip(seeds))
            db.executemany(
                "INSERT INTO cells (id, row, col) VALUES (?, ?, ?)",
                ((cell, *square) for cell, square in enumerate(rules.board.squares)),
            )
            totals = _insert_graph(db, region, progress)
            progress("Indexing", 0, None)
        db.execute(schema.POSITION_INDEX)
        db.executemany(
            "INSERT INTO meta (key, value) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2",
            {"rules": json.dumps(rules.to_dict()), "radius": radius, **totals}.items(),
        )
        if old:
            _refresh_derived(db)
        db.execute("COMMIT")


def _insert_graph(db: sqlite3.Connection, region: Region, progress: Progress) -> dict[str, int]:
    columns = schema.columns(region.rules)
    states = edge_rows = rim = 0
    with Pool(1) as pool:
        for rows in pool.map(region.rows, region.runs()):
            _insert(db, "states", columns["states"], rows.states)
            _insert(db, "edges", columns["edges"], rows.edges)
            states, edge_rows = states + len(rows.states), edge_rows + len(rows.edges)
            rim += rows.rim
            progress("Writing states and edges", states, len(region.ids))
    return {"states": states, "edges": edge_rows // 2, "rim": rim}


def _insert(db: sqlite3.Connection, table: str, columns: list[str], rows: Array) -> None:
    """Hundreds of rows a statement, in key order: several times the rate of `executemany`."""
    row = f"({','.join('?' * len(columns))})"
    insert = f"INSERT OR FAIL INTO {table} ({','.join(columns)}) VALUES "
    for part in chunks(rows, _VALUES_PER_STATEMENT // len(columns)):
        db.execute(insert + ",".join([row] * len(part)), part.ravel().tolist())


@contextmanager
def _emptied(db: sqlite3.Connection, rules: Rules) -> Iterator[None]:
    """Empty the graph tables, and afterwards put back the indexes, triggers and added columns."""
    attached = db.execute(
        """SELECT type, name, sql FROM sqlite_schema
           WHERE type IN ('index', 'trigger') AND sql NOT NULL
             AND lower(tbl_name) IN (SELECT value FROM json_each(?))
           ORDER BY type""",
        [json.dumps(_OUR_TABLES)],
    ).fetchall()
    for kind, name, _ in attached:
        db.execute(f"DROP {kind} {schema.quote(name)}")
    restore = [_set_aside(db, rules, table) for table in schema.GRAPH_TABLES]
    for table in schema.GRAPH_TABLES:
        db.execute(f"DELETE FROM {table}")
    yield
    for statement in filter(None, restore):
        db.execute(statement)
    for kind, name, sql in attached:
        try:
            db.execute(sql)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (
                sqlite3.SQLITE_CONSTRAINT,
                sqlite3.SQLITE_ERROR,
            ):
                raise
            raise HopgraphError(
                f"nothing was changed: your {kind} {name!r} does not fit the grown graph ({error})"
            ) from None


def _refresh_derived(db: sqlite3.Connection) -> None:
    """Update what other tools work out from our tables. No trigger fired as they were refilled."""
    tables = dict(db.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'table'"))
    for name, sql in tables.items():
        content = _FULL_TEXT_CONTENT.search(sql)
        if content and content[1].lower() in _OUR_TABLES:
            index = schema.quote(name)
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
    counts = [name for (name,) in db.execute("SELECT name FROM pragma_table_info('_counts')")]
    for table in _OUR_TABLES:
        if counts == ["table", "count"]:  # from `sqlite-utils enable-counts`
            db.execute(
                f'UPDATE _counts SET count = (SELECT count(*) FROM {table}) WHERE "table" = ?',
                [table],
            )
        if "sqlite_stat1" in tables:  # from ANALYZE
            db.execute("DELETE FROM sqlite_stat1 WHERE tbl = ?", [table])


def _set_aside(db: sqlite3.Connection, rules: Rules, table: str) -> str | None:
    """Save the columns that the user added to a table, and give the statement to restore them."""
    added = [
        schema.quote(name)
        for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])
        if name not in schema.columns(rules)[table]
    ]
    if not added:
        return None
    key = schema.key_columns(rules, table)
    db.execute(f"CREATE TEMP TABLE kept_{table} AS SELECT {', '.join(key + added)} FROM {table}")
    return f"""UPDATE {table} SET {", ".join(f"{name} = kept.{name}" for name in added)}
               FROM temp.kept_{table} AS kept
               WHERE {" AND ".join(f"{table}.{name} = kept.{name}" for name in key)}"""
