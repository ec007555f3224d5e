"""Collections of levels as they are published: a level a line, among names, numbers and notes."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.inputs.drawn_lines import resembles_drawing, words_in
from hopgraph.model.board import OPEN, ROW_END, WALL
from hopgraph.notation import coordinates, positions, text
from hopgraph.puzzle.puzzle import Puzzle, pieces_meant
from hopgraph.puzzle.rules import Rules, model_of
from hopgraph.wording import quoted

_MAX_HEADINGS = 20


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
    rules, has_begun = puzzle.rules, False
    headings: list[tuple[str, str]] = []  # noted only once a level shows that they were headings
    for number, line in chain.from_iterable(text.read_lines(stream, source)):
        place, line = f"{source}, line {number}", text.narrow(line).strip()
        starts = _starts_in(line, rules)
        if not words_in(line) or _is_comment(line, starts):
            continue
        if not (starts or has_begun or len(headings) == _MAX_HEADINGS or _is_data(line, rules)):
            headings.append((place, line))
            continue
        for earlier, heading in () if has_begun else headings:
            note(f"{earlier}: skipped the heading {quoted(heading)}")
        has_begun, first = True, words_in(line)[0]
        try:
            start = _only_start(starts, line, puzzle)
            yield Level(first if start in words_in(line)[1:] else "", number, start)
        except InputError as fault:
            yield Level("", number, line, str(fault))
    if not has_begun:
        place, line = headings[0] if headings else ("", "")
        raise InputError(
            f"{place}: {_no_level(line, rules)}" if line else f"{source} holds no levels"
        )


def puzzle_of(level: Level, puzzle: Puzzle, note: Callable[[str], None]) -> Puzzle:
    """The puzzle played from this level, with its goal read, or an InputError that has no place.

    `note` hears which piece the goal was taken to mean. Many levels give the same note.
    """
    if level.fault:
        raise InputError(level.fault)
    played = puzzle.level(level.text)
    played.goal  # noqa: B018 (it is read when first asked for)
    for remark in pieces_meant(played):
        note(remark)
    return played


def _starts_in(line: str, rules: Rules) -> list[str]:
    """The parts of a line that have the form of a level."""
    board = rules.board
    if positions.takes_numbers(model_of(rules)):
        with suppress(InputError):
            coordinates.parse(line, board)
            return [line]
    # Tiles are often listed with commas between them, and then make one word.
    listed = rf"(?<![^\s\"])\S(,\S){{{board.area - 1}}}(?![^\s\"])"
    words = words_in(re.sub(listed, lambda found: found[0].replace(",", ""), line))
    starts: list[str] = []
    for word in words:
        if starts and word == WALL:  # a comment follows
            break
        if _is_start(word, rules):
            starts.append(word)
    # Otherwise the line may be one drawing, with spaces between its squares or its rows.
    squares = "".join(words)
    is_spaced = ROW_END in squares or set(map(len, words)) in ({1}, {board.cols})
    if not starts and is_spaced and len(squares.replace(ROW_END, "")) == board.area:
        return [squares]
    return starts


def _is_start(word: str, rules: Rules) -> bool:
    """A name may be as long as a level, and an address may have as many slashes."""
    if coordinates.state_id(word) is not None:
        return True
    rows, board = word.strip(ROW_END).split(ROW_END), rules.board
    if len(rows) > 1:
        return len(rows) == board.rows and all(rows)
    has_gap = any(rules._spelling.get(mark, mark) == OPEN for mark in word)
    return len(word) == board.area and (has_gap or resembles_drawing(word, rules))


def _is_comment(line: str, starts: list[str]) -> bool:
    """A `#` begins a comment, unless it is a wall in the first square of a level."""
    if not line.startswith(WALL):
        return False
    return not (starts and starts[0].startswith(words_in(line)[0]) and starts[0].strip(WALL))


def _is_data(line: str, rules: Rules) -> bool:
    """Whether a line that holds no level holds one with a slip, and so is no heading."""
    words = coordinates.words(line)
    return resembles_drawing(line, rules) or (len(words) > 1 and all(map(str.isdigit, words)))


def _only_start(starts: list[str], line: str, puzzle: Puzzle) -> str:
    """The one level that suits the goal."""
    if not starts:
        raise InputError(_no_level(line, puzzle.rules))
    suited = []
    for start in starts if len(starts) > 1 else ():
        with suppress(InputError):
            puzzle_of(Level("", 0, start), puzzle, lambda _: None)
            suited.append(start)
    if len(suited) > 1:
        raise InputError(f"both {suited[0]} and {suited[1]} could be the level")
    return (suited or starts)[0]


def _no_level(line: str, rules: Rules) -> str:
    return (
        f"{quoted(line)} holds no level: a drawing with / between its "
        f"{rules.board.rows} rows, or all {rules.board.area} squares run together"
    )
