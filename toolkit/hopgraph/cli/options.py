"""The flags and arguments that commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hopgraph.errors import InputError
from hopgraph.space.path import NOTATIONS

_MOST_DIGITS = 100  # beyond any limit, and within what `int` will read

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

FILE = click.Path(path_type=Path, readable=False)
"""A path with shell completion. click does not check it: the code that opens it reports errors."""

database = click.argument("db", type=FILE)
valid_ids = click.option("--valid-ids", is_flag=True, help="In GraphML, use state ids as node ids.")
notation = click.option(
    "--notation", type=click.Choice(NOTATIONS), help="Print only the moves, for `replay`."
)


def stack(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def number(*names: str, least: int = 0, default: int | None = None, help: str) -> Decorator:
    """An option that takes a whole number."""

    def check(context: click.Context, option: click.Parameter, value: int | None) -> int | None:
        if value is not None and value < least:
            raise click.BadParameter(f"{value} is less than {least}")
        return value

    shown = "" if default is None else f"  [default: {default:_}]"
    return click.option(
        *names, type=int, default=default, metavar="N", callback=check, help=help + shown
    )


def number_or(
    flag: str, word: str, meaning: object, *, default: object = None, help: str
) -> Decorator:
    """An option that takes a whole number or a word, for which the command gets `meaning`."""

    def convert(context: click.Context, option: click.Parameter, value: str | None) -> object:
        if value is None:
            return default
        if value.lower() == word:
            return meaning
        if not value.isdecimal():
            raise click.BadParameter(f"{value!r} is neither a whole number from 0 up nor {word!r}")
        return int(value[:_MOST_DIGITS])

    return click.option(flag, metavar=f"N|{word}", callback=convert, help=help)


def max_moves(otherwise: str = "none") -> Decorator:
    """The command gets a `Limit`."""
    text = f"The most moves allowed.  [default: the puzzle's, or {otherwise}]"
    return number_or("--max-moves", "none", None, default="puzzle", help=text)


def max_states(usual: int, more: str = "") -> Decorator:
    """The library applies the default, which is lower than `usual` for a Python puzzle."""
    text = f"The budget, in states.  [default: {usual:_}{more}]"
    return number("--max-states", least=1, help=text)


def plot(what: str) -> Decorator:
    return click.option("--plot", "picture", type=FILE, metavar="FILE", help=f"Also draw {what}.")


collection = stack(
    click.option("--starts", type=FILE, metavar="FILE", help="Read a --puzzle's levels."),
    number("--jobs", least=1, help="Levels at a time.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Solve the levels on this Dask cluster."),
)


conditions = stack(
    click.option("--only", metavar="SQL", help="Use only the moves that meet this condition."),
    click.option("--avoid", metavar="SQL", help="Enter no state that meets this condition."),
)


def require_starts(jobs: int | None, scheduler: str | None) -> None:
    """Refuse the flags that need --starts. Call it when --starts was not given."""
    if jobs is not None or scheduler is not None:
        raise InputError("--jobs and --scheduler go with --starts")


def formats(*, csv: bool = False) -> Decorator:
    """Add --json, and for a table --csv, and pass on `form`: "text", "json" or "csv"."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_form(as_json: bool, as_csv: bool = False, **options: Any) -> Any:
            if as_json and as_csv:
                raise InputError("--json and --csv exclude each other")
            return command(form="json" if as_json else "csv" if as_csv else "text", **options)

        return stack(
            *(
                click.option(f"--{form}", f"as_{form}", is_flag=True, help=f"Print {form.upper()}.")
                for form in ["json", "csv"][: 1 + csv]
            )
        )(with_form)

    return decorate
