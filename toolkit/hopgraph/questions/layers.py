"""The number of states at each distance from some positions, without a database."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from hopgraph import sources
from hopgraph.errors import BudgetError, InputError, whole_or_none, within_memory
from hopgraph.model.arrangements import count, exactly
from hopgraph.progress import Progress, silent
from hopgraph.search.budget import Budget
from hopgraph.search.plain_wave import PlainWave
from hopgraph.space.space import Goal, GoalLike, Position, Space
from hopgraph.tabular import Table, Tabular

if TYPE_CHECKING:
    from hopgraph.arrays import Array
    from hopgraph.search.wave import Wave

MAX_STATES = 80_000_000
"""The default budget, for three layers at once: under 2 GB. Two bits an id need no budget."""

_MOST_SOURCES = 2_000_000  # a pattern's positions are listed in plain Python
_WORK = "counting the layers"


@dataclass(frozen=True)
class Layers(Tabular):
    """`counts[n]` states are n moves from `source`. If `complete`, no state is any farther.

    With `backward`, they need n moves to get there. `source` is a Goal if there were several, or a
    pattern. `ids` are the states of layer `shown`, if one was asked for.
    """

    source: Position | Goal
    counts: tuple[int, ...]
    complete: bool
    shown: int | None = None
    ids: Array | None = field(default=None, repr=False, compare=False)
    scope: str = "puzzle"
    exact: bool = True
    backward: bool = False

    def positions(self) -> Iterator[Position]:
        """The positions of layer `shown`."""
        if self.ids is None:
            raise InputError("no layer was kept; name one with `show`")
        return map(self.source.rules.from_id, self.ids)

    def _table(self) -> Table:
        if self.shown is None:
            return ["moves", "states"], enumerate(self.counts)
        return ["moves", "position"], ((self.shown, str(each)) for each in self.positions())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        facts = {
            "source": str(self.source),
            "scope": self.scope,
            "exact": self.exact,
            "counts": list(self.counts),
            "complete": self.complete,
            "backward": self.backward,
        }
        if self.shown is not None:
            facts |= {"shown": self.shown, "positions": [str(each) for each in self.positions()]}
        return facts


def layers(
    source: GoalLike | None = None,
    rules: Space | None = None,
    *,
    to: GoalLike | None = None,
    radius: int | None = None,
    show: int | Literal["last"] | None = None,
    max_states: int | None = None,
    progress: Progress | None = None,
) -> Layers:
    """Count the states at each distance, out to `radius`, and keep the layer named by `show`.

    From several positions or a pattern, a state's distance is that from the nearest. In place of a
    source, `to` counts every arrangement of the pieces by the moves that it needs to get there.
    Out of budget, the BudgetError has the `layers` that were finished.

    >>> layers("4 4 4 5 5 4 6 5", radius=3).counts
    (1, 16, 134, 715)
    """
    if (source is None) == (to is None):
        raise InputError("give either a position to measure from, or `to`")
    backward, source = to is not None, to if source is None else source
    source = source if isinstance(source, Goal) else sources.alternatives(source, rules)
    rules = sources.rules_for([source] if isinstance(source, Goal) else source, rules)
    ends, progress = rules.goal(source), progress or silent
    radius, max_states = whole_or_none("radius", radius), whole_or_none("max_states", max_states, 1)
    if show != "last":
        show = whole_or_none("show", show)
    if isinstance(show, int) and radius is not None and show > radius:
        raise InputError(f"layer {show} lies beyond the radius, {radius}")

    model, origin = rules.model, ends.only or ends
    total = count(model) if model and model.all_squares else None  # blocks can take long to count
    is_likely_whole = radius is None and model and model.are_identical and not model.directed
    counts, ids, ended, done = list[int](), None, False, 0
    try:
        with within_memory(_WORK), rules.faults_named():
            wave = (_wave_from if model else _plain_wave_from)(ends, max_states, backward)
            while not ended:
                counts.append(wave.size())
                done += counts[-1]
                progress("Counting states", done, total if is_likely_whole else None)
                if show == wave.depth:
                    ids = _kept(wave)
                if radius == wave.depth:
                    break
                ended = not wave.advance()
            if show == "last":
                show, ids = wave.depth, _kept(wave)
    except BudgetError as error:
        shown = None if ids is None else int(show or 0)
        if counts:
            error.layers = Layers(origin, tuple(counts), False, shown, ids, backward=backward)
        raise
    if show is not None and ids is None:
        raise InputError(f"there is no layer {show}: the last is {len(counts) - 1}")
    return Layers(origin, tuple(counts), ended or done == total, show, ids, backward=backward)


def _kept(wave: Wave | PlainWave) -> Array:
    from hopgraph.arrays import frozen

    return frozen(wave.states().copy())


def _plain_wave_from(ends: Goal, max_states: int | None, backward: bool) -> Wave | PlainWave:
    space = ends.rules
    if (steps := space.backward() if backward else space.steps) is None:
        raise InputError(
            "`to` needs the moves that lead to a state; say `reversible = True` if every move can "
            "be undone, or else build a database and use `hopgraph distances --to`"
        )
    budget = Budget(space.budget(max_states, MAX_STATES), _WORK)
    return PlainWave(space, steps, (each.state for each in ends), budget)


def _wave_from(ends: Goal, max_states: int | None, backward: bool) -> Wave | PlainWave:
    from hopgraph.search.expansion import ids_of
    from hopgraph.search.folding import keeping
    from hopgraph.search.wave import Wave, can_pack

    target = ends.target
    model = target.model.backward if backward else target.model
    too_many = InputError(
        f"over {_MOST_SOURCES:,} positions fit {ends}, so the layers cannot start from it"
    )
    if model.all_squares and max(exactly(model, *each) for each in target.patterns) > _MOST_SOURCES:
        raise too_many
    fitting = islice(target if backward else target.matching(), _MOST_SOURCES + 1)
    seeds = ids_of(model, list(map(model.cells_of, fitting)))
    if len(seeds) > _MOST_SOURCES:
        raise too_many
    if not len(seeds):
        raise InputError(f"no position fits {ends}, so the layers cannot start from it")
    if max_states is None:
        max_states = sys.maxsize if can_pack(model) else MAX_STATES
    budget = Budget(max_states, _WORK)
    return Wave(model, seeds, budget, symmetries=keeping(model, seeds), may_pack=True)
