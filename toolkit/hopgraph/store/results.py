"""Saved analyses: reading them back, and writing them in one short transaction."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.store import files
from hopgraph.store.columns import ids
from hopgraph.store.reader import Store

_PATIENCE = 10.0


def details(store: Store, name: str) -> dict[str, Any] | None:
    """What was saved about an analysis, if anything."""
    row = store.execute("SELECT details FROM analyses WHERE name = ?", name).fetchone()
    try:
        return dict(json.loads(row[0])) if row else None
    except (TypeError, ValueError):
        return None


def pair_counts(store: Store) -> list[int]:
    return [pairs for (pairs,) in store.execute("SELECT pairs FROM pair_distances ORDER BY moves")]


def scores(store: Store, columns: Sequence[str]) -> dict[str, Array] | None:
    """These columns of `centralities`, with `state` and `twin_of`, if they are all there."""
    names = ["state", "twin_of", *columns]
    whole = ("state", "twin_of", "eccentricity")
    rows = store.execute(
        f"SELECT {', '.join(names)} FROM centralities WHERE {' + '.join(columns)} NOT NULL"
    )
    try:
        table = np.fromiter(rows, [(name, np.int64 if name in whole else float) for name in names])
    except (TypeError, ValueError, OverflowError):
        return None
    found = {name: table[name].copy() for name in names}
    is_whole = np.array_equal(found["state"], ids(store))
    return found if is_whole and (locate(found["state"], found["twin_of"]) >= 0).all() else None


def save(
    store: Store,
    name: str,
    details: dict[str, Any],
    scores: dict[str, Array] | None = None,
    pair_counts: Sequence[int] | None = None,
) -> bool:
    """Save what was computed from the store's last snapshot, and say whether that was possible.

    It is not if the file is read-only, stays locked, has no room, or has been replaced since.
    """
    if not files.is_writable(store.file):
        return False
    try:
        with closing(files.connect(store.file, "mode=rw", _PATIENCE)) as db:
            db.execute("PRAGMA cache_spill = OFF")  # or readers would be locked out until the end
            db.execute("BEGIN IMMEDIATE")
            if files.identity(store.file) != store.identity:
                return False
            db.execute(
                "REPLACE INTO analyses (name, details) VALUES (?, ?)", (name, json.dumps(details))
            )
            if pair_counts is not None:
                db.execute("DELETE FROM pair_distances")
                db.executemany(
                    "INSERT INTO pair_distances (moves, pairs) VALUES (?, ?)",
                    enumerate(pair_counts),
                )
            if scores:
                db.executemany(
                    f"""INSERT INTO centralities ({", ".join(scores)})
                        VALUES ({", ".join("?" * len(scores))}) ON CONFLICT (state) DO UPDATE
                        SET {", ".join(f"{c} = excluded.{c}" for c in scores if c != "state")}""",
                    zip(*(column.tolist() for column in scores.values()), strict=True),
                )
            db.execute("COMMIT")
    except sqlite3.OperationalError:
        return False
    return True
