"""The `map` command: a picture of the whole stored graph."""

from pathlib import Path
from typing import Any

import click

from hopgraph import StateGraph
from hopgraph.cli import options, output
from hopgraph.cli.output import say
from hopgraph.errors import require_extra
from hopgraph.graph.map import MAP_COLOURS, MAP_VIEWS
from hopgraph.wording import plural


@click.command("map")
@options.database
@click.argument("file", type=options.FILE)
@click.option(
    "--start", metavar="POS", help="Measure from here.  [default: the puzzle's, or a seed]"
)
@click.option(
    "--goal", metavar="POS", help="Or a pattern.  [default: the puzzle's, or a far state]"
)
@click.option(
    "--view",
    type=click.Choice(MAP_VIEWS),
    default="auto",
    help="auto takes the one that suits the graph.  [default: auto]",
)
@click.option(
    "--by",
    type=click.Choice(MAP_COLOURS),
    metavar="WHAT",
    help="Colour by distance from start or goal, or by a measure of `hubs`.  [default: start]",
)
@options.number("--random-seed", help="For the layout.  [default: the saved one's, or 0]")
@click.option("--recompute", is_flag=True, help="Replace the saved layout.")
@options.formats()
def map_(db: Path, file: Path, form: str, **how: Any) -> None:
    """Draw the whole stored graph, as a PNG, SVG or PDF, or as an HTML page to play on.

    The layout view shows its shape, and is saved in the database. The distances view counts the
    states by their moves from the start and to the goal, and suits a graph of any size.

    \b
    Examples:
      hopgraph map db/klotski.db klotski.png
      hopgraph map db/klotski.db klotski.html
      hopgraph map db/klotski.db klotski.svg --by goal
      hopgraph map db/sample.db sample.png --goal "2 4 3 3 3 6 4 6"
    """
    with output.progress() as progress:
        if file.suffix.lower() in (".html", ".htm"):
            require_extra("web", "jinja2")
            from hopgraph.web import offline

            found = offline.write(db, file, progress, **how)
        else:
            with StateGraph.open(db) as graph:
                found = graph.map(file, progress=progress, **how)
    if form == "json":
        output.print_json(found.to_dict())
    else:
        size = f"{plural(found.states, 'state')}, {plural(found.edges, 'edge')}"
        say(f"Wrote {file}: the {found.view} view of {size}")
    if found.moves is None:
        output.note("no stored path leads from the start to the goal, so none is drawn")
    if found.why_unsaved:
        output.note(f"the layout was not saved in {db}: {found.why_unsaved}")
