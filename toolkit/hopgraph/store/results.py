"""Saved analyses: reading them back, and writing them in one short transaction."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.errors import HopgraphError
from hopgraph.store import attributes, files, formats, guard, saved_rows, trust
from hopgraph.store.catalogue import ANALYSES
from hopgraph.store.columns import ids, integers
from hopgraph.store.reader import Store
from hopgraph.writing import why_unwritable

_PATIENCE = 10.0


def names(store: Store) -> list[str]:
    """The analyses that have a row in `analyses`, whether or not it can be used."""
    listed = {name for (name,) in store.execute("SELECT name FROM analyses")}
    return [name for name in ANALYSES if name in listed]


def details(store: Store, name: str) -> dict[str, Any] | None:
    """What was saved about an analysis, unless it is missing or not as we wrote it."""
    row = store.execute("SELECT details FROM analyses WHERE name = ?", name).fetchone()
    try:
        found = dict(json.loads(row[0])) if row else None
    except (TypeError, ValueError):
        return None
    if found is None or (name == "betweenness" and not found):  # exact scores have no details
        return found
    kinds = ANALYSES[name].details | ({"in_reach": list} if "in_reach" in found else {})
    known = {key: found.get(key) for key in kinds}
    return known if all(_fits(known[key], kind) for key, kind in kinds.items()) else None


def _fits(value: Any, kind: type) -> bool:
    """Every detail is a number from 0 up, or a list of whole ones."""
    if kind is list:
        return isinstance(value, list) and all(_fits(item, int) for item in value)
    return type(value) in (int, kind) and bool(value >= 0)


def pair_counts(store: Store) -> list[int] | None:
    """The pairs at each distance from 0, unless a row is missing or garbled."""
    rows = store.execute("SELECT moves, pairs FROM pair_distances ORDER BY moves").fetchall()
    counts = [pairs for _, pairs in rows]
    return counts if rows and rows == list(enumerate(counts)) and _fits(counts, list) else None


def scores(store: Store, columns: Sequence[str]) -> dict[str, Array] | None:
    """These columns of `centralities`, with `state` and `twin_of`, if they are all there."""
    names = ["state", "twin_of", *columns]
    whole = ("state", "twin_of", "eccentricity")
    rows = store.execute(
        f"SELECT {', '.join(names)} FROM centralities WHERE {' + '.join(columns)} NOT NULL "
        "ORDER BY state"
    )
    try:
        table = np.fromiter(rows, [(name, np.int64 if name in whole else float) for name in names])
    except (TypeError, ValueError, OverflowError):
        return None
    found = {name: table[name].copy() for name in names}
    is_whole = np.array_equal(found["state"], ids(store))
    return found if is_whole and (locate(found["state"], found["twin_of"]) >= 0).all() else None


def components(store: Store) -> Array:
    """Each held state's saved component. It is empty unless every state has a saved row."""
    is_edited = saved_rows.COMPONENTS in trust.edited_results(store)
    if saved_rows.has_components(store.execute) and not is_edited:
        (rows,) = store.execute("SELECT count(*) FROM components").fetchone()
        if rows == store.info.states:
            return integers(store, attributes.saved(store)["component"].sql)
    return np.zeros(0)


def save(
    store: Store,
    identity: files.Identity,
    name: str,
    details: dict[str, Any],
    scores: dict[str, Array],
    pair_counts: Sequence[int] | None,
) -> str | None:
    """Save what was computed from the file with this identity, or else say why that failed."""

    def change(db: sqlite3.Connection) -> None:
        saved_rows.put_details(db, name, details)
        if pair_counts is not None:
            db.execute("DELETE FROM pair_distances WHERE moves >= ?", [len(pair_counts)])
            saved_rows.put(db, "pair_distances", ["moves"], ["pairs"], [*enumerate(pair_counts)])
        if scores:
            db.execute("DELETE FROM centralities WHERE state NOT IN (SELECT id FROM states)")
            key, *others = scores
            rows = list(zip(*(column.tolist() for column in scores.values()), strict=True))
            saved_rows.put(db, "centralities", [key], others, rows)

    return write(store, identity, name, change)


def write(
    store: Store, identity: files.Identity, name: str, change: Callable[[sqlite3.Connection], None]
) -> str | None:
    """Change the result of this name in one transaction, which also upgrades an old file.

    Return the cause of a failure, or None. `change` refuses by raising a HopgraphError.
    """
    if cause := why_unwritable(file := store.file):
        return cause
    try:
        with closing(files.connect(file, "mode=rw", _PATIENCE)) as db:
            db.execute("PRAGMA cache_spill = OFF")  # or readers would be locked out until the end
            db.execute("BEGIN IMMEDIATE")
            if files.identity(file) != identity:
                return "it was rebuilt in the meantime"
            with store.snapshot():  # no other writer can now come between this check and the commit
                info, held, goal = store.info, ids(store), store.puzzle.goal
            with guard.lifted(db, info.rules):
                if formats.upgrade(db, info.rules):
                    from hopgraph.store import ranked, writer

                    model = info.rules.require_model("this format")
                    writer.fill_lookups(db, info.rules, ranked.lookups(model, goal, held))
                    writer.fill_further_rows(db, ranked.other_kinds(model, held))
                change(db)
                guard.forget_edit(db, name)
            db.execute("COMMIT")
    except HopgraphError as error:
        return str(error)
    except sqlite3.DatabaseError as error:
        code = files.result_code(error)
        if code == sqlite3.SQLITE_BUSY:
            return f"another connection kept it locked for {_PATIENCE:g} seconds"
        if code == sqlite3.SQLITE_CONSTRAINT:
            return f"a trigger or constraint of yours refused it ({error})"
        return str(error)
    return None
