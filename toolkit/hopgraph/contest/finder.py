"""What `cases` and `stress` ask of a source of test cases."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from hopgraph.contest.case import Case
from hopgraph.contest.problem import Problem
from hopgraph.errors import BudgetError, HopgraphError, InputError
from hopgraph.space.path import Path
from hopgraph.wording import plural


class Finder(ABC):
    """Hands out cases, never the same one twice. All its choices follow from one seed."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = np.random.default_rng(seed)
        self.gave_up = False  # whether a search for cases stopped at its budget
        self.out_of_reach = math.inf  # the least distance at which no case was found
        self._taken: set[tuple[int, int]] = set()  # the ids of each start and goal

    @abstractmethod
    def at(self, moves: int, count: int) -> list[Case]:
        """Up to `count` cases that need exactly this many moves."""

    @abstractmethod
    def mix(self, wanted: int) -> list[Case]:
        """Up to `wanted` cases, in random order, as a careful problem setter would choose them."""

    @abstractmethod
    def samples(self, moves: int, count: int) -> list[Case]:
        """About `count` varied cases at this distance, which need not be new."""

    @property
    @abstractmethod
    def reach(self) -> int:
        """The distance below which `samples` are cheap to find."""

    @abstractmethod
    def greatest_distance(self) -> int:
        """Call this once `at` has found no case. If it `gave_up`, the result is a lower bound."""

    @property
    def sees_all(self) -> bool:
        """Whether `at` can find any case of the puzzle, and not only those around its start."""
        return True

    def reorderings(self, case: Case, path: Path) -> list[Case]:
        """Other ways to write the same case."""
        return []

    def explanations(self, verdicts: Sequence[tuple[Case, bool]]) -> list[str] | None:
        """The usual misreadings that give all these verdicts, or None if none are known."""
        return None

    def at_distances(self, distances: range, wanted: int) -> list[Case]:
        """Cases spread evenly over the distances, as far as each has enough, in random order."""
        cases = self.spread(distances, wanted)
        if len(cases) < wanted:
            span = f"{distances[0]} to " * (len(distances) > 1) + plural(distances[-1], "move")
            where = f" {span} {self.problem.apart}"
            if cases or self.gave_up:
                raise self._shortfall(len(cases), wanted, where)
            raise self._too_far(where)
        return self.shuffled(cases)

    def spread(
        self, distances: range, wanted: int, at: Callable[[int, int], list[Case]] | None = None
    ) -> list[Case]:
        """Equal shares for the distances. Where one has too few, the others make up for it."""
        cases: list[Case] = []
        # The range may be huge. Only the first distances receive cases, so skip the rest.
        live = list(distances[: max(wanted, 0) + len(self._taken)])
        while live and len(cases) < wanted:
            share, extra = divmod(wanted - len(cases), len(live))
            quotas = {moves: share + (index < extra) for index, moves in enumerate(live)}
            for moves in sorted(live, key=self._search_order):
                found = (at or self.at)(moves, quotas[moves]) if quotas[moves] else []
                cases += found
                if len(found) < quotas[moves]:
                    del quotas[moves]
            live = [moves for moves in quotas if moves < self.out_of_reach]
        return cases

    def shuffled(self, cases: list[Case]) -> list[Case]:
        return [cases[at] for at in self.random.permutation(len(cases))]

    def short_mix(self, found: int, wanted: int) -> HopgraphError:
        """The error for a mix with fewer cases than were asked for."""
        if self.gave_up:
            return self._shortfall(found, wanted, "")
        return InputError(
            f"the mix has only {plural(found, 'case')} for this puzzle; lower --count"
        )

    def _search_order(self, moves: int) -> int:
        """The shortest distances go first, as one with no case rules out all longer ones."""
        return moves

    def _shortfall(self, found: int, wanted: int, where: str) -> HopgraphError:
        if self.gave_up:
            return BudgetError(
                f"gave up with {found:,} of {wanted:,} cases{where}; "
                "lower --count or --moves, or raise --max-states"
            )
        if not self.sees_all:
            return InputError(
                f"found {found:,} of {wanted:,} cases{where}, in all that the start leads to; "
                "lower --count or --moves"
            )
        return InputError(f"the puzzle has only {plural(found, 'case')}{where}; lower --count")

    def _too_far(self, where: str) -> InputError:
        nothing = "no two positions are" if self.problem.has_pairs else "no position is"
        scope = (
            f" with {self.problem.space}" if self.sees_all else " in all that the start leads to"
        )
        greatest = self.greatest_distance()
        known = f"the greatest distance is {'at least ' * self.gave_up}{greatest}"
        return InputError(f"{nothing}{where}{scope}; {known if greatest >= 0 else 'all are lost'}")


def interleaved(groups: Iterable[list[Case]]) -> list[Case]:
    """Distinct cases from the groups in turn, so that even a short mix has one of each kind."""
    return [case for case in dict.fromkeys(chain(*zip_longest(*groups))) if case]


def spaced(distances: range, most: int) -> Sequence[int]:
    """All the distances, or `most` of them at even intervals from the first to the last."""
    if len(distances) <= most:
        return distances
    return [distances[at * (len(distances) - 1) // max(most - 1, 1)] for at in range(most)]
