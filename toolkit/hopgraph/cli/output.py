"""Results to standard output; notes and progress to standard error.

Every command loads this module, so it imports what only some need where they need it.
"""

import io
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from hopgraph.progress import Progress, silent

UNQUOTED = 'too many arguments; put each position in quotes, as in "4 4 4 5 5 4 6 5"'

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_shown: list[Any] = []  # the progress bar, while there is one


def width() -> int:
    if not sys.stdout.isatty():
        return 80
    import shutil

    return shutil.get_terminal_size().columns


def printable(text: str) -> str:
    """The text with its control characters escaped, so that it is one harmless line."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def begin_file() -> Callable[[str], str]:
    """Prepare standard output for a file's content, and return a filter for each of its lines.

    A pipe or a file gets the text as it is, in UTF-8 with no line end translated, whatever the
    platform's default. A terminal gets it `printable`.
    """
    if sys.stdout.isatty():
        return printable
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors, newline="\n")
    return str


def say(text: str = "", **style: Any) -> None:
    """Print a paragraph, wrapped to the terminal."""
    wrapped = textwrap.fill(
        printable(text), width(), break_long_words=False, break_on_hyphens=False
    )
    click.echo(click.style(wrapped, **style) if style else wrapped)


def with_flags(message: str, command: click.Command) -> str:
    """Replace Python's argument names in a message with flags: `max_states` with --max-states."""
    for option in command.params:
        flag = max(option.opts, key=len)
        message = message.replace(f"`{option.name}`", flag).replace(f"`{flag[2:]}`", flag)
    return message


def note(message: str) -> None:
    click.echo(printable(f"Note: {message}"), err=True)


def print_json(value: Any) -> None:
    import json

    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # a count of paths may have any number of digits
    try:
        click.echo(json.dumps(value))
    finally:
        sys.set_int_max_str_digits(limit)


@contextmanager
def progress() -> Iterator[Progress]:
    """A callback that draws a progress bar until the block ends, if stderr is a terminal."""
    try:
        yield _report if sys.stderr.isatty() else silent
    finally:
        clear_progress()


def clear_progress() -> None:
    """Take the bar away, so that a result can be printed. The next report brings it back."""
    while _shown:
        _shown.pop().stop()


def _report(stage: str, done: int, total: int | None) -> None:
    if not _shown:
        from rich import console, progress

        columns = (
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.TaskProgressColumn(text_format_no_percentage="{task.fields[count]}"),
            progress.TimeRemainingColumn(),
        )
        stderr = console.Console(stderr=True)
        _shown.append(
            progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False)
        )
        _shown[0].start()
    (bar,) = _shown
    if bar.tasks and bar.tasks[0].description != stage:
        bar.remove_task(bar.tasks[0].id)
    if not bar.tasks:
        bar.add_task(stage, total=total, completed=done, count="")
    bar.update(bar.tasks[0].id, completed=done, count=f"{done:,}" if done else "")
