"""Where a piece could go if no other hindered it. The matching bound is built on this."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import or_

from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in, mask_of
from hopgraph.model.target import Pattern, Target

Arrivals = dict[int, dict[int, int]]
"""For each placement, those from which a piece can come to it, each with the least cost."""


def goal_places(model: Model, patterns: Sequence[Pattern]) -> list[int]:
    """A goal for each piece, as a mask: a placement that a pattern requires, or any that it allows.

    With several patterns, the n-th goal is wherever the n-th goal of any of them is.
    """
    places = [0] * model.pieces
    for required, forbidden, *_ in patterns:
        for span, own in zip(model.spans, model.placements_by_kind, strict=True):
            fixed = (1 << bit for bit in cells_in(own & required))
            for piece in range(span.start, span.stop):
                places[piece] |= next(fixed, own & ~required & ~forbidden)
    return places


def arrivals(model: Model, patterns: Sequence[Pattern]) -> Arrivals:
    """The shifts of single pieces. Those that one move makes cost no more than 1 together."""
    found: Arrivals = defaultdict(dict)
    for origin, landing, cost in model.shifts([pattern.required for pattern in patterns]):
        if cost < found[landing].setdefault(origin, cost):
            found[landing][origin] = cost
    return found


def costs_to(goals: int, ways: Arrivals) -> dict[int, int]:
    """The least cost from each placement that has a way to one of the goals."""
    reached = list(cells_in(goals))
    costs = dict.fromkeys(reached, 0)
    for landing in reached:  # a queue, which a placement joins whenever its cost falls
        for origin, cost in ways[landing].items():
            if origin not in costs or costs[landing] + cost < costs[origin]:
                costs[origin] = costs[landing] + cost
                reached.append(origin)
    return costs


def moves_alone(placements: int, target: Target) -> int:
    """The moves that the pieces need, if each goes to the nearest goal of its kind unhindered."""
    costs = _costs_alone(target.model, target.patterns)
    return sum(costs.get(placement, 0) for placement in cells_in(placements))


@lru_cache(maxsize=4)
def _costs_alone(model: Model, patterns: Sequence[Pattern]) -> dict[int, int]:
    return costs_to(reduce(or_, goal_places(model, patterns), 0), arrivals(model, patterns))


def without_dead_ends(target: Target) -> Target:
    """The same target, in a model that puts no piece where it could never reach a goal again.

    That keeps every path to the target, and drops the moves that push a box into a corner.
    """
    model = target.model
    if not (model.directed and model.pieces):
        return target
    alive = mask_of(_costs_alone(model, target.patterns))
    dead = sum(model.placements_by_kind[kind] for kind in set(model.kind_of)) & ~alive
    pruned = model.avoiding(dead) if dead else model
    return target if pruned is model else target.pruned(pruned)
