"""The number of states at each distance from some positions, without a database."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from hopgraph import sources
from hopgraph.errors import BudgetError, InputError, whole_or_none, within_memory
from hopgraph.model.arrangements import count, exactly
from hopgraph.model.model import Model
from hopgraph.progress import Progress, silent
from hopgraph.search.apart import Apart
from hopgraph.search.budget import Budget
from hopgraph.search.plain_wave import PlainWave
from hopgraph.space.space import Goal, GoalLike, Position, Space
from hopgraph.tabular import Table, Tabular
from hopgraph.wording import plural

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
    pattern. `ids` are the states of layer `shown`, if one was asked for. In a `quotient`, symmetry
    classes are counted, and each is shown by one of its states.
    """

    source: Position | Goal
    counts: tuple[int, ...]
    complete: bool
    shown: int | None = None
    ids: Array | None = field(default=None, repr=False, compare=False)
    scope: str = "puzzle"
    exact: bool = True
    backward: bool = False
    quotient: bool = False

    def positions(self) -> Iterator[Position]:
        """The positions of layer `shown`."""
        if self.ids is None:
            raise InputError("no layer was kept; name one with `show`")
        return map(self.source.rules.from_id, self.ids)

    def _table(self) -> Table:
        if self.shown is None:
            return ["moves", "classes" if self.quotient else "states"], enumerate(self.counts)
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
        if self.quotient:
            facts["quotient"] = True
        if self.shown is not None:
            facts |= {"shown": self.shown, "positions": [str(each) for each in self.positions()]}
        return facts


def counted(found: Layers, number: int) -> str:
    """A number of the states or classes that some layers count, in words."""
    if found.quotient:
        return f"{number:,} symmetry class{'es' * (number != 1)}"
    return plural(number, "state")


def layers(
    source: GoalLike | None = None,
    rules: Space | None = None,
    *,
    to: GoalLike | None = None,
    radius: int | None = None,
    show: int | Literal["last"] | None = None,
    quotient: bool = False,
    max_states: int | None = None,
    progress: Progress | None = None,
) -> Layers:
    """Count the states at each distance, out to `radius`, and keep the layer named by `show`.

    From several positions or a pattern, a state's distance is that from the nearest. In place of a
    source, `to` counts every arrangement of the pieces by the moves that it needs to get there.
    `quotient` counts symmetry classes in place of states, each at the distance of its nearest
    member. Out of budget, the BudgetError has the `layers` that were finished.

    >>> layers("4 4 4 5 5 4 6 5", radius=3).counts
    (1, 16, 134, 715)
    >>> layers("1 1", radius=3, quotient=True).counts
    (1, 1, 2, 2)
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

    model, origin = (
        rules.require_model("`quotient`") if quotient else rules.model,
        ends.only or ends,
    )
    total = count(model) if model and model.all_squares else None  # blocks can take long to count
    is_simple = model and model.are_identical and not (model.directed or model.is_wide)
    counts, ids, ended, done = list[int](), None, False, 0
    how = {"backward": backward, "quotient": bool(quotient)}

    def result(is_complete: bool) -> Layers:
        shown = None if ids is None else int(show or 0)
        return Layers(origin, tuple(counts), is_complete, shown, ids, "puzzle", True, **how)

    try:
        with within_memory(_WORK), rules.faults_named(), ExitStack() as stack:
            wave: Wave | PlainWave
            if model:
                budget = Budget(_most_states(rules, max_states), _WORK)
                apart = stack.enter_context(Apart(model, budget, with_symmetries=quotient))
                wave = _wave_from(ends, apart.model, budget, **how)
            else:
                wave = _plain_wave_from(ends, max_states, backward)

            def kept() -> Array:
                from hopgraph.arrays import frozen

                states = wave.leaders() if quotient else wave.states()
                return frozen((apart.outer_set(states) if model else states).copy())

            while not ended:
                done += (size := wave.size())
                counts.append(wave.orbit_count() if quotient else size)
                progress("Counting states", done, total if is_simple and radius is None else None)
                if show == wave.depth:
                    ids = kept()
                if radius == wave.depth:
                    break
                ended = not wave.advance()
            if show == "last":
                show, ids = wave.depth, kept()
    except BudgetError as error:
        if counts:
            error.layers = result(False)
        raise
    if show is not None and ids is None:
        raise InputError(f"there is no layer {show}: the last is {len(counts) - 1}")
    return result(ended or done == total)


def _most_states(rules: Space, given: int | None) -> int:
    from hopgraph.search.wave import can_pack

    is_free = given is None and rules.model and can_pack(rules.model)
    return sys.maxsize if is_free else rules.budget(given, MAX_STATES)


def _plain_wave_from(ends: Goal, max_states: int | None, backward: bool) -> PlainWave:
    space = ends.rules
    if (steps := space.backward() if backward else space.steps) is None:
        raise InputError(
            "`to` needs the moves that lead to a state; say `reversible = True` if every move can "
            "be undone, or else build a database and use `hopgraph distances --to`"
        )
    budget = Budget(space.budget(max_states, MAX_STATES), _WORK)
    return PlainWave(space, steps, (each.state for each in ends), budget)


def _wave_from(ends: Goal, model: Model, budget: Budget, backward: bool, quotient: bool) -> Wave:
    """For a quotient it starts from the seeds' images too, so it may fold by all symmetries."""
    from hopgraph.search.expansion import ids_of
    from hopgraph.search.folding import keeping
    from hopgraph.search.wave import Wave

    target, model = ends.target, model.backward if backward else model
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
    symmetries = model.symmetries if quotient else keeping(model, seeds)
    return Wave(model, seeds, budget, symmetries=symmetries, may_pack=True)
