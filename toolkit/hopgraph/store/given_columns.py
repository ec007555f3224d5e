"""The further columns of a list of edges, such as `weight`, for exports."""

import json

from hopgraph.store import schema
from hopgraph.store.reader import Store, among

_CASTS = {"long": "INTEGER", "double": "REAL", "string": "TEXT"}


def types(store: Store) -> dict[str, str]:
    """Each column's name, and the narrowest GraphML type that holds all its values."""
    found = {}
    names = "SELECT name FROM pragma_table_info('hopgraph_rows') WHERE cid > 2 ORDER BY cid"
    for (name,) in () if store.info.rules.model else store.execute(names).fetchall():
        sql = f"SELECT DISTINCT typeof({schema.quote(name)}) FROM hopgraph_rows"
        held = {kind for (kind,) in store.execute(sql)}
        found[name] = (
            "string" if held & {"text", "blob"} else "double" if "real" in held else "long"
        )
    return found


def values(
    store: Store, columns: dict[str, str], states: list[int] | None, both_ways: bool, typed: bool
) -> dict[str, list[object]]:
    """A value for each edge among the states, in order. Of several rows for an edge, the last.

    If `typed`, each value is cast to its column's type.
    """
    if not columns:
        return {}
    selected = [f"given.{schema.quote(name)}" for name in columns]
    if typed:
        casts = zip(selected, columns.values(), strict=True)
        selected = [f"CAST({each} AS {_CASTS[kind]})" for each, kind in casts]
    # Beside `max`, SQLite takes the other columns from the row that has the maximum.
    rows = store.execute(
        f"""SELECT max(given.hopgraph_row), {", ".join(selected)} FROM edges
            LEFT JOIN hopgraph_rows AS given
                ON given.source = edges.source AND given.target = edges.target
            WHERE {"1" if both_ways else schema.each_edge_once(store.info.rules)}
              AND {among("edges.source", states)} AND {among("+edges.target", states)}
            GROUP BY edges.source, edges.target ORDER BY edges.source, edges.target""",
        json.dumps(states),
    ).fetchall()
    return {name: [row[at] for row in rows] for at, name in enumerate(columns, 1)}
