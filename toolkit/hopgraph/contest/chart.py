"""The exact distances to one goal, for as many states as a budget allows."""

from array import array
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hopgraph.arrays import Adjacency, Array, distinct, offsets_of
from hopgraph.contest.problem import Problem
from hopgraph.errors import BudgetError, within_memory
from hopgraph.model.model import Model
from hopgraph.search import engine
from hopgraph.search.budget import Budget
from hopgraph.space.space import Goal, Position

_MOST_IN_A_WAVE, _MOST_IN_A_REGION = 4_000_000, 500_000  # states, unless the user gives a budget
_MOVES_PER_STATE = 20  # a region ends sooner if its states have more moves than this
_DEEPEST = 5000  # an endless space may have only one state at each distance
_STATES_PER_CALL = 4096
_NEVER = 1 << 40
_NONE = np.zeros(0, np.int64)
_WORK = "finding cases"


@dataclass(frozen=True)
class Chart:
    """`layers[n]` has ids of states that need n moves, and `lost` some that never arrive."""

    layers: list[Array]
    lost: Array
    complete: bool  # whether the search ended by itself
    others_are_lost: bool = False  # whether every state that is in no layer is lost

    @property
    def size(self) -> int:
        return sum(map(len, self.layers)) + len(self.lost)

    def moves(self, state: int) -> int | None:
        """The fewest moves, -1 for a lost state, or None if the chart does not show it."""
        ids, moves = self._index
        if (at := ids.searchsorted(state)) < len(ids) and ids[at] == state:
            return int(moves[at])
        return -1 if self.others_are_lost else None

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        parts = [self.lost, *self.layers]
        ids = np.concatenate(parts)
        order = ids.argsort(kind="stable")
        moves = np.arange(-1, len(self.layers), dtype=np.int32).repeat(list(map(len, parts)))
        return ids[order], moves[order]


@dataclass(frozen=True)
class Region:
    """The states that some seeds lead to, nearest first, and the moves between them."""

    ids: Array
    predecessors: Adjacency  # by index into `ids`
    expanded: int  # how many states have their moves here. The others are the rim

    def moves_to(self, ends: Array) -> Array:
        """For each state, the fewest moves inside the region to one of these indexes."""
        moves = np.full(len(self.ids), _NEVER)
        depth = 0
        while len(ends):
            moves[ends] = depth
            before = self.predecessors.rows(ends).targets
            ends, depth = distinct(before[moves[before] == _NEVER]).astype(np.int64), depth + 1
        return moves

    @cached_property
    def to_the_rim(self) -> Array:
        return self.moves_to(np.arange(self.expanded, len(self.ids)))


class Charter:
    """Makes charts, by a backward BFS from the goal if the kernels can, or else within `region`.

    The budget is divided into `shares`, and each chart may take one.
    """

    def __init__(self, problem: Problem, start: Position, shares: int = 1) -> None:
        self._problem, self._space = problem, problem.space
        self._start, self._shares = start, shares

    @property
    def budget(self) -> int:
        usual = _MOST_IN_A_WAVE if self._space.model else _MOST_IN_A_REGION
        return self._problem.max_states or usual

    def chart(self, goal: Goal) -> Chart:
        with within_memory(_WORK):
            if (model := self._space.model) and goal.listed:
                return self._by_wave(model, goal.listed)
            return self._by_region(goal)

    @cached_property
    def region(self) -> Region:
        """The states that the start leads to, and the goal's, as the start may not reach those."""
        goal, most = self._problem.goal, self._problem.max_states or _MOST_IN_A_REGION
        most //= self._shares if self._space.model else 1
        ids = list(dict.fromkeys([self._start.id, *((goal and goal.listed) or ())]))
        numbers = {state: number for number, state in enumerate(ids)}
        sizes, targets = array("q"), array("q")

        def has_room() -> bool:
            return len(ids) <= most and len(targets) <= _MOVES_PER_STATE * most

        with self._space.faults_named():
            for _ in range(_DEEPEST + most // _STATES_PER_CALL):
                waiting = ids[len(sizes) : len(sizes) + _STATES_PER_CALL]
                if not (waiting and has_room()):
                    break
                for _, successors in engine.successors(self._space, waiting):
                    for state in successors:
                        targets.append(numbers.setdefault(state, len(ids)))
                        if len(numbers) > len(ids):
                            ids.append(state)
                    sizes.append(len(successors))
                    if not has_room():
                        break
        degrees = np.pad(np.array(sizes, np.int64), (0, len(ids) - len(sizes)))
        forward = Adjacency(offsets_of(degrees), np.array(targets, np.uint32))
        return Region(np.array(ids, np.int64), forward.transposed(), len(sizes))

    def _by_wave(self, model: Model, goals: list[int]) -> Chart:
        from hopgraph.search.wave import Wave

        budget = Budget(max(self.budget // self._shares, len(goals)), _WORK)
        wave, complete = Wave(model.backward, np.array(goals), budget, keep=True), False
        with suppress(BudgetError):
            while not complete and wave.depth < _DEEPEST:
                complete = not wave.advance()
        return Chart(wave.layers, _NONE, complete, others_are_lost=complete)

    def _by_region(self, goal: Goal) -> Chart:
        """A distance inside the region is exact if no path through the rim can be shorter."""
        region = self.region
        ends = np.flatnonzero(self._arrived(goal, region.ids))
        inside = region.moves_to(ends)
        from_the_rim = 1  # a lower bound for a rim state that is not at the goal
        if not self._space.directed and goal.listed and len(ends) == len(goal.listed):
            from_the_rim = max(1, region.to_the_rim[ends].min())
        exact = np.flatnonzero((inside < _NEVER) & (inside <= region.to_the_rim + from_the_rim))
        exact = exact[inside[exact].argsort(kind="stable")]
        layers = np.split(region.ids[exact], np.bincount(inside[exact]).cumsum())[:-1]
        lost = region.ids[(inside == _NEVER) & (region.to_the_rim == _NEVER)]
        return Chart(layers, lost, complete=region.expanded == len(region.ids))

    def _arrived(self, goal: Goal, ids: Array) -> Array:
        """Whether each state needs no more moves."""
        if goal.listed is not None:
            return np.isin(ids, goal.listed)
        if self._space.model:
            from hopgraph.search.expansion import fitting

            return fitting(goal.target, ids)
        return np.array([bool(goal.matches(self._space.from_id(i).state)) for i in ids.tolist()])
