"""Filling a draft with a region's rows."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import Any, Literal

from hopgraph.arrays import Array, chunks
from hopgraph.progress import Progress
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Space
from hopgraph.store import additions, files, formats, guard, salvage, saved_rows, schema
from hopgraph.store.checksum import EDGE_HASH, checksum
from hopgraph.store.draft import Draft
from hopgraph.store.rows import Region, TableRows
from hopgraph.threads import Pool, cores

_VALUES_PER_STATEMENT = 4000

Mode = Literal["new", "grow", "repair"]


def write(
    draft: Draft,
    region: Region,
    puzzle: Puzzle | None,
    replaced: Puzzle | None,
    mode: Mode,
    progress: Progress,
) -> None:
    """Write the whole graph. Growth and repair start from a copy, to keep what the user added."""
    rules = region.rules
    with closing(draft.connect()) as db:
        if mode == "repair" and not salvage.is_intact(draft.target):
            salvage.copy(draft.target, db, rules)
        elif mode != "new":
            with closing(files.connect(draft.target, "mode=ro")) as source:
                source.backup(db)
        if mode != "new":
            formats.upgrade(db, rules)
        schema.create(db, rules)
        analysed, goals = _analysed_graph(db), _goals(db)
        with (
            guard.lifted(db, rules),
            _first_pages_reserved(db),
            additions.suspended(db, rules, "index", "trigger"),
            additions.emptied(db, rules),
        ):
            if mode == "repair":
                schema.restore(db, rules)
            # The tables were emptied outside the transaction, because the journal would keep a copy
            # of every page that one transaction frees and then uses again.
            db.execute("BEGIN")
            db.executemany("INSERT INTO seeds (state) VALUES (?)", zip(region.seeds))
            fill_lookups(db, rules, region.lookups())
            with closing(draft.annex(db)) as annex:
                totals = _insert_graph(db, annex, region, progress)
            if region.given_columns is not None:
                schema.show_given_rows(db, rules, region.given_columns)
            fill_further_rows(db, region.further_rows(), region.given_columns or ())
            if analysed is None or analysed != _analysed_graph(db):
                for table in schema.RESULT_TABLES:
                    db.execute(f"DELETE FROM {table}")
                saved_rows.empty(db)
            _drop_outdated(
                db, replaced, puzzle, has_other_goal=not rules.model and goals != _goals(db)
            )
            _put_meta(db, rules, puzzle, {"radius": region.radius, **totals})
        if mode != "new":
            additions.refresh_derived(db)
        db.execute("COMMIT")


@contextmanager
def _first_pages_reserved(db: sqlite3.Connection) -> Iterator[None]:
    """Keep early pages for the schema's last entries, so that a file cut short can be repaired."""
    db.execute("CREATE TABLE hopgraph_reserve AS SELECT zeroblob(6000)")
    yield
    db.execute("DROP TABLE hopgraph_reserve")


def fill_lookups(db: sqlite3.Connection, rules: Space, lookups: dict[str, list[Any]]) -> None:
    columns = schema.columns(rules)
    for table, rows in lookups.items():
        marks = ", ".join("?" * len(columns[table]))
        db.executemany(
            f"INSERT OR IGNORE INTO {table} ({', '.join(columns[table])}) VALUES ({marks})", rows
        )


def fill_further_rows(
    db: sqlite3.Connection, runs: Iterable[Array], given_columns: Sequence[str] = ()
) -> None:
    db.execute("DELETE FROM hopgraph_rows")
    names = [*schema.ROWS_KEY, *map(schema.quote, given_columns)]
    for rows in runs:
        _insert(db, "hopgraph_rows", names, rows)


def _put_meta(
    db: sqlite3.Connection, rules: Space, puzzle: Puzzle | None, facts: dict[str, object]
) -> None:
    is_function = not rules.model and puzzle and puzzle.goal and not puzzle.goal.is_exact
    facts = {
        "rules": json.dumps(rules.to_dict() | ({"goal": "function"} if is_function else {})),
        **facts,
    }
    if rules.directed:
        facts[schema.DIRECTED_KEY] = 1
    if puzzle:
        facts[schema.PUZZLE_KEY] = json.dumps(puzzle.to_dict())
    if not rules.model:
        facts[schema.CHECKSUM_KEY] = checksum(db.execute, rules, facts)
    for key in set(schema.META_KEYS) - facts.keys():
        db.execute("DELETE FROM meta WHERE key = ?", [key])  # a repair may find a stray one
    schema.upsert(db, "meta", ["key"], ["value"], facts.items())


def _goals(db: sqlite3.Connection) -> list[Any]:
    is_there = "state" in schema.present_columns(db, "hopgraph_goals")
    return db.execute("SELECT state FROM hopgraph_goals ORDER BY 1").fetchall() if is_there else []


def _drop_outdated(
    db: sqlite3.Connection, old: Puzzle | None, new: Puzzle | None, *, has_other_goal: bool
) -> None:
    """Drop the saved results that were edited, and distances for a start or goal that is gone."""

    def ends(puzzle: Puzzle | None) -> list[list[str]]:
        return [[str(puzzle.start)], puzzle.to_dict()["goal"]] if puzzle else []

    edited, kept = guard.edited(db.execute), ends(new)[: 1 if has_other_goal else 2]
    for name, (texts, _, conditions) in saved_rows.distance_ends(db.execute).items():
        is_gone = texts in ends(old) and texts not in kept
        # A condition may read columns that this build has changed, such as a list's weights.
        if is_gone or conditions or saved_rows.DISTANCES + name in edited:
            saved_rows.drop_distances(db, name)
    if saved_rows.COMPONENTS in edited and saved_rows.is_ours(db.execute, "components"):
        db.execute("DELETE FROM components")
    db.execute("DELETE FROM analyses WHERE name IN (SELECT part FROM hopgraph_edits)")
    db.execute("DELETE FROM hopgraph_edits")


def _analysed_graph(db: sqlite3.Connection) -> tuple[int, ...] | None:
    """Checksums of the states and edges that the saved results are about, if there are any."""
    has_ends = {"source", "target"} <= set(schema.present_columns(db, "edges"))
    if not (has_ends and db.execute("SELECT 1 FROM main.analyses").fetchone()):
        return None
    states = "SELECT count(*), sum(id % 1000003) FROM main.states"
    edges = f"SELECT count(*), sum({EDGE_HASH} % 2147483587) FROM main.edges"
    return (*db.execute(states).fetchone(), *db.execute(edges).fetchone())


def _insert_graph(
    db: sqlite3.Connection, annex: sqlite3.Connection, region: Region, progress: Progress
) -> dict[str, int]:
    """Insert the states and edges, and return the totals for `meta`.

    A file takes one writer at a time. So one thread writes the states to the annex, a scratch file,
    while this one writes the edges.
    """
    columns = region.columns
    schema.create(annex, region.rules)
    annex.execute(schema.POSITION_INDEX)
    annex.execute("PRAGMA cache_size = -32000")  # the index is not filled in order
    annex.execute("BEGIN")

    def insert_states(run: Array) -> TableRows:
        rows = region.rows(run)
        _insert(annex, "states", columns["states"], rows.states)
        return rows

    states = edge_rows = rim = 0
    with Pool(1) as pool:
        for rows in pool.map(insert_states, region.runs()):
            _insert(db, "edges", columns["edges"], rows.edges)
            states, edge_rows = states + len(rows.states), edge_rows + len(rows.edges)
            rim += rows.rim
            progress("Writing states and edges", states, len(region.ids))
    annex.execute("COMMIT")

    progress("Finishing", 0, None)
    db.execute(f"PRAGMA threads = {cores()}")  # for sorting the edges by target
    for index in schema.indexes(region.rules).values():
        db.execute(index)
    layout = db.execute("SELECT name FROM pragma_table_xinfo('states', 'main') ORDER BY cid")
    ours = schema.columns(region.rules)["states"]
    is_as_built = [name for (name,) in layout] == ours
    # Given no list of columns, SQLite copies the rows and the index without decoding them.
    names = "" if is_as_built else f"({','.join(ours)})"
    db.execute(f"INSERT INTO main.states {names} SELECT * FROM annex.states")
    return {"states": states, "edges": edge_rows // schema.rows_per_edge(region.rules), "rim": rim}


def _insert(db: sqlite3.Connection, table: str, columns: list[str], rows: Array) -> None:
    """Insert hundreds of rows with each statement, which is several times as fast as one each."""
    for part in chunks(rows, _VALUES_PER_STATEMENT // len(columns)):
        db.execute(_statement(table, ",".join(columns), *part.shape), part.ravel().tolist())


@lru_cache(maxsize=8)
def _statement(table: str, columns: str, height: int, width: int) -> str:
    row = f"({','.join('?' * width)})"
    return f"INSERT OR FAIL INTO {table} ({columns}) VALUES {','.join([row] * height)}"
