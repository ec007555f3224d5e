"""Contest input in, answers out. A batch has the positions of whole cases, in the input's order."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain

from hopgraph.contest.answers import NO_PATH, line_for
from hopgraph.contest.case import BEYOND_LIMIT, Case
from hopgraph.contest.problem import Problem
from hopgraph.errors import BudgetError, within_memory
from hopgraph.model.model import Model
from hopgraph.search import engine
from hopgraph.space.path import Path
from hopgraph.space.space import State

Batches = Iterable[list[State]]

_MOVES_PER_CASE = 10_000  # about what a search looks at for one of the contest's cases
_CHART_AFTER = 200_000  # states visited


def judge(
    problem: Problem, batches: Batches, chart_after: int = _CHART_AFTER
) -> Iterator[list[str]]:
    """Yield lists of answers as soon as they are known.

    Searches for one goal repeat each other's work. So once they have visited `chart_after` states,
    one search back from the goal answers the rest.
    """
    if problem.answer != "path":
        line = cache(partial(line_for, problem.answer))  # many cases share few answers
        for run in _distances(problem, batches, problem.limit, chart_after):
            yield list(map(line, run))
        return
    solver = problem.solver(problem.limit)
    for case in chain.from_iterable(map(problem.cut, batches)):
        start, goal = problem.ends(*case)
        path = Path.to(goal, solver.between(start, goal).path)
        yield [path.to_text(problem.notation) if path else NO_PATH]


def measured(problem: Problem, written: list[State]) -> list[Case]:
    """The cases of one batch, with their distances."""
    farthest = None if problem.limit is None else problem.limit + BEYOND_LIMIT
    distances = chain.from_iterable(_distances(problem, [written], farthest, _CHART_AFTER))
    return [
        Case(start, goal, moves if moves >= 0 else None)
        for (start, goal), moves in zip(problem.cut(written), distances, strict=True)
    ]


def _distances(
    problem: Problem, batches: Batches, limit: int | None, chart_after: int
) -> Iterator[list[int]]:
    """Runs of the fewest moves, with -1 where no path is within the limit."""
    if problem.has_pairs and (model := problem.space.model):
        for batch in batches:
            yield from _in_bulk(problem, model, batch, limit)
        return
    solver, visited, chart = problem.solver(limit), 0, None
    for case in chain.from_iterable(map(problem.cut, batches)):
        start, goal = problem.ends(*case)
        if chart is None and problem.goal and visited > chart_after:
            from hopgraph.contest.chart import Charter

            chart = Charter(problem, problem.puzzle.start).chart(goal)
        if chart is None or (moves := chart.moves(start.id)) is None:
            found = solver.between(start, goal)
            moves, visited = len(found.path) - 1, visited + found.visited
        yield [moves if limit is None or moves <= limit else -1]


def _in_bulk(
    problem: Problem, model: Model, batch: list[State], limit: int | None
) -> Iterator[list[int]]:
    done = 0
    if engine.prefers_plain(len(batch) // 2 * _MOVES_PER_CASE):
        solver = problem.solver(limit)
        with suppress(BudgetError):  # the compiled search prunes, so it may still succeed
            for case in problem.cut(batch):
                yield [len(solver.between(*problem.ends(*case)).path) - 1]
                done += 2
    if done < len(batch):
        from hopgraph.search.bulk import count_moves
        from hopgraph.search.expansion import ids_of

        cases = ids_of(model, batch[done:]).reshape(-1, 2)
        with within_memory("the search"):
            for moves in count_moves(model, cases, limit, problem.budget):
                yield moves.tolist()
