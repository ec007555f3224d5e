"""The start and the goal for a visitor whose address names none."""

import random

from hopgraph import Goal, Info, Position, Rules
from hopgraph.model.arrangements import arrangements
from hopgraph.puzzle.rules import model_of, position_at

_SAMPLE = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
_EXAMPLE_MOVES = 6


def ends(info: Info) -> tuple[Position, Goal]:
    """The puzzle's own start and goal, or else an example."""
    rules = info.rules
    if info.puzzle:
        return info.puzzle.start, info.puzzle.goal or rules.goal(_wander(info.puzzle.start))
    if rules == Rules() and (not info.seeds or rules.position(_SAMPLE[0]) in info.seeds):
        return rules.position(_SAMPLE[0]), rules.goal(_SAMPLE[1])
    if len(info.seeds) > 1:
        return info.seeds[0], rules.goal(info.seeds[1])
    start = info.seeds[0] if info.seeds else some_position(rules)
    return start, rules.goal(_wander(start))


def some_position(rules: Rules) -> Position:
    model = model_of(rules)
    if model.are_identical:
        return rules.from_id(rules.states // 2)
    return position_at(rules, model.cells_of(next(arrangements(model))))


def _wander(start: Position) -> Position:
    """The end of a short self-avoiding walk, which is the same every time."""
    walk, chance = [start], random.Random(0)
    for _ in range(_EXAMPLE_MOVES):
        if onward := [m.result for m in start.rules.moves(walk[-1]) if m.result not in walk]:
            walk.append(chance.choice(onward))
    return walk[-1]
