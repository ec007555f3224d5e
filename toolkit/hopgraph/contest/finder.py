"""Finding distinct pairs of positions at an exact distance."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from hopgraph.arrays import Array, offsets_of
from hopgraph.contest.case import Case
from hopgraph.errors import BudgetError
from hopgraph.puzzle.rules import Rules
from hopgraph.search.compiled import count_moves
from hopgraph.search.expansion import batches, cells_and_images, expand
from hopgraph.search.wave import Wave

Pair = tuple[int, int]
"""The ids of a start and a goal."""

_FARTHEST_GUESS = 12  # beyond this, measuring a guess costs more than it is likely to give
_LEAST_YIELD = 0.01
_MOST_FLAGS = 100_000_000
_MOST_WAVES, _MOST_STATES_IN_WAVES = 10_000, 400_000_000


class Finder:
    """Hands out pairs, never the same one twice. All its choices follow from one seed."""

    def __init__(self, rules: Rules, seed: int, max_states: int) -> None:
        self.rules, self.max_states = rules, max_states
        self.random = np.random.default_rng(seed)
        self.gave_up = False  # whether some shortfall was for lack of effort, not of pairs
        self._taken: set[Pair] = set()
        self._distances: set[int] = set()
        self._stock: dict[int, dict[Pair, None]] = defaultdict(dict)  # measured, not yet taken

    def at(self, moves: int, count: int) -> list[Case]:
        """Up to `count` cases exactly this far apart: by guessing, and failing that by searching."""
        stock = self._stock[moves]
        while len(stock) < count and moves <= _FARTHEST_GUESS:
            before, guesses = len(stock), min(max(4 * (count - len(stock)), 64), 50_000)
            self._guess(moves, guesses)
            if len(stock) - before <= guesses * _LEAST_YIELD:
                break
        if len(stock) < count:
            self._search(moves, count)
        chosen = [pair for pair, _ in zip(stock, range(count), strict=False)]
        return self.take(chosen, [moves] * len(chosen))

    def take(self, pairs: list[Pair], moves: list[int], purpose: str = "") -> list[Case]:
        """Make cases, with shuffled pieces, of those measured pairs that are new."""
        cells, _ = cells_and_images(self.rules, np.array(pairs, np.int64).ravel())
        ends = self.random.permuted(cells, axis=1).tolist()
        cases = []
        for pair, distance, start, goal in zip(pairs, moves, ends[::2], ends[1::2], strict=True):
            if pair not in self._taken:
                self._taken.add(pair)
                self._distances.add(distance)
                self._stock[distance].pop(pair, None)
                cases.append(Case(tuple(start), tuple(goal), distance, purpose))
        return cases

    def has_seen(self, moves: int) -> bool:
        """Whether any pair this far apart has been handed out."""
        return moves in self._distances

    def measure(self, starts: Array, goals: Array, limit: int) -> Array:
        """The distances, or -1 for those beyond the limit."""
        runs = count_moves(self.rules, np.column_stack((starts, goals)), limit, self.max_states)
        return np.concatenate([np.zeros(0, np.int64), *runs])

    def wander(self, starts: Array, moves: int) -> Array:
        """Where random walks end. They take up to twice `moves`, as a walk seldom goes straight."""
        states, lengths = starts.copy(), self.random.integers(moves, 2 * moves + 1, len(starts))
        for step in range(2 * moves):
            walking = lengths > step
            if walking.any():
                parts = batches(self.rules, states[walking])
                states[walking] = np.concatenate([self._step(part) for part in parts])
        return states

    def _step(self, states: Array) -> Array:
        degrees, rows = expand(self.rules, states)
        free = degrees > 0
        moved = states.copy()
        moved[free] = rows[offsets_of(degrees)[:-1][free] + self.random.integers(degrees[free]), 1]
        return moved

    def _guess(self, moves: int, count: int) -> None:
        starts = self.random.integers(self.rules.states, size=count)
        goals = self.wander(starts, moves)
        distances = self.measure(starts, goals, moves)
        for start, goal, distance in zip(
            starts.tolist(), goals.tolist(), distances.tolist(), strict=True
        ):
            if distance >= 0 and (start, goal) not in self._taken:
                self._stock[distance][start, goal] = None

    def _search(self, moves: int, count: int) -> None:
        stock, found = self._stock[moves], set[Pair]()
        for pairs in self._far_pairs(moves, count + len(self._taken)):
            found |= {pair for pair in pairs if pair not in self._taken and pair not in stock}
            if len(stock) + len(found) >= count:
                break
        ordered = sorted(found)
        stock.update(dict.fromkeys(ordered[at] for at in self.random.permutation(len(ordered))))

    def _far_pairs(self, moves: int, most: int) -> Iterator[list[Pair]]:
        """Search outwards from one start after another, until none is left that could have a goal.

        If nothing is farther than e from a start, nothing is farther than e + j from a state j
        moves away. So a search that ends short rules out a whole ball, and its mirror images.
        """
        states = self.rules.states
        open_starts = np.ones(states, bool) if states <= _MOST_FLAGS else None
        start, effort = int(self.random.integers(states)), 0
        for number in range(_MOST_WAVES):
            try:
                wave = Wave(self.rules, np.array([start]), self.max_states, "finding cases")
                layers = [wave.states()]
                while len(layers) <= moves and wave.advance():
                    layers.append(wave.states())
            except BudgetError:
                break
            if len(layers) > moves:
                goals = self.random.permutation(layers[moves])[:most]
                _, images = cells_and_images(self.rules, np.append(goals, start))
                yield [(image[-1], goal) for image in images.tolist() for goal in image[:-1]]
            effort += wave.reached
            if effort > _MOST_STATES_IN_WAVES:
                break
            start = int(self.random.integers(states))
            if open_starts is not None:
                settled = np.concatenate(layers[: max(moves - len(layers) + 1, 1)])
                open_starts[cells_and_images(self.rules, settled)[1]] = False
                # Far pairs lie at the far end of a search; wide balls come from anywhere.
                choices = layers[-1][open_starts[layers[-1]]]
                if number % 2 or not len(choices):
                    choices = np.flatnonzero(open_starts)
                if not len(choices):
                    return
                start = int(self.random.choice(choices))
        self.gave_up = True
