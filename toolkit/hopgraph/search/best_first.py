"""Searches that go wherever a bound is least. Their paths may be far from the shortest."""

from __future__ import annotations

import heapq
from collections import defaultdict, deque
from collections.abc import Callable
from itertools import count
from math import inf
from typing import TYPE_CHECKING

from hopgraph.model.target import Target
from hopgraph.search import plain
from hopgraph.search.budget import Budget
from hopgraph.search.plain import DISCONNECTED, Found
from hopgraph.space.space import Goal, State

if TYPE_CHECKING:
    from hopgraph.arrays import Array

_LEAST_BATCH, _MOST_BATCH = 64, 4096  # states expanded at once; it grows with the search


def by_function(
    start: State, goal: Goal, bound: Callable[[State], float], budget: Budget
) -> Found[State]:
    """Always expand the state of least bound."""
    ball, order = plain.Ball([start]), count()
    waiting = [(bound(start), next(order), start)]
    while waiting and waiting[0][0] < inf:
        *_, state = heapq.heappop(waiting)
        if goal.matches(state):
            return Found(ball.way_back(state)[::-1], None, len(ball.parents))
        for _, after in next(goal.rules.steps([state])):
            if after not in ball.parents:
                ball.parents[after] = state
                heapq.heappush(waiting, (bound(after), next(order), after))
        budget.require_room(len(ball.parents))
    return Found([], DISCONNECTED, len(ball.parents))


def by_kernels(start: int, target: Target, budget: Budget) -> Found[int]:
    """The same in batches. Half of each goes to worse estimates, as the best may be a dead end."""
    import numpy as np

    from hopgraph.kernels.tables import symmetry_table
    from hopgraph.search import bounds, expansion, frozen
    from hopgraph.search.id_sets import Union, set_of

    model, no_symmetries = target.model, symmetry_table(target.model, ())
    estimator, are_lost = bounds.to_patterns(model, target.patterns)(), frozen.test_for(target)
    waiting: dict[int, deque[Array]] = defaultdict(deque)
    seen, batches, held = Union(), [np.array([start])], 1
    seen.add(batches[0].copy())
    while True:
        limits = bounds.NO_WAY - 1, budget.max_states
        for run in expansion.targets_of(model, batches[-1], no_symmetries, estimator, *limits):
            states, first = np.unique(run[0], return_index=True)
            seen.add(fresh := set_of([states], without=seen.runs))
            estimates, held = run[1][first[states.searchsorted(fresh)]], held + len(fresh)
            near = fresh[estimates == 0]
            if len(near) and len(arrived := near[expansion.fitting(target, near)]):
                return Found(_way_to(int(arrived[0]), target, batches), None, held)
            for estimate in set(estimates.tolist()):
                waiting[estimate].append(fresh[estimates == estimate])
        if not waiting:
            return Found([], DISCONNECTED, held)
        budget.require_room(held)
        budget.progress(f"Searching, {min(waiting)} from the goal by the bound", held, None)
        batch = np.concatenate(_taken(waiting, min(_LEAST_BATCH + held // 500, _MOST_BATCH)))
        if are_lost:
            batch = batch[~are_lost(expansion.cells_and_images(model, batch, no_symmetries)[0])]
        batches.append(batch)


def _taken(waiting: dict[int, deque[Array]], size: int) -> list[Array]:
    """Take about `size` states: half from the least estimates, and half evenly from them all."""
    taken, share, left = [], max(1, size // 2 // len(waiting)), size // 2
    for estimate in sorted(waiting):
        queue, wanted = waiting[estimate], max(left, share)
        while queue and wanted:
            states = queue.popleft()
            taken.append(states[:wanted])
            if len(states) > wanted:
                queue.appendleft(states[wanted:])
            wanted, left = wanted - len(taken[-1]), left - len(taken[-1])
        if not queue:
            del waiting[estimate]
    return taken


def _way_to(state: int, target: Target, batches: list[Array]) -> list[int]:
    """Go back each time to the predecessor that was expanded first."""
    import numpy as np

    from hopgraph.arrays import locate
    from hopgraph.search.expansion import expand

    expanded = np.concatenate(batches)
    turns = np.argsort(expanded)
    ascending, path = expanded[turns], [state]
    while path[-1] != expanded[0]:
        at = locate(ascending, expand(target.model.backward, np.array(path[-1:]))[1][:, 1])
        path.append(int(expanded[turns[at[at >= 0]].min()]))
    return path[::-1]
