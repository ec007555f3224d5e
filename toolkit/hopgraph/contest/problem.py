"""A contest problem's statement: what a case is, how it is written, and what is asked of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from hopgraph.contest.case import Case
from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, ROW_END
from hopgraph.notation.rows import TILES
from hopgraph.search.solver import MAX_STATES, Solver
from hopgraph.space.path import Path
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Goal, Position, Space, State
from hopgraph.wording import quoted

CASES = "pair", "start"
ANSWERS = "verdict", "moves", "path"
LAYOUTS = "eof", "count", "single"
"""Until end of input (HDU, ZOJ), after a count (SPOJ), and one case a file (POJ)."""

SECONDS_PER_CASE = 5.0

_NUMBER_OF = {OPEN: "0"} | {mark: str(int(number)) for number, mark in TILES.items() if mark != "0"}


@dataclass(frozen=True)
class Problem:
    puzzle: Puzzle
    goal: Goal | None = None  # None where each case is a pair, and so brings its own
    limit: int | None = None
    answer: str = "verdict"
    notation: str | None = None  # of a path
    max_states: int | None = None  # as the user gave it

    @property
    def space(self) -> Space:
        return self.puzzle.rules

    @property
    def has_pairs(self) -> bool:
        return self.goal is None

    @property
    def apart(self) -> str:
        """What follows a case's number of moves in a message."""
        return "apart" if self.has_pairs else "from the goal"

    @property
    def budget(self) -> int:
        """The most states that one search may hold."""
        return self.space.budget(self.max_states, MAX_STATES)

    def solver(self, limit: int | None) -> Solver:
        return Solver.checked("auto", limit, self.max_states)

    def position(self, written: State) -> Position:
        model = self.space.model
        is_unordered = model and model.are_identical
        return Position(self.space, tuple(sorted(written)) if is_unordered else written)

    def ends(self, start: State, goal: State) -> tuple[Position, Goal]:
        return self.position(start), self.goal or self.space.goal(self.position(goal))

    def cut(self, written: Sequence[State]) -> Iterator[tuple[State, State]]:
        """The start and goal of each case, from the positions in the order of the input."""
        if self.has_pairs:
            return zip(written[::2], written[1::2], strict=True)
        return ((start, None) for start in written)

    def path(self, case: Case) -> Path:
        """A shortest one, of any length. It is empty if there is none."""
        start, goal = self.ends(case.start, case.goal)
        return Path.to(goal, self._solver.between(start, goal).path)

    def input_text(self, cases: Sequence[Case], layout: str) -> str:
        """A position a line. Without a board, a pair shares a line, with a tab between."""
        between = "\n" if self.space.model or self._has_tiles else "\t"
        lines = [str(len(cases))] if layout == "count" else []
        for case in cases:
            ends = (case.start, case.goal) if self.has_pairs else (case.start,)
            lines.append(between.join(map(self._text_of, ends)))
        return "".join(line + "\n" for line in lines)

    def _text_of(self, written: State) -> str:
        text = self.space.text_of(written)
        if self._has_tiles:
            return _as_numbers(text)
        if text != text.strip() or not (text and text.isprintable()) or text.startswith("# "):
            raise InputError(
                f"the state {quoted(text)} cannot be a line of input; "
                "make the states tuples, which are written as JSON"
            )
        return text

    @cached_property
    def _has_tiles(self) -> bool:
        """Whether the board has tiles 1 to n and one blank, which the space reads as numbers."""
        start, model = self.puzzle.start, self.space.model
        marks = sorted(str(start).replace(ROW_END, ""))
        if marks != list(_NUMBER_OF)[: max(len(marks), 2)] or (model and model.varying):
            return False
        with suppress(InputError):
            return self.space.position(_as_numbers(str(start))) == start
        return False

    @cached_property
    def _solver(self) -> Solver:
        return self.solver(None)


def _as_numbers(drawing: str) -> str:
    return " ".join(_NUMBER_OF[mark] for mark in drawing if mark != ROW_END)
