"""The distances of many pairs at once, on all cores."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from hopgraph.arrays import Array, chunks
from hopgraph.errors import BudgetError
from hopgraph.kernels import search
from hopgraph.model.model import Model
from hopgraph.model.target import Target
from hopgraph.search.budget import Budget
from hopgraph.search.compiled import Searcher
from hopgraph.search.solver import Solver, gains_from_bounds
from hopgraph.threads import Pool

_CASES_PER_CALL = 512


def ball_sizes(model: Model, states: Array, radius: int) -> Array:
    """How many states lie within `radius` moves of each of these."""
    searcher, budget = Searcher.by_rules(model), Budget(model.id_limit + 1)
    balls = (searcher.find(state, [], radius, budget, from_start=True) for state in states.tolist())
    return np.array([ball.visited for ball in balls])


def count_moves(
    model: Model, cases: Array, max_moves: int | None, max_states: int
) -> Iterator[Array]:
    """The fewest moves for rows of (start id, goal id), or -1, in order.

    The answers come in runs, so those before a case that passes `max_states` are not lost.
    """
    parts = list(chunks(np.ascontiguousarray(cases, np.int64), _CASES_PER_CALL))
    budget = Budget(max_states)
    searcher_for = Searcher.by_rules if max_moves is None else Searcher.bounded

    def attempt(part: Array) -> Array:
        # With free moves many states fit each goal, and the kernel takes one. A search over wide
        # states needs a registry of its own.
        if model.freely_changed or model.is_wide:
            return np.full((len(part), 2), search.FULL)
        return searcher_for(model).try_each(part, max_moves, max_states, pool.stop)

    def search_at_length(start: int, goal: int) -> int:
        if not (model.freely_changed or model.is_wide or gains_from_bounds(model)):
            with suppress(BudgetError):
                return len(searcher_for(model).find(start, [goal], max_moves, budget).path) - 1
        solver = Solver("auto", max_moves, budget)
        return len(solver.find(start, Target.of_state(model, goal)).path) - 1

    with Pool() as pool:
        for part, rows in zip(parts, pool.map(attempt, parts), strict=True):
            moves, done = np.where(rows[:, 0] == search.MET, rows[:, 1], -1), 0
            # The large searches run one at a time, so that `max_states` bounds the memory in use.
            for case in np.flatnonzero(rows[:, 0] == search.FULL).tolist():
                yield moves[done:case]
                moves[case], done = search_at_length(*part[case].tolist()), case
            yield moves[done:]
