"""A checksum of a graph's rows, for a database that has no rules to check them against."""

import sqlite3
import zlib
from collections.abc import Callable, Mapping

from hopgraph.space.space import Space
from hopgraph.store import schema

_ROWS_AT_ONCE = 1 << 14

EDGE_HASH = """(source % 2147483647 * 1103515245 + target % 2147483647) % 2147483647
    * (target % 2147483629 + 7)"""
"""A hash of an edge's ends, below 2^62. Reversing the edge changes it."""

# Each term is below 2^31, so the sum fits. It does not depend on the order of the rows.
_EDGES = f"""SELECT count(*), sum(
    ({EDGE_HASH} + coalesce(move_kind, -1) + coalesce(from_cell, to_cell, -1)) % 2147483587
) FROM main.edges"""
_FURTHER_ROWS = f"""SELECT count(*), sum(({EDGE_HASH} + hopgraph_row) % 2147483587)
    FROM main.hopgraph_rows GROUP BY NULL"""  # no row if the table is empty
_STATES = f"""SELECT CAST(group_concat(json_array(id, position, depth, degree, rim, symmetry_class))
    AS BLOB), max(id)
    FROM (SELECT * FROM main.states WHERE id > ? ORDER BY id LIMIT {_ROWS_AT_ONCE})"""


def checksum(
    execute: Callable[[str], sqlite3.Cursor], rules: Space, meta: Mapping[str, object]
) -> str:
    """A CRC of the graph's tables, and of hopgraph's other keys in `meta`."""
    facts = [meta.get(key) for key in schema.META_KEYS if key != schema.CHECKSUM_KEY]
    for table, columns in schema.columns(rules).items():
        if table not in ("states", "edges"):
            facts += execute(f"SELECT {', '.join(columns)} FROM main.{table} ORDER BY 1")
    facts += execute(_FURTHER_ROWS)
    total, last = zlib.crc32(ascii([*facts, *execute(_EDGES)]).encode()), -(2**63) + 1
    while last is not None:
        rows, last = execute(_STATES.replace("?", str(last))).fetchone()
        total = zlib.crc32(rows or b"", total)
    return f"{total:08x}"
