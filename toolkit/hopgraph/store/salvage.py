"""Reading what can still be read of a database that may be damaged."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from hopgraph.errors import DatabaseError
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position, Space
from hopgraph.store import additions, files, guard, saved_rows, schema
from hopgraph.store.reader import read_puzzle, whole_number

_FORGIVING = "PRAGMA writable_schema = ON"  # reads a file that is cut short, or a garbled schema


@dataclass
class Recipe:
    """What a database was built from, and how many states that gave. Lost parts stay empty."""

    puzzle: Puzzle | None = None  # without a start, if the database was built from rules alone
    seeds: list[Position] = field(default_factory=list)
    radius: int | None = None
    everything: bool = False
    states: int = 0
    seeds_recovered: bool = False  # from the depths, because the table of seeds gave none


def recipe(path: Path) -> Recipe:
    files.require_ours(path)
    found = Recipe()
    with files.explained(path), closing(files.connect(path, "mode=ro")) as db:

        def meta() -> dict[str, Any]:
            return dict(db.execute("SELECT key, value FROM meta"))

        def states(sql: str) -> list[Position]:
            ids = sorted(state for (state,) in db.execute(sql))
            return list(map(found.puzzle.rules.from_id, ids)) if found.puzzle else []

        db.execute(_FORGIVING)
        with _if_readable():
            files.begin_reading(db, path)
        for mend in dict, _without_puzzle, _without_rules:
            with _if_readable():
                found.puzzle = found.puzzle or read_puzzle(mend(meta()), partial(files.fetch, path))
        with _if_readable():
            found.everything = meta()["radius"] is None
            found.radius = whole_number(meta()["radius"])
        with _if_readable():
            found.states = whole_number(meta()["states"])
        with _if_readable():
            found.seeds = states("SELECT state FROM seeds")
        if not found.seeds:
            with _if_readable():
                found.seeds = states("SELECT id FROM states WHERE depth = 0")
                found.seeds_recovered = bool(found.seeds)
    return found


def _without_puzzle(meta: dict[str, Any]) -> dict[str, Any]:
    return meta | {schema.PUZZLE_KEY: None}


def _without_rules(meta: dict[str, Any]) -> dict[str, Any]:
    """The rules follow from a drawn puzzle."""
    return meta | {
        "rules": json.dumps(Puzzle(**json.loads(meta[schema.PUZZLE_KEY])).rules.to_dict())
    }


def ids_by_text(path: Path) -> dict[str, int]:
    """The id of each state that can be read."""
    found: dict[str, int] = {}
    with closing(files.connect(path, "mode=ro")) as db, _if_readable():
        db.execute(_FORGIVING)
        found.update(db.execute("SELECT position, id FROM states NOT INDEXED WHERE id >= 0"))
    return found


def rows(path: Path) -> int:
    """How many rows `states` has, or 0 if that cannot be read."""
    with closing(files.connect(path, "mode=ro")) as db, _if_readable():
        return int(db.execute("SELECT count(*) FROM states").fetchone()[0])
    return 0


def is_intact(path: Path) -> bool:
    """Whether SQLite finds every page in order, whatever the rows say."""
    with closing(files.connect(path, "mode=ro")) as db, _if_readable():
        return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    return False


def copy(path: Path, db: sqlite3.Connection, rules: Space) -> None:
    """Copy a damaged file a table at a time. One of ours that cannot be read is left empty.

    It is an error if anything that the user added cannot be read.
    """
    db.execute("PRAGMA journal_mode = MEMORY")  # so that a statement can fail and be undone
    db.execute(_FORGIVING)
    with _if_readable(path, "its list of tables"):
        db.execute("ATTACH ? AS old", [files.uri(path, "mode=ro")])
        # A virtual table makes its own shadow tables, so it goes first. Triggers go last.
        entries = db.execute(
            """SELECT type, name, CAST(sql AS BLOB), rootpage FROM old.sqlite_schema
               WHERE sql NOT NULL AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
               ORDER BY type != 'table', type = 'trigger', rootpage != 0, rowid"""
        ).fetchall()
    for kind, name, sql, page in entries:
        ours = name.lower() in schema.names(rules) or saved_rows.MARK.encode() in sql
        with _if_readable(path, None if ours else f"your {kind} {name!r}"):
            if not (_exists(db, name) or name.startswith(guard.PREFIX)):
                db.execute(sql.decode())
        if kind == "table" and page and _exists(db, name):
            loss = None if ours else f"your table {name!r}"
            if name.lower() in schema.GRAPH_TABLES and additions.columns(db, rules, name.lower()):
                loss = f"the columns that you added to {name}"
            with _if_readable(path, loss):
                _copy_rows(db, name)
    if _exists(db, "sqlite_sequence"):
        with _if_readable(path, "your AUTOINCREMENT counters"):
            _copy_rows(db, "sqlite_sequence")
    db.execute(f"PRAGMA user_version = {db.execute('PRAGMA old.user_version').fetchone()[0]}")
    db.execute("DETACH old")
    db.execute("PRAGMA writable_schema = OFF")


def _exists(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM main.sqlite_schema WHERE name = ?", [name]).fetchone())


def _copy_rows(db: sqlite3.Connection, name: str) -> None:
    table = schema.quote(name)
    columns = list(map(schema.quote, schema.present_columns(db, name)))
    with suppress(sqlite3.OperationalError):  # a table WITHOUT ROWID has none to keep
        db.execute(f"SELECT rowid FROM main.{table} LIMIT 0")
        columns.insert(0, "rowid")
    db.execute(f"DELETE FROM main.{table}")
    db.execute(
        f"INSERT INTO main.{table} ({', '.join(columns)}) "
        f"SELECT {', '.join(f'source.{column}' for column in columns)} "
        f"FROM old.{table} AS source NOT INDEXED"
    )


def _is_about_content(error: Exception) -> bool:
    """Whether the file's content caused an error, as opposed to a lock or a full disk."""
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, DatabaseError | AttributeError | KeyError | TypeError | ValueError)
    code = files.result_code(error)
    return files.is_corruption(error) or code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


@contextmanager
def _if_readable(path: Path | None = None, loss: str | None = None) -> Iterator[None]:
    """Ignore damage in the block. If `loss` names the user's data at stake, raise instead."""
    try:
        yield
    except Exception as error:
        if not _is_about_content(error):
            raise
        if loss:
            raise DatabaseError(
                f"{path} is unchanged: {loss} cannot be copied ({error}); the sqlite3 shell's "
                ".recover saves what is left"
            ) from None
