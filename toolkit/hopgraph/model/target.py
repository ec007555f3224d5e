"""A goal as the searches see it: the positions that fit at least one of its patterns."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from hopgraph import crossovers
from hopgraph.model.arrangements import arrangements, at_most
from hopgraph.model.model import Model

_MOST_REMEMBERED = 1_000_000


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
    """A goal as the engines see it. Its positions are given as placements.

    Free moves may follow the last counted one. So a position *fits* if it matches a pattern, or if
    free moves lead from it to one that does.
    """

    def __init__(self, model: Model, patterns: Iterable[Pattern]) -> None:
        self.model, self.patterns = model, tuple(patterns)
        asked = (each.required | each.forbidden | each.counted for each in self.patterns)
        # Whether a position can fit without matching.
        self.ends_freely = any(each & model.freely_changed for each in asked)
        self._unfit = set[int]()  # remembered, since free moves reach them from many positions

    @classmethod
    def of_state(cls, model: Model, state: int) -> "Target":
        return cls(model, [Pattern.exactly(model, model.placements_of(state))])

    def pruned(self, model: Model) -> "Target":
        """The same goal in a model that has the same ids and fewer moves."""
        target = Target(model, self.patterns)
        if "listed" in vars(self) and not self.ends_freely:
            target.listed = self.listed
        return target

    def matches(self, placements: int, whatever: int = 0) -> bool:
        """Whether a position matches a pattern, leaving aside the placements in `whatever`."""
        for required, forbidden, counted, total in self.patterns:
            if not (required & ~placements | forbidden & placements) & ~whatever and (
                counted & whatever or (placements & counted).bit_count() == total
            ):
                return True
        return False

    def fits(self, placements: int) -> bool:
        if self.ends_freely:
            return self.arrival(placements) is not None
        return self.matches(placements)

    def arrival(self, placements: int) -> int | None:
        """The nearest match that free moves lead to, which may be the position itself."""
        if placements in self._unfit or not self.matches(placements, self.model.freely_changed):
            return None
        passed = []
        for here in self.model.after_free_moves([placements]):
            if self.matches(here):
                return here
            passed.append(here)
        if len(self._unfit) < _MOST_REMEMBERED:
            self._unfit.update(passed)
        return None

    def matching(self) -> Iterator[int]:
        """Every position that matches, reachable or not, once each."""
        seen = set[int]()
        for pattern in self.patterns:
            is_exact = pattern.is_exact(self.model)
            for placements in pattern[:1] if is_exact else arrangements(self.model, *pattern):
                if placements not in seen:
                    yield placements
                if len(self.patterns) > 1:
                    seen.add(placements)

    @cached_property
    def most_matching(self) -> int:
        """A quick upper bound on the matches of those patterns that leave something open."""
        loose = (each for each in self.patterns if not each.is_exact(self.model))
        return sum(at_most(self.model, *each) for each in loose)

    def __iter__(self) -> Iterator[int]:
        """Every position that fits, reachable or not, once each."""
        if self.ends_freely:
            return self.model.backward.after_free_moves(self.matching())
        return self.matching()

    @cached_property
    def listed(self) -> list[int] | None:
        """The ids that fit, unless there may be too many for a search to start from them all."""
        if self.most_matching > crossovers.MOST_LISTED:
            return None
        most = crossovers.MOST_LISTED + len(self.patterns)
        fitting = list(islice(self, most + 1))
        return list(map(self.model.id_of, fitting)) if len(fitting) <= most else None
