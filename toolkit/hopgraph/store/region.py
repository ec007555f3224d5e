"""Which states a database should hold."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from hopgraph.errors import BudgetError
from hopgraph.progress import Progress
from hopgraph.search.budget import Budget
from hopgraph.search.plain_wave import PlainWave
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position
from hopgraph.store.extent import MAX_STATES, NO_RADIUS, Fitting
from hopgraph.store.rows import Region

if TYPE_CHECKING:
    from hopgraph.search.wave import Wave


def around(
    puzzle: Puzzle,
    seeds: list[Position],
    radius: int | Fitting | None,
    max_states: int,
    progress: Progress,
    known: Mapping[str, int] | None = None,
) -> Region:
    """The states within `radius` moves of a seed, or with None every state of the puzzle.

    Where ids are row numbers, the states that are `known` by their text keep theirs.
    """
    space, fits = puzzle.rules, None
    if isinstance(radius, Fitting):
        fits = max(min(radius.states, space.budget(None, MAX_STATES)), len(seeds))
    budget = Budget(min(max_states, fits or max_states), "the region")

    def spread(wave: Wave | PlainWave) -> int | None:
        """Advance the wave, and give the radius that the database should record."""
        try:
            while seeds and wave.depth != radius and wave.advance():
                progress("Finding states", wave.held, None)
        except BudgetError:
            if budget.max_states != fits:
                raise
            return wave.depth
        return NO_RADIUS if isinstance(radius, Fitting) else radius

    if radius is None:
        space.require_model("`all_states`")
    if space.model:
        from hopgraph.store.ranked import Ranked

        return Ranked(puzzle, seeds, radius is None, budget, spread, known or {})
    from hopgraph.store.listed import Listed

    states = [each.state for each in sorted(seeds, key=str)]
    wave = PlainWave(space, space.steps, states, budget, keep=True)
    with space.faults_named():
        return Listed.of_wave(puzzle, wave, spread(wave), known or {})
