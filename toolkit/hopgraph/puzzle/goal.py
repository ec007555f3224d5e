"""Goals: a position, a pattern that many positions fit, or several of these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING

from hopgraph.errors import InputError
from hopgraph.model.target import Pattern, Target
from hopgraph.notation.patterns import OR, DrawnPattern, alternatives
from hopgraph.notation.rows import TILES
from hopgraph.puzzle.position import Path, Position, walked_on
from hopgraph.wording import quoted

if TYPE_CHECKING:
    from hopgraph.puzzle.rules import PositionLike, Rules


_SMALL_ID = 19**2  # a list of ids below this may as well be a list of squares


@dataclass(frozen=True)
class Goal:
    """The positions that count as arriving. Make one with `Rules.goal`.

    >>> from hopgraph import Rules
    >>> goal = Rules("2x2", pieces=2).goal("?o/?.")
    >>> "1 2 2 1" in goal, [str(position) for position in goal]
    (True, ['1 1 1 2', '1 2 2 1'])
    """

    rules: Rules
    _parts: tuple[Position | DrawnPattern, ...]

    def __contains__(self, position: PositionLike) -> bool:
        cells = self.rules.position(position).cells
        return self._target.matches(self.rules._model.placements(cells))

    def __iter__(self) -> Iterator[Position]:
        """Every position that fits, reachable or not, once each."""
        cells = map(self.rules._model.cells_of, self._target.matching())
        return (Position(self.rules, each) for each in cells)

    def __str__(self) -> str:
        return OR.join(texts_of(self))

    def __repr__(self) -> str:
        return f"<Goal {self}>"

    @cached_property
    def _target(self) -> Target:
        model = self.rules._model

        def exactly(position: Position) -> Pattern:
            return Pattern.exactly(model, model.placements(position.cells))

        return Target(
            model, (exactly(p) if isinstance(p, Position) else p.pattern for p in self._parts)
        )

    def __getstate__(self) -> dict[str, object]:
        return {"rules": self.rules, "_parts": self._parts}


def target_of(goal: Goal) -> Target:
    """What the goal compiles to, for the engines."""
    return goal._target


def is_won(position: Position, goal: Goal) -> bool:
    """Whether the goal is no counted move away."""
    return goal._target.fits(goal._target.model.placements(position.cells))


def path_to(goal: Goal, positions: Iterable[Position]) -> Path:
    """The path through these positions, and then by any free moves that it needs to the goal."""
    path, target = Path(positions), goal._target
    if not (path and target.ends_freely):
        return path
    model = target.model
    end = target.arrival(model.placements(path[-1].cells))
    return path if end is None else walked_on(path, Position(goal.rules, model.cells_of(end)))


def several(value: object) -> list[PositionLike]:
    """One position or pattern, or a list of them, as a list. `(row, col)` pairs are one."""
    if isinstance(value, Goal):
        return list(texts_of(value))
    if isinstance(value, str):
        return list(alternatives(value))
    if isinstance(value, Position) or not isinstance(value, Iterable):
        return [value]  # type: ignore[list-item]
    items = [each if isinstance(each, str | Position | Goal) else _as_list(each) for each in value]
    if not items:
        raise InputError("the list of positions is empty")
    if _are_tiles(items):
        return [items]  # type: ignore[list-item]
    small = sum(isinstance(each, Integral) and int(each) < _SMALL_ID for each in items)
    if len(items) > 1 and 2 * small > len(items):
        numbers = quoted(", ".join(map(str, items)))
        raise InputError(
            f"{numbers} could be state ids, or the squares of one position; "
            f"write each as in 'id:{items[0]}', or give (row, col) pairs"
        )
    if any(_is_whole_position(each) for each in items):
        return [part for each in items for part in several(each)]
    return [items]  # type: ignore[list-item]


def only_position(goal: Goal) -> Position | None:
    """The goal, if it was given as one position."""
    only, *others = goal._parts
    return only if isinstance(only, Position) and not others else None


def exact_positions(goal: Goal) -> list[Position]:
    """Those of the goal's parts that are no pattern."""
    return [part for part in goal._parts if isinstance(part, Position)]


def texts_of(goal: Goal) -> list[str]:
    """Canonical text for each part, which `Rules.goal` reads back."""
    return [str(part) if isinstance(part, Position) else part.text for part in goal._parts]


def _are_tiles(items: list[object]) -> bool:
    """Whether a list has each number from 0 up once, as a tile puzzle's position has."""
    numbers = {int(each) for each in items if isinstance(each, Integral)}
    return 4 <= len(items) <= len(TILES) and numbers == set(range(len(items)))


def _as_list(value: object) -> object:
    return list(value) if isinstance(value, Iterable) else value


def _is_whole_position(value: object) -> bool:
    """Whether an item of a list is a whole position, and not one `(row, col)` pair."""
    if isinstance(value, list):
        return any(isinstance(each, Iterable) and not isinstance(each, str) for each in value)
    return isinstance(value, str | Position | Goal | Integral)
