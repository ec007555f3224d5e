"""What is stored and saved about each state, as SQL expressions on `states`."""

import json
import sqlite3
from typing import NamedTuple

from hopgraph.errors import DatabaseError
from hopgraph.store import saved_rows, trust
from hopgraph.store.catalogue import ANALYSES
from hopgraph.store.reader import Store, among


class Column(NamedTuple):
    sql: str
    type: str  # as GraphML names it. State ids are strings, because most readers round large ones


STORED = {
    **{name: Column(name, "int") for name in ("depth", "degree", "rim")},
    "symmetry_class": Column("symmetry_class", "string"),
}


def trusted(store: Store) -> dict[str, Column]:
    """All that is stored and saved. It is an error if any of that has been edited."""
    trust.require_sound(store)
    edited = trust.edited_results(store)
    rows = saved_rows.COMPONENTS, *(saved_rows.DISTANCES + n for n in store.info.saved_distances)
    listed = store.execute("SELECT name FROM analyses ORDER BY name") if edited else ()
    for (name,) in listed:
        if name in edited and (name in rows or (name in ANALYSES and ANALYSES[name].scores)):
            raise DatabaseError(
                f"the saved {name} in {store.path} has been edited; `hopgraph verify` says how to "
                "replace it, and `hopgraph build --repair` drops it"
            )
    return STORED | saved(store)


def saved(store: Store) -> dict[str, Column]:
    """The scores, components and distances that `analyses` lists."""

    def column(name: str, table: str, condition: str = "1") -> Column:
        is_whole = name in ("eccentricity", "component", "moves")
        return Column(
            f"""(SELECT CAST(saved.{name} AS {"INTEGER" if is_whole else "REAL"})
                 FROM {table} AS saved WHERE saved.state = states.id AND {condition})""",
            "int" if is_whole else "double",
        )

    if not store.execute("SELECT 1 FROM pragma_table_info('analyses')").fetchone():
        return {}  # the graph can be read without that table
    listed = {name for (name,) in store.execute("SELECT name FROM analyses")}
    present = {
        name for (name,) in store.execute("SELECT name FROM pragma_table_info('centralities')")
    }
    scores = [score for name, each in ANALYSES.items() if name in listed for score in each.scores]
    found = {score: column(score, "centralities") for score in scores if score in present}
    if saved_rows.has_components(store.execute):
        found["component"] = column("component", "components")
    for name in store.info.saved_distances:  # no such name has a quote
        found[f"distance_{name}"] = column("moves", "saved_distances", f"saved.name = '{name}'")
    return found


def saved_paths(store: Store, name: str) -> list[tuple[int, int | str]] | None:
    """The rows of (state, paths) under a name, in order. A file in an old format has no counts."""
    counted = "SELECT 1 FROM pragma_table_info('saved_distances') WHERE name = 'paths'"
    if not store.execute(counted).fetchone():
        return None
    sql = "SELECT state, paths FROM saved_distances WHERE name = ? ORDER BY state"
    return store.execute(sql, name).fetchall()


def rows(store: Store, expressions: list[str], states: list[int] | None) -> sqlite3.Cursor:
    """Rows of an id and these expressions, ordered by id. `states` of None selects them all."""
    return store.execute(
        f"""SELECT {", ".join(["id", *expressions])} FROM states
            WHERE {among("id", states)} ORDER BY id""",
        json.dumps(states),
    )
