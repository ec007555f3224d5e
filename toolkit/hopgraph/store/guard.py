"""Noticing that another program has edited hopgraph's rows, so that no answer rests on the edit.

Triggers enter what was touched in `hopgraph_edits`: the graph, or a saved result by its name in
`analyses`. hopgraph lifts them while it writes. A graph that was touched, or has lost its triggers,
is checked against its rules before it is used.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from hopgraph.space.space import Space
from hopgraph.store import saved_rows, schema
from hopgraph.store.catalogue import ANALYSES
from hopgraph.store.saved_rows import Execute

GRAPH = "graph"
PREFIX = "hopgraph_notes_"  # of the triggers' names


def edited(execute: Execute) -> set[str]:
    """GRAPH, and the names of saved results, for those that the triggers have seen edited."""
    if not execute("SELECT 1 FROM pragma_table_info('hopgraph_edits')").fetchone():
        return set()
    return {part for (part,) in execute("SELECT part FROM hopgraph_edits")}


def is_untouched(execute: Execute, rules: Space) -> bool:
    """Whether the graph's rows are sure to be as hopgraph wrote them."""
    present = {sql for (sql,) in execute("SELECT sql FROM sqlite_schema WHERE type = 'trigger'")}
    return present.issuperset(_on_graph(rules)) and GRAPH not in edited(execute)


@contextmanager
def lifted(db: sqlite3.Connection, rules: Space) -> Iterator[None]:
    """Drop our triggers during the block. Afterwards the graph counts as not edited."""
    ours = f"SELECT name FROM sqlite_schema WHERE type = 'trigger' AND name GLOB '{PREFIX}*'"
    for (name,) in db.execute(ours).fetchall():
        db.execute(f"DROP TRIGGER {schema.quote(name)}")
    yield
    db.execute("DELETE FROM hopgraph_edits WHERE part = ?", [GRAPH])
    for trigger in *_on_graph(rules), *_on_results(db):
        db.execute(trigger)


def forget_edit(db: sqlite3.Connection, name: str) -> None:
    """Clear the record of an edit to a result, which has now been saved afresh or dropped."""
    db.execute("DELETE FROM hopgraph_edits WHERE part = ?", [name])


def _on_graph(rules: Space) -> Iterator[str]:
    for table, columns in schema.columns(rules).items():
        yield from _triggers(table, columns, f"SELECT '{GRAPH}'")
    yield from _triggers("hopgraph_rows", schema.ROWS_KEY, f"SELECT '{GRAPH}'")
    keys = ", ".join(f"'{key}'" for key in schema.META_KEYS)
    yield from _triggers("meta", ["key", "value"], f"SELECT '{GRAPH}' WHERE ROW.key IN ({keys})")


def _on_results(db: sqlite3.Connection) -> Iterator[str]:
    with_scores = " UNION ".join(
        f"SELECT '{name}'" for name, each in ANALYSES.items() if each.scores
    )
    watched = {
        "analyses": (["name", "details"], "SELECT ROW.name"),
        "pair_distances": (["moves", "pairs"], "SELECT 'all_pairs'"),
        "centralities": (["state", "twin_of"], with_scores),
        "components": (["state", "component"], f"SELECT '{saved_rows.COMPONENTS}'"),
        "saved_distances": (
            ["name", "state", "moves", "paths"],
            f"SELECT '{saved_rows.DISTANCES}' || ROW.name",
        ),
    }
    for table, (columns, parts) in watched.items():
        is_ours = table not in saved_rows.TABLES or saved_rows.is_ours(db.execute, table)
        if is_ours and schema.present_columns(db, table):
            yield from _triggers(table, columns, parts)
    for name, each in ANALYSES.items():
        if each.scores and schema.present_columns(db, "centralities"):
            event = f"UPDATE OF {', '.join(each.scores)} ON centralities"
            yield _trigger(f"update_of_{name}", event, f"SELECT '{name}'")


def _triggers(table: str, columns: list[str], parts: str) -> Iterator[str]:
    """`parts` selects what to enter, from the ROW that changes. Users' columns are not watched."""
    events = {"insert": "INSERT", "delete": "DELETE", "update": f"UPDATE OF {', '.join(columns)}"}
    for (name, event), rows in zip(events.items(), (["NEW"], ["OLD"], ["OLD", "NEW"]), strict=True):
        selects = dict.fromkeys(parts.replace("ROW.", f"{row}.") for row in rows)
        yield _trigger(f"{name}_on_{table}", f"{event} ON {table}", " UNION ".join(selects))


def _trigger(name: str, event: str, parts: str) -> str:
    return (
        f"CREATE TRIGGER {PREFIX}{name} AFTER {event}\n"
        f"BEGIN INSERT INTO hopgraph_edits {parts} EXCEPT SELECT part FROM hopgraph_edits; END"
    )
