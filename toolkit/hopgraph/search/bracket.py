"""What an informed search knows so far: a proved least length, and the best path seen."""

from dataclasses import replace

from hopgraph.search.bounds import NO_WAY
from hopgraph.search.budget import Budget
from hopgraph.search.meeting import Meeting, Sides
from hopgraph.search.wave import Cut


class Bracket:
    """Rounds raise `at_least` and shorten `best` until the two agree."""

    def __init__(self, at_least: int, max_moves: int | None, budget: Budget) -> None:
        self.at_least = at_least  # no path is shorter; NO_WAY or more if there is none
        self.best: list[int] = []
        self.visited = 0
        self.wants_all = False  # whether every shortest path must be kept, and not only one
        self.budget, self._progress = replace(budget, progress=self._report), budget.progress
        self._most = NO_WAY - 1 if max_moves is None else min(max_moves, NO_WAY - 1)

    @property
    def longest_wanted(self) -> int:
        """The most moves still worth a search: the limit, or one fewer than the best path has."""
        needs_shorter = self.best and not self.wants_all
        return min(self._most, len(self.best) - 2) if needs_shorter else self._most

    @property
    def is_open(self) -> bool:
        """Whether another round could improve the answer."""
        return self.at_least <= self.longest_wanted

    @property
    def is_met(self) -> bool:
        """Whether `best` is proved to be a shortest path."""
        return len(self.best) - 1 == self.at_least

    @property
    def shortest(self) -> list[int]:
        return self.best if self.is_met and self.at_least <= self._most else []

    def offer(self, path: list[int]) -> None:
        """Keep a path if it is the shortest so far."""
        if path and not 0 < len(self.best) <= len(path):
            self.best = path

    def grow(self, sides: Sides, side: int, cut: Cut | None) -> int | None:
        """`Sides.grow`, counting the states."""
        held, dropped = sides.held, sides.grow(side, cut)
        self.visited += sides.held - held
        return dropped

    def meet(self, sides: Sides) -> Meeting | None:
        """`Sides.meeting`, keeping a path through it."""
        meeting = sides.meeting()
        if meeting and not self.wants_all:
            self.offer(meeting.one_path())
        return meeting

    def _report(self, stage: str, done: int, total: int | None) -> None:
        at_most = f", at most {len(self.best) - 1}" if self.best else ""
        self._progress(f"At least {self.at_least} moves{at_most}", self.visited + done, None)
