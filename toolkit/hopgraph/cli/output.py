"""Results to standard output; notes and progress to standard error."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from hopgraph.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 80


def printable(text: str) -> str:
    """One line that cannot steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(text: str = "", **style: Any) -> None:
    """Print a paragraph, wrapped to the terminal."""
    wrapped = textwrap.fill(text, width(), break_long_words=False, break_on_hyphens=False)
    click.echo(click.style(wrapped, **style) if style else wrapped)


def note(message: str) -> None:
    click.echo(printable(f"Note: {message}"), err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))


@contextmanager
def progress() -> Iterator[Progress]:
    """A progress bar, if anyone is watching. It goes when the block ends."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.fields[count]}"),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with ExitStack() as shown:

        def report(stage: str, done: int, total: int | None) -> None:
            if not bar.tasks:
                shown.enter_context(bar)
            elif bar.tasks[0].description != stage:
                bar.remove_task(bar.tasks[0].id)
            if not bar.tasks:
                bar.add_task(stage, total=total, completed=done, count="")
            bar.update(bar.tasks[0].id, completed=done, count=f"{done:,}" if done else "")

        yield report
