"""The rows of a list of edges that has further columns, such as `weight`, for exports."""

import json
from typing import Any

from hopgraph.store import schema
from hopgraph.store.reader import Store, among

_CASTS = {"long": "INTEGER", "double": "REAL", "string": "TEXT"}
_NAMES = """SELECT name FROM pragma_table_info('hopgraph_rows')
            WHERE cid > 2 AND lower(name) IN (SELECT lower(name) FROM pragma_table_info('moves'))
            ORDER BY cid"""


def types(store: Store) -> dict[str, str]:
    """Each further column's name, and the narrowest GraphML type that holds all its values."""
    found = {}
    for (name,) in store.execute(_NAMES).fetchall():
        sql = f"SELECT DISTINCT typeof({schema.quote(name)}) FROM hopgraph_rows"
        held = {kind for (kind,) in store.execute(sql)}
        found[name] = (
            "string" if held & {"text", "blob"} else "double" if "real" in held else "long"
        )
    return found


def value_of(name: str, kind: str | None) -> str:
    """The SQL for a column's value, as it is or else cast to one of the GraphML types."""
    return f"CAST({schema.quote(name)} AS {_CASTS[kind]})" if kind else schema.quote(name)


def select(
    store: Store, expressions: list[str], states: list[int] | None, both_ways: bool
) -> list[list[Any]]:
    """Each expression's values, for the rows among the states, in order of their ends.

    An undirected row is stored in both directions, and comes once unless `both_ways`.
    """
    rows = store.execute(
        f"""SELECT {", ".join(expressions)} FROM hopgraph_rows AS given
            WHERE {"1" if both_ways or store.info.directed else "source <= target"}
              AND {among("source", states)} AND {among("+target", states)}
            ORDER BY given.source, given.target, given.hopgraph_row""",
        json.dumps(states),
    ).fetchall()
    return [[row[at] for row in rows] for at in range(len(expressions))]
