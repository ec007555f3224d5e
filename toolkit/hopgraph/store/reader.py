"""Reading a database. Nothing here imports numpy, so that a single query starts quickly."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from hopgraph import sources, writing
from hopgraph.errors import InputError
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position, Space
from hopgraph.store import files, formats, saved_rows, schema
from hopgraph.store.extent import NO_RADIUS

T = TypeVar("T")
Fetch = Callable[..., list[Any]]

TO = "to "
"""The prefix in `Info.saved_distances` of distances measured to some states, not from them."""

_MAP_INTO_MEMORY = "PRAGMA mmap_size = 268435456"  # scattered lookups then make no system calls


@dataclass(frozen=True)
class Info:
    """What a database holds.

    `radius` is None if there is no limit. The database then holds every state if `all_states` is
    set, and otherwise all that its seeds can reach. `puzzle` is the one it was built from, if any.
    `saved_distances` maps each name to its sources, or to "to " followed by its targets.
    """

    rules: Space
    seeds: tuple[Position, ...]
    radius: int | None
    states: int
    edges: int
    rim: int
    format_version: int
    all_states: bool = False
    puzzle: Puzzle | None = None
    saved_distances: dict[str, str] = field(default_factory=dict, hash=False)
    _has_components: bool = field(default=False, repr=False, compare=False)

    @property
    def directed(self) -> bool:
        """Whether some move cannot be undone. `edges` then counts moves."""
        return self.rules.directed

    @property
    def scope(self) -> str:
        """Whether figures about the stored graph also hold for the puzzle."""
        return "stored" if self.rim else "puzzle"

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        seeds = [str(seed) for seed in self.seeds]
        facts = {**vars(self), "rules": self.rules.to_dict(), "seeds": seeds}
        del facts["all_states"], facts["puzzle"], facts["_has_components"]
        facts["directed"] = self.directed
        if not self.saved_distances:
            del facts["saved_distances"]
        if self.radius is None and not self.all_states:
            facts["all_states"] = False
        return facts | ({"puzzle": self.puzzle.to_dict()} if self.puzzle else {})


def puzzle_in(info: Info) -> Puzzle:
    """The database's puzzle, or else its bare rules."""
    return info.puzzle or Puzzle.of(info.rules)


def row_counts(info: Info) -> dict[str, int]:
    """The sizes of our large tables and views, which it would take a scan to count."""
    model = info.rules.model
    squares = sum(len(kind.marks) * len(kind.shape) for kind in model.kinds) if model else 0
    pieces = {} if model and model.varying else {"pieces": info.states * squares}
    moves = schema.rows_per_edge(info.rules) * info.edges
    is_list = not (model or info.puzzle)  # a list's `moves` also has its duplicates and loops
    return {
        "states": info.states,
        "edges": moves,
        **({} if is_list else {"moves": moves}),
        **pieces,
    }


def has_components(info: Info) -> bool:
    return info._has_components


class Store:
    """A read-only handle, which follows the path when a builder replaces the file.

    Windows cannot replace an open file, so there it keeps a connection only during a snapshot.

    Users may add indexes and columns to our tables. So a statement here says what order it wants,
    and qualifies every column of a join.
    """

    _version: Hashable
    _cache: dict[object, Any]

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._code: dict[object, Puzzle] = {}  # by the checksum of the graph that it is for
        self._anchored = self.path.absolute()  # the process may change folder later
        self._closed = False
        self._lock = threading.RLock()
        self._follow(self.path)
        try:
            with self.snapshot():
                self.info  # noqa: B018 (fail now if the file is damaged)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._disconnect()
            self._cache.clear()
            self._closed = True

    @property
    def file(self) -> Path:
        """Where the database really is. Journals and checkpoints go beside this path."""
        return self._anchored.resolve()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every read inside the block sees the same graph. Threads take turns at it."""
        with self._lock:
            if self._closed:
                raise InputError(f"the graph is closed; open {self.path} again")
            if self._is_connected and self._connection.in_transaction:
                yield
                return
            if files.identity(self._anchored) != self.identity:
                self._disconnect()
                self._follow(self._anchored)
            elif not self._is_connected:
                self._connect()
            try:
                self._begin()
                yield
            except files.FAULTS as error:
                raise files.explain(self.path, error) from None
            finally:
                if self._connection.in_transaction:  # an error may have ended it
                    self._connection.execute("ROLLBACK")  # `rollback()` compiles it every time
                if writing.OPEN_FILES_ARE_PINNED:
                    self._disconnect()

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        assert self._connection.in_transaction, "reads belong in a snapshot"
        return self._connection.execute(sql, parameters)

    def fetch(self, sql: str, *parameters: object) -> list[Any]:
        """All of a statement's rows. It works after `close`, as a Position may outlive a handle."""
        with self._lock:
            if self._closed:
                return files.fetch(self._anchored, sql, *parameters)
            with self.snapshot():
                return self.execute(sql, *parameters).fetchall()

    def attach(self, code: Puzzle) -> None:
        """Use a Python puzzle past the rim. The caller has seen that its moves are those stored."""
        with self.snapshot():
            checksum = self.execute("SELECT value FROM meta WHERE key = ?", schema.CHECKSUM_KEY)
            self._code, self._cache = {checksum.fetchone()[0]: code}, {}

    @contextmanager
    def connections(self, most: int) -> Iterator[list[sqlite3.Connection]]:
        """Up to `most` connections, one for each thread, that all see the snapshot's graph.

        The snapshot's read lock keeps writers out. In WAL mode it does not, so there is only one.
        """
        (journal_mode,) = self.execute("PRAGMA journal_mode").fetchone()
        with ExitStack() as stack:
            others = []
            with suppress(sqlite3.OperationalError):  # a waiting writer turns new readers away
                for _ in range(0 if journal_mode == "wal" else most - 1):
                    other = files.connect(self._anchored, "mode=ro", timeout=0)
                    stack.callback(other.close)
                    formats.adapt_for_store(other)
                    other.execute("BEGIN")
                    other.execute("PRAGMA data_version")  # takes the read lock
                    other.execute(_MAP_INTO_MEMORY)
                    others.append(other)
            same_file = files.identity(self._anchored) == self.identity
            yield [self._connection, *others] if same_file else [self._connection]

    def cached(self, make: Callable[["Store"], T]) -> T:
        """`make(self)`, remembered until the file changes."""
        if make not in self._cache:
            self._cache[make] = make(self)
        value: T = self._cache[make]
        return value

    @property
    def info(self) -> Info:
        return self.cached(_read_info)

    @property
    def puzzle(self) -> Puzzle:
        return self.cached(_puzzle)

    def holds(self, state: int) -> bool:
        sql = "SELECT 1 FROM states WHERE id = ?"
        return state.bit_length() < 64 and self.execute(sql, state).fetchone() is not None

    def require_held(self, position: Position) -> None:
        if not self.holds(position.id):
            raise InputError(f"'{position}' is not held in {self.path}; add it with `build --seed`")

    def neighbours(
        self, states: list[int], with_rim: bool, backward: bool = False
    ) -> dict[int, list[int]]:
        """The stored successors, ascending, of those states that are held, in the order given.

        `backward` gives their predecessors, and needs the index that a directed graph has.
        """
        near, far = ("target", "source") if backward else ("source", "target")
        held = f"CROSS JOIN states ON states.id = f.value AND ({int(with_rim)} OR NOT states.rim)"
        if self.info.all_states:
            held = ""
        targets = f"coalesce((SELECT group_concat({far}) FROM edges WHERE {near} = f.value), '')"
        sql = f"SELECT group_concat('[' || f.value || ',[' || {targets} || ']]') FROM json_each(?)"
        (text,) = self.execute(f"{sql} AS f {held}", json.dumps(states)).fetchone()
        try:
            found = dict(json.loads(f"[{text or ''}]", parse_float=int))
            for row in found.values():
                row.sort()
        except (TypeError, ValueError):
            raise files.damaged(self.path, "an edge's target is no state id") from None
        if list(found) == states:
            return found
        return {state: found[state] for state in states if state in found}

    def states_among(self, states: list[int] | None) -> sqlite3.Cursor:
        """(id, position, depth, degree, rim) for these states, or with None for all."""
        return self.execute(
            f"""SELECT id, position, depth, degree, rim FROM states
                WHERE {among("id", states)} ORDER BY id""",
            json.dumps(states),
        )

    def moves_among(
        self, states: list[int] | None, named_by: Literal["position", "id"]
    ) -> sqlite3.Cursor:
        """Each edge once: its two ends, then from row, from col, to row, to col and kind."""
        return self.execute(
            f"""SELECT a.{named_by}, b.{named_by},
                       m.from_row, m.from_col, m.to_row, m.to_col, m.kind
                FROM moves AS m
                CROSS JOIN states AS a ON a.id = m.source CROSS JOIN states AS b ON b.id = m.target
                WHERE {schema.each_edge_once(self.info.rules, "m")}
                  AND {among("m.source", states)} AND {among("+m.target", states)}
                ORDER BY m.source, m.target""",
            json.dumps(states),
        )

    def _begin(self) -> None:
        """Take the read lock, and empty the cache if the file has been written to."""
        self._connection.execute("BEGIN")
        version: Hashable = files.begin_reading(self._connection, self._anchored)
        if writing.OPEN_FILES_ARE_PINNED:  # a data version is valid in one connection only
            version = files.revision(self.file)
        if version != self._version:
            self._connection.execute(_MAP_INTO_MEMORY)
            self._version, self._cache = version, {}

    def _follow(self, path: Path) -> None:
        """Start on the file that is now at the path."""
        self._version, self._cache = None, {}
        files.require_ours(path)
        self.identity = files.identity(path)
        self._connect()

    def _connect(self) -> None:
        with files.explained(self.path):
            self._connection: sqlite3.Connection = files.connect(self._anchored, "mode=ro")
            files.begin_reading(self._connection, self._anchored)
            formats.adapt_for_store(self._connection)
        self._is_connected = True

    def _disconnect(self) -> None:
        self._is_connected = False
        self._connection.close()


def read_puzzle(
    meta: dict[str, Any], fetch: Fetch, code: Mapping[object, Puzzle] | None = None
) -> Puzzle:
    """The puzzle that a table `meta` states, or else the bare rules. It runs no code."""
    rules, keys = json.loads(meta["rules"]), meta.get(schema.PUZZLE_KEY)
    if "board" in rules:
        if (puzzle := _drawn(meta["rules"], keys)).rules.has_rank:
            return puzzle
        from hopgraph.store.row_ids import RowIds

        puzzle = _drawn.__wrapped__(meta["rules"], keys)  # its ids are this file's alone
        sources.renumber(puzzle.rules, partial(RowIds, fetch))
        return puzzle
    from hopgraph.store import held_space

    own_code = (code or {}).get(meta[schema.CHECKSUM_KEY])
    return held_space.held_puzzle(
        fetch, meta | {"rules": rules}, keys and json.loads(keys), own_code
    )


@lru_cache(maxsize=4)
def _drawn(rules: str, keys: str | None) -> Puzzle:
    return sources.stored(json.loads(rules), json.loads(keys) if keys else None)


def _puzzle(store: Store) -> Puzzle:
    return puzzle_in(store.info)


def _read_info(store: Store) -> Info:
    meta = dict(store.execute("SELECT key, value FROM meta"))
    (version,) = store.execute("PRAGMA user_version").fetchone()
    store.execute("SELECT states.id, edges.source FROM states, edges LIMIT 1").fetchone()
    try:
        stated = read_puzzle(meta, store.fetch, store._code)
        rules, puzzle = stated.rules, stated.stated
        rows = store.execute("SELECT state FROM seeds ORDER BY state")
        seeds = tuple(rules.from_id(seed) for (seed,) in rows)
        radius = None if meta["radius"] is None else whole_number(meta["radius"])
        states, edges, rim = (whole_number(meta[total]) for total in ("states", "edges", "rim"))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise files.damaged(store.path, f"unreadable meta or seeds table: {error}") from None
    limit = None if radius == NO_RADIUS else radius
    ends = saved_rows.distance_ends(store.execute)
    saved = {name: TO * each.backward + each.text for name, each in ends.items()}
    extras = puzzle, saved, saved_rows.has_components(store.execute)
    return Info(rules, seeds, limit, states, edges, rim, version, radius is None, *extras)


def whole_number(value: object) -> int:
    if not str(value).isdecimal() or int(str(value)).bit_length() > 63:
        raise ValueError(f"{value!r} is not a whole number that SQLite can store")
    return int(str(value))


def among(column: str, states: list[int] | None) -> str:
    """A condition for a statement whose first parameter is the states as JSON. None is all."""
    return "?1 = 'null'" if states is None else f"{column} IN (SELECT value FROM json_each(?1))"
