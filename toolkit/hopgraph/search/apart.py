"""Keeping the wide states of one large piece of work apart from its puzzle's own registry.

The work gets a registry of its own, which its budget bounds and which is freed when it ends. Only
its results get the puzzle's ids. A model that has ranks needs none of this, and is used as it is.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from hopgraph.model.model import Model
from hopgraph.model.registry import Registry
from hopgraph.model.target import Target
from hopgraph.search.budget import Budget

if TYPE_CHECKING:
    from hopgraph.arrays import Array


class Apart:
    """`model` is the one to work in.

    Folding would enter all of a state's images in the registry, and so save nothing. The model
    therefore has no symmetries, unless the work is about them.
    """

    def __init__(self, model: Model, budget: Budget, *, with_symmetries: bool = False) -> None:
        self._outer = self.model = model
        if model.is_wide:
            self.model = model.numbered_by(Registry(None, budget.max_states, budget.work))
            self.model.symmetries = model.symmetries[: None if with_symmetries else 1]

    def question(self, start: int, target: Target) -> tuple[int, Target]:
        """The same start and target, in `model`."""
        if self.model is self._outer:
            return start, target
        placements = self._outer.placements_of(start)
        return self.model.id_of(placements), Target(self.model, target.patterns)

    def outer_path(self, states: Sequence[int]) -> list[int]:
        """The puzzle's own ids for a few of the work's."""
        if self.model is self._outer:
            return list(states)
        return [self._outer.id_of(self.model.placements_of(state)) for state in states]

    def outer_set(self, states: Array) -> Array:
        """The same for an ascending array, which stays ascending."""
        if self.model is self._outer:
            return states
        from hopgraph.kernels.key_table import table_of

        outer = table_of(self._outer).ids(table_of(self.model).keys(states))
        outer.sort()
        return outer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.model is not self._outer:
            self.model.registry.clear()
