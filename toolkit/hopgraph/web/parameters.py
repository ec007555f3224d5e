"""The start and the goal of a question: as a request gives them, or by default."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from hopgraph import Goal, Info, InputError, Position, Rules
from hopgraph.graph.reports import CONTEST_MOVES
from hopgraph.puzzle.arrangements import arrangements
from hopgraph.puzzle.rules import model_of, position_at

Arguments = Mapping[str, str]

_SAMPLE = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
_EXAMPLE_MOVES = 6
_OR = " or "  # as a Goal prints its parts
_LONGEST_GOAL = 2000  # characters that are sure to fit in an address


class FieldError(InputError):
    """Bad input, with the name of the parameter that holds it."""

    def __init__(self, field: str, message: object) -> None:
        super().__init__(str(message))
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Report any InputError in the block as a fault in this parameter."""
    try:
        yield
    except InputError as error:
        raise FieldError(field, error) from None


def read_position(info: Info, arguments: Arguments, field: str) -> Position:
    text = arguments.get(field, "")
    with blaming(field):
        return info.puzzle.start if info.puzzle and text == "start" else info.rules.position(text)


def read_goal(info: Info, arguments: Arguments) -> Goal:
    """A position, a pattern, several with "or" between them, or the word for the puzzle's own."""
    text = arguments.get("goal", "")
    if text == "goal" and (own := own_goal(info)):
        return own
    if text == "start" and info.puzzle:
        return info.rules.goal(info.puzzle.start)
    with blaming("goal"):
        if _OR in text and "\n" not in text:  # on a line of its own, "or" is a row of two marks
            return info.rules.goal(text.split(_OR))
        return info.rules.goal(text)


def goal_text(info: Info, goal: Goal) -> str:
    """What stands for a goal in an address. `read_goal` reads it back."""
    text = str(goal)
    return "goal" if len(text) > _LONGEST_GOAL and goal == own_goal(info) else text


def own_goal(info: Info) -> Goal | None:
    with suppress(InputError):  # a level may have pieces that its puzzle's goal does not suit
        return info.puzzle.goal if info.puzzle else None
    return None


def usual_limit(info: Info) -> int | None:
    return info.puzzle.max_moves if info.puzzle else CONTEST_MOVES


def usual_ends(info: Info) -> tuple[Position, Goal]:
    """A start and a goal for a visitor who has brought none: the puzzle's, or else an example."""
    rules = info.rules
    if info.puzzle:
        return info.puzzle.start, own_goal(info) or rules.goal(_wander(info.puzzle.start))
    if rules == Rules() and (not info.seeds or rules.position(_SAMPLE[0]) in info.seeds):
        return rules.position(_SAMPLE[0]), rules.goal(_SAMPLE[1])
    if len(info.seeds) > 1:
        return info.seeds[0], rules.goal(info.seeds[1])
    start = info.seeds[0] if info.seeds else some_position(rules)
    return start, rules.goal(_wander(start))


def some_position(rules: Rules) -> Position:
    model = model_of(rules)
    if model.is_dense:
        return rules.from_id(rules.states // 2)
    return position_at(rules, model.cells_of(next(arrangements(model))))


def _wander(start: Position) -> Position:
    """The end of a short self-avoiding walk, which is the same every time."""
    walk, chance = [start], random.Random(0)
    for _ in range(_EXAMPLE_MOVES):
        if onward := [m.result for m in start.rules.moves(walk[-1]) if m.result not in walk]:
            walk.append(chance.choice(onward))
    return walk[-1]
