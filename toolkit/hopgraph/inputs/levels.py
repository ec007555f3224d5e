"""From a file's text to levels, each of which brings its own board and pieces."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.grid.rules import Rules
from hopgraph.inputs import kinds, named
from hopgraph.inputs.lines import Entry, Lines
from hopgraph.inputs.shapes import Shapes
from hopgraph.space.puzzle import Puzzle
from hopgraph.wording import quoted


class Level(NamedTuple):
    """One level of a collection, as it was written. `puzzle_of` reads it."""

    name: str  # empty if the file gives none
    line: int
    text: str
    fault: str = ""  # why this part of the file holds no level
    goal: str = ""  # if the file states one


def read_levels(
    stream: io.BufferedIOBase, source: str, puzzle: Puzzle, note: Callable[[str], None]
) -> Iterator[Level]:
    """The levels, faulty ones included. Only a fault of the whole file raises InputError."""
    lines, is_empty = Lines(stream, source), True
    entries: Iterator[Entry] | None
    if isinstance(puzzle.rules, Rules):
        shapes = Shapes(puzzle.rules, any_size=True, among_names=True)
        entries = kinds.entries_in(lines, shapes, "levels", note)
    else:
        entries = named.entries_in(lines, puzzle, "levels")
    for entry in entries or ():
        is_empty = False
        yield _level_in(entry, puzzle)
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
    if level.goal and not _has_goal(played, level.goal):
        raise InputError(
            f"its goal is {quoted(level.goal)}, and --starts asks for the puzzle's; "
            "remove the goals, or give the file as --pairs"
        )
    for remark in played.remarks():
        note(remark)
    return played


def _level_in(entry: Entry, puzzle: Puzzle) -> Level:
    """If several words of a line look like levels, the level is the one that suits the goal."""
    line, texts, name, fault, goal = entry
    if len(texts) > 1:
        texts = [text for text in texts if _suits(text, puzzle)] or texts[:1]
    if len(texts) > 1:
        fault = f"both {texts[0]} and {texts[1]} could be the level"
    return Level(name, line, "" if fault else texts[0], fault, goal)


def _suits(text: str, puzzle: Puzzle) -> bool:
    with suppress(InputError):
        return bool(puzzle_of(Level("", 0, text), puzzle, lambda _: None))
    return False


def _has_goal(played: Puzzle, goal: str) -> bool:
    with suppress(InputError):
        return played.rules.goal(goal) == played.goal
    return False
