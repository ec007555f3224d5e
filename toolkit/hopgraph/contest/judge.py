"""Contest input in, verdicts out."""

from collections.abc import Iterable, Iterator

from hopgraph.errors import within_memory
from hopgraph.model.board import Cells
from hopgraph.puzzle.rules import Rules, position_at
from hopgraph.search.solver import compiled_is_loaded, solve_many

_FEW_CASES = 48
"""Plain Python answers this many before numba could have started."""


def judge(
    batches: Iterable[list[Cells]], rules: Rules, max_moves: int | None, max_states: int
) -> Iterator[list[bool]]:
    """Runs of verdicts for batches of start, goal, start, goal...; each as soon as it is known."""
    for batch in batches:
        if len(batch) <= 2 * _FEW_CASES and not compiled_is_loaded():
            positions = [position_at(rules, cells) for cells in batch]
            pairs = zip(positions[::2], positions[1::2], strict=True)
            for solution in solve_many(pairs, rules, max_moves=max_moves, max_states=max_states):
                yield [solution.reachable]
        else:
            from hopgraph.search.bulk import count_moves
            from hopgraph.search.expansion import ids_of

            cases = ids_of(rules, batch).reshape(-1, 2)
            with within_memory("the search"):
                for moves in count_moves(rules, cases, max_moves, max_states):
                    yield (moves >= 0).tolist()
