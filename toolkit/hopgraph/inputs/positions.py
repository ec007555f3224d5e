"""From a file's text to positions on one board: pairs for `judge` and `--pairs`, or seeds."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from hopgraph.errors import InputError
from hopgraph.grid.rules import Rules
from hopgraph.inputs import contest, kinds, named
from hopgraph.inputs.columns import Wanted
from hopgraph.inputs.lines import Entry, Lines
from hopgraph.inputs.shapes import Shapes
from hopgraph.model.board import Cells
from hopgraph.notation import coordinates
from hopgraph.notation.patterns import is_pattern
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position
from hopgraph.wording import quoted

_LARGEST_BATCH = 20_000
_WANTED: dict[int, Wanted] = {1: "positions", 2: "pairs"}


def read_positions(
    stream: io.BufferedIOBase,
    source: str,
    rules: Rules,
    note: Callable[[str], None],
    *,
    per_case: int,
    **how: Any,
) -> Iterator[list[Cells]]:
    """`cells_in` a stream, for cases of one position or of two."""
    return cells_in(Lines(stream, source), rules, note, _WANTED[per_case], **how)


def read_states(
    stream: io.BufferedIOBase, source: str, puzzle: Puzzle, per_case: int
) -> Iterator[list[Position]]:
    return states_in(Lines(stream, source), puzzle, _WANTED[per_case])


def cells_in(
    lines: Lines,
    rules: Rules,
    note: Callable[[str], None],
    wanted: Wanted,
    *,
    as_contest: bool = False,
    rules_from: Callable[[str], Rules] | None = None,
    check: Callable[[str], object] | None = None,
) -> Iterator[list[Cells]]:
    """Batches of whole cases, as soon as they have arrived.

    Pieces keep the order in which they were written. The cases on the lines before a fault are
    yielded before its InputError is raised. For `as_contest`, see `contest.batches`.

    `rules_from` takes the first position's text, and returns the rules for reading the file.
    `check` takes each position's text, and may raise. Neither is called for a contest stream, where
    only the rules can say where a position ends.
    """
    per_case = 2 if wanted == "pairs" else 1
    shapes = Shapes(rules, any_size=bool(rules_from), among_names=False)
    entries = kinds.entries_in(lines, shapes, wanted, note)
    if entries is None:
        yield from contest.batches(lines, rules, wanted, as_contest, note)
        return
    batch: list[Cells] = []
    unpaired = 0  # the line of a start that waits for its goal
    try:
        for entry in entries:
            try:
                if rules_from and not entry.fault:
                    rules, rules_from = rules_from(entry.texts[0]), None
                if unpaired and len(entry.texts) > 1:
                    break
                cells = _positions_in(entry, rules, per_case, bool(unpaired))
                _require_one_start(entry, wanted)
                if check:
                    check(entry.texts[0])
                batch += cells
            except InputError as error:
                raise lines.error(entry.line, error) from None
            unpaired = entry.line if len(batch) % per_case else 0
            if not unpaired and (len(batch) >= _LARGEST_BATCH or lines.would_wait()):
                yield batch
                batch = []
        if unpaired:
            raise lines.error(unpaired, contest.HALF_A_CASE)
    except InputError:
        yield from filter(None, [batch[:-1] if unpaired else batch])
        raise
    yield from filter(None, [batch])


def states_in(lines: Lines, puzzle: Puzzle, wanted: Wanted) -> Iterator[list[Position]]:
    """The same for a space without a board, a case at a time."""
    for entry in named.entries_in(lines, puzzle, wanted):
        try:
            if entry.fault or (wanted == "pairs" and len(entry.texts) < 2):
                raise InputError(entry.fault or contest.HALF_A_CASE)
            _require_one_start(entry, wanted)
            case = list(map(puzzle.read_data, entry.texts))
        except InputError as error:
            raise lines.error(entry.line, error) from None
        yield case


def _require_one_start(entry: Entry, wanted: Wanted) -> None:
    """A goal must not be answered as one more start."""
    has_goal = len(entry.texts) > 1 or entry.goal or entry.name.lower().rstrip(":") == "goal"
    if wanted == "starts" and has_goal:
        raise InputError(contest.NOT_ONE_START)


def _positions_in(entry: Entry, rules: Rules, per_case: int, is_goal: bool) -> list[Cells]:
    if entry.fault:
        raise InputError(entry.fault)
    if per_case == 2 and len(entry.texts) == 1 and entry.name == ("start" if is_goal else "goal"):
        raise InputError(f"this is titled {entry.name}, but each case is a start and then a goal")
    return [_cells_in(text, rules) for text in entry.texts]


def _cells_in(text: str, rules: Rules) -> Cells:
    """One whole position. If it is written as numbers, its pieces keep their order."""
    are_identical = rules.model.are_identical
    try:
        cells = rules.position(text).cells
    except InputError as error:
        if _is_goal_pattern(text, rules):
            raise InputError(
                f"{quoted(text.strip())} is a pattern, and a file holds only whole positions; "
                "make it a puzzle's goal, and give the starts to `solve --starts`"
            ) from None
        has_other_count = are_identical and coordinates.usual(text, rules.board)
        hint = "; that number comes from --pieces or the database" if has_other_count else ""
        raise InputError(f"{error}{hint}") from None
    if not are_identical:
        return cells
    words = coordinates.words(text)
    written = coordinates.bare(words[0] if len(words) == 1 else words, rules.board, rules.pieces)
    return written[0] if written and sorted(written[0]) == list(cells) else cells


def _is_goal_pattern(text: str, rules: Rules) -> bool:
    with suppress(InputError):
        return is_pattern(text) and bool(rules.goal(text))
    return False
