"""A goal as the searches see it: the positions that fit at least one of its patterns."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from hopgraph.model.arrangements import arrangements, at_most
from hopgraph.model.model import Model

_MOST_LISTED = 20_000


class Pattern(NamedTuple):
    """The placements that a position must have, and those that it must not.

    It must also have exactly `total` of those `counted`, which are those of one or of all kinds.
    """

    required: int
    forbidden: int
    counted: int = 0
    total: int = 0

    @classmethod
    def exactly(cls, model: Model, placements: int) -> "Pattern":
        """The pattern that only this position fits."""
        return cls(placements, model.every_placement ^ placements)

    def is_exact(self, model: Model) -> bool:
        """Whether it decides every placement, so that only one position fits."""
        return self.required | self.forbidden == model.every_placement


class Target:
    """A goal as the engines see it. Its positions are given as placements."""

    def __init__(self, model: Model, patterns: Iterable[Pattern]) -> None:
        self.model, self.patterns = model, tuple(patterns)

    @classmethod
    def of_state(cls, model: Model, state: int) -> "Target":
        return cls(model, [Pattern.exactly(model, model.placements_of(state))])

    def fits(self, placements: int) -> bool:
        for required, forbidden, counted, total in self.patterns:
            has_all = placements & required == required and not placements & forbidden
            if has_all and (placements & counted).bit_count() == total:
                return True
        return False

    def __iter__(self) -> Iterator[int]:
        """Every position that fits, reachable or not, once each."""
        seen = set[int]()
        for pattern in self.patterns:
            is_exact = pattern.is_exact(self.model)
            for placements in pattern[:1] if is_exact else arrangements(self.model, *pattern):
                if placements not in seen:
                    yield placements
                if len(self.patterns) > 1:
                    seen.add(placements)

    @cached_property
    def listed(self) -> list[int] | None:
        """The ids that fit, unless there may be too many for a search to start from them all."""
        loose = (each for each in self.patterns if not each.is_exact(self.model))
        if sum(at_most(self.model, *each) for each in loose) > _MOST_LISTED:
            return None
        return list(map(self.model.id_of, self))
