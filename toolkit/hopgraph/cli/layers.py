"""The `layers` command: how many states lie at each distance from some positions."""

import re
from pathlib import Path
from typing import Any

import click

import hopgraph
from hopgraph import BudgetError, InputError, Layers
from hopgraph.cli import options, output, plot
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.output import say
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.tables import print_bars, print_rows
from hopgraph.cli.understood import print_rules
from hopgraph.notation.patterns import alternatives
from hopgraph.questions.layers import MAX_STATES, counted
from hopgraph.space.space import Space
from hopgraph.tabular import table_of
from hopgraph.wording import plural

_MOST_DRAWN = 12
_MOST_UNFINISHED = 1000  # layers to show of a count that ran out; an endless space has millions


@click.command()
@click.argument("position", nargs=-1)
@click.option("--from", "more", multiple=True, metavar="POS", help="The same as a POSITION.")
@click.option("--to", multiple=True, metavar="GOAL", help="Count the moves needed to get here.")
@options.number_or("--radius", "none", None, help="Stop at this distance.  [default: none]")
@options.number_or("--show", "last", "last", help="List the positions of one layer.")
@click.option("--quotient", is_flag=True, help="Count symmetry classes, not states.")
@options.plot("the counts, as a PNG, SVG or PDF")
@rule_flags
@options.max_states(MAX_STATES, more=", or none in two bits a state")
@options.formats(csv=True)
def layers(
    position: tuple[str, ...],
    more: tuple[str, ...],
    to: tuple[str, ...],
    picture: Path | None,
    flags: RuleFlags,
    form: str,
    **extent: Any,
) -> None:
    """Count the states at each distance from a position.

    POSITION defaults to the puzzle's start. It may be a pattern, or the word goal; with several,
    distances are from the nearest. --to measures the other way, which differs where moves are
    one-way: its last layer has the hardest starts.

    \b
    Examples:
      hopgraph layers "4 4 4 5 5 4 6 5" --show last
      hopgraph layers "1 1 1 2 1 3 2 1 2 2" --board 9x9 --radius 6
      hopgraph layers --to goal --puzzle sokoban --show last
      hopgraph layers --puzzle peg-solitaire --quotient --radius 10
    """
    if to and position + more and not (flags.puzzle and to == ("goal",)):
        raise InputError("--to takes the place of POSITION, unless that is a level for --to goal")
    given = position + more + to
    plot.check(picture, flags.board, flags.puzzle)
    try:
        puzzle = flags.puzzle_for(alternatives(given[0])[0] if given else None)
        end = puzzle.read_goal(list(to or given)) if given else puzzle.read_start()
    except InputError:
        if len(given) > 1 and all(re.fullmatch("[0-9]|10", each) for each in given):
            raise InputError(output.UNQUOTED) from None
        raise
    extent["to" if to else "source"] = end

    def report(found: Layers, is_cut_short: bool) -> None:
        if picture:
            from hopgraph.pictures import charts, prefix

            charts.layers(found, picture, prefix(puzzle.stated), is_cut_short)
        _report(found, puzzle.rules, form, is_cut_short)

    try:
        with output.progress() as progress:
            found = hopgraph.layers(rules=puzzle.rules, progress=progress, **extent)
    except BudgetError as error:
        if error.layers and len(error.layers.counts) <= _MOST_UNFINISHED:
            report(error.layers, is_cut_short=True)
        raise
    report(found, is_cut_short=False)


def _report(found: Layers, rules: Space, form: str, is_cut_short: bool) -> None:
    if form == "json":
        output.print_json(found.to_dict())
    elif form == "text":
        _print_layers(found)
        say()
        print_rules(rules)
        if is_cut_short:
            say("Incomplete: the budget ran out in the next layer.", fg="red")
    else:
        print_rows(*table_of(found), form)


def _print_layers(found: Layers) -> None:
    radius = plural(len(found.counts) - 1, "move")
    lie = "lies" if sum(found.counts) == 1 else "lie"
    whole = "can reach" if found.backward else "can be reached from"
    extent = whole if found.complete else f"{lie} within {radius} of"
    say(f"{counted(found, sum(found.counts))} {extent} {found.source}", bold=True)
    rows = [(str(moves), f"{size:,}") for moves, size in enumerate(found.counts)]
    print_bars(["moves", "classes" if found.quotient else "states"], rows, found.counts)
    if found.shown is None:
        return
    size = found.counts[found.shown]
    say()
    say(f"{counted(found, size)} at {plural(found.shown, 'move')}", bold=True)
    for each in found.positions():
        click.echo(output.printable(str(each)))
    if size <= _MOST_DRAWN:
        print_boards([Panel(f"#{n}", each) for n, each in enumerate(found.positions(), 1)])
