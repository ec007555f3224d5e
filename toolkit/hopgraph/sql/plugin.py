"""The sqlite-utils plugin, which gives its command line the SQL functions."""

import sqlite3
from pathlib import Path

import sqlite_utils

from hopgraph.errors import HopgraphError
from hopgraph.puzzle.game import Game
from hopgraph.sql.functions import Functions
from hopgraph.store import files
from hopgraph.store.reader import read_puzzle, read_rules


@sqlite_utils.hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    """Look at the file's header only, and leave any other database's connection as it is."""
    try:
        _, _, file = conn.execute("PRAGMA database_list").fetchone()
        files.require_ours(Path(file))
    except (sqlite3.Error, HopgraphError):
        return
    Functions(lambda: Game(read_rules(conn), read_puzzle(conn))).register(conn)
