"""Two waves that meet in the middle, and the shortest paths that run through their layers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.tables import symmetry_table
from hopgraph.model.symmetry import Symmetry
from hopgraph.model.target import Target
from hopgraph.search import folding
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import fitting, images_of, targets_of
from hopgraph.search.id_sets import Union, set_of
from hopgraph.search.plain import BACKWARD, FORWARD
from hopgraph.search.wave import Cut, Wave

_NONE = np.zeros(0, np.int64)


class Ends(NamedTuple):
    """A question, with the symmetries that a search for its answer may use."""

    start: int
    target: Target
    seeds: tuple[Array, Array]  # the ids of each end; none for a goal that is not listed
    group: Sequence[Symmetry]  # the symmetries that fix both ends
    exchanges: SymmetryTable | None  # those that swap the two, if any

    @classmethod
    def of(cls, start: int, target: Target) -> "Ends":
        model = target.model
        here, there = seeds = np.array([start]), np.array(target.listed or [], np.int64)
        group = folding.keeping(model, here)
        if target.listed is None:
            return cls(start, target, seeds, folding.keeping_patterns(target, group), None)
        keeping_goals, back = folding.keeping(model, there), folding.mapping(model, there, here)
        exchanges = [
            symmetry for symmetry in folding.mapping(model, here, there) if symmetry in back
        ]
        group = [symmetry for symmetry in group if symmetry in keeping_goals]
        table = symmetry_table(model, exchanges) if exchanges and not model.directed else None
        return cls(start, target, seeds, group, table)


class Meeting(NamedTuple):
    """The states that are so many moves from each end."""

    sides: "Sides"
    depths: tuple[int, int]
    middle: Array

    @property
    def moves(self) -> int:
        return sum(self.depths)

    def one_path(self) -> list[int]:
        return [int(layer[0]) for layer in self.sides.through(self.depths, self.middle[:1], 1)]

    def all_paths(self) -> list[Array]:
        """For each move, the states that some path is in after it, ascending."""
        return self.sides.through(self.depths, self.sides.unfolded(self.middle), None)


class Sides:
    """All the layers around the start and around the goal, out to `depths`.

    Where a symmetry exchanges the ends, there is only one wave, and the backward side is its image.
    A goal that has too many positions has no wave, and stays at depth 0.
    """

    def __init__(self, ends: Ends, budget: Budget, elsewhere: int = 0) -> None:
        self._ends, self._model = ends, ends.target.model
        seeds = ends.seeds[: 1 if ends.exchanges or ends.target.listed is None else 2]
        self._models, self._budget = (self._model, self._model.backward), budget
        self._waves = [
            Wave(model, each, budget, symmetries=ends.group, keep=True)
            for model, each in zip(self._models, seeds, strict=False)
        ]
        self.depths, self._elsewhere = [0, 0], elsewhere  # how much of the budget is in other use

    @property
    def held(self) -> int:
        return sum(wave.held for wave in self._waves)

    def cheaper(self) -> int:
        """The side to grow next."""
        if self._ends.target.listed is None:
            return FORWARD
        if self._ends.exchanges:
            return BACKWARD if self.depths[BACKWARD] < self.depths[FORWARD] else FORWARD
        return min(FORWARD, BACKWARD, key=lambda side: len(self._layer(side, self.depths[side])))

    def grow(self, side: int, cut: Cut | None) -> int | None:
        """Go one layer deeper. Give the least estimate dropped, if the layer is a new one."""
        self.depths[side] += 1
        if side >= len(self._waves) or self._waves[side].depth < self.depths[side] - 1:
            return None
        wave = self._waves[side]
        wave.advance(cut, elsewhere=self._elsewhere + self.held - wave.held)
        return wave.dropped

    def has_ended(self, side: int) -> bool:
        return not len(self._layer(side, self.depths[side]))

    def has_seen_other_end(self, side: int) -> bool:
        others = self._ends.seeds[1 - side]
        return any(len(self._among(side, depth, others)) for depth in range(self.depths[side] + 1))

    def meeting(self) -> Meeting | None:
        """Where the last layers touch, if they do."""
        forward, backward = self.depths
        frontier = self._layer(FORWARD, forward)
        if self._ends.target.listed is None:
            middle = frontier[fitting(self._ends.target, frontier)]
        else:
            middle = self._among(BACKWARD, backward, frontier)
        return Meeting(self, (forward, backward), middle) if len(middle) else None

    def unfolded(self, states: Array) -> Array:
        return self._waves[FORWARD].unfolded(states)

    def through(self, depths: tuple[int, int], middle: Array, most: int | None) -> list[Array]:
        """From the middle to both ends: in each layer, up to `most` of the states that lead on."""
        no_symmetries = symmetry_table(self._model, ())
        trails = [middle], [middle]
        for side, trail in enumerate(trails):
            for depth in reversed(range(depths[side])):
                back, most_states = self._models[1 - side], self._budget.max_states
                runs = targets_of(back, trail[-1], no_symmetries, max_states=most_states)
                around = Union()
                for targets, _, _ in runs:
                    around.add(set_of([targets]))
                trail.append(self._among(side, depth, around.whole())[:most])
        return trails[FORWARD][::-1] + trails[BACKWARD][1:]

    def _layer(self, side: int, depth: int) -> Array:
        wave = self._waves[min(side, len(self._waves) - 1)]
        return wave.layers[depth] if depth <= wave.depth else _NONE

    def _among(self, side: int, depth: int, states: Array) -> Array:
        """Those of the states that are in one of a side's layers."""
        if not (len(layer := self._layer(side, depth)) and len(states)):
            return _NONE
        if side == BACKWARD and self._ends.exchanges:
            images = images_of(self._model, states, self._ends.exchanges)
            keys = np.concatenate([each.min(axis=0) for each in images])
        else:
            keys = self._waves[side].least_images(states)
        return states[locate(layer, keys) >= 0]
