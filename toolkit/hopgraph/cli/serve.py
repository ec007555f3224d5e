"""The `serve` command: starting the explorer's web server."""

from __future__ import annotations

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hopgraph import InputError, Puzzle, StateGraph
from hopgraph.cli import output
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.errors import require_extra
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.web.served import Served


@click.command()
@click.argument("given", metavar="[DB|LEVEL]", required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8001,
    metavar="N",
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Also answer to this host name, such as a proxy's. It may be repeated.",
)
@rule_flags
def serve(
    given: str | None, host: str, port: int, allow_host: tuple[str, ...], flags: RuleFlags
) -> None:
    """Explore a database, or a puzzle, in the browser.

    The server is read-only, and runs until you press Ctrl-C. With rules in place of DB, it builds
    a temporary database, and removes that on exit. With neither, it shows the built-in puzzles.

    \b
    Examples:
      hopgraph serve
      hopgraph serve db/sample.db --port 8080
      hopgraph serve --puzzle eight-puzzle 413/726/58.
    """
    require_extra("web", "datasette")
    served, what = None, "the built-in puzzles"
    if given is not None and (not flags.given() or _is_file_name(given)):
        served, what = _opened(Path(given), flags), given
    from hopgraph.web import server

    with server.listen(host, port) as listener, ExitStack() as stack:
        if flags.given() and not served:
            served, what = _built(given, flags, stack)
        line = output.printable(f"Serving {what} at {server.address(listener)} (Ctrl-C stops)")
        server.run(served, listener, [host, *allow_host], lambda: click.echo(line))


def _is_file_name(text: str) -> bool:
    return os.path.isfile(text) or text.endswith(".db")


def _opened(db: Path, flags: RuleFlags) -> Served:
    """A database, with the Python puzzle that it was built from if that is given again."""
    from hopgraph.web.served import Served, is_code

    is_python = flags.puzzle and is_code(code := Puzzle.load(flags.puzzle))
    for name in sorted(flags.given().keys() - ({"puzzle"} if is_python else set())):
        raise InputError(
            f"a database has its own rules; leave out {db} or --{name}. "
            "For a file of levels, run `hopgraph serve` alone, and open it in the browser"
        )
    served = Served.of(db, code if is_python else None)
    with output.progress() as progress:
        StateGraph.open(db, puzzle=served.code, progress=progress).close()
    return served


def _built(level: str | None, flags: RuleFlags, stack: ExitStack) -> tuple[Served, str]:
    """A database that lasts as long as the stack, and what it holds."""
    from hopgraph.web.served import temporary

    puzzle, name = flags.puzzle_for(level), Path(flags.puzzle or "puzzle").stem
    start = None if level is None else puzzle.read_position(level)
    if puzzle.stated and start and start != puzzle.start:
        puzzle, start = puzzle.level(start), None
    with output.progress() as progress:
        served = stack.enter_context(temporary(name, puzzle, progress, start))
    with StateGraph.open(served.file) as graph:
        info = graph.info()
    held = plural(info.states, "state")
    if info.radius is None:
        return served, f"{name}, the {held} that its start can reach,"
    return served, f"{name}, the {held} within {plural(info.radius, 'move')} of its start,"
