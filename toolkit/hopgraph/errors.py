"""Everything hopgraph raises on purpose. Each message is one line that names the cause.

A message names an argument in backticks. The command line puts the flag of that name in its place.
"""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from threading import Event

_LONGEST_MESSAGE = 500


class HopgraphError(Exception):
    """The base of all errors, and itself the error for work that failed."""


class InputError(HopgraphError, ValueError):
    """A position, rule, option or file that makes no sense."""

    def __init__(self, message: str = "", *more: object) -> None:
        """A message may echo a value of any size, so a long one loses its middle."""
        if len(text := str(message)) > _LONGEST_MESSAGE:
            message = f"{text[:150]} ... {text[-120:]}"
        super().__init__(message, *more)


class CodeError(InputError):
    """An exception in a Python puzzle's own code, which is this one's `__cause__`."""


class DatabaseError(HopgraphError):
    """A database that is missing, damaged, too new or not hopgraph's."""


class BudgetError(HopgraphError):
    """Work that would take too many states, or too much memory or disk. It never means NO.

    It carries the partial result. A search sets `at_least`, a lower bound on the moves, and `path`,
    the shortest path that it found. Counting layers sets `layers` to those that it finished.
    """

    at_least: int | None = None
    path: Any = None  # a Path
    layers: Any = None  # a Layers


class Stopped(HopgraphError):
    """A search that ended because its `stop` event was set."""


def heed(stop: "Event | None", work: str) -> None:
    """Raise if the caller has asked for a stop."""
    if stop is not None and stop.is_set():
        raise Stopped(f"{work} was stopped")


def over_budget(work: str, max_states: int) -> BudgetError:
    return BudgetError(f"{work} needs more than {max_states:,} states; raise `max_states`")


@contextmanager
def within_memory(work: str, *, budgeted: bool = True) -> Iterator[None]:
    """Report running out of memory as one more exhausted budget."""
    try:
        yield
    except MemoryError:
        when = " before it reached `max_states`" if budgeted else ""
        raise BudgetError(
            f"{work} ran out of memory{when}; ask for less, or allow the process more memory"
        ) from None


@contextmanager
def faults_under(name: str) -> Iterator[None]:
    """Prefix any InputError from the block with `name`: a key, a file, a line or a drawing."""
    try:
        yield
    except InputError as error:
        error.args = InputError(f"{name}: {error}").args
        raise


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def whole(name: str, value: Any, least: int = 0) -> int:
    """Check an integer argument and return a plain int. SQLite stores a numpy integer as a blob."""
    try:
        if (number := operator.index(value)) >= least:
            return number
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")


def whole_or_none(name: str, value: Any, least: int = 0) -> int | None:
    return None if value is None else whole(name, value, least)


def require_extra(extra: str, module: str) -> None:
    """Check for an optional dependency without paying for its import."""
    if find_spec(module) is None:
        raise HopgraphError(
            f"this needs {module}, from the '{extra}' extra; "
            f'in the hopgraph checkout run: pip install ".[{extra}]"'
        )
