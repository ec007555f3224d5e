"""The shortest or cheapest route by stored edges, under conditions and through stops."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hopgraph.errors import BudgetError, InputError, over_budget, whole_or_none
from hopgraph.graph.reach import MAX_STATES, Reach
from hopgraph.search import plain
from hopgraph.space.path import Path
from hopgraph.space.puzzle import Limit
from hopgraph.space.space import GoalLike, PositionLike
from hopgraph.store import held
from hopgraph.store.conditions import Allowed
from hopgraph.store.reader import Store
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.graph.cheapest import Cheapest

AVOIDED = "avoided"
"""The `proof` of a NO where every goal state meets `avoid`."""

_STATES_PER_LOOKUP = 1 << 9  # few, because the last layer is seldom needed whole


class Router:
    """Answers any number of questions about one version of a file, under the same conditions."""

    def __init__(self, store: Store, allowed: Allowed, through: Sequence[GoalLike]) -> None:
        self._store, self._allowed, self.info = store, allowed, store.info
        stops = [held.goal(store, each) for each in through]
        self._stops = [held.fitting(store, stop) for stop in stops]
        self._conditions = allowed.conditions.given | (
            {"through": list(map(str, stops))} if stops else {}
        )
        self._expanded = 0

    def reach(self, start: PositionLike, goal: GoalLike, limit: Limit, budget: int | None) -> Reach:
        store, puzzle = self._store, self._store.puzzle
        max_moves = whole_or_none("max_moves", puzzle.limit(limit))
        max_states = whole_or_none("max_states", budget, 1) or MAX_STATES
        start, goal = puzzle.read_position(start), puzzle.read_goal(goal)
        # With no rim, a goal that is not held is out of reach, which is an answer.
        for end in start, *(goal.positions if self.info.rim and not goal.ends_freely else ()):
            store.require_held(end)
        goals = held.any_fitting(store, goal)
        question = start.id, goals, max_moves, max_states
        self._expanded, cost = 0, None
        if self._allowed.conditions.cost is None:
            found = self._shortest(*question)
        else:
            found, cost = self._least_costly(*question)
        if not found.path:
            self._allowed.require_some_move()
        if goals and not found.path and self._allowed.avoided.issuperset(goals):
            found = found._replace(reason=plain.DISCONNECTED, proof=AVOIDED)
        facts = found.reason, found.visited, self.info.scope, max_moves, self._expanded, 0
        path = Path.to(goal, found.path)
        path.kinds = self._allowed.kinds_along(found.path)
        return Reach(path, *facts, proof=found.proof, cost=cost, conditions=self._conditions)

    def _shortest(
        self, start: int, goals: list[int], max_moves: int | None, max_states: int
    ) -> plain.Found[int]:
        """A stop that only one state fits divides the route into legs that are independent."""
        if not goals:
            return plain.Found([], plain.DISCONNECTED, 1)
        path, visited, passed = [start], 0, list[set[int]]()
        for number, ends in enumerate([*self._stops, goals]):
            if len(ends) > 1 and number < len(self._stops):
                passed.append(set(ends))
                continue
            left = None if max_moves is None else max_moves - len(path) + 1
            try:
                leg = self._leg(path[-1], passed, ends, left, max_states)
            except BudgetError as error:
                error.at_least = len(path) - 1 + (error.at_least or 0)
                raise
            visited += leg.visited
            if not leg.path:
                return plain.Found([], leg.reason, visited)
            path, passed = path + leg.path[1:], []
        return plain.Found(path, None, visited)

    def _leg(
        self,
        start: int,
        stops: list[set[int]],
        ends: list[int],
        max_moves: int | None,
        max_states: int,
    ) -> plain.Found[int]:
        """Search the product graph, whose node is a state and the number of stops made so far.

        Counting a stop as soon as it is reached never lengthens a route, so a move has one result.
        """
        stages = len(stops) + 1

        def node(state: int, made: int) -> int:
            while made < len(stops) and state in stops[made]:
                made += 1
            return state * stages + made

        def around(frontier: list[int], backward: bool) -> Iterator[tuple[int, list[int]]]:
            for at in range(0, len(frontier), _STATES_PER_LOOKUP):
                part = frontier[at : at + _STATES_PER_LOOKUP]
                found = self._allowed.neighbours([*{each // stages for each in part}], backward)
                for each in part:
                    self._expanded += 1
                    yield each, found.get(each // stages, [])

        def successors(frontier: list[int]) -> Iterator[tuple[int, list[int]]]:
            for here, states in around(frontier, False):
                yield here, [node(state, here % stages) for state in states] if stops else states

        def predecessors(frontier: list[int]) -> Iterator[tuple[int, list[int]]]:
            for here, states in around(frontier, True):
                earlier = [made for made in range(stages) if node(here // stages, made) == here]
                yield here, [state * stages + made for made in earlier for state in states]

        last = [node(end, len(stops)) for end in ends]
        found = plain.bidirectional(
            successors, node(start, 0), last, max_moves, max_states, predecessors=predecessors
        )
        return found._replace(path=[each // stages for each in found.path])

    def _least_costly(
        self, start: int, goals: list[int], max_moves: int | None, max_states: int
    ) -> tuple[plain.Found[int], float | None]:
        states = self.info.states
        if states > max_states:
            raise over_budget("`cost` loads the whole graph, which", max_states)
        path, cost = self._cheapest.route(start, goals)
        self._expanded = states
        if not path:
            return plain.Found([], plain.DISCONNECTED, states), None
        if max_moves is None or len(path) - 1 <= max_moves:
            return plain.Found(path, None, states), cost
        if not self._shortest(start, goals, max_moves, max_states).path:
            return plain.Found([], plain.TOO_FAR, states), None
        raise InputError(
            f"the cheapest path found has {plural(len(path) - 1, 'move')}, over the limit of "
            f"{max_moves:,}, and `cost` cannot choose among the shorter ones; lift `max_moves`, or "
            "add a constant to the cost"
        )

    @cached_property
    def _cheapest(self) -> Cheapest:
        from hopgraph.graph.cheapest import Cheapest
        from hopgraph.store import columns

        return Cheapest(columns.ids(self._store), *self._allowed.moves(), self._stops)
