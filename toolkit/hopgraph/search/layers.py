"""The number of states at each distance from a position, without a database."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from hopgraph.errors import InputError, whole_or_none, within_memory
from hopgraph.progress import Progress, silent
from hopgraph.puzzle.position import Position
from hopgraph.puzzle.rules import PositionLike, Rules, rules_for

if TYPE_CHECKING:
    from hopgraph.arrays import Array

MAX_STATES_AS_MARKS = 1_000_000_000
"""The default budget where the whole puzzle fits in two bits a state."""

MAX_STATES_AS_ARRAYS = 30_000_000
"""The default budget elsewhere: about 1 GB."""


@dataclass(frozen=True)
class Layers:
    """`counts[n]` states are n moves from `source`. If `complete`, no state is any farther.

    `ids` are the states of layer `shown`, if one was asked for.
    """

    source: Position
    counts: tuple[int, ...]
    complete: bool
    shown: int | None = None
    ids: Array | None = field(default=None, repr=False, compare=False)
    scope: str = "puzzle"
    exact: bool = True

    def positions(self) -> Iterator[Position]:
        """The positions of layer `shown`."""
        if self.ids is None:
            raise InputError("no layer was kept; name one with `show`")
        return map(self.source.rules.from_id, self.ids)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        facts = {
            "source": str(self.source),
            "scope": self.scope,
            "exact": self.exact,
            "counts": list(self.counts),
            "complete": self.complete,
        }
        if self.shown is not None:
            facts |= {"shown": self.shown, "positions": [str(each) for each in self.positions()]}
        return facts


def layers(
    source: PositionLike,
    rules: Rules | None = None,
    *,
    radius: int | None = None,
    show: int | Literal["last"] | None = None,
    max_states: int | None = None,
    progress: Progress | None = None,
) -> Layers:
    """Count the states at each distance, out to `radius`, and keep the layer named by `show`.

    >>> layers("4 4 4 5 5 4 6 5", radius=3).counts
    (1, 16, 134, 715)
    """
    rules, progress = rules_for([source], rules), progress or silent
    source = rules.position(source)
    radius, max_states = whole_or_none("radius", radius), whole_or_none("max_states", max_states, 1)
    if show != "last":
        show = whole_or_none("show", show)
    if isinstance(show, int) and radius is not None and show > radius:
        raise InputError(f"layer {show} lies beyond the radius, {radius}")

    import numpy as np

    from hopgraph.arrays import frozen
    from hopgraph.search.wave import MOST_MARKS, Wave

    if max_states is None:
        max_states = MAX_STATES_AS_MARKS if rules.states <= MOST_MARKS else MAX_STATES_AS_ARRAYS
    counts, ids, ended = [], None, False
    with within_memory("counting the layers"):
        wave = Wave(rules, np.array([source.id]), max_states, "counting the layers")
        while not ended:
            counts.append(wave.size)
            progress("Counting states", wave.reached, rules.states if radius is None else None)
            if show == len(counts) - 1:
                ids = frozen(wave.states())
            if radius == len(counts) - 1:
                break
            ended = not wave.advance()
        if show == "last":
            show, ids = len(counts) - 1, frozen(wave.states())
    if show is not None and ids is None:
        raise InputError(f"there is no layer {show}: the last is {len(counts) - 1}")
    return Layers(source, tuple(counts), ended or wave.reached == rules.states, show, ids)
