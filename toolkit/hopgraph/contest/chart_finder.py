"""Test cases for any space, drawn from charts of the exact distances to a goal.

One chart serves the puzzle's own goal. Where each case is a pair, there is one for each goal used.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array
from hopgraph.contest.case import BEYOND_LIMIT, DISCONNECTED, Case, with_purpose
from hopgraph.contest.chart import Chart, Charter
from hopgraph.contest.finder import Finder, interleaved, spaced
from hopgraph.contest.problem import Problem
from hopgraph.contest.scramble import scrambled
from hopgraph.errors import BudgetError
from hopgraph.search import engine, plain
from hopgraph.search.solver import Solver
from hopgraph.space.space import Goal, Position

_LOST = -1  # the distance of a state that has no path to the goal
_OWN_GOAL = -1  # in place of a state id, for the puzzle's own goal
_FIRST_GOALS, _MOST_GOALS = 8, 2000  # how many goals are charted for pairs
_BUDGETS = 10  # all the charts and searches together may visit this many times `max_states`
_IDLE_SCRAMBLES, _IDLE_WALKS = 300, 50  # attempts in a row that may fail
_SMALL_SEARCH = 2000  # states, for showing that a scrambled position is lost
_LONGEST_WALK = 200

Ids = tuple[int, int]


class _Pool(NamedTuple):
    """States that are all at one distance from a goal."""

    starts: Array
    goal: int


class ChartFinder(Finder):
    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        self._space, self._start = problem.space, problem.puzzle.start or self._any_position()
        self._charter = Charter(problem, self._start, _FIRST_GOALS if problem.has_pairs else 1)
        self._solver = Solver.checked("auto", None, self._charter.budget)
        self._goals = self._goals_in_turn() if problem.has_pairs else iter([_OWN_GOAL])
        self._charts: dict[int, Chart] = {}
        self._pools: dict[int, list[_Pool]] = defaultdict(list)
        # By distance, as `_pools` is: for each pool, its cases that have not been handed out.
        self._unused: dict[int, deque[Iterator[Ids]]] = defaultdict(deque)
        self._effort = 0  # the states visited so far

    @property
    def reach(self) -> int:
        self._begin()
        return max(self._pools, default=_LOST) + 1

    @property
    def sees_all(self) -> bool:
        return bool(self._space.model and self.problem.goal and self.problem.goal.listed)

    def greatest_distance(self) -> int:
        return self.reach - 1

    def at(self, moves: int, count: int) -> list[Case]:
        if moves >= self.out_of_reach:
            return []
        cases, idle = self._stocked(moves, count), 0
        is_uncharted = any(not c.complete and len(c.layers) <= moves for c in self._charts.values())
        while len(cases) < count and idle < _IDLE_WALKS:
            if not (self._walk_out(moves) if is_uncharted else self._add_chart()):
                break
            cases += (more := self._stocked(moves, count - len(cases)))
            idle = idle + 1 if is_uncharted and not more else 0
        if moves >= self.reach:
            self.out_of_reach = moves
        return cases

    def samples(self, moves: int, count: int) -> list[Case]:
        self._begin()
        pools = deque(map(self._in_random_order, self._pools.get(moves, ())))
        return [self._case(ids, moves) for ids in islice(_in_turn(pools), count)]

    def mix(self, wanted: int) -> list[Case]:
        self._begin()
        own = self._own_start()
        limit, longest = self.problem.limit, self.reach - 1
        graded = range(1, longest + 1 if limit is None else min(longest, limit + BEYOND_LIMIT) + 1)
        at_the_limit = range(0) if limit is None else range(limit, min(limit + 1, longest) + 1)
        farthest = self._stocked(longest, max(1, wanted // 50)) if longest > 0 else []
        label = "farthest found" if self.gave_up or not self.problem.goal else "farthest"
        groups = [
            with_purpose("start at the goal", self._stocked(0, 1)),
            with_purpose(DISCONNECTED, self._lost(max(1, wanted // 10))),
            with_purpose(label, farthest),
            own,
        ]
        covered = {case.moves for group in groups for case in group}
        distances = [*at_the_limit, *spaced(graded, max(wanted - len(groups), 1))]
        groups += [
            self._stocked(each, 1) for each in dict.fromkeys(distances) if each not in covered
        ]
        cases = interleaved(groups)[:wanted]
        cases += self.spread(at_the_limit, (wanted - len(cases)) // 2, self._stocked)
        cases += self.spread(range(graded.stop), wanted - len(cases), self._stocked)
        while True:
            cases += self.spread(range(self.reach), wanted - len(cases), self._stocked)
            if len(cases) == wanted or not self._add_chart():
                lost = with_purpose(DISCONNECTED, self._lost(wanted - len(cases)))
                return self.shuffled(cases + lost)

    # Handing out what is known.

    def _stocked(self, moves: int, count: int) -> list[Case]:
        self._begin()
        return self._take(_in_turn(self._unused[moves]), moves, count)

    def _take(self, candidates: Iterable[Ids], moves: int, count: int) -> list[Case]:
        cases = []
        for ids in islice((each for each in candidates if each not in self._taken), count):
            self._taken.add(ids)
            cases.append(self._case(ids, moves))
        return cases

    def _case(self, ids: Ids, moves: int) -> Case:
        start, goal = (
            None if each == _OWN_GOAL else self._space.from_id(each).state for each in ids
        )
        return Case(start, goal, None if moves == _LOST else moves)

    def _stock(self, moves: int, pool: _Pool) -> None:
        self._pools[moves].append(pool)
        self._unused[moves].append(self._in_random_order(pool))

    def _in_random_order(self, pool: _Pool) -> Iterator[Ids]:
        for start in self.random.permutation(self._in_fixed_order(pool.starts)):
            yield int(start), pool.goal

    def _in_fixed_order(self, ids: Array) -> Array:
        """Without a model, ids follow the order of the moves, which may differ from run to run."""
        if self._space.model or not len(ids):
            return ids
        texts = self._space.texts_of([self._space.from_id(each).state for each in ids.tolist()])
        return ids[sorted(range(len(ids)), key=texts.__getitem__)]

    def _any_of(self, ids: Array) -> int:
        return int(self.random.choice(self._in_fixed_order(ids)))

    # Charts.

    def _begin(self) -> None:
        if not self._charts:
            for _ in range(_FIRST_GOALS):
                self._add_chart()

    def _add_chart(self) -> bool:
        goal = next((each for each in self._goals if each not in self._charts), None)
        if goal is None:
            return False
        if len(self._charts) >= _MOST_GOALS or self._is_spent():
            self.gave_up = True
            return False
        chart = self._charts[goal] = self._charter.chart(self._goal_of(goal))
        self._effort += chart.size
        self.gave_up |= not chart.complete
        for moves, starts in enumerate([chart.lost, *chart.layers], _LOST):
            self._stock(moves, _Pool(starts, goal))
        return True

    def _goals_in_turn(self) -> Iterator[int]:
        """Random states, each followed by the farthest state from it, to find long pairs."""
        region, own = self._charter.region, self.problem.puzzle.goal
        self.gave_up |= region.expanded < len(region.ids)
        first = [own.only.id] if own and own.only else []
        if not self.problem.puzzle.start:  # a random start may be in a small component
            first += [self._any_position().id for _ in range(_FIRST_GOALS)]
        # With one-way moves, few states lead to one near the start, so also take the farthest.
        if self._space.directed and self._space.model:
            first.append(int(region.ids[-1]))
        others = self.random.permutation(self._in_fixed_order(region.ids)).tolist()
        for goal in chain(first, others):
            yield goal
            if goal in self._charts:
                yield self._any_of(self._charts[goal].layers[-1])

    def _goal_of(self, goal: int) -> Goal:
        return self.problem.goal or self._space.goal(self._space.from_id(goal))

    def _is_spent(self) -> bool:
        return self._effort > _BUDGETS * self._charter.budget

    def _any_position(self) -> Position:
        model = self.problem.space.require_model("a contest without a start")
        return Position(self.problem.space, scrambled(model, self.random))

    # Beyond a chart that is not complete.

    def _own_start(self) -> list[Case]:
        """The puzzle's own start. Beyond the chart, its solution gives a case at each distance."""
        goal = next(iter(self._charts))
        if (moves := self._charts[goal].moves(self._start.id)) is None:
            moves = self._stock_path(self._start.id, goal)
        if moves is None or self.problem.has_pairs:
            return []
        own = self._take([(self._start.id, goal)], moves, 1)
        return with_purpose(DISCONNECTED if moves == _LOST else "the puzzle's start", own)

    def _walk_out(self, moves: int) -> bool:
        """Walk backwards at random from a nearer state, and stock a shortest path from the end."""
        near = min(moves, self.reach - 1)
        if near == _LOST or self._is_spent():
            return False
        pool = self._pools[near][self.random.integers(len(self._pools[near]))]
        walk = [self._any_of(pool.starts)]
        for _ in range(min(moves - near + int(self.random.integers(2, 12)), _LONGEST_WALK)):
            ((_, around),) = engine.successors(self._space, walk[-1:], backward=True)
            if onward := [each for each in around if each not in walk]:
                walk.append(self._any_of(np.array(onward)))
        self._stock_path(walk[-1], pool.goal)
        return True

    def _stock_path(self, start: int, goal: int) -> int | None:
        """Stock the states of a shortest path, and give its length. None if it is over budget."""
        try:
            found = self._solver.between(self._space.from_id(start), self._goal_of(goal))
        except BudgetError:
            self._effort += self._charter.budget
            return None
        self._effort += found.visited
        for moves, state in enumerate(reversed(found.path)):
            if moves >= len(self._charts[goal].layers):
                self._stock(moves, _Pool(np.array([state]), goal))
        return len(found.path) - 1

    # Cases with no answer.

    def _lost(self, count: int) -> list[Case]:
        cases = self._stocked(_LOST, count)
        return cases + self._take(self._lost_scrambles(), _LOST, count - len(cases))

    def _lost_scrambles(self) -> Iterator[Ids]:
        """Half of them have only two pieces out of place, and so look close to a solvable start."""
        charts, model, idle = list(self._charts.items()), self._space.model, 0
        while model and (idle := idle + 1) < _IDLE_SCRAMBLES:
            goal, chart = charts[self.random.integers(len(charts))]
            near = self._start
            if chart.layers:
                layer = chart.layers[self.random.integers(len(chart.layers))]
                near = self._space.from_id(self._any_of(layer))
            most = 2 if self.random.random() < 0.5 else None
            if (state := scrambled(model, self.random, near.state, most)) is None:
                continue
            start = Position(self._space, state)
            if (start.id, goal) not in self._taken and self._is_lost(start, goal):
                idle = 0
                yield start.id, goal

    def _is_lost(self, start: Position, goal: int) -> bool:
        """Whether a cheap proof shows that no path leads from the start to the goal."""
        if (moves := self._charts[goal].moves(start.id)) is not None:
            return moves == _LOST
        with suppress(BudgetError):
            searches = (each.between(start, self._goal_of(goal)) for each in self._provers)
            return any(found.reason == plain.DISCONNECTED for found in searches)
        return False

    @cached_property
    def _provers(self) -> list[Solver]:
        """One that tries only the invariants, and one that exhausts a small component."""
        return [
            Solver.checked("auto", 0, None),
            Solver.checked("bidirectional", None, _SMALL_SEARCH),
        ]


def _in_turn(pools: deque[Iterator[Ids]]) -> Iterator[Ids]:
    """One from each pool in turn, until all are empty."""
    while pools:
        if (ids := next(pools[0], None)) is None:
            pools.popleft()
        else:
            pools.rotate(-1)
            yield ids
