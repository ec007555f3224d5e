"""The rules, start, goal and limit in force, for the commands, Python and the browser alike."""

from typing import Literal, NamedTuple, TypeGuard

from hopgraph.errors import InputError
from hopgraph.model.target import Target
from hopgraph.puzzle.goal import Goal, only_position, several, target_of
from hopgraph.puzzle.look import Look, look_of
from hopgraph.puzzle.position import Position
from hopgraph.puzzle.puzzle import Puzzle
from hopgraph.puzzle.rules import GoalLike, PositionLike, Rules, is_contest_family, model_of, xsb_in

CONTEST_MOVES = 8

Limit = int | Literal["puzzle"] | None
"""The most moves allowed: a number, the puzzle's own `max_moves`, or None for no limit."""


class Game(NamedTuple):
    """The rules, and the puzzle that supplies the defaults and the words `start` and `goal`."""

    rules: Rules
    puzzle: Puzzle | None = None

    def start(self, given: PositionLike | None = None) -> Position:
        if given is None and not self.puzzle:
            raise InputError("give a START in quotes, or a --puzzle that has one")
        return self.position("start" if given is None else given)

    def position(self, given: PositionLike) -> Position:
        """A position in any notation, or the one that a word stands for."""
        if not is_word(given):
            return self.rules.position(given)
        if (position := only_position(named := self.goal(given))) is None:
            raise InputError(f"one position is needed here, and the puzzle's goal is {named}")
        return position

    def goal(self, given: GoalLike | None = None) -> Goal:
        """Like `Rules.goal`, but the words may be among the parts."""
        if given is None:
            if not (self.puzzle and self.puzzle.goal):
                raise InputError("give a GOAL in quotes, or a --puzzle that has one")
            given = self.puzzle.goal
        if isinstance(given, Position | Goal):
            return self.rules.goal(given)
        parts = [self._named(each) if is_word(each) else each for each in several(given)]
        return self.rules.goal(parts[0] if len(parts) == 1 else parts)  # type: ignore[arg-type]

    def goal_for(self, start: PositionLike | None, given: GoalLike | None) -> GoalLike | None:
        """The goal given, or else the one that a Sokoban start draws, or else the puzzle's."""
        if given is not None:
            return given
        if isinstance(start, str) and (level := xsb_in(self.rules, start)):
            return level.goal
        return self.puzzle.goal if self.puzzle else None

    def limit(self, given: Limit = "puzzle") -> int | None:
        """The limit given, or else the puzzle's. Without a puzzle there is none."""
        if given != "puzzle":
            return given
        return self.puzzle.max_moves if self.puzzle else None

    def contest_limit(self, given: Limit = "puzzle") -> int | None:
        """As `limit`, but Solitaire and its variants have the contest's limit without a puzzle."""
        is_solitaire = given == "puzzle" and not self.puzzle and is_contest_family(self.rules)
        return CONTEST_MOVES if is_solitaire else self.limit(given)

    def seed(self, given: PositionLike) -> Position:
        """A position to build around. A database has one goal, so a level may not bring another."""
        position, own = self.position(given), self.puzzle and self.puzzle.goal
        if own and (drawn := self.goal(self.goal_for(given, None))) != own:
            raise InputError(
                f"this level has the goal {drawn}, but the database's is {own}; use another file, "
                "or to change the goal, build with `puzzle` and this level as the only seed"
            )
        return position

    def look(self, goal: GoalLike | None = None, end: Position | None = None) -> Look:
        """The colours and the goal's squares, for a goal or else the puzzle's.

        Of a goal with several parts, that is the one that `end` fits, or else the first.
        """
        model = model_of(self.rules)
        if goal is None and not (self.puzzle and self.puzzle.goal):
            return look_of(model)
        parts = target_of(self.goal(goal)).patterns
        reached = model.placements(end.cells) if end else None
        fitting = (p for p in parts if reached is not None and Target(model, [p]).matches(reached))
        return look_of(model, next(fitting, parts[0]))

    def _named(self, word: str) -> Position | Goal:
        named = self.puzzle and (self.puzzle.start if word == "start" else self.puzzle.goal)
        if not named:
            raise InputError(
                f"the word {word} needs a puzzle that has one; give a position instead"
            )
        return named


def is_word(value: object) -> TypeGuard[str]:
    """Whether this is `start` or `goal`, which stand for a puzzle's own."""
    return isinstance(value, str) and value in ("start", "goal")
