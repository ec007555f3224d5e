"""The `hopgraph` command. Each subcommand parses, calls the library and renders the result."""

import errno
import gc
import os
import re
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, NoReturn

import click

from hopgraph import __version__
from hopgraph.cli.output import UNQUOTED, printable, with_flags
from hopgraph.errors import CodeError, DatabaseError, HopgraphError, InputError

_STATUS_AFTER_SIGPIPE = 141
_ENDINGS = "SIGTERM", "SIGHUP", "SIGBREAK"  # no platform has all three

# Each command's module and function.
_SECTIONS = {
    "Start here": ["explore.explore", "puzzles.puzzles"],
    "Without a database": [
        "solve.solve",
        "replay.replay",
        "paths.paths",
        "layers.layers",
        "draw.draw",
    ],
    "Databases": ["database.build", "database.info", "database.verify", "database.export"],
    "Questions for a database": [
        "reach.reach",
        "analysis.distances",
        "analysis.hubs",
        "analysis.components",
        "maps.map_",
        "sql.sql",
        "sql.query",
        "serve.serve",
    ],
    "Contests": ["contest.judge", "contest.cases", "contest.stress"],
}


class _Commands(Mapping[str, click.Command]):
    """Imports each command on first use. Importing them all would take longer than most runs."""

    def __init__(self, places: Iterable[str]) -> None:
        self._places = {place.partition(".")[2].rstrip("_"): place for place in places}

    def __getitem__(self, name: str) -> click.Command:
        module, function = self._places[name].split(".")
        command: click.Command = getattr(import_module(f"hopgraph.cli.{module}"), function)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


class _Group(click.Group):
    """Lists the commands by section, and turns every foreseen failure into one line."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, places in _SECTIONS.items():
            commands = _Commands(places).values()
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(65)) for c in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["words"] = ["hopgraph", *args]  # so that an error can show a corrected command
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
            ctx.color = False
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except click.UsageError as error:
            if plainer := _plainer(error, ctx.invoked_subcommand):
                _fail(plainer, 2)
            raise
        except HopgraphError as error:
            if isinstance(error, CodeError) and error.__cause__:
                import traceback

                traceback.print_exception(error.__cause__)
            message = with_flags(str(error), self.commands[ctx.invoked_subcommand or ""])
            _fail(message, 2 if isinstance(error, InputError | DatabaseError) else 1)
        except MemoryError:
            _fail("out of memory; ask for less, or lower --max-states", 1)
        except KeyboardInterrupt:
            _fail("interrupted", 128 + signal.SIGINT)
        except OSError as error:
            # Whatever is still buffered would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if _is_closed_pipe(error):
                sys.exit(_STATUS_AFTER_SIGPIPE)
            _fail(f"{error.filename or 'output'}: {error.strerror or error}", 1)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a pipe that has lost its reader as an invalid argument."""
    is_invalid_write = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_invalid_write


def _plainer(error: click.UsageError, command: str | None) -> str | None:
    """The likely cause of a usage error, where click's own words would hide it."""
    if isinstance(error, click.NoSuchOption):
        if re.fullmatch(r"-\d", error.option_name):
            return f"'{error.option_name}' is negative; rows and columns count from 1"
        if command == "stress" and not error.possibilities:
            return f"no such option: {error.option_name}; for the program's own, put -- before it"
    elif re.fullmatch(r"Got unexpected extra arguments \([\d ]+\)", error.message):
        return UNQUOTED
    return None


def _fail(message: object, status: int) -> NoReturn:
    click.echo(f"{click.style('Error:', fg='red')} {printable(str(message))}", err=True)
    sys.exit(status)


@click.group(
    cls=_Group,
    commands=_Commands(place for places in _SECTIONS.values() for place in places),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="hopgraph", message="%(prog)s %(version)s")
def cli() -> None:
    """Explore puzzles and other state spaces as graph databases.

    A position is `row col` pairs, counted from 1 at the top left, a drawing with /
    between its rows, or id:N for a state id.

    \b
    Example:
      hopgraph explore db/sample.db "4 4 4 5 5 4 6 5" "2 4 3 3 3 6 4 6"
    """


def main() -> None:
    """Run `cli` with the settings that only a whole process may choose."""
    gc.set_threshold(200_000)  # collecting while numba loads takes longer than most commands
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each idle BLAS thread reserves memory
    # A notebook exports its own backend, and matplotlib may refuse to load with it. We need none.
    os.environ.pop("MPLBACKEND", None)
    for ending in signal.Signals:  # unwind, so that drafts and children are removed
        if ending.name in _ENDINGS and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        # On Windows click would take a pattern's ? or a stone's * for a wildcard in a file name.
        cli(prog_name="hopgraph", windows_expand_args=False)
    finally:
        gc.freeze()  # so that Python skips its slow garbage collection at exit
