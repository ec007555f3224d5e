"""The states that lie on shortest paths, at about the cost of finding one such path.

They form layers, one for each move, and every way from layer to layer is a shortest path.
"""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING

from hopgraph import crossovers
from hopgraph.errors import BudgetError, within_memory
from hopgraph.model.model import Model
from hopgraph.model.target import Target
from hopgraph.search import engine, plain, uncompiled
from hopgraph.search.apart import Apart
from hopgraph.search.budget import Budget
from hopgraph.search.lone_piece import without_dead_ends
from hopgraph.search.solver import SMALL_SEARCH, with_proof
from hopgraph.space.space import Goal, Space

if TYPE_CHECKING:
    from hopgraph.arrays import Array

PathLayers = Sequence[Sequence[int]]


def layers_on_paths(goal: Goal, found: plain.Found[int], budget: Budget) -> PathLayers:
    """For each move, the ids that some shortest path is at after it. `found` is one such path.

    A search stops at its first meeting. This one knows the length, so it takes all the states at
    which the two sides meet, and follows every way back from those.
    """
    start, moves = found.path[0], len(found.path) - 1
    if moves == 0:
        return [array("q", [start])]
    if (space := goal.rules).model is None:
        states = found._replace(path=[space.from_id(each).state for each in found.path])
        layers = uncompiled.layers_on_paths(goal, states, budget)
        return [array("q", sorted(map(space.id_of, layer))) for layer in layers]
    target = without_dead_ends(goal.target)
    if found.layers and found.visited <= SMALL_SEARCH and not target.model.may_wander:
        if engine.prefers_plain(found.visited * target.model.overhead):
            return _plain(start, target, [side for _, side in found.layers])
        budget = replace(budget, max_states=sys.maxsize)  # as plain Python takes none for so few
    from hopgraph.search.informed import InformedSearch

    try:
        with within_memory("the search"), Apart(target.model, budget) as apart:
            meeting = InformedSearch(*apart.question(start, target), moves, budget, moves).meeting()
            assert meeting, "the path that was found is among them"
            on_paths = map(apart.outer_set, meeting.all_paths())
            return [array("q", layer.astype("q").tobytes()) for layer in on_paths]
    except BudgetError as error:
        raise with_proof(error, moves, found.path) from None


def count_paths(space: Space, layers: PathLayers, budget: Budget) -> int:
    """The paths from a state are those from its successors in the next layer, added up."""
    ways, done, total = [1] * len(layers[-1]), 0, sum(map(len, layers))
    for onward, layer in pairwise(reversed(layers)):
        if len(layer) < crossovers.MANY_STATES or not space.model:
            known = dict(zip(onward, ways, strict=True))
            successors = engine.successors(space, list(layer))
            ways = [sum(map(known.get, each, repeat(0))) for _, each in successors]
        else:
            ways = _summed(space.model, layer, onward, ways, budget)
            budget.progress("Counting paths", done, total)
        done += len(layer)
        budget.heed_stop()
    return sum(ways)


def _summed(
    model: Model, layer: Sequence[int], onward: Sequence[int], ways: list[int], budget: Budget
) -> list[int]:
    """The same for a large layer, on arrays. They hold Python's integers, which never overflow."""
    import numpy as np

    from hopgraph.arrays import locate, offsets_of
    from hopgraph.search.expansion import batches, expand, mapper

    ids, counts = np.asarray(onward), np.array(ways, object)

    def total(states: "Array") -> list[int]:
        degrees, rows = expand(model, states)
        at = locate(ids, rows[:, 1])
        # Every state of a layer has a successor in the next, so none of these runs is empty.
        starts = offsets_of(at >= 0)[offsets_of(degrees)[:-1]]
        budget.heed_stop()
        return list(np.add.reduceat(counts[at[at >= 0]], starts))

    with mapper(model, in_threads=True) as mapped:
        return list(chain.from_iterable(mapped(total, batches(model, np.asarray(layer)))))


def each_path(space: Space, layers: PathLayers) -> Iterator[list[int]]:
    """Depth first. No branch is a dead end, so each path costs at most its length."""

    @lru_cache(maxsize=1 << 16)
    def onward(state: int, moves: int) -> list[int]:
        ((_, neighbours),) = engine.successors(space, [state])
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


def _plain(start: int, target: Target, sides: list[int]) -> PathLayers:
    """Grow the sides in the order of the search that found a path, and finish its last layer."""
    model = target.model

    def expand(side: int, states: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
        moves = model.backward if side == plain.BACKWARD else model
        return ((state, moves.neighbours(state)) for state in states)

    ends = [model.placements_of(start)], [] if target.listed is None else list(target)
    balls, layers = [plain.Ball(each) for each in ends], [[each] for each in ends]
    for side in sides:
        layers[side].append(balls[side].widen(partial(expand, side)))
    arrives = target.fits if target.listed is None else balls[plain.BACKWARD].parents.__contains__
    middle = set(filter(arrives, layers[plain.FORWARD][-1]))
    forward, backward = trails = [middle], [middle]
    for side, trail in enumerate(trails):
        for layer in reversed(layers[side][:-1]):
            around = dict(expand(1 - side, trail[-1])).values()
            trail.append(set().union(*around).intersection(layer))
    return [array("q", sorted(map(model.id_of, layer))) for layer in forward[::-1] + backward[1:]]
