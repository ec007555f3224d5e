"""What marks a file as a hopgraph database, and the tables in it."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any

from hopgraph.model.model import Model
from hopgraph.space.space import Space

APPLICATION_ID = 0x484F5047  # "HOPG"
FORMAT_VERSION = 4

PUZZLE_KEY = "hopgraph_puzzle"  # in `meta`; the prefix avoids a clash with a user's key
DIRECTED_KEY = "hopgraph_directed"  # in `meta` only if the graph is directed, so SQL can tell
CHECKSUM_KEY = "hopgraph_checksum"  # in `meta` if the file has no rules to check its rows against
META_KEYS = "rules", "radius", "states", "edges", "rim", PUZZLE_KEY, DIRECTED_KEY, CHECKSUM_KEY

GRAPH_TABLES = ("states", "edges", "seeds", "cells", "hopgraph_goals", "hopgraph_move_kinds")
RESULT_TABLES = ("analyses", "pair_distances", "centralities")
ID_COLUMNS = {
    "edges": ("source", "target"),
    "moves": ("source", "target"),
    "seeds": ("state",),
    "hopgraph_goals": ("state",),
    "pieces": ("state",),
    "centralities": ("state", "twin_of"),
    "saved_distances": ("state",),
    "components": ("state",),
}
"""The columns that hold state ids."""
_NO_PART = "(NULL, NULL, NULL, 0, 0, NULL, NULL)"  # joins no cell, so the view `pieces` is empty
_IN_THE_ID = "states.id / parts.weight % 2"
_IN_THE_TEXT = "substr(states.position, parts.weight, 1) = parts.mark"
VIEWS = ("moves", "pieces")
ROWS_KEY = ["source", "target", "hopgraph_row"]
"""The key of `hopgraph_rows`. Its other columns, such as a weight, are the user's to edit."""
POSITION_INDEX = "CREATE UNIQUE INDEX states_by_position ON states (position)"
_TARGET_INDEX = "CREATE INDEX edges_by_target ON edges (target)"


def rows_per_edge(rules: Space) -> int:
    """An undirected edge is stored once in each direction."""
    return 1 if rules.directed else 2


def each_edge_once(rules: Space, table: str = "edges") -> str:
    """An SQL condition on `edges` or `moves` that selects one row for each edge."""
    return "1" if rules.directed else f"{table}.source < {table}.target"


def indexes(rules: Space) -> dict[str, str]:
    """The name and definition of each of our indexes."""
    by_target = {"edges_by_target": _TARGET_INDEX} if rules.directed else {}
    return {"states_by_position": POSITION_INDEX, **by_target}


def names(rules: Space) -> tuple[str, ...]:
    """The tables, views and indexes that every database with these rules has."""
    others = "meta", "hopgraph_edits", "hopgraph_rows"
    return *GRAPH_TABLES, *RESULT_TABLES, *others, *VIEWS, *indexes(rules)


def columns(rules: Space) -> dict[str, list[str]]:
    """hopgraph's own columns in each graph table, the key's first."""
    cells = [f"cell_{piece}" for piece in range(1, rules.model.pieces + 1)] if rules.model else []
    return {
        "states": ["id", "position", "depth", "degree", "rim", "symmetry_class", *cells],
        "edges": ["source", "target", "from_cell", "to_cell", "move_kind"],
        "seeds": ["state"],
        "cells": ["id", "row", "col"],
        "hopgraph_goals": ["state"],
        "hopgraph_move_kinds": ["id", "name"],
    }


def key_columns(rules: Space, table: str) -> list[str]:
    return columns(rules)[table][: 2 if table == "edges" else 1]


def create(connection: sqlite3.Connection, rules: Space) -> None:
    """Mark the file and create whatever is missing, except the indexes."""
    cells = [name for name in columns(rules)["states"] if name.startswith("cell_")]
    script = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    script = script.format(
        cell_definitions="".join(f",\n    {name} INTEGER NOT NULL" for name in cells),
        cell_cases=" ".join(f"WHEN {n} THEN states.{name}" for n, name in enumerate(cells, 1)),
        is_there=_IN_THE_TEXT if rules.model and rules.model.is_wide else _IN_THE_ID,
        parts=",\n    ".join(_parts(rules.model) if rules.model else [_NO_PART]),
    )
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in script.split(";\n\n"):  # `executescript` would commit the caller's transaction
        connection.execute(statement)


def _parts(model: Model) -> Iterator[str]:
    """The SQL rows from which the view `pieces` is made. Marks are safe in quotes."""
    marks = "".join(kind.marks for kind in model.kinds if not kind.varies)
    for piece, (mark, kind) in enumerate(zip(marks, model.kind_of, strict=True), 1):
        for down, right in model.kinds[kind].shape:
            yield f"({piece}, {kind + 1}, '{mark}', {down}, {right}, NULL, NULL)"
    for kind, cell in product(model.varying, range(model.cells)):
        row, col = model.board.squares[cell]
        in_text = (row - 1) * (model.board.cols + 1) + col
        weight = in_text if model.is_wide else model.radixes[kind] << cell
        yield f"(NULL, {kind + 1}, '{model.kinds[kind].marks[0]}', 0, 0, {cell}, {weight})"


def present_columns(connection: sqlite3.Connection, table: str) -> list[str]:
    """A table's columns as they stand, in lower case and without the generated ones."""
    rows = connection.execute("SELECT name FROM pragma_table_info(?, 'main') ORDER BY cid", [table])
    return [name.lower() if name.isascii() else name for (name,) in rows]


def restore(connection: sqlite3.Connection, rules: Space) -> None:
    """Put back those of our columns that were dropped, and our views as we define them."""
    with closing(sqlite3.connect(":memory:")) as model:
        create(model, rules)
        for table in (*GRAPH_TABLES, *RESULT_TABLES, "meta", "hopgraph_edits"):
            present = present_columns(connection, table)
            for name, kind in model.execute("SELECT name, type FROM pragma_table_info(?)", [table]):
                if name not in present:
                    connection.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind}")
    renew_views(connection, rules)


def renew_views(connection: sqlite3.Connection, rules: Space) -> None:
    """Define our views afresh, and create whatever else is missing."""
    views = connection.execute("SELECT lower(name) FROM sqlite_schema WHERE type = 'view'")
    for view in {name for (name,) in views}.intersection(VIEWS):
        connection.execute(f"DROP VIEW {view}")
    create(connection, rules)


def show_given_rows(connection: sqlite3.Connection, rules: Space, given: Sequence[str]) -> None:
    """Make an empty `hopgraph_rows` with a list's further columns, and put it behind `moves`."""
    connection.execute("DROP TABLE hopgraph_rows")
    create(connection, rules)
    for name in given:
        connection.execute(f"ALTER TABLE hopgraph_rows ADD COLUMN {quote(name)}")
    shown = dict.fromkeys(("from_row", "from_col", "to_row", "to_col", "kind"), "NULL")
    shown |= {name.lower() if name.lower() in shown else name: quote(name) for name in given}
    values = ", ".join(f"{value} AS {quote(name)}" for name, value in shown.items())
    tables = ["hopgraph_rows"] if given else ["edges", "hopgraph_rows"]
    selects = "\nUNION ALL ".join(f"SELECT source, target, {values} FROM {each}" for each in tables)
    connection.execute("DROP VIEW moves")
    connection.execute(f"CREATE VIEW moves AS\n-- Every row of the list of edges.\n{selects}")


def upsert(
    db: sqlite3.Connection, table: str, key: list[str], others: list[str], rows: Iterable[Any]
) -> int:
    """Write rows, and return how many. An update in place keeps the columns that users added."""
    columns = [*key, *others]
    return db.executemany(
        f"""INSERT INTO {table} ({", ".join(columns)}) VALUES ({", ".join("?" * len(columns))})
            ON CONFLICT ({", ".join(key)}) DO UPDATE
            SET {", ".join(f"{name} = excluded.{name}" for name in others)}""",
        rows,
    ).rowcount


def quote(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
