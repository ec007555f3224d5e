"""What marks a file as a hopgraph database, and the tables in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path

from hopgraph.model.table_model import TableModel
from hopgraph.puzzle.rules import Rules, is_contest_family, model_of

APPLICATION_ID = 0x484F5047  # "HOPG"
FORMAT_VERSION = 3
"""The newest format. A build uses the oldest that fits its rules, so older releases can read it."""

PUZZLE_KEY = "hopgraph_puzzle"  # in `meta`; the prefix avoids a clash with a user's key
DIRECTED_KEY = "hopgraph_directed"  # in `meta` only if the graph is directed, so SQL can tell

GRAPH_TABLES = ("states", "edges", "seeds", "cells")
RESULT_TABLES = ("analyses", "pair_distances", "centralities")
ID_COLUMNS = {
    "edges": ("source", "target"),
    "moves": ("source", "target"),
    "seeds": ("state",),
    "pieces": ("state",),
    "centralities": ("state", "twin_of"),
}
"""The columns that hold state ids."""
VIEWS = ("moves", "pieces")
POSITION_INDEX = "CREATE UNIQUE INDEX states_by_position ON states (position)"
_TARGET_INDEX = "CREATE INDEX edges_by_target ON edges (target)"

_MOVE_KIND = {
    1: "",
    2: "move_kind INTEGER NOT NULL,  -- 0 for a step, 1 for a jump, 2 for a longer slide\n    ",
    3: "move_kind INTEGER NOT NULL,  -- the drawn moves count from 0; `moves` names them\n    ",
}


def format_for(rules: Rules) -> int:
    if isinstance(model_of(rules), TableModel):
        return 3
    return 1 if is_contest_family(rules) else 2


def rows_per_edge(rules: Rules) -> int:
    """An undirected edge is stored once in each direction."""
    return 1 if model_of(rules).directed else 2


def each_edge_once(rules: Rules, table: str = "edges") -> str:
    """An SQL condition on `edges` or `moves` that selects one row for each edge."""
    return "1" if model_of(rules).directed else f"{table}.source < {table}.target"


def indexes(rules: Rules) -> dict[str, str]:
    """The name and definition of each of our indexes."""
    by_target = {"edges_by_target": _TARGET_INDEX} if model_of(rules).directed else {}
    return {"states_by_position": POSITION_INDEX, **by_target}


def names(rules: Rules) -> tuple[str, ...]:
    """The tables, views and indexes that every database with these rules has."""
    return *GRAPH_TABLES, *RESULT_TABLES, "meta", *VIEWS, *indexes(rules)


def columns(rules: Rules) -> dict[str, list[str]]:
    """hopgraph's own columns in each graph table, the key's first."""
    cells = [f"cell_{piece}" for piece in range(1, rules.pieces + 1)]
    kind = ["move_kind"] * (format_for(rules) > 1)
    return {
        "states": ["id", "position", "depth", "degree", "rim", "symmetry_class", *cells],
        "edges": ["source", "target", "from_cell", "to_cell", *kind],
        "seeds": ["state"],
        "cells": ["id", "row", "col"],
    }


def key_columns(rules: Rules, table: str) -> list[str]:
    return columns(rules)[table][: 2 if table == "edges" else 1]


def create(connection: sqlite3.Connection, rules: Rules) -> None:
    """Mark the file and create whatever is missing, except the indexes."""
    cells = [name for name in columns(rules)["states"] if name.startswith("cell_")]
    version, folder = format_for(rules), Path(__file__).parent
    files = "schema.sql", f"views_{version}.sql"
    script = "".join((folder / name).read_text(encoding="utf-8") for name in files)
    move_names = enumerate(model_of(rules).move_names)  # marks and names are safe in quotes
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {version}")
    connection.executescript(
        script.format(
            cell_definitions="".join(f",\n    {name} INTEGER NOT NULL" for name in cells),
            cell_columns=", ".join(f"states.{name}" for name in cells),
            cell_cases=" ".join(f"WHEN {n} THEN states.{name}" for n, name in enumerate(cells, 1)),
            move_kind=_MOVE_KIND[version],
            kind_cases=" ".join(f"WHEN {number} THEN '{name}'" for number, name in move_names),
            parts=",\n    ".join(_squares(rules) if version == 3 else _parts(rules)),
        )
    )


def _parts(rules: Rules) -> Iterator[str]:
    """SQL rows of (piece, kind, mark, down, right) for each square of each piece."""
    model = model_of(rules)
    for piece, (mark, kind) in enumerate(zip(model.marks, model.kind_of, strict=True), 1):
        for down, right in rules.kinds[kind].shape:
            yield f"({piece}, {kind + 1}, '{mark}', {down}, {right})"


def _squares(rules: Rules) -> Iterator[str]:
    """SQL rows of (piece, kind, mark, cell, weight), as views_3.sql describes them."""
    model = model_of(rules)
    for piece, kind in enumerate(model.kind_of, 1):
        yield f"({piece}, {kind + 1}, '{rules.kinds[kind].marks[0]}', NULL, NULL)"
    for kind, cell in product(model.varying, range(model.cells)):
        weight = model.radixes[kind] << cell
        yield f"(NULL, {kind + 1}, '{rules.kinds[kind].marks[0]}', {cell}, {weight})"


def present_columns(connection: sqlite3.Connection, table: str) -> list[str]:
    """A table's columns as they stand, in lower case and without the generated ones."""
    rows = connection.execute("SELECT name FROM pragma_table_info(?, 'main') ORDER BY cid", [table])
    return [name.lower() if name.isascii() else name for (name,) in rows]


def restore(connection: sqlite3.Connection, rules: Rules) -> None:
    """Put back those of our columns that were dropped, and our views as we define them."""
    with closing(sqlite3.connect(":memory:")) as model:
        create(model, rules)
        for table in (*GRAPH_TABLES, *RESULT_TABLES, "meta"):
            present = present_columns(connection, table)
            for name, kind in model.execute("SELECT name, type FROM pragma_table_info(?)", [table]):
                if name not in present:
                    connection.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind}")
    views = connection.execute("SELECT lower(name) FROM sqlite_schema WHERE type = 'view'")
    for view in {name for (name,) in views}.intersection(VIEWS):
        connection.execute(f"DROP VIEW {view}")
    create(connection, rules)


def ids_where(condition: str) -> str:
    """The statement for a user's condition on `states`. The line break ends any comment."""
    return f"SELECT id FROM main.states WHERE ({condition.rstrip().rstrip(';')}\n)"


def quote(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
