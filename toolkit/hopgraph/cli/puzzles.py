"""The `puzzles` command: listing the built-in puzzles, or printing one's file."""

import sys

import click

from hopgraph import Puzzle, sources
from hopgraph.cli import options, output
from hopgraph.cli.tables import print_rows


@click.command()
@click.argument("name", required=False)
@options.formats(csv=True)
def puzzles(name: str | None, form: str) -> None:
    """List the built-in puzzles, or print one's file.

    A copy of a file is the quickest way to a puzzle of your own.

    \b
    Examples:
      hopgraph puzzles
      hopgraph puzzles klotski > mine.toml
    """
    if name is None or form == "csv":
        every = {each: Puzzle.load(each) for each in ([name] if name else sources.built_in())}
        if form != "text":
            rows = ((each, puzzle.title, str(puzzle.rules)) for each, puzzle in every.items())
            print_rows(["name", "title", "rules"], rows, form)
            return
        for each, puzzle in every.items():
            click.echo(f"{click.style(each, bold=True)}: {puzzle.title}\n    {puzzle.rules}")
    elif form == "json":
        output.print_json(Puzzle.load(name).to_dict())
    else:
        Puzzle.load(name)  # so that what is printed is a puzzle
        shown = output.begin_file()
        sys.stdout.write("\n".join(map(shown, sources.text_of(name).split("\n"))))
