"""The start and the goal for a visitor whose address names none."""

import random

from hopgraph import Goal, Info, Position, sources
from hopgraph.model.arrangements import arrangements
from hopgraph.space.space import Space

_SAMPLE = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
_EXAMPLE_MOVES = 6


def ends(info: Info) -> tuple[Position, Goal]:
    """The puzzle's own start and goal, or else an example."""
    rules = info.rules
    if info.puzzle:
        return info.puzzle.start, info.puzzle.goal or rules.goal(_wander(info.puzzle.start))
    if rules == sources.classic() and (not info.seeds or rules.position(_SAMPLE[0]) in info.seeds):
        return rules.position(_SAMPLE[0]), rules.goal(_SAMPLE[1])
    if len(info.seeds) > 1:
        return info.seeds[0], rules.goal(info.seeds[1])
    start = example(info)
    return start, rules.goal(_wander(start))


def example(info: Info) -> Position:
    """Any one position, from which a page learns the board and how it is played."""
    if info.puzzle:
        return info.puzzle.start
    return info.seeds[0] if info.seeds else some_position(info.rules)


def some_position(rules: Space) -> Position:
    if not (model := rules.model):
        return rules.from_id(0)
    has_no_gaps = model.are_identical and not model.is_wide
    first = model.id_limit // 2 if has_no_gaps else model.id_of(next(arrangements(model)))
    return rules.from_id(first)


def _wander(start: Position) -> Position:
    """The end of a short self-avoiding walk, which is the same every time."""
    walk, chance = [start], random.Random(0)
    for _ in range(_EXAMPLE_MOVES):
        if onward := [m.result for m in start.rules.moves(walk[-1]) if m.result not in walk]:
            walk.append(chance.choice(onward))
    return walk[-1]
