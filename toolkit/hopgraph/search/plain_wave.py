"""Breadth-first search a whole layer at a time, for a space that has no compiled generator."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from hopgraph.search.budget import Budget
from hopgraph.space.space import Space, State, Steps

if TYPE_CHECKING:
    from hopgraph.arrays import Array

_STATES_BETWEEN_REPORTS = 1 << 14


class PlainWave:
    """The layers around some seeds, with the methods of a `Wave`.

    States are numbered as they are `reached`, so each layer is a range of numbers. With `keep`, the
    moves of each expanded state are kept too: `sizes` says how many, and `targets` and `names`
    list them end to end.
    """

    def __init__(
        self, space: Space, steps: Steps, seeds: Iterable[State], budget: Budget, keep: bool = False
    ) -> None:
        self._space, self._steps, self._budget, self._keep = space, steps, budget, keep
        self.reached = list(dict.fromkeys(seeds))
        self._numbers = {state: number for number, state in enumerate(self.reached)}
        self.ends = [0, len(self.reached)]  # of each layer
        self.sizes, self.targets, self.names = array("q"), array("q"), list[str]()
        budget.require_room(self.held)

    @property
    def depth(self) -> int:
        return len(self.ends) - 2

    @property
    def held(self) -> int:
        return self.ends[-1]

    @property
    def layers(self) -> list[Array]:
        return [self._ids(*ends) for ends in pairwise(self.ends)]

    def size(self) -> int:
        return self.ends[-1] - self.ends[-2]

    def states(self) -> Array:
        """The last layer's ids."""
        return self._ids(*self.ends[-2:])

    orbit_count, leaders = size, states  # without symmetries, each state is an orbit

    def advance(self, elsewhere: int = 0) -> bool:
        """Move one layer out. At the end of the graph, stay on the last layer and say False."""
        reached, numbers, keep = self.reached, self._numbers, self._keep
        count, room = len(reached), self._budget.max_states - elsewhere
        next_report = min(room, count | _STATES_BETWEEN_REPORTS - 1)
        for moves in self._steps(reached[self.ends[-2] :]):
            if keep:
                self.sizes.append(len(moves))
                for name, after in moves:
                    if (number := numbers.setdefault(after, count)) == count:
                        reached.append(after)
                        count += 1
                    self.targets.append(number)
                    self.names.append(name)
            else:
                for _, after in moves:
                    if after not in numbers:
                        numbers[after] = 0  # nothing reads it
                        reached.append(after)
                        count += 1
            if count > next_report:
                self._budget.require_room(count + elsewhere)
                self._budget.progress(self._budget.work, count, None)
                next_report = min(room, count + _STATES_BETWEEN_REPORTS)
        if count == self.held:
            return False
        self.ends.append(count)
        return True

    def close(self) -> None:
        """Keep the last whole layer's moves too. A target that is not held is negative."""
        del self.reached[self.held :], self.sizes[self.ends[-2] :]
        del self.targets[(moves_kept := sum(self.sizes)) :], self.names[moves_kept:]
        for moves in self._steps(self.reached[self.ends[-2] :]):
            beyond: dict[State, int] = {}
            self.sizes.append(len(moves))
            for name, after in moves:
                number = self._numbers.get(after, self.held)
                is_held = number < self.held
                self.targets.append(number if is_held else beyond.setdefault(after, ~len(beyond)))
                self.names.append(name)

    def _ids(self, first: int, end: int) -> Array:
        import numpy as np

        return np.fromiter(map(self._space.id_of, self.reached[first:end]), np.int64)
