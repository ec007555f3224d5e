"""Helpers for writing messages, such as plurals and quoting."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import Any

_PLAIN_ON_WINDOWS = re.compile(r"[\w./:\\-]+")


def quoted(value: str) -> str:
    """A user's text, made safe and short for a one-line message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def command_line(words: Iterable[str]) -> str:
    """A command to paste into this platform's shell."""
    return " ".join(map(_windows_word if os.name == "nt" else shlex.quote, words))


def _windows_word(word: str) -> str:
    """cmd and PowerShell both read double quotes. `list2cmdline` would leave & and | unquoted."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are doubled only before a quote, and "" keeps cmd inside the quoted text.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def plural(number: int, noun: str) -> str:
    """The number with its noun: "1 move", "2 moves"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def square_text(square: tuple[int, int]) -> str:
    return f"({square[0]},{square[1]})"


def score_text(score: float) -> str:
    return str(score) if isinstance(score, int) else f"{score:#.6g}"


def standing(scope: str, sample: int | None) -> str:
    """The line that says whether figures are exact or estimated, and which graph they are about."""
    how = "exact" if sample is None else f"estimated from {sample:,} sources, 95% intervals"
    return f"{how}; scope: {'stored graph' if scope == 'stored' else scope}"


def as_cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, unless it has an apostrophe."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return "'" + value if is_formula and not value.removeprefix("-").isdecimal() else value
