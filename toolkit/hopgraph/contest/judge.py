"""Contest input in, verdicts out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from hopgraph.errors import BudgetError, within_memory
from hopgraph.model.board import Cells
from hopgraph.model.model import Model
from hopgraph.model.target import Target
from hopgraph.search import engine
from hopgraph.search.budget import Budget
from hopgraph.search.solver import Solver

_MOVES_PER_CASE = 10_000  # about what a search looks at for one of the contest's cases


def judge(
    batches: Iterable[list[Cells]], model: Model, max_moves: int | None, max_states: int
) -> Iterator[list[bool]]:
    """Yield lists of verdicts as soon as they are known. A batch is start, goal, start, goal..."""
    for batch in batches:
        done = 0
        if engine.prefers_plain(len(batch) // 2 * _MOVES_PER_CASE):
            solver = Solver("auto", max_moves, Budget(max_states))
            ids = [model.encode(model.in_order(cells)) for cells in batch]
            with suppress(BudgetError):  # the compiled search prunes, so it may still succeed
                for start, goal in zip(ids[::2], ids[1::2], strict=True):
                    yield [bool(solver.find(start, Target.of_state(model, goal)).path)]
                    done += 2
        if done < len(batch):
            from hopgraph.search.bulk import count_moves
            from hopgraph.search.expansion import ids_of

            cases = ids_of(model, batch[done:]).reshape(-1, 2)
            with within_memory("the search"):
                for moves in count_moves(model, cases, max_moves, max_states):
                    yield (moves >= 0).tolist()
