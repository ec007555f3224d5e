"""layers."""

from typing import Any

import click

import hopgraph
from hopgraph import Layers
from hopgraph.cli import options, output
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.output import say
from hopgraph.cli.tables import print_bars, print_rows
from hopgraph.puzzle.notation import count
from hopgraph.search.layers import MAX_STATES_AS_ARRAYS, MAX_STATES_AS_MARKS

_MOST_DRAWN = 12


def _layer(context: click.Context, option: click.Parameter, value: str | None) -> int | str | None:
    if value is None or value == "last":
        return value
    if not (value.isdecimal() and len(value) < 19):
        raise click.BadParameter(f"{value!r} is neither a whole number from 0 up nor 'last'")
    return int(value)


@click.command()
@click.argument("position")
@options.number("--radius", help="Stop at this distance.")
@click.option("--show", metavar="N|last", callback=_layer, help="List the positions of one layer.")
@options.rules
@options.max_states(
    None,
    f"  [default: {MAX_STATES_AS_MARKS:_}; {MAX_STATES_AS_ARRAYS:_} for a huge puzzle]",
)
@options.formats(csv=True)
def layers(position: str, flags: options.RuleFlags, form: str, **extent: Any) -> None:
    """Count the states at each distance from a position.

    \b
    Examples:
      hopgraph layers "4 4 4 5 5 4 6 5" --show last
      hopgraph layers "1 1 1 2 1 3 2 1 2 2" --board 9x9 --radius 6
    """
    with output.progress() as progress:
        found = hopgraph.layers(position, flags.resolve(position), progress=progress, **extent)
    if form == "json":
        output.print_json(found.to_dict())
    elif form == "text":
        _print_layers(found)
    elif found.shown is None:
        print_rows(["moves", "states"], enumerate(found.counts), form)
    else:
        print_rows(["moves", "position"], ((found.shown, str(p)) for p in found.positions()), form)


def _print_layers(found: Layers) -> None:
    radius = count(len(found.counts) - 1, "move")
    extent = "can be reached from" if found.complete else f"lie within {radius} of"
    say(f"{count(sum(found.counts), 'state')} {extent} {found.source}", bold=True)
    rows = [(str(moves), f"{size:,}") for moves, size in enumerate(found.counts)]
    print_bars(["moves", "states"], rows, found.counts)
    if found.shown is None:
        return
    size = found.counts[found.shown]
    say()
    say(f"{count(size, 'state')} at {count(found.shown, 'move')}", bold=True)
    for each in found.positions():
        click.echo(str(each))
    if size <= _MOST_DRAWN:
        print_boards([Panel(f"#{n}", each) for n, each in enumerate(found.positions(), 1)])
