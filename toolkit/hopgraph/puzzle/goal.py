"""Goals: a position, a pattern that many positions fit, or several of these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from hopgraph.errors import InputError
from hopgraph.model import arrangements, moves
from hopgraph.model.board import MAX_SIDE, OPEN, ROW_END, Cells
from hopgraph.notation import coordinates, grids, positions
from hopgraph.notation.grids import ANYTHING
from hopgraph.notation.text import narrow
from hopgraph.puzzle.position import Position

if TYPE_CHECKING:
    from hopgraph.puzzle.rules import PositionLike, Rules

_MOST_LISTED = 20_000
_OR = " or "


class Pattern(NamedTuple):
    """The placements that a position must have, and those that it must not."""

    required: int
    forbidden: int
    text: str


@dataclass(frozen=True)
class Goal:
    """The positions that count as arriving. Make one with `Rules.goal`.

    >>> from hopgraph import Rules
    >>> goal = Rules("2x2", pieces=2).goal("?o/?.")
    >>> "1 2 2 1" in goal, [str(position) for position in goal]
    (True, ['1 1 1 2', '1 2 2 1'])
    """

    rules: Rules
    _parts: tuple[Position | Pattern, ...]

    def __contains__(self, position: PositionLike) -> bool:
        cells = self.rules.position(position).cells
        return fits(patterns_of(self), self.rules._model.placements(cells))

    def __iter__(self) -> Iterator[Position]:
        """Every position that fits, reachable or not, once each."""
        model, patterns = self.rules._model, patterns_of(self)
        exact = set[int]()  # testing these one by one would take time quadratic in their number
        earlier: list[Pattern] = []
        for part, pattern in zip(self._parts, patterns, strict=True):
            is_exact = isinstance(part, Position)
            fitting = [pattern[0]] if is_exact else arrangements.arrangements(model, *pattern[:2])
            for placements in fitting:
                if placements not in exact and not fits(earlier, placements):
                    yield Position(self.rules, model.cells_of(placements))
            if is_exact:
                exact.add(pattern.required)
            else:
                earlier.append(pattern)

    def __str__(self) -> str:
        return _OR.join(texts_of(self))

    def __repr__(self) -> str:
        return f"<Goal {self}>"

    @cached_property
    def _patterns(self) -> list[Pattern]:
        placements = self.rules._model.placements
        return [
            Pattern(placements(part.cells), 0, "") if isinstance(part, Position) else part
            for part in self._parts
        ]

    @cached_property
    def _listed(self) -> list[Cells] | None:
        loose = [part for part in self._parts if isinstance(part, Pattern)]
        if sum(arrangements.at_most(self.rules._model, *each[:2]) for each in loose) > _MOST_LISTED:
            return None
        return [position.cells for position in self]


def read(rules: Rules, value: object, *, carried: bool = False) -> Goal:
    """A goal that is `carried` over from another level knows its blocks by shape, not by mark."""
    if isinstance(value, Goal) and value.rules is rules:
        return value
    parts = tuple(_part(rules, each, carried) for each in several(value))
    return Goal(rules, parts)


def several(value: object) -> list[PositionLike]:
    """One position or pattern, or a list of them, as a list. `(row, col)` pairs are one."""
    if isinstance(value, Goal):
        return list(texts_of(value))
    if isinstance(value, str):
        return list(_alternatives(value))
    if isinstance(value, Position) or not isinstance(value, Iterable):
        return [value]  # type: ignore[list-item]
    items = [each if isinstance(each, str | Position | Goal) else _as_list(each) for each in value]
    if not items:
        raise InputError("the list of positions is empty")
    small = sum(isinstance(each, Integral) and int(each) < MAX_SIDE**2 for each in items)
    if len(items) > 1 and 2 * small > len(items):
        numbers = coordinates.quoted(", ".join(map(str, items)))
        raise InputError(
            f"{numbers} could be state ids, or the squares of one position; "
            f"write each as in 'id:{items[0]}', or give (row, col) pairs"
        )
    if any(_is_whole_position(each) for each in items):
        return [part for each in items for part in several(each)]
    return [items]  # type: ignore[list-item]


def listed(goal: Goal) -> list[Cells] | None:
    """The goal's positions, unless there may be too many for a search to start from them all."""
    only, *others = goal._parts
    return [only.cells] if isinstance(only, Position) and not others else goal._listed


def only_position(goal: Goal) -> Position | None:
    """The goal, if it was given as one position."""
    only, *others = goal._parts
    return only if isinstance(only, Position) and not others else None


def exact_positions(goal: Goal) -> list[Position]:
    """Those of the goal's parts that are no pattern."""
    return [part for part in goal._parts if isinstance(part, Position)]


def patterns_of(goal: Goal) -> list[Pattern]:
    return goal._patterns


def texts_of(goal: Goal) -> list[str]:
    """Canonical text for each part, which `Rules.goal` reads back."""
    return [str(part) if isinstance(part, Position) else part.text for part in goal._parts]


def fits(patterns: Sequence[Pattern], placements: int) -> bool:
    for required, forbidden, _ in patterns:
        if placements & required == required and not placements & forbidden:
            return True
    return False


def _alternatives(text: str) -> list[str]:
    """The parts of a goal as `str` prints it. "or" may also be a drawn row, or in a comment."""
    if _OR not in text or "\n" in text.strip():
        return [text]
    words = coordinates.words(text)
    may_be_drawn = ROW_END in text.partition(_OR)[0]  # and so the # a wall
    is_commented = (
        "#" in text and words and all(map(coordinates.is_number, words)) and not may_be_drawn
    )
    return [text] if is_commented else text.split(_OR)


def _as_list(value: object) -> object:
    return list(value) if isinstance(value, Iterable) else value


def _is_whole_position(value: object) -> bool:
    """Whether an item of a list is a whole position, and not one `(row, col)` pair."""
    if isinstance(value, list):
        return any(isinstance(each, Iterable) and not isinstance(each, str) for each in value)
    return isinstance(value, str | Position | Goal | Integral)


def _part(rules: Rules, value: PositionLike, carried: bool) -> Position | Pattern:
    if not (isinstance(value, str) and _is_pattern(value)):
        return rules.position(value)
    model, style = rules._model, rules.kinds[0].style
    by_shape = carried and style != "squares"
    with positions.faults_in(value):
        grid = positions.grid_in(value, model, rules._spelling)
        pieces = grids.pieces_in(grid, style, is_pattern=True)
        kind_of = grids.kind_by_shape if by_shape else grids.kind_by_mark
        groups = positions.grouped(pieces, model, kind_of)
        marks = grids.marks_in(grid)
        empty = moves.mask_of(cell for at, cell in model.board.cells.items() if marks[at] == OPEN)
        required = forbidden = 0
        for index, (kind, anchors) in enumerate(zip(model.kinds, groups, strict=True)):
            required += sum(model.placement(index, cell) for cell in anchors)
            forbidden += sum(
                model.placement(index, cell)
                for cell in model.anchors[index]
                if model.footprints[index][cell] & empty
            )
            for mark, cell in zip(kind.marks, anchors, strict=False):
                marks |= dict.fromkeys(kind.squares_at(model.board.squares[cell]), mark)
        area = sum(len(kind.marks) * len(kind.shape) for kind in model.kinds)
        if model.cells - empty.bit_count() < area or not arrangements.at_most(
            model, required, forbidden
        ):
            raise InputError(
                f"no position fits: its {ANYTHING} squares cannot hold the other pieces"
            )
    rows = range(1, len(grid) + 1), range(1, len(grid[0]) + 1)
    text = "/".join("".join(marks[row, col] for col in rows[1]) for row in rows[0])
    return Pattern(required, forbidden, text)


def _is_pattern(text: str) -> bool:
    """A question mark in the comment after some numbers makes no pattern."""
    numbers, comment, _ = narrow(text).partition(" #")
    return ANYTHING in narrow(text) and not (comment and numbers.replace(" ", "").isdigit())
