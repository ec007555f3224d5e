"""The `serve` command: starting the explorer's web server."""

from contextlib import ExitStack
from pathlib import Path

import click

from hopgraph import InputError, StateGraph
from hopgraph.cli import options, output
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.errors import require_extra
from hopgraph.wording import plural


@click.command()
@click.argument("db", type=options.FILE, required=False)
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
    db: Path | None, host: str, port: int, allow_host: tuple[str, ...], flags: RuleFlags
) -> None:
    """Explore a database, or a puzzle, in the browser.

    The server is read-only, and runs until you press Ctrl-C. With rules in place of DB, it builds
    a temporary database, and removes that on exit.

    \b
    Examples:
      hopgraph serve db/sample.db --port 8080
      hopgraph serve --puzzle klotski
    """
    if db is None and not flags.given():
        raise InputError("name a database, or a puzzle as in `hopgraph serve --puzzle klotski`")
    if db is not None:
        for name in flags.given():
            raise InputError(f"a database has its own rules; leave out {db} or --{name}")
        with StateGraph.open(db) as graph:
            graph.rules.require_model("the explorer")
    require_extra("web", "datasette")
    from hopgraph.web import server

    with server.listen(host, port) as listener, ExitStack() as stack:
        served, what = (db, str(db)) if db else _built(flags, stack)
        line = output.printable(f"Serving {what} at {server.address(listener)} (Ctrl-C stops)")
        server.run(served, listener, [host, *allow_host], lambda: click.echo(line))


def _built(flags: RuleFlags, stack: ExitStack) -> tuple[Path, str]:
    """A database that lasts as long as the stack, and what it holds."""
    from hopgraph.web.first_look import temporary_database

    puzzle, name = flags.puzzle_for(), Path(flags.puzzle or "puzzle").stem
    with output.progress() as progress:
        path = stack.enter_context(temporary_database(name, puzzle, progress))
    with StateGraph.open(path) as graph:
        info = graph.info()
    held = plural(info.states, "state")
    if info.radius is None:
        return path, f"{name}, the {held} that its start can reach,"
    return path, f"{name}, the {held} within {plural(info.radius, 'move')} of its start,"
