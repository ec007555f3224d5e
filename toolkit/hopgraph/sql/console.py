"""Running users' SQL, read-only."""

from __future__ import annotations

import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from hopgraph import writing
from hopgraph.errors import InputError
from hopgraph.space.space import Position
from hopgraph.sql.functions import Functions
from hopgraph.sql.queries import MissingParameter
from hopgraph.store import files, formats, trust
from hopgraph.store.reader import Store
from hopgraph.tabular import ROWS_SHOWN, Table, Tabular, as_html

if TYPE_CHECKING:
    import sqlite_utils

_LOADING_PLUGINS = threading.Lock()
_STEPS_BETWEEN_SIGNALS = 200_000
_FAULTS_OF_A_STATEMENT = (
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_TOOBIG,
    sqlite3.SQLITE_CONSTRAINT,
)
_FILLED_BY = {
    "components": "; `hopgraph components` makes it",
    "saved_distances": "; `hopgraph distances --from POS --save NAME` makes it",
}
_ONLY_COMMENTS = re.compile(r"(?:[\s;]|--[^\n]*|/\*.*?(?:\*/|\Z))*+", re.DOTALL)


class Rows(Iterator[dict[str, Any]], Tabular):
    """A statement's rows as dicts, read lazily. `columns` is set even with no rows."""

    def __init__(self, columns: list[str], values: Iterator[tuple[Any, ...]]) -> None:
        self.columns, self._values = columns, values

    def __next__(self) -> dict[str, Any]:
        return dict(zip(self.columns, next(self._values), strict=True))

    def _table(self) -> Table:
        """The rows that are left, as tuples. Reading them uses them up."""
        return self.columns, self._values

    def _repr_html_(self) -> str:
        first = list(islice(self._values, ROWS_SHOWN + 1))
        self._values = chain(first, self._values)  # so that showing them consumes none
        return as_html((self.columns, first))


class Console:
    """A connection of its own, so that a half-read result never holds up the store's reads.

    Temporary tables and views last as long as it does. On Windows a build cannot replace an open
    file, so there the connection is closed between statements, unless the user has made a
    temporary table, changed a setting or taken `db`.
    """

    def __init__(self, store: Store) -> None:
        self.identity, self._path, self._file = store.identity, store.path, store.file
        self._connection: sqlite3.Connection | None = None
        self._db: sqlite_utils.Database | None = None
        self._stays_open = not writing.OPEN_FILES_ARE_PINNED
        self._unfinished = 0  # statements that have rows left
        with store.snapshot():
            self._functions = Functions(partial(trust.puzzle_for_search, store, store.puzzle))
            self._connected()

    @property
    def db(self) -> sqlite_utils.Database:
        """The connection, which the caller may keep until `close`."""
        self._stays_open = True
        return self._with_plugins()

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def run(self, statement: str, parameters: Mapping[str, Any] | Sequence[Any]) -> Rows:
        from sqlite_utils.utils import dedupe_keys

        self._with_plugins()
        results = self._results(statement, parameters)
        return Rows(dedupe_keys(next(results)), results)

    def fetch(self, statement: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
        """Rows as tuples. This spares the import of sqlite-utils, which outlasts a short search."""
        return islice(self._results(statement, parameters), 1, None)

    def _results(
        self, statement: str, parameters: Mapping[str, Any] | Sequence[Any]
    ) -> Iterator[tuple[Any, ...]]:
        """The names of the columns, and then each row."""
        db = self._connected()
        self._unfinished += 1
        try:
            if _ONLY_COMMENTS.fullmatch(statement):
                raise InputError("there is no statement that returns rows, such as a SELECT")
            was_in_transaction = db.in_transaction
            with self._explained(statement):
                cursor = db.execute(statement, _bindable(parameters))
            if db.in_transaction and not was_in_transaction:
                db.rollback()  # left open, it would lock out every writer
                raise InputError(
                    "each statement is its own transaction; leave out BEGIN and SAVEPOINT"
                )
            self._stays_open |= not cursor.description  # it made a temporary table, or a setting
            yield tuple(column[0] for column in cursor.description or ())
            with self._explained(statement):
                # `yield from cursor` would close it later, when its connection may have gone.
                yield from iter(cursor.fetchone, None)
        finally:
            self._unfinished -= 1
            if not (self._stays_open or self._unfinished):
                db.close()
                self._connection = self._db = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = connection = files.connect_read_only(self._file)
            # Python handles Ctrl-C only in Python code, so SQLite must call some now and then.
            connection.set_progress_handler(lambda: None, _STEPS_BETWEEN_SIGNALS)
            self._functions.register(connection)
            formats.adapt_for_queries(connection)
        return self._connection

    def _with_plugins(self) -> sqlite_utils.Database:
        import sqlite_utils

        if self._db is None:
            with _LOADING_PLUGINS:
                self._db = sqlite_utils.Database(self._connected())
            self._functions.register(self._connected())  # in place of those of our own plugin
        return self._db

    @contextmanager
    def _explained(self, statement: str) -> Iterator[None]:
        self._functions.reset()
        try:
            yield
        except (UnicodeError, OverflowError) as error:
            raise InputError(f"SQL error: {error}") from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if self._functions.error:
                raise self._functions.error from None
            if code == sqlite3.SQLITE_INTERRUPT or self._functions.was_interrupted:
                raise KeyboardInterrupt from None  # SQLite has swallowed the original
            if "user-defined function" in str(error):  # sqlite3 could not convert an argument
                raise InputError(
                    "SQL error: a function failed; was it given text that is not UTF-8?"
                ) from None
            if str(error).startswith("too many attached databases"):
                raise InputError(
                    "SQL is read-only here, and opens no other file; use sqlite3"
                ) from None
            if code == sqlite3.SQLITE_READONLY:
                raise InputError(f"SQL is read-only here ({error}); write with sqlite3") from None
            if code == sqlite3.SQLITE_LOCKED:  # by this connection; another's lock is SQLITE_BUSY
                raise InputError(f"SQL error: {error}; read earlier rows to their end") from None
            if code in _FAULTS_OF_A_STATEMENT:
                # Text pasted from a web page has these, and SQLite takes them for letters.
                hint = "; it holds no-break spaces" if "\xa0" in statement else ""
                hint += _FILLED_BY.get(str(error).removeprefix("no such table: ").lower(), "")
                raise InputError(f"SQL error: {' '.join(str(error).split())}{hint}") from None
            raise files.explain(self._path, error) from None


class _Parameters(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise MissingParameter("the statement", name)


def _bindable(parameters: Mapping[str, Any] | Sequence[Any]) -> Any:
    if isinstance(parameters, Mapping):
        return _Parameters({name: _plain(value) for name, value in parameters.items()})
    if isinstance(parameters, str) or not isinstance(parameters, Iterable):
        raise InputError(f"`parameters` must be a dict or a list, not {parameters!r}")
    return list(map(_plain, parameters)) or _Parameters()


def _plain(value: Any) -> Any:
    """SQLite would take one of numpy's numbers for a blob, which matches nothing."""
    if isinstance(value, Position):
        return str(value)
    return value.tolist() if hasattr(value, "dtype") else value
