"""Checking a database against its own rules, by working out afresh every row it should hold."""

import json
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from hopgraph.arrays import Array
from hopgraph.errors import BudgetError, InputError
from hopgraph.progress import Progress
from hopgraph.space.puzzle import Puzzle
from hopgraph.store import formats, schema
from hopgraph.store.checksum import checksum
from hopgraph.store.extent import MAX_STATES, NO_RADIUS
from hopgraph.store.reader import Store
from hopgraph.store.region import around
from hopgraph.threads import Pool
from hopgraph.wording import plural

Row = tuple[Any, ...]


def faults(store: Store, progress: Progress) -> Generator[str]:
    """One line for each thing that is wrong."""
    info = store.info
    progress("Checking the file", 0, None)
    for (message,) in store.execute("PRAGMA integrity_check"):
        if message != "ok":
            yield f"file: {' '.join(message.split())}"
    present = {name for (name,) in store.execute("SELECT lower(name) FROM sqlite_schema")}
    present.update(formats.lacking(info.format_version))
    ours = schema.names(info.rules)
    yield from (f"schema: {name} is missing" for name in ours if name not in present)
    yield from faults_in_rows(store, progress)


def faults_in_rows(store: Store, progress: Progress) -> Generator[str]:
    info = store.info
    if info.rules.model is None:
        meta = dict(store.execute("SELECT key, value FROM meta"))
        if checksum(store.execute, info.rules, meta) != meta[schema.CHECKSUM_KEY]:
            again = "the Python file" if info.puzzle else "the list of edges"
            yield f"graph: its rows are not those that were written; a repair needs {again} again"
        return
    marked = store.execute("SELECT 1 FROM meta WHERE key = ?", schema.DIRECTED_KEY).fetchone()
    if bool(marked) != info.directed:
        yield f"meta: {schema.DIRECTED_KEY} {'should not be there' if marked else 'is missing'}"

    seeds = list(info.seeds)
    radius = NO_RADIUS if info.radius is None and not info.all_states else info.radius
    if not seeds and radius is not None:
        shown = "none" if info.radius is None else radius
        yield f"seeds: there are none, but the radius is {shown}"
        return
    try:
        ids = () if info.rules.has_rank else store.execute("SELECT position, id FROM states")
        most = max(info.states, info.rules.budget(None, MAX_STATES))
        region = around(store.puzzle, seeds, radius, most, progress, dict(ids))
    except BudgetError:
        yield f"meta: the seeds and radius give far more than the {info.states:,} states recorded"
        return
    for table, expected in region.lookups().items():
        if table not in formats.lacking(info.format_version):
            yield from _compare(store, table, expected, None, None)
    totals, after = {"states": 0, "edges": 0, "rim": 0}, None
    with Pool(1) as pool:
        for states, edges, rim in pool.map(region.rows, region.runs()):
            last = states[-1, 0] if states[-1, 0] != region.ids[-1] else None
            for table, rows in ("states", states), ("edges", edges):
                yield from _compare(
                    store, table, list(zip(*rows.T.tolist(), strict=True)), after, last
                )
            after = last
            for name, count in ("states", len(states)), ("edges", len(edges)), ("rim", rim):
                totals[name] += count
            progress("Checking states and edges", totals["states"], len(region.ids))
    if "hopgraph_rows" not in formats.lacking(info.format_version):
        yield from _compare_further_rows(store, region.further_rows())
    totals["edges"] //= schema.rows_per_edge(info.rules)
    for name, total in totals.items():
        if getattr(info, name) != total:
            yield f"meta: {name} is {getattr(info, name):,} and should be {total:,}"


def require_same_moves(store: Store, code: Puzzle, progress: Progress) -> bool:
    """Refuse a Python puzzle that does not make the stored graph. True if its goal is the same."""
    info = store.info
    if info.rules.to_dict() != code.rules.to_dict():
        raise InputError(f"{store.path} holds {info.rules}, not {code.rules}; use another file")

    def differing(where: str) -> InputError:
        return InputError(
            f"the puzzle's moves differ from those in {store.path}{where}; use another file, or "
            "start afresh with `hopgraph build --replace`"
        )

    known = dict(store.execute("SELECT position, id FROM states"))
    seeds = list(map(code.rules.position, info.seeds))
    radius = NO_RADIUS if info.radius is None else info.radius
    try:
        region = around(code, seeds, radius, 2 * info.states + 1000, progress, known)
    except BudgetError:
        raise differing(", as they reach more states") from None
    names, lookups = info.rules.move_names, region.lookups()
    own_names = dict(lookups["hopgraph_move_kinds"])
    for run in region.runs():
        states, edges, _ = region.rows(run)
        ends = int(run[0]), int(run[-1])
        expected = {(state, text, degree) for state, text, _, degree, _ in states.tolist()}
        expected |= {(source, target, own_names[kind]) for source, target, kind in edges.tolist()}
        sql = "SELECT id, position, degree FROM states WHERE id BETWEEN ? AND ?"
        stored = set(store.execute(sql, *ends))
        rows = store.execute(
            "SELECT source, target, move_kind FROM edges WHERE source BETWEEN ? AND ?", *ends
        )
        stored |= {(source, target, names[kind]) for source, target, kind in rows}
        if changed := expected ^ stored:
            state = min(row[0] for row in changed)
            raise differing(f", at {info.rules.text_of(state)}" if state < info.states else "")
    others = store.execute("SELECT source, target, hopgraph_row FROM hopgraph_rows")
    own_others = (row for rows in region.further_rows() for row in rows.tolist())
    stored = {(source, target, names[kind]) for source, target, kind in others}
    if changed := stored ^ {(a, b, own_names[kind]) for a, b, kind in own_others}:
        raise differing(f", at {info.rules.text_of(min(changed)[0])}")
    goals = store.execute("SELECT state FROM hopgraph_goals ORDER BY 1").fetchall()
    return bool(goals == lookups["hopgraph_goals"])


def _compare_further_rows(store: Store, runs: Iterable[Array]) -> Iterator[str]:
    """The runs are in no order, so look each row up, and then count the stored ones."""
    lookup = """SELECT count(*) FROM json_each(?) CROSS JOIN hopgraph_rows
                ON (source, target, hopgraph_row) = (value ->> 0, value ->> 1, value ->> 2)"""
    expected = found = 0
    for rows in runs:
        expected += len(rows)
        found += store.execute(lookup, json.dumps(rows.tolist())).fetchone()[0]
    (stored,) = store.execute("SELECT count(*) FROM hopgraph_rows").fetchone()
    if found < expected:
        yield f"hopgraph_rows: it lacks {plural(expected - found, 'row')}"
    if found < stored:
        yield f"hopgraph_rows: {plural(stored - found, 'row')} should not be there"


def _compare(
    store: Store, table: str, expected: list[Row], after: int | None, last: int | None
) -> Iterator[str]:
    """Compare the rows whose first column is in (after, last]. None leaves that end open."""
    columns = schema.columns(store.info.rules)[table]
    key = schema.key_columns(store.info.rules, table)
    bounds = {
        f"{key[0]} {sign} ?": at for sign, at in ((">", after), ("<=", last)) if at is not None
    }
    stored = store.execute(
        f"SELECT {', '.join(columns)} FROM {table} WHERE {' AND '.join(bounds) or 1} "
        f"ORDER BY {', '.join(key)}",
        *bounds.values(),
    ).fetchall()
    if stored == expected:
        return
    wanted = {row[: len(key)]: row for row in expected}

    def name(row: Row) -> str:
        return f"{table}: " + ", ".join(f"{c} {v!r}" for c, v in zip(key, row, strict=False))

    for row in stored:
        right = wanted.pop(row[: len(key)], None)
        if right is None:
            yield f"{name(row)} should not be there"
        elif right != row:
            for column, value, true in zip(columns, row, right, strict=True):
                if value != true:
                    yield f"{name(row)} has {column} {value!r}, which should be {true!r}"
    for row in wanted.values():
        yield f"{name(row)} is missing"
