"""The states that lie on shortest paths, at about the cost of finding one such path.

They form layers, one for each move, and every way from layer to layer is a shortest path.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat

from hopgraph.errors import BudgetError, within_memory
from hopgraph.puzzle.goal import Goal, fits, listed, patterns_of
from hopgraph.puzzle.position import Position
from hopgraph.puzzle.rules import Rules, model_of
from hopgraph.search import plain
from hopgraph.search.budget import Budget
from hopgraph.search.solver import Solver, compiled_is_loaded, neighbours_by_rules, with_proof

PathLayers = Sequence[Sequence[int]]

_STATES_PER_REPORT = 1 << 16


def layers_on_paths(
    solver: Solver, start: Position, goal: Goal, found: plain.Found[Position]
) -> PathLayers:
    """For each move, the ids that some shortest path is at after it. `found` is one such path.

    A search stops at its first meeting. This one knows the length, so it takes all the states at
    which the two sides meet, and follows every way back from those.
    """
    moves = len(found.path) - 1
    if moves == 0:
        return [array("q", [start.id])]
    if found.layers and not compiled_is_loaded():  # so small that plain Python has solved it
        return _plain(start, goal, [side for _, side in found.layers])
    from hopgraph.search.informed import InformedSearch

    try:
        with within_memory("the search"):
            meeting = InformedSearch(start, goal, moves, solver.budget, moves).meeting()
            assert meeting, "the path that was found is among them"
            return [array("q", layer.astype("q").tobytes()) for layer in meeting.all_paths()]
    except BudgetError as error:
        raise with_proof(error, moves, found.path) from None


def count_paths(rules: Rules, layers: PathLayers, budget: Budget) -> int:
    """The paths to a state are those to its neighbours in the layer before, added up."""
    ways, done, total = dict.fromkeys(layers[0], 1), 1, sum(map(len, layers))
    for layer in layers[1:]:
        before, ways = ways, {}
        for state, neighbours in neighbours_by_rules(rules, list(layer)):
            ways[state] = sum(map(before.get, neighbours, repeat(0)))
            if (done := done + 1) % _STATES_PER_REPORT == 0:
                budget.heed_stop()
                budget.progress("Counting paths", done, total)
    return sum(ways.values())


def each_path(rules: Rules, layers: PathLayers) -> Iterator[list[int]]:
    """Depth first. No branch is a dead end, so each path costs at most its length."""

    @lru_cache(maxsize=1 << 16)
    def onward(state: int, moves: int) -> list[int]:
        ((_, neighbours),) = neighbours_by_rules(rules, [state])
        return [each for each in neighbours if _has(layers[moves], each)]

    path: list[int] = []
    waiting = [(state, 0) for layer in layers[:1] for state in layer]
    while waiting:
        state, moves = waiting.pop()
        path[moves:] = [state]
        if len(path) == len(layers):
            yield path.copy()
        else:
            waiting += zip(reversed(onward(state, moves + 1)), repeat(moves + 1))


def _has(ascending: Sequence[int], state: int) -> bool:
    at = bisect_left(ascending, state)
    return at < len(ascending) and ascending[at] == state


def _plain(start: Position, goal: Goal, sides: list[int]) -> PathLayers:
    """Grow the sides in the order of the search that found a path, so that no more is held."""
    model = model_of(start.rules)

    def around(states: set[int]) -> Iterator[int]:
        return (each for state in states for each in model.neighbours(state))

    def back_from(middle: set[int], layers: list[set[int]]) -> list[set[int]]:
        trail = [middle]
        for layer in reversed(layers):
            trail.append(layer.intersection(around(trail[-1])))
        return trail

    goals = listed(goal)
    balls = [{model.placements(start.cells)}], [set(map(model.placements, goals or ()))]
    for side in sides[:-1]:
        ball = balls[side]
        ball.append(set(around(ball[-1])).difference(*ball[-2:]))
    near, far = balls[sides[-1]], balls[1 - sides[-1]]
    edge = far.pop()
    if goals is None:
        middle = {each for each in around(near[-1]) if fits(patterns_of(goal), each)}
    else:
        middle = edge.intersection(around(near[-1]))
    forward, backward = (back_from(middle, ball) for ball in balls)
    return [
        array("q", sorted(model.encode(model.cells_of(each)) for each in layer))
        for layer in forward[::-1] + backward[1:]
    ]
