"""Distances and paths for many questions that may share an end, as the rows of a SQL query do.

One question is best answered by one search. But a ball around an end, which holds the breadth-first
distance of every state near it, answers all questions between that end and a state inside. How
many will come is unknown, so this is a rent-or-buy problem: a ball grows only until it has cost as
much as the searches from its centre so far. The total work is then within a constant factor of the
better of the two methods, even in a puzzle too large for a ball to cover.

In a directed graph a ball around a goal must grow by predecessors. So an end is a state and a
direction: forward for a start, and backward for a goal. In an undirected graph those are
the same, so a ball serves its centre both as a start and as a goal. Where moves are free, every
state from which they lead to a goal counts as that goal, so only goals have balls.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import OrderedDict
from dataclasses import replace
from typing import TYPE_CHECKING

from hopgraph.errors import HopgraphError, within_memory
from hopgraph.search import engine
from hopgraph.search.budget import Budget
from hopgraph.search.plain_wave import PlainWave
from hopgraph.search.solver import Solver
from hopgraph.space.path import Path
from hopgraph.space.space import Space

if TYPE_CHECKING:
    from hopgraph.search.wave import Wave

_ENDS_REMEMBERED = 16
_SEARCH_OVERHEAD = 1000  # what starting a search costs, in states visited
_COST_IN_A_BALL = 4  # what a state in a ball costs, in states visited by a search

_End = tuple[int, bool]  # a state, and whether its ball grows backward


class DistanceCache:
    """The fewest moves between state ids.

    The budget bounds each search, and all balls together, which also hold at most `most_held`
    states. An end gets a ball once the searches from it have visited `first_ball` states.
    """

    def __init__(
        self,
        rules: Space,
        budget: Budget,
        *,
        most_held: int = 10_000_000,  # about 400 MB while the last ball is sorted
        first_ball: int = 30_000,  # what loading the compiled wave may cost
    ) -> None:
        self._rules, model = rules, rules.model
        self._starts_have_balls = not (model and model.freely_changed)
        self._goals_have_balls = bool(model or rules.backward())
        self._solver = Solver("auto", None, budget)
        self._ball_budget = replace(budget, max_states=min(budget.max_states, most_held))
        self._first_ball = first_ball
        self._spent = OrderedDict[_End, int]()  # by end, the least recently used first
        self._balls: dict[_End, _IndexedBall] = {}
        self._latest: dict[tuple[int, int], list[int]] = {}  # a row may ask for both answers

    def distance(self, start: int, goal: int) -> int | None:
        """None if there is no path. An id that is no state's is an InputError."""
        if known := self._look_up(start, goal):
            moves = known[1]
        else:
            moves = len(self._search(start, goal)) - 1
        return None if moves < 0 else moves

    def path(self, start: int, goal: int) -> Path:
        """It is empty if there is none."""
        end, moves = self._look_up(start, goal) or (None, 0)
        if moves < 0:
            states = []
        elif end == (goal, self._rules.directed) and self._goals_have_balls:
            states = self._descent(self._balls[end], start, backward=False)
        elif end and self._goals_have_balls:  # and so the space has predecessors
            states = self._descent(self._balls[end], goal, backward=True)[::-1]
        else:
            states = self._search(start, goal)
        return Path.to(self._rules.goal(self._rules.from_id(goal)), states)

    def _ends(self, start: int, goal: int) -> dict[_End, int]:
        """The ends that may have a ball, each with the state at the other end."""
        ends = {(goal, self._rules.directed): start} if self._goals_have_balls else {}
        return ends | ({(start, False): goal} if self._starts_have_balls else {})

    def _look_up(self, start: int, goal: int) -> tuple[_End, int] | None:
        """An end whose ball has the answer, and the moves, which are -1 if there is no path."""
        for centre, other in self._ends(start, goal).items():
            if ball := self._balls.get(centre):
                self._spent.move_to_end(centre)
                if (moves := ball.depth_of(other)) >= 0:
                    return centre, moves
                if ball.is_whole:
                    self._rules.from_id(other)  # raises if this is no state id
                    return centre, -1
        return None

    def _search(self, start: int, goal: int) -> list[int]:
        if (start, goal) not in self._latest:
            origin, end = map(self._rules.from_id, (start, goal))
            found = self._solver.between(origin, self._rules.goal(end))
            self._latest = {(start, goal): found.path}
            self._pay(list(self._ends(start, goal))[::-1], found.visited + _SEARCH_OVERHEAD)
        return self._latest[start, goal]

    def _descent(self, ball: _IndexedBall, state: int, backward: bool) -> list[int]:
        """The way from a state to the ball's centre, by a neighbour in each nearer layer."""
        path = [state]
        for depth in reversed(range(ball.depth_of(state))):
            ((_, around),) = engine.successors(self._rules, path[-1:], backward)
            path.append(next(each for each in around if ball.depth_of(each) == depth))
        return path

    def _pay(self, ends: list[_End], cost: int) -> None:
        """Charge a search to both its ends, and grow the ball of the one that has cost more."""
        for end in ends:
            self._spent[end] = self._spent.pop(end, 0) + cost
        while len(self._spent) > _ENDS_REMEMBERED:
            self._balls.pop(self._spent.popitem(last=False)[0], None)
        centre = max(ends, key=self._spent.__getitem__)
        if self._spent[centre] > max(cost, self._first_ball):
            if centre not in self._balls:
                self._balls[centre] = _IndexedBall(self._rules, *centre, self._ball_budget)
            elsewhere = sum(ball.size for end, ball in self._balls.items() if end != centre)
            self._balls[centre].grow(self._spent[centre] // _COST_IN_A_BALL, elsewhere)


class _IndexedBall:
    """The states within some distance of a centre, and the distance of each."""

    def __init__(self, space: Space, centre: int, backward: bool, budget: Budget) -> None:
        import numpy as np

        self._wave: Wave | PlainWave
        if model := space.model and (space.model.backward if backward else space.model):
            from hopgraph.search import wave

            seeds = map(model.id_of, model.after_free_moves([model.placements_of(centre)]))
            self._wave = wave.Wave(model, np.fromiter(seeds, np.int64), budget, keep=True)
        else:
            steps = (backward and space.backward()) or space.steps
            self._wave = PlainWave(space, steps, [space.from_id(centre).state], budget)
        self.is_whole = self._is_full = False
        self._index()

    @property
    def size(self) -> int:
        return len(self._states)

    def depth_of(self, state: int) -> int:
        """-1 if the state lies outside."""
        at = bisect_left(self._states, state)
        return self._depths[at] if at < len(self._states) and self._states[at] == state else -1

    def grow(self, size: int, elsewhere: int) -> None:
        """Grow to this size, but only if that doubles the ball, as each growth sorts it again.

        `elsewhere` is the states in other balls, which count against the same budget.
        """
        if self._is_full or size < 2 * self.size:
            return
        has_more = True
        try:
            with within_memory("the wave"):
                while has_more and self._wave.held < size:
                    has_more = self._wave.advance(elsewhere=elsewhere)
        except HopgraphError:  # out of budget, or at a rim: searches answer for what is beyond
            self._is_full = True
        self._index()
        self.is_whole = not has_more

    def _index(self) -> None:
        import numpy as np

        layers = self._wave.layers
        states = np.concatenate(layers)
        depths = np.repeat(np.arange(len(layers), dtype=np.int32), list(map(len, layers)))
        order = np.argsort(states, kind="stable")
        # A memoryview yields plain ints, which makes one lookup several times as fast as numpy's.
        self._states, self._depths = states[order].data, depths[order].data
