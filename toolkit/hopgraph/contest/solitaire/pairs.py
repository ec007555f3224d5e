"""Finding distinct pairs of positions at an exact distance."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from hopgraph.arrays import Array, offsets_of
from hopgraph.contest.case import Case
from hopgraph.contest.finder import Finder
from hopgraph.contest.problem import Problem
from hopgraph.errors import BudgetError
from hopgraph.search.budget import Budget
from hopgraph.search.bulk import count_moves
from hopgraph.search.expansion import batches, cells_and_images, expand, ids_of
from hopgraph.search.wave import Wave

Pair = tuple[int, int]
"""The ids of a start and a goal."""

FARTHEST_GUESS = 12  # moves; farther pairs come from whole searches, not from random walks
_LEAST_YIELD = 0.01  # the share of random walks that must give a new pair
_LEAST_STARTS = 4  # one search may give enough pairs, but they would all share an end
_MOST_FLAGS = 100_000_000  # a puzzle with more states gets no array of which are still open
_MOST_WAVES, _MOST_STATES_IN_WAVES = 10_000, 400_000_000


class PairFinder(Finder):
    """For a puzzle in which every id is a position, and every move can be undone."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        self.model, self.max_states = problem.space.require_model("Solitaire"), problem.budget
        self._used_up: set[int] = set()  # distances that another search would add nothing to
        self._stock: dict[int, dict[Pair, None]] = defaultdict(dict)  # measured, not yet taken
        self._deepest = 0  # the last layer of the deepest search so far

    def greatest_distance(self) -> int:
        """Look for a pair that is one move farther apart than any seen, until there is none."""
        while self._deepest + 1 < self.out_of_reach and not self.gave_up:
            self._search(self._deepest + 1, 1)
        return self._deepest

    def is_new(self, pair: Pair) -> bool:
        return pair not in self._taken

    def at(self, moves: int, count: int) -> list[Case]:
        stock = self._stock[moves]
        if moves < self.out_of_reach and moves not in self._used_up:
            if moves <= FARTHEST_GUESS:
                self._guess(moves, count)
            if len(stock) < count:
                self._search(moves, count)
        chosen = list(islice(stock, count))
        return self.take(chosen, [moves] * len(chosen))

    def take(self, pairs: list[Pair], moves: Sequence[int | None]) -> list[Case]:
        """Make cases, with shuffled pieces, of those measured pairs that are new."""
        cells, _ = cells_and_images(self.model, np.array(pairs, np.int64).ravel())
        ends = self.random.permuted(cells, axis=1).tolist()
        cases = []
        for pair, distance, start, goal in zip(pairs, moves, ends[::2], ends[1::2], strict=True):
            if pair not in self._taken:
                self._taken.add(pair)
                if distance is not None:
                    self._stock[distance].pop(pair, None)
                cases.append(Case(tuple(start), tuple(goal), distance))
        return cases

    def put_back(self, case: Case) -> None:
        """Make a case that was not used available again."""
        assert case.moves is not None
        start, goal = ids_of(self.model, [case.start, case.goal]).tolist()
        self._taken.remove((start, goal))
        self._stock[case.moves][start, goal] = None

    def measure(self, starts: Array, goals: Array, limit: int | None) -> Array:
        """The distances, or -1 for those beyond the limit."""
        runs = count_moves(self.model, np.column_stack((starts, goals)), limit, self.max_states)
        return np.concatenate([np.zeros(0, np.int64), *runs])

    def layers(self, start: int, radius: int, max_states: int) -> Iterator[Array]:
        """The states at each distance out to the radius. A BudgetError may cut them short."""
        budget = Budget(min(max_states, self.max_states), "finding cases")
        wave = Wave(self.model, np.array([start]), budget, keep=True, may_pack=True)
        yield wave.states()
        while wave.depth < radius and wave.advance():
            self._deepest = max(self._deepest, wave.depth)
            yield wave.states()

    def wander(self, starts: Array, moves: int) -> Array:
        """The ends of random walks from the starts, long enough to end about `moves` away."""
        # A walk's distance grows only as the root of its length.
        longest = moves + min(moves * moves // 3, 3 * moves)
        lengths = self.random.integers((moves + longest) // 2, longest + 1, len(starts))
        states = starts.copy()
        for step in range(longest):
            walking = lengths > step
            if walking.any():
                parts = batches(self.model, states[walking])
                states[walking] = np.concatenate([self._step(part) for part in parts])
        return states

    def _search_order(self, moves: int) -> int:
        """Random walks that end too near supply the shorter distances, so the longest go first."""
        return -moves if moves <= FARTHEST_GUESS else moves

    def _step(self, states: Array) -> Array:
        degrees, rows = expand(self.model, states)
        free = degrees > 0
        moved = states.copy()
        moved[free] = rows[offsets_of(degrees)[:-1][free] + self.random.integers(degrees[free]), 1]
        return moved

    def _guess(self, moves: int, count: int) -> None:
        """Find pairs by random walks, until there are enough or too few walks end this far away."""
        stock, share = self._stock[moves], 0.5
        while len(stock) < count and share > _LEAST_YIELD:
            before = len(stock)
            guesses = min(max(int((count - before) / share), 64), 50_000)
            starts = self.random.integers(self.model.id_limit, size=guesses)
            goals = self.wander(starts, moves)
            pairs = zip(starts.tolist(), goals.tolist(), strict=True)
            distances = self.measure(starts, goals, moves).tolist()
            for pair, distance in zip(pairs, distances, strict=True):
                if distance >= 0 and pair not in self._taken:
                    self._stock[distance][pair] = None
            share = (len(stock) - before) / guesses

    def _search(self, moves: int, count: int) -> None:
        stock, found, starts = self._stock[moves], set[Pair](), 0
        for starts, pairs in enumerate(self._far_pairs(moves, count + len(self._taken)), 1):
            found |= {pair for pair in pairs if pair not in self._taken and pair not in stock}
            if len(stock) + len(found) >= count and starts >= min(count, _LEAST_STARTS):
                break
        if len(stock) + len(found) < count:
            self._used_up.add(moves)
            if not starts:
                self.out_of_reach = moves
        ordered = sorted(found)
        stock.update(dict.fromkeys(ordered[at] for at in self.random.permutation(len(ordered))))

    def _far_pairs(self, moves: int, most: int) -> Iterator[list[Pair]]:
        """Run breadth-first searches from one start after another, until no state is left open.

        A state is open while it could be an end of a pair not yet given. By the triangle
        inequality, if no open state is farther than e from a start, none is farther than e + j
        from a state j moves away. So a search with e < `moves` closes every state nearer than
        `moves` - e to its start, and their images under the symmetries.
        """
        states = self.model.id_limit
        if moves == 0:
            yield [(state, state) for state in range(min(states, most))]
            return
        is_open = np.ones(states, bool) if states <= _MOST_FLAGS else None
        start, effort = int(self.random.integers(states)), 0
        for number in range(_MOST_WAVES):
            try:
                layers = list(self.layers(start, moves, self.max_states))
            except BudgetError:
                break
            if len(layers) > moves:
                goals = self.random.permutation(layers[moves])[:most]
                _, images = cells_and_images(self.model, np.append(goals, start))
                pairs = [(image[-1], goal) for image in images.tolist() for goal in image[:-1]]
                yield pairs + [(second, first) for first, second in pairs]
            effort += sum(map(len, layers))
            if effort > _MOST_STATES_IN_WAVES:
                break
            if is_open is None:
                start = int(self.random.integers(states))
                continue
            still_open = [layer[is_open[layer]] for layer in layers]
            farthest = max((d for d, layer in enumerate(still_open) if len(layer)), default=0)
            closed = np.concatenate(still_open[: max(moves - farthest, 1)])
            is_open[cells_and_images(self.model, closed)[1]] = False
            # Alternate between a farthest state, which is likely to end a long pair, and a random
            # one, which is likely to close many states.
            choices = still_open[farthest][is_open[still_open[farthest]]]
            if number % 2 or not len(choices):
                choices = np.flatnonzero(is_open)
            if not len(choices):
                return
            start = int(self.random.choice(choices))
        self.gave_up = True
