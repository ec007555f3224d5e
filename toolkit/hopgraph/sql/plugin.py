"""The sqlite-utils plugin, which gives its command line the SQL functions."""

import sqlite3
from functools import partial
from pathlib import Path

import sqlite_utils

from hopgraph.errors import HopgraphError
from hopgraph.space.puzzle import Puzzle
from hopgraph.sql.functions import Functions
from hopgraph.store import files, schema, trust
from hopgraph.store.reader import Store, read_puzzle


@sqlite_utils.hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    """Look at the file's header only, and leave any other database's connection as it is."""
    try:
        _, _, file = conn.execute("PRAGMA database_list").fetchone()
        files.require_ours(Path(file))
    except (sqlite3.Error, HopgraphError):
        return

    def puzzle() -> Puzzle:
        meta = dict(conn.execute("SELECT key, value FROM meta"))
        if schema.CHECKSUM_KEY not in meta:
            return read_puzzle(meta, partial(files.fetch, Path(file)))
        store = Store(file)
        with store.snapshot():
            return trust.puzzle_for_search(store, store.puzzle)

    Functions(puzzle).register(conn)
