"""The notation `names`: a list of moves as their names, which any space can write and play.

Where several moves from one state have one name, `:2` after it means the second.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import TypeVar

from hopgraph.errors import InputError
from hopgraph.wording import quoted

S = TypeVar("S", bound=Hashable)
Moves = Sequence[tuple[str, S]]

_BETWEEN = re.compile(r"[\s,;]*")
_MOST_SHOWN = 12


def write(
    steps: Callable[[Iterable[S]], Iterator[Moves[S]]],
    path: list[S],
    text_of: Callable[[S], str],
    kinds: Sequence[str] = (),
) -> str:
    """Spaces go between the names, or commas if any name that could be meant has a space.

    `kinds` has each move's name, where that may not be the first with its result.
    """
    words, between = [], " "
    for (here, after), moves, kind in zip_longest(pairwise(path), steps(path[:-1]), kinds):
        if kind is not None:
            moves = [
                *(move for move in moves if move[1] != after or move[0] == kind),
                (kind, after),
            ]
        legal = _words(here, moves, text_of)
        if any(len(word.split()) > 1 for word in legal):
            between = ", "
        if after not in legal.values():
            raise InputError(f"no move leads from {text_of(here)} to {text_of(after)}")
        words.append(next(word for word, result in legal.items() if result == after))
    return between.join(words)


def play(
    steps: Callable[[Iterable[S]], Iterator[Moves[S]]],
    start: S,
    text: str,
    text_of: Callable[[S], str],
) -> tuple[list[S], str | None]:
    """The states up to the first illegal move, and why it is illegal. The longest name is read."""
    path, at = [start], _skip(text, 0)
    while at < len(text):
        legal = _words(path[-1], next(steps(path[-1:])), text_of)
        fitting = [w for w in legal if text.startswith(w, at) and _ends_at(text, at + len(w))]
        if not fitting:
            given = re.split("[,;\n]", text[at : at + 100])[0].strip()
            if not any(len(word.split()) > 1 for word in legal):
                given = given.split()[0]
            shown = ", ".join([*legal][:_MOST_SHOWN]) + ", ..." * (len(legal) > _MOST_SHOWN)
            return (
                path,
                f"{quoted(given)}: from {text_of(path[-1])} the moves are {shown or 'none'}",
            )
        path.append(legal[word := max(fitting, key=len)])
        at = _skip(text, at + len(word))
    return path, None


def _words(here: S, moves: Moves[S], text_of: Callable[[S], str]) -> dict[str, S]:
    """The legal words and their results. A move without a name is written as its result's text."""
    by_name: dict[str, dict[S, None]] = {}
    for name, after in moves:
        if after != here:
            by_name.setdefault(name.strip() or text_of(after), {})[after] = None
    return {
        f"{name}:{number}" if len(results) > 1 else name: after
        for name, results in by_name.items()
        for number, after in enumerate(results, 1)
    }


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def _ends_at(text: str, at: int) -> bool:
    return at == len(text) or _skip(text, at) > at
