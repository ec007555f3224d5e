"""One question asked of every level of a collection. Each answer is a row of plain values."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hopgraph.analysis import workers
from hopgraph.errors import BudgetError, InputError, require_extra, whole_or_none
from hopgraph.inputs.levels import Level, puzzle_of, read_levels
from hopgraph.notation import text
from hopgraph.progress import Progress, silent
from hopgraph.questions import solve
from hopgraph.search import solver
from hopgraph.search.solver import Method, Solver
from hopgraph.space.puzzle import Limit, Puzzle
from hopgraph.space.space import Goal, Position

if TYPE_CHECKING:
    from threading import Event

Row = dict[str, Any]
Note = Callable[[str], None]

SOLVING = "Solving levels"


def solve_levels(
    levels: str | os.PathLike[str] | Iterable[str],
    puzzle: Puzzle | str | os.PathLike[str],
    *,
    all_paths: bool = False,
    notation: str | None = None,
    max_moves: Limit = "puzzle",
    method: Method = "auto",
    max_states: int | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Iterator[dict[str, Any]]:
    """The JSON of `solve --starts` for each level, in order, or with `all_paths` that of `paths`.

    `levels` is a file, or the text of each level. One that is faulty or out of budget has an
    `error` in its row. `jobs=None` uses all cores. More than one job may start processes, so a
    script then needs the usual `if __name__ == "__main__":`.

    >>> rows = solve_levels(["123/456/7.8", "123/4.5/786"], "eight-puzzle", notation="lurd")
    >>> [(row["line"], row["moves"], row["solution"]) for row in rows]
    [(1, 1, 'r'), (2, 2, 'rd')]
    """
    puzzle = puzzle if isinstance(puzzle, Puzzle) else Puzzle.load(puzzle)
    limit = puzzle.limit(max_moves)
    question = Question(puzzle, limit, max_states, method, notation, all_paths)
    return answers(question, levels_of(levels, puzzle), jobs, scheduler, progress or silent)


@dataclass(frozen=True)
class Question:
    """What is asked of each level. Calling it makes a worker."""

    puzzle: Puzzle
    max_moves: int | None
    max_states: int | None
    method: Method = "auto"
    notation: str | None = None
    all_paths: bool = False
    with_steps: bool = True  # they take longer to describe than a small level takes to solve

    def __post_init__(self) -> None:
        self.puzzle.read_goal()  # there must be one
        if self.all_paths and self.method == "any":
            raise InputError('`all_paths` counts shortest paths, so the method cannot be "any"')
        Solver.checked(self.method, self.max_moves, self.max_states)
        if self.notation is not None:
            self.puzzle.rules.require_notation(self.notation)

    def __call__(self, progress: Progress, stop: Event | None) -> _Worker:
        limits = self.method, self.max_moves, self.max_states
        searching = solve.solver_for(*limits, progress, stop)
        if stop is not None:  # as in a pool, which only a long collection starts
            searching.expect_many()
        return _Worker(self, searching)


def answers(
    question: Question,
    levels: Iterable[Level],
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
    note: Note = lambda _: None,
) -> Generator[Row]:
    results: Generator[tuple[Row, list[str]]]
    if scheduler is not None:
        require_extra("cluster", "distributed")
        results = workers.on_scheduler(question, levels, scheduler)
    else:
        results = workers.on_all_cores(question, levels, whole_or_none("jobs", jobs, 1), progress)
    note_once = lru_cache(maxsize=256)(note)

    def rows() -> Generator[Row]:
        with closing(results):
            for done, (row, notes) in enumerate(results, 1):
                for each in notes:
                    note_once(each)
                yield row
                progress(SOLVING, done, None)

    return rows()


class _Worker:
    """Keeps one solver, and one compiled goal for as long as the levels share it."""

    def __init__(self, question: Question, solver: Solver) -> None:
        self._question, self._solver = question, solver
        self._goal: Goal | None = None
        self._grew_large = False  # whether the last search did

    def __call__(self, level: Level) -> tuple[Row, list[str]]:
        """The level's row, and the notes on how it was read."""
        row: Row = {"name": level.name or None, "line": level.line}
        notes: list[str] = []
        try:
            start, self._goal = self._ends(level, notes.append)
            row |= {"start": str(start), "goal": str(self._goal)}
            row |= self._answer(start, self._goal)
        except InputError as error:
            row["error"] = str(error)
        except BudgetError as error:
            row |= solve.unfinished(error) | {"error": str(error)}
        self._grew_large = row.get("visited", 0) > solver.SMALL_SEARCH or "at_least" in row
        if self._question.all_paths:
            row.pop("visited", None)
        return row, notes

    def prefers_threads(self, following: Level) -> bool:
        """A large search runs in kernels, which release the GIL, and may build tables for its goal.

        Threads share those tables, where each process would build its own.
        """
        try:
            return self._grew_large and self._ends(following, lambda _: None)[1] is self._goal
        except InputError:
            return self._grew_large

    def _ends(self, level: Level, note: Note) -> tuple[Position, Goal]:
        played = puzzle_of(level, self._question.puzzle, note)
        goal = played.read_goal()
        return played.start, self._goal if self._goal and goal == self._goal else goal

    def _answer(self, start: Position, goal: Goal) -> Row:
        question = self._question
        if question.notation:
            start.rules.require_notation(question.notation)
        if question.all_paths:
            from hopgraph.questions.paths import paths_by

            found, visited = paths_by(self._solver, start, goal)
            row, path = found.to_dict() | {"visited": visited}, next(iter(found), None)
        else:
            solution = solve.solution_by(self._solver, start, goal)
            row = solution.to_dict() if question.with_steps else solve.verdict_of(solution)
            path = solution.path
        if question.notation:
            row["solution"] = path.to_text(question.notation) if path else None
        return row


def levels_of(levels: str | os.PathLike[str] | Iterable[str], puzzle: Puzzle) -> Iterator[Level]:
    if isinstance(levels, str | os.PathLike):
        with text.open_binary(levels) as stream:
            yield from read_levels(stream, os.fspath(levels), puzzle, lambda _: None)
    else:
        yield from (Level("", line, str(level)) for line, level in enumerate(levels, 1))
