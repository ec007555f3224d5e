"""A space with its start and its goal, and the defaults that a question takes from them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeGuard

from hopgraph.errors import InputError
from hopgraph.space.look import Look
from hopgraph.space.space import Goal, GoalLike, Position, PositionLike, Space

Limit = int | Literal["puzzle"] | None
"""The most moves allowed: a number, the puzzle's own `max_moves`, or None for no limit."""


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Puzzle:
    """The arguments are the keys of a puzzle file, or the names in a Python one.

    >>> frogs = Puzzle(start="ab.", goal=".ba", jumps="single")
    >>> str(frogs.rules), frogs.start.id
    ('2 pieces of 2 kinds on 1x3, 4 directions, single jumps', 3)
    """

    rules: Space
    start: Position
    goal: Goal | None
    max_moves: int | None
    title: str
    about: str

    _why_no_goal = ""  # from a puzzle's file, for the error when a question needs its goal

    def __new__(cls, *arguments: Any, **keys: Any) -> Puzzle:
        """The keys decide which source makes the puzzle, as a platform does for `pathlib.Path`."""
        from hopgraph import sources

        return object.__new__(sources.maker_for(keys) if cls is Puzzle else cls)

    if TYPE_CHECKING:

        def __init__(self, start: Any, goal: Any = None, **keys: Any) -> None: ...

    @staticmethod
    def load(source: str | os.PathLike[str]) -> Puzzle:
        """The built-in puzzle of this name, or else the one in this TOML or Python file."""
        from hopgraph import sources

        return sources.load(source)

    @staticmethod
    def of(rules: Space, start: Position | None = None, **facts: Any) -> Puzzle:
        """A puzzle from its parts. Without a start it is bare: only rules, and no defaults."""
        puzzle = object.__new__(_Assembled)
        vars(puzzle).update({"goal": None, "max_moves": None, "title": "", "about": ""} | facts)
        vars(puzzle).update(rules=rules, start=start)
        return puzzle

    @property
    def stated(self) -> Puzzle | None:
        """The puzzle itself, or None if it is bare: only rules, without a start."""
        return self if self.start else None

    def level(self, start: PositionLike) -> Puzzle:
        """The same game from another start."""
        facts = {name: getattr(self, name) for name in ("goal", "max_moves", "title", "about")}
        return Puzzle.of(self.rules, self.read_data(start), **facts)

    def remarks(self) -> Iterator[str]:
        """How a level was read, where its picture does not show that."""
        return iter(())

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        ends = {"start": str(self.start), "goal": self.goal and self.goal.texts}
        return ends | {name: getattr(self, name) for name in ("max_moves", "title", "about")}

    def read_start(self, given: PositionLike | None = None) -> Position:
        if given is None and not self.stated:
            raise InputError("give a START in quotes, or a --puzzle that has one")
        return self.start if given is None else self.read_position(given)

    def read_position(self, given: PositionLike) -> Position:
        """A position in any notation, or the one that the word `start` or `goal` stands for."""
        if not self._is_own(given):
            return self.rules.position(given)
        if (position := (named := self.read_goal(given)).only) is None:
            raise InputError(f"one position is needed here, and the puzzle's goal is {named}")
        return position

    def read_data(self, given: PositionLike) -> Position:
        """As `read_position`, for a file's data, where `start` and `goal` may be states' texts."""
        is_state = is_word(given) and self.rules.may_have(given)
        return self.rules.position(given) if is_state else self.read_position(given)

    def read_goal(self, given: GoalLike | None = None) -> Goal:
        """The goal given, or else the puzzle's. Its parts may be the words `start` and `goal`."""
        if given is None:
            if not self.goal:
                raise InputError(
                    self._why_no_goal or "give a GOAL in quotes, or a --puzzle that has one"
                )
            return self.goal
        if isinstance(given, Position | Goal):
            return self.rules.goal(given)
        parts = [self._named(p) if self._is_own(p) else p for p in self.rules.alternatives(given)]
        return self.rules.goal(parts[0] if len(parts) == 1 else parts)

    def read_seed(self, given: PositionLike) -> Position:
        """A position to build around. A database has one goal, so a level may not bring another."""
        position, drawn = self.read_position(given), self.rules.goal_in(given)
        if drawn and self.goal and (drawn := self.rules.goal(drawn)) != self.goal:
            raise InputError(
                f"this level has the goal {drawn}, but the database's is {self.goal}; use another "
                "file, or to change the goal, build with `puzzle` and this level as the only seed"
            )
        return position

    def goal_for(self, start: PositionLike | None, given: GoalLike | None) -> GoalLike | None:
        """The goal given, or else the one that the start draws, or else the puzzle's."""
        return given if given is not None else self.rules.goal_in(start) or self.goal

    def limit(self, given: Limit = "puzzle") -> int | None:
        return self.max_moves if given == "puzzle" else given

    def contest_limit(self, given: Limit = "puzzle") -> int | None:
        """As `limit`, but Solitaire and its variants have the contest's limit without a puzzle."""
        is_left_open = given == "puzzle" and not self.stated
        return self.rules.contest_limit if is_left_open else self.limit(given)

    def look(self, goal: GoalLike | None = None, end: Position | None = None) -> Look:
        """The look of the rules, for a goal or else the puzzle's."""
        return self.rules.look(self.goal if goal is None else self.read_goal(goal), end)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Puzzle) and self.rules == other.rules
        return is_alike and self.to_dict() == other.to_dict()  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash(self.start)

    def __repr__(self) -> str:
        return f"<Puzzle {self.title or self.start}: {self.rules}>"

    def _repr_svg_(self) -> str | None:
        from hopgraph.space import svg

        scene, look = self.start.scene, self.rules.look()
        with suppress(InputError):  # a level may have pieces that the goal does not suit
            look = self.look()
        return scene and svg.svg(scene, look)

    def _is_own(self, given: object) -> bool:
        """Whether this is the word `start` or `goal`. In an edge list those name vertices."""
        return is_word(given) and bool(self.stated or self.rules.model)

    def _named(self, word: str) -> Position | Goal:
        if not (named := self.start if word == "start" else self.goal):
            raise InputError(
                self._why_no_goal
                or f"the word {word} needs a puzzle that has one; give a position instead"
            )
        return named


class _Assembled(Puzzle):
    """The class of `Puzzle.of`. With Puzzle itself, unpickling would dispatch in `__new__`."""


def is_word(value: object) -> TypeGuard[str]:
    """Whether this is `start` or `goal`, which stand for a puzzle's own."""
    return isinstance(value, str) and value in ("start", "goal")
