"""The `draw` command: boards in the terminal, or in a picture file."""

from dataclasses import replace
from pathlib import Path

import click

from hopgraph import InputError, pictures
from hopgraph.cli import plot
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.output import say
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.grid.implied import MovesUnstated
from hopgraph.notation.patterns import alternatives
from hopgraph.space.puzzle import Puzzle, is_word
from hopgraph.space.space import Position
from hopgraph.wording import plural

# A drawing looks like a path, with its dots and slashes, so a file is recognised by its suffix.
# Unsupported suffixes are listed too, so that they get a clear error.
_FILE_ENDINGS = (*pictures.ENDINGS, ".jpg", ".jpeg", ".eps", ".webp", ".tiff", ".txt", ".html")


@click.command()
@click.argument("words", metavar="[POS]... [FILE]", nargs=-1)
@rule_flags
def draw(words: tuple[str, ...], flags: RuleFlags) -> None:
    """Draw positions, in the terminal or to a file.

    POS defaults to the puzzle's start. FILE ends in .png, .svg or .pdf.

    \b
    Examples:
      hopgraph draw "4 4 4 5 5 4 6 5"
      hopgraph draw start goal knights.pdf --puzzle guarini
    """
    file = Path(words[-1]) if words and words[-1].lower().endswith(_FILE_ENDINGS) else None
    plot.check(file, flags.board, flags.puzzle)
    texts = [text for word in (words[:-1] if file else words) for text in alternatives(word)]
    if not texts and not flags.puzzle:
        raise InputError("give a position in quotes, or a --puzzle")
    texts = texts or ["start"]
    read = [_read(text, flags) for text in texts]
    titles = [
        (text if is_word(text) else str(number)) * (len(texts) > 1)
        for number, text in enumerate(texts, 1)
    ]
    panels = [
        (title, position.require_scene("`draw`"), puzzle.look())
        for title, (puzzle, position) in zip(titles, read, strict=True)
    ]
    if file is None:
        print_boards([Panel(*panel) for panel in panels])
        return
    from hopgraph.pictures import strips

    strips.positions([strips.Panel(scene, look, title, ()) for title, scene, look in panels], file)
    say(f"Wrote {file}: {plural(len(panels), 'position')}")


def _read(text: str, flags: RuleFlags) -> tuple[Puzzle, Position]:
    """Each position may bring its own board, as a level does."""
    try:
        puzzle = flags.puzzle_for(text)
    except MovesUnstated:  # nothing moves in a picture
        puzzle = replace(flags, jumps="single").puzzle_for(text)
    return puzzle, puzzle.read_position(text)
