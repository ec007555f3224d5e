"""Lists of moves as text: what each word says, before any puzzle gives it a meaning."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import Square
from hopgraph.model.kinds import Offset
from hopgraph.notation import run_lengths
from hopgraph.notation.text import FILE_NAME, narrow
from hopgraph.wording import quoted

Notation = Literal["squares", "marks", "lurd"]
EXAMPLES = {"squares": "6,5-5,5", "marks": "A+2", "lurd": "ullDR"}
LETTERS: dict[str, Offset] = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}

_NUMBER = r"([0-9]{1,4})(?![0-9])"
_SQUARE = rf"\(?{_NUMBER}, ?{_NUMBER}\)?"
_WORDS: dict[Notation, re.Pattern[str]] = {
    "squares": re.compile(rf"{_SQUARE} ?->? ?{_SQUARE}(?::{_NUMBER})?(?!-)"),
    "marks": re.compile(rf"([^\s+-])([+-]){_NUMBER}"),
    "lurd": re.compile("[lurdLURD]"),
}
# Sokoban programs put * at the current move, and [ ] around a jump. But `[+2` moves the vehicle [.
_BETWEEN = re.compile(r"""(?:[\s,;"'*\]]|\[(?![+-]))*+""")
_HEADING = re.compile(
    r"\s*(?:[a-z]+ )?(?:solution|moves|saved game)(?:\([^()]*\)|moves|pushes|[\d /,])*+(?::|\n)",
    re.IGNORECASE,
)
_RUN_LENGTHS = re.compile(r"[\d(]*+[lurdLURD](?![+-])")
_LONGEST_EXPANSION = 1_000_000


class Between(NamedTuple):
    """A word of `squares`. `choice` counts from 1 among drawn moves that have the same ends."""

    origin: Square
    landing: Square
    choice: int | None = None

    def __str__(self) -> str:
        ends = "{},{}-{},{}".format(*self.origin, *self.landing)
        return ends if self.choice is None else f"{ends}:{self.choice}"


class Shift(NamedTuple):
    """A word of `marks`."""

    mark: str
    squares: int  # to the right, or down

    def __str__(self) -> str:
        return f"{self.mark}{self.squares:+}"


Word = Between | Shift | str
"""One move as it is written. In `lurd` it is a letter."""


def read(text: str) -> tuple[Notation, list[Word]]:
    """The notation, which the first word decides, and the words. Lines from `#` are comments."""
    if FILE_NAME.fullmatch(text):
        raise InputError(f"{quoted(text)} is a file's name; give the moves that the file holds")
    text = "\n".join(narrow(line).partition("#")[0] for line in text.splitlines())
    text = text[heading.end() :] if (heading := _HEADING.match(text)) else text
    text = text[_gap(text, 0) :]
    if _RUN_LENGTHS.match(text):
        if re.search(r"\d[ \t,;]", text):
            raise InputError("a count stands right before its letter, as in 3r2(uL)")
        text = run_lengths.expand(text.replace("\n", ""), _LONGEST_EXPANSION)
    text = text.replace("\n", " ")
    notation = next((name for name, word in _WORDS.items() if word.match(text)), None)
    if notation is None and text.strip():
        examples = ", ".join(EXAMPLES.values())
        raise InputError(f"{quoted(text.strip())} is no list of moves; write them like {examples}")
    return notation or "squares", list(_words(text, notation or "squares"))


def _gap(text: str, at: int) -> int:
    """Where the next word begins."""
    return _BETWEEN.match(text, at).end()  # type: ignore[union-attr]


def _words(text: str, notation: Notation) -> Iterator[Word]:
    at, number = 0, 1
    while (at := _gap(text, at)) < len(text):
        if not (found := _WORDS[notation].match(text, at)):
            raise InputError(
                f"move {number}: cannot read {quoted(text[at:].split(None, 1)[0])}; "
                f"the list is in the notation {notation}, like {EXAMPLES[notation]}"
            )
        if notation == "squares":
            row, col, to_row, to_col = map(int, found.groups()[:4])
            yield Between((row, col), (to_row, to_col), int(found[5]) if found[5] else None)
        else:
            yield Shift(found[1], int(found[2] + found[3])) if notation == "marks" else found[0]
        at, number = found.end(), number + 1
