"""The `distances`, `hubs` and `components` commands."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, TypeVar

import click

from hopgraph import Components, Distances, Hubs, InputError, StateGraph
from hopgraph.cli import options, output, plot
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.output import say
from hopgraph.cli.tables import Figure, print_bars, print_rows
from hopgraph.graph.distances import has_contest_limit
from hopgraph.space.space import CONTEST_MOVES
from hopgraph.store.catalogue import MEASURES
from hopgraph.tabular import table_of
from hopgraph.wording import plural, score_text

Result = TypeVar("Result", Distances, Hubs, Components)

_MOST_DRAWN = 24

_effort = options.stack(
    options.number("--random-seed", default=0, help="For --sample."),
    click.option("--recompute", is_flag=True, help="Replace the saved result."),
    options.number("--jobs", least=1, help="Threads.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster."),
    options.plot("a PNG, SVG or PDF"),
    options.formats(csv=True),
)


@click.command()
@options.database
@click.option(
    "--from", "source", multiple=True, metavar="POS", help="Measure from here; repeat for more."
)
@click.option("--to", multiple=True, metavar="POS", help="Measure the moves needed to get here.")
@options.conditions
@click.option("--save", metavar="NAME", help="Keep each state's distance and paths, for SQL.")
@click.option("--drop", metavar="NAME", help="Only remove these saved distances.")
@click.option("--all-pairs", is_flag=True, help="Measure between all pairs, exactly.")
@options.number("--sample", least=2, help="Estimate all pairs from this many sources.")
@_effort
def distances(
    db: Path,
    source: tuple[str, ...],
    to: tuple[str, ...],
    drop: str | None,
    picture: Path | None,
    form: str,
    **question: Any,
) -> None:
    """Show the distribution of path lengths.

    By default they are measured from the nearest seed. --from and --to also take a pattern, or the
    word goal; with several, the nearest counts. They differ where moves are one-way: --to then
    counts the lost states. Results for pairs are saved in the database, and a sweep that was
    stopped resumes when you run it again.

    \b
    Examples:
      hopgraph distances db/sample.db
      hopgraph distances db/klotski.db --from goal --save goal
      hopgraph distances db/triangle.db --to goal
      hopgraph distances db/sample.db --all-pairs --plot pairs.png
    """
    if drop is not None:
        is_measured = any(
            question[name] for name in ("save", "all_pairs", "sample", "only", "avoid")
        )
        if source or to or is_measured or picture or form != "text":
            raise InputError("--drop measures nothing, so it goes alone")
        with StateGraph.open(db) as graph:
            graph.drop_distances(drop)
        output.note(f"dropped the distances named {drop} from {db}")
        return
    plot.check(picture)
    with StateGraph.open(db) as graph, output.progress() as progress:
        found = graph.distances(
            list(source) or None, to=list(to) or None, progress=progress, **question
        )
        if picture:
            from hopgraph.pictures import charts

            charts.distances(found, graph.rules, picture)
    _report(found, form, db, print_distances)
    if form == "text" and (name := question["save"]):
        say()
        say(f"Saved in saved_distances, under the name {name}.")


@click.command()
@options.database
@click.option(
    "--by",
    type=click.Choice(MEASURES),
    default="degree",
    metavar="MEASURE",
    help=f"{', '.join(MEASURES)}.  [default: degree]",
)
@options.number("--top", least=1, default=10, help="How many to list.")
@click.option("--ungrouped", is_flag=True, help="List each of a set of symmetric twins.")
@click.option("--exact", is_flag=True, help="Compute betweenness exactly, however long it takes.")
@options.number("--sample", least=2, help="Estimate betweenness from this many sources.")
@_effort
def hubs(db: Path, ungrouped: bool, picture: Path | None, form: str, **question: Any) -> None:
    """Show the most central states.

    Scores other than degree are saved in the database's `centralities` table.

    \b
    Examples:
      hopgraph hubs db/sample.db --top 4
      hopgraph hubs db/sample.db --by closeness --plot hubs.svg
    """
    plot.check(picture)
    with StateGraph.open(db) as graph, output.progress() as progress:
        found = graph.hubs(grouped=not ungrouped, progress=progress, **question)
    if picture:
        from hopgraph.pictures import strips

        strips.hubs(found, picture)
    _report(found, form, db, print_hubs)


@click.command()
@options.database
@options.number("--top", least=1, default=10, help="How many to show; JSON and CSV have all.")
@options.formats(csv=True)
def components(db: Path, top: int, form: str) -> None:
    """Show the connected components, largest first.

    Where moves are one-way, they are strongly connected: all states in one can reach each other.
    Each state's component is saved for SQL, in `components`.

    \b
    Example:
      hopgraph components db/klotski.db --top 4
    """
    with StateGraph.open(db) as graph:
        found, is_directed = graph.components(), graph.info().directed
    top = min(top, found.count)
    _report(found, form, db, partial(_print_components, top=top, is_directed=is_directed))


def _print_components(found: Components, top: int, is_directed: bool) -> None:
    say(found.title, bold=True)
    say(f"{plural(found.count, 'component')} among the {plural(len(found.ids), 'state')} held.")
    rows = [
        (number, Figure(f"{size:,}"), "yes" if touches_rim else "no", example)
        for number, size, touches_rim, example in islice(table_of(found)[1], top)
    ]
    print_rows(["#", "states", "rim", "example"], rows, "text")
    if top < found.count:
        say(f"And {found.count - top:,} more, of at most {plural(found.sizes[top], 'state')} each.")
    if cut := sum(found.touches_rim):
        one, many = ("leads to", "lead to") if is_directed else ("touches", "touch")
        touch = f"{one} the rim, and so" if cut == 1 else f"{many} the rim, and so each"
        say(f"{plural(cut, 'component')} {touch} may be part of a larger one.")


def print_distances(found: Distances) -> None:
    say(found.title, bold=True)
    total = max(sum(found.counts) + found.unreachable, 1)
    columns = {
        "moves": [str(moves) for moves in range(len(found.counts))],
        _unit(found): [f"{size:,}" for size in found.counts],
        **({"+/-": [f"{error:,}" for error in found.errors]} if found.errors else {}),
        "so far": [f"{size / total:.1%}" for size in accumulate(found.counts)],
    }
    first = int(found.kind == "pairs")  # no pair is 0 moves apart
    if found.counts:
        rows = list(zip(*columns.values(), strict=True))
        print_bars(list(columns), rows[first:], found.counts[first:])
    else:
        say("No held state fits.")
    figures = []
    if found.mean is not None:
        error = "" if found.exact else f" +/- {found.mean_error:.3f}"
        figures.append(f"mean {found.mean:.{6 if found.exact else 3}f}{error}")
    if found.diameter is not None:
        figures += [f"diameter {found.diameter}", f"radius {found.radius}"]
    if found.within_8 is not None and has_contest_limit(found):
        error = "" if found.exact else f" +/- {found.within_8_error:.2%}"
        figures.append(f"{found.within_8:.2%}{error} within {CONTEST_MOVES} moves")
    figures.append(f"{'' if found.exact else 'about '}{found.unreachable:,} unreachable")
    summary = "; ".join(figures) + "."
    say(summary.capitalize() if found.complete else f"Of the {_unit(found)} held: {summary}")
    if found.lost is not None:
        say(_losses(found.lost, found.unreachable - found.lost, total), bold=True)
    if found.farthest and found.diameter:
        say()
        say(f"A farthest pair: {found.farthest[0]} and {found.farthest[1]}")
        print_boards([Panel("from", found.farthest[0]), Panel("to", found.farthest[1])])
    if found.hardest and len(found.counts) > 1:
        size, moves = found.counts[-1], len(found.counts) - 1
        some = f"; the first {len(found.hardest)}" if size > len(found.hardest) else ""
        say()
        hardest = "Hardest" if found.lost is None else "Hardest that can still be won"
        say(f"{hardest}: {plural(size, 'state')} at {plural(moves, 'move')}{some}", bold=True)
        for position in found.hardest:
            click.echo(output.printable(str(position)))
        print_boards([Panel(f"#{n}", each) for n, each in enumerate(found.hardest, 1)])


def _losses(lost: int, undecided: int, held: int) -> str:
    text = f"{plural(lost, 'state')} {'is' if lost == 1 else 'are'} lost, of the {held:,} held."
    if undecided:
        text += f" Another {undecided:,} may have a way through states that are not held."
    return text


def print_hubs(found: Hubs) -> None:
    say(found.title, bold=True)
    if found.tied > 1 and found.exact:
        tie_break = {"degree": "the states two moves away", "eccentricity": "closeness"}
        then = f"; ranked by {tie_break[found.by]}" if found.by in tie_break else ""
        say(f"{found.tied:,} states tie at {found.by} {score_text(found.hubs[0].score)}{then}.")
    if found.uncertain:
        say("This ranking is within the error of the estimate; raise --sample, or use --exact.")
    columns: dict[str, list[Any]] = {
        "#": list(range(1, len(found.hubs) + 1)),
        "position": [str(hub.position) for hub in found.hubs],
        found.by: [Figure(score_text(hub.score)) for hub in found.hubs],
        "+/-": [hub.error and Figure(f"{hub.error:.2g}") for hub in found.hubs],
        "two away": [hub.two_away for hub in found.hubs],
    }
    if any(hub.twins > 1 for hub in found.hubs):
        columns["twins"] = [hub.twins for hub in found.hubs]
    columns = {name: cells for name, cells in columns.items() if cells != [None] * len(cells)}
    print_rows(list(columns), zip(*columns.values(), strict=True), "text")
    print_boards(
        [Panel(f"#{n}", hub.position) for n, hub in enumerate(found.hubs[:_MOST_DRAWN], 1)]
    )


def _unit(found: Distances) -> str:
    return "pairs" if found.kind == "pairs" else "states"


def _report(found: Result, form: str, db: Path, print_text: Callable[[Result], None]) -> None:
    if form == "json":
        output.print_json(found.to_dict())
    elif form == "csv":
        print_rows(*table_of(found), form)
        _note_standing(found)
    else:
        print_text(found)
    if found.why_unsaved:
        output.note(f"not saved in {db}: {found.why_unsaved}")


def _note_standing(found: Distances | Hubs | Components) -> None:
    """Note on stderr what CSV cannot say: that figures are estimates, or cover part of a puzzle."""
    if not (found.complete if isinstance(found, Distances) else found.scope == "puzzle"):
        output.note(f"{found.title}; the puzzle goes on beyond the states held")
    elif not isinstance(found, Components) and not found.exact:
        output.note(found.title)
