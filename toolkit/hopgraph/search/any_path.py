"""`solve --any`: a path soon, shortest or not."""

import heapq
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import count
from math import inf

from hopgraph.errors import BudgetError, within_memory
from hopgraph.search import engine, invariants, plain, solver
from hopgraph.search.apart import Apart
from hopgraph.search.budget import Budget
from hopgraph.search.lone_piece import without_dead_ends
from hopgraph.search.plain import DISCONNECTED, Found
from hopgraph.search.solver import Solver, with_proof
from hopgraph.space.space import Goal, Position, Space, State

_VISITED_PER_SHORTENING, _MOST_FOR_SHORTENING = 20, 100_000  # states


class HastySolver(Solver):
    """Its paths come with `at_least`. Where there is no bound to go by, they are shortest ones."""

    def _find(self, start: Position, goal: Goal) -> Found[int]:
        space, model = goal.rules, goal.rules.model
        if model and self._is_deep(origin := space.id_of(start.state), goal.target):
            is_apart = invariants.separating(origin, goal.target)
            found = None if is_apart else self._deep(origin, goal.target, hasty=True)
        elif space.bound(goal) or (model and not model.generators):
            found = self._small_or_best_first(start, goal)
        else:
            found = None
        if found is None or (self.max_moves is not None and len(found.path) > self.max_moves + 1):
            return _as_shortest(super()._find(start, goal))
        return found

    @cached_property
    def _small(self) -> Solver:
        most = min(self.budget.max_states, solver.SMALL_SEARCH)
        return Solver("auto", self.max_moves, replace(self.budget, max_states=most))

    def _small_or_best_first(self, start: Position, goal: Goal) -> Found[int]:
        try:
            return _as_shortest(self._small.between(start, goal))
        except BudgetError as error:
            at_least = error.at_least or 1
            found = Found(list(error.path or ()), None, self._small.budget.max_states)
        try:
            with within_memory("the search"), goal.rules.faults_named():
                found = found if found.path else self._best_first(start, goal)
        except BudgetError as error:
            raise with_proof(error, at_least) from None
        if not found.path:
            return found
        room = min(found.visited // _VISITED_PER_SHORTENING, _MOST_FOR_SHORTENING)
        return found._replace(path=_shortened(goal.rules, found.path, room), at_least=at_least)

    def _best_first(self, start: Position, goal: Goal) -> Found[int]:
        space = goal.rules
        if bound := space.bound(goal):
            guess = _greedy(start.state, goal, bound, self.budget)
            return guess._replace(path=list(map(space.id_of, guess.path)), assumes=("bound",))
        from hopgraph.search import best_first

        target = without_dead_ends(goal.target)
        with Apart(target.model, self.budget) as apart:
            question = apart.question(space.id_of(start.state), target)
            found = best_first.find(*question, self.budget)
            return found._replace(path=apart.outer_path(found.path))


def _as_shortest(found: Found[int]) -> Found[int]:
    return found._replace(at_least=len(found.path) - 1) if found.path else found


def _greedy(
    start: State, goal: Goal, bound: Callable[[State], float], budget: Budget
) -> Found[State]:
    """Always expand the state for which a Python puzzle's `bound` is least."""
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


def _shortened(space: Space, path: list[int], room: int) -> list[int]:
    """The shortest way between a path's ends, among `room` states around it."""
    known = dict(engine.successors(space, path))
    while room > 0:
        around = {after: None for each in known.values() for after in each if after not in known}
        known.update(engine.successors(space, layer := list(around)[:room]))
        room -= len(layer) or room

    def expand(frontier: list[int]) -> list[tuple[int, list[int]]]:
        return [(state, known.get(state, [])) for state in frontier]

    return plain.unidirectional(expand, path[0], path[-1].__eq__, None, 1 << 62).path
