"""Collections of levels as they are published, in any layout that a file of positions may have."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.inputs.layouts import feed_levels
from hopgraph.inputs.source import Reading
from hopgraph.notation.text import UNDECODED
from hopgraph.puzzle.puzzle import Puzzle, pieces_meant


class Level(NamedTuple):
    """One level of a collection, as it was written. `puzzle_of` reads it."""

    name: str  # empty if the file gives none
    line: int
    text: str
    fault: str = ""  # why this part of the file holds no level


def read_levels(
    stream: io.BufferedIOBase, source: str, puzzle: Puzzle, note: Callable[[str], None]
) -> Iterator[Level]:
    """The levels, faulty ones included. Only a fault of the whole file raises InputError."""
    collection, is_empty = _Collection(source, puzzle, note), True
    for _ in feed_levels(stream, collection):
        levels, collection.levels = collection.levels, []
        is_empty &= not levels
        yield from levels
    if is_empty:
        raise InputError(f"{source} holds no levels")


def puzzle_of(level: Level, puzzle: Puzzle, note: Callable[[str], None]) -> Puzzle:
    """The puzzle played from this level. A faulty level raises InputError, without a line number.

    `note` is told which of the level's pieces the goal was matched to. The same note may come
    for many levels.
    """
    if level.fault:
        raise InputError(level.fault)
    played = puzzle.level(level.text)
    try:
        played.goal  # noqa: B018 (the goal is parsed lazily, so raise its errors now)
    except InputError as error:
        cause = str(error).removeprefix("goal: ")
        raise InputError(f"the level does not match the puzzle's goal: {cause}") from None
    for remark in pieces_meant(played):
        note(remark)
    return played


class _Collection(Reading):
    """Keeps each level's text for later, and a faulty record as a level of its own."""

    wants_levels = True

    def __init__(self, source: str, puzzle: Puzzle, note: Callable[[str], None]) -> None:
        super().__init__(source, puzzle.rules, 1, note)
        self.puzzle = puzzle
        self.levels: list[Level] = []

    def take(self, line: int, texts: Sequence[str], name: str = "") -> None:
        """Keep one level. If several `texts` look like levels, keep the one that suits the goal."""
        suited = list(filter(self._suits, texts)) if len(texts) > 1 else []
        if UNDECODED in name:
            self.note(f"{self.source}, line {line}: the name is not UTF-8 or UTF-16 text")
        if len(suited) > 1:
            self.fail(line, f"both {suited[0]} and {suited[1]} could be the level", name)
        else:
            self.levels.append(Level(name, line, (suited or texts)[0]))

    def fail(self, line: int, problem: object, name: str = "") -> None:
        self.levels.append(Level(name, line, "", str(problem)))

    def _suits(self, text: str) -> bool:
        with suppress(InputError):
            return bool(puzzle_of(Level("", 0, text), self.puzzle, lambda _: None))
        return False
