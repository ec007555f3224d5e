"""Breadth-first search a whole layer at a time, on all cores and without parent pointers."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hopgraph import crossovers
from hopgraph.arrays import Array, chunks, distinct
from hopgraph.kernels import two_bit
from hopgraph.kernels.estimates import Estimator
from hopgraph.kernels.expand import NOTHING_DROPPED
from hopgraph.kernels.tables import generator_for, symmetry_table
from hopgraph.model.model import Model
from hopgraph.model.symmetry import Symmetry
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import cells_and_images, images_of, mapper, masks_of, targets_of
from hopgraph.search.id_sets import Union, set_of
from hopgraph.threads import cores

_MOST_IDS_IN_TWO_BITS = 2**33
"""The largest puzzle that may take two bits for every id: 2 GB."""

_WORDS_PER_CALL = 1 << 14
_STATES_PER_CALL = range(1 << 10, 1 << 15)
_NONE = np.zeros(0, np.int64)


class Cut(NamedTuple):
    """Which states a layer leaves out: those whose estimate is above the limit."""

    estimator: Callable[[], Estimator]  # makes one for a thread
    limit: int


class Wave:
    """The layer at some distance from the seeds.

    Where every move can be undone, a layer's neighbours lie in the layer before, itself or the
    next, so no older layer is needed. In a directed graph a move may lead back to any layer, so all
    are remembered, unless the number of pieces tells each state's depth. With `keep`, the older
    layers stay in `layers` in any case, as they do for wide states, which a registry never forgets.

    `symmetries` are a group that maps the seeds onto themselves, the identity first. Then it maps
    each layer onto itself too, and a layer holds only the least id of each orbit.

    Layers are sorted arrays, whose memory follows the states reached. With `may_pack`, they change
    to two bits for every possible id when that is the cheaper way; such a wave takes no Cut.
    """

    def __init__(
        self,
        model: Model,
        seeds: Array,
        budget: Budget,
        *,
        symmetries: Sequence[Symmetry] = (),
        keep: bool = False,
        may_pack: bool = False,
    ) -> None:
        self._model, self._budget = model, budget
        self._keep, self._may_pack = keep or model.is_wide, may_pack and can_pack(model)
        self._group = symmetry_table(model, symmetries)
        self._others = symmetry_table(model, symmetries[1:])  # the group without the identity
        self._is_folded = len(symmetries) > 1
        self._words: Array | None = None
        self._status = 1  # the two-bit code that marks the frontier in `_words`
        self.layers = [set_of([self.least_images(seeds)])]
        self._sizes = [len(self.layers[0])]  # of the layers that are held
        self._is_graded = _is_graded(model, seeds)
        self._seen = Union()  # all the states so far, where any of them may recur
        if model.directed and not self._is_graded:
            self._seen.add(self.layers[0])
        self.depth = 0
        self.dropped = NOTHING_DROPPED  # the least estimate that the latest Cut left out
        budget.require_room(self.held)

    @property
    def held(self) -> int:
        """How many states are in memory."""
        return sum(map(len, self._seen.runs)) or sum(self._sizes)

    def advance(self, cut: Cut | None = None, elsewhere: int = 0) -> bool:
        """Move one layer out. At the end of the graph, stay on the last layer and say False.

        `elsewhere` is how much of the budget is in other use.
        """
        if self._may_pack and self._words is None and self._packing_pays():
            self._pack()
        if self._words is None:
            layer = self._next_sorted(cut, elsewhere + self.held)
            size = len(layer)
        else:
            size = self._next_packed(self._words)
            layer = self._collect(self._words, size) if self._keep else _NONE
        if size:
            kept = slice(None) if self._keep else slice(-1, None)
            self.layers, self._sizes = [*self.layers[kept], layer], [*self._sizes[kept], size]
            self.depth += 1
            if self._seen.runs:
                self._seen.add(layer)
        return size > 0

    def size(self) -> int:
        """How many states the layer has, with all their images."""
        if self._words is not None or not self._is_folded:
            return self._sizes[-1]
        order = len(self._group.first)

        def orbits(states: Array) -> int:
            """The sum of their sizes, by the orbit-stabiliser theorem."""
            _, images = cells_and_images(self._model, states, self._group)
            return int((order // (images == images[0]).sum(axis=0, dtype=np.uint8)).sum())

        with mapper(self._model, in_threads=len(self.layers[-1]) > _STATES_PER_CALL.stop) as mapped:
            return sum(mapped(orbits, chunks(self.layers[-1], _STATES_PER_CALL.stop)))

    def orbit_count(self) -> int:
        """How many orbits the layer has."""
        if self._words is None:
            return len(self.layers[-1])
        return two_bit.collect(self._words, self._status, _NONE)

    def leaders(self) -> Array:
        """The least id of each of those, ascending."""
        if self._words is None or self._keep:
            return self.layers[-1]
        return self._collect(self._words, self._sizes[-1])

    def states(self) -> Array:
        """The layer's ids, with all their images, ascending."""
        return self.unfolded(self.leaders())

    def unfolded(self, states: Array) -> Array:
        """Ascending states, joined by their images."""
        if not self._is_folded:
            return states
        images = images_of(self._model, states, self._group)
        return set_of(map(np.ravel, images))

    def least_images(self, states: Array) -> Array:
        """The least id in each state's orbit, which represents it in a layer."""
        if not self._is_folded:
            return states
        images = images_of(self._model, states, self._group)
        return np.concatenate([_NONE, *(each.min(axis=0) for each in images)])

    def _next_sorted(self, cut: Cut | None, held: int) -> Array:
        current, most = self.layers[-1], self._budget.max_states
        known = [] if self._is_graded else self._seen.runs or self.layers[-2:]

        def new_neighbours(states: Array) -> tuple[Array, int]:
            estimator, limit = (cut.estimator(), cut.limit) if cut else (None, 0)
            runs = list(targets_of(self._model, states, self._others, estimator, limit, most))
            return set_of((run[0] for run in runs), known), min(run[2] for run in runs)

        calls = cores() * math.ceil(len(current) / (cores() * _STATES_PER_CALL.stop))
        share = max(math.ceil(len(current) / max(calls, 1)), _STATES_PER_CALL.start)
        parts, self.dropped = Union(), NOTHING_DROPPED
        with mapper(self._model, in_threads=len(current) > share) as mapped:
            for part, dropped in mapped(new_neighbours, chunks(current, share)):
                self.dropped = min(self.dropped, dropped)
                parts.add(part)
                self._budget.require_room(held + len(parts.runs[0]))  # the runs may overlap
                self._budget.progress(self._budget.work, len(parts.runs[0]), None)
        layer = parts.whole()
        self._budget.require_room(held + len(layer))
        return layer

    def _packing_pays(self) -> bool:
        ids = self._model.id_limit
        fits = ids <= self._budget.max_states * two_bit.PER_WORD
        return fits and ids <= self._sizes[-1] * crossovers.IDS_PER_STATE

    def _pack(self) -> None:
        self._sizes[-1] = self.size()
        self._words = np.zeros(self._model.id_limit // two_bit.PER_WORD + 1, np.int64)
        frontier, known = self.layers[-1], self._seen.runs or self.layers[-2:]
        done, self._seen = np.concatenate(list(map(self.unfolded, known))), Union()
        for states, status in (np.setdiff1d(done, frontier, True), two_bit.DONE), (frontier, 1):
            word, place = np.divmod(states, two_bit.PER_WORD)
            np.bitwise_or.at(self._words, word, status << 2 * place)

    def _next_packed(self, words: Array) -> int:
        def spread(first: int) -> int:
            generator, end = generator_for(self._model), first + share
            return two_bit.spread(
                generator, self._others, words, first, min(end, len(words)), self._status
            )

        # Where the frontier is sparse, a call takes more words, or starting it would cost most.
        size, share = 0, _WORDS_PER_CALL * min(len(words) // self._sizes[-1] + 1, 16)
        with mapper(self._model, in_threads=len(words) > share) as mapped:
            for found in mapped(spread, range(0, len(words), share)):
                size += found
                self._budget.require_room(self.held + size)
        if size:
            two_bit.retire(words, self._status)
            self._status = two_bit.DONE - self._status
        return size

    def _collect(self, words: Array, most: int) -> Array:
        states = np.empty(most, np.int64)
        return states[: two_bit.collect(words, self._status, states) if most else 0]


def can_pack(model: Model) -> bool:
    """Whether a wave can take two bits for every id. Drawn moves reach too few of their ids."""
    return model.id_limit <= _MOST_IDS_IN_TWO_BITS and model.fills_its_ids


def _is_graded(model: Model, seeds: Array) -> bool:
    """Whether the number of some pieces tells a state's depth, so that no state can recur."""
    if model.clock is None or model.is_wide:
        return False
    return len(distinct(np.bitwise_count(masks_of(model, seeds)[model.clock]))) <= 1
