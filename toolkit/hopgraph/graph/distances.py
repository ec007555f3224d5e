"""Path-length distributions of the stored graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import perm
from typing import Any

import numpy as np

from hopgraph.analysis.path_counts import path_counts
from hopgraph.arrays import Adjacency, Array, frozen
from hopgraph.errors import HopgraphError, InputError
from hopgraph.graph import analyses
from hopgraph.space.space import CONTEST_MOVES, Goal, GoalLike, Position, Space
from hopgraph.store import columns, held, results, saved_rows
from hopgraph.store.conditions import Allowed
from hopgraph.store.reader import Info, Store
from hopgraph.tabular import Table, Tabular, plain
from hopgraph.wording import standing

_MOST_HARDEST = 10


@dataclass(frozen=True)
class Distances(Tabular):
    """`counts[n]` is the number of states, or of pairs, at n moves.

    Pairs are ordered only in a directed graph. There the kind "target" measures the moves to
    `source`, and `lost` counts the unreachable states that have no way there in the whole puzzle.
    Unless `complete`, the graph goes on beyond the states held, which alone are counted.
    An estimate has its `sample` size, and errors that are half the width of 95% intervals.
    """

    kind: str  # "seeds", "source", "target" or "pairs"
    scope: str
    complete: bool
    counts: tuple[int, ...]
    unreachable: int
    source: Position | Goal | None = None  # a Goal if there were several, or a pattern
    diameter: int | None = None  # these three: for exact pairs only, among those with a path
    radius: int | None = None
    farthest: tuple[Position, Position] | None = None
    sample: int | None = None
    errors: tuple[int, ...] | None = None
    mean_error: float | None = None
    within_8_error: float | None = None
    saved: bool | None = field(default=None, compare=False)  # None if it is never saved
    ids: Array | None = field(default=None, repr=False, compare=False)
    depths: Array | None = field(default=None, repr=False, compare=False)  # -1 if unreachable
    why_unsaved: str | None = field(default=None, repr=False, compare=False)
    hardest: tuple[Position, ...] = ()  # the first few of those farthest from `source`
    _rules: Space | None = field(default=None, repr=False, compare=False)
    lost: int | None = None
    conditions: Mapping[str, str] = field(default_factory=dict, hash=False)  # `only` and `avoid`

    @property
    def exact(self) -> bool:
        return self.sample is None

    @property
    def mean(self) -> float | None:
        """The mean distance, where there is a path at all."""
        moves = sum(moves * count for moves, count in enumerate(self.counts))
        return moves / sum(self.counts) if any(self.counts) else None

    @property
    def within_8(self) -> float | None:
        """The share, from 0 to 1, that lies within the contest's limit."""
        total = sum(self.counts) + self.unreachable
        return sum(self.counts[: CONTEST_MOVES + 1]) / total if total else None

    @property
    def title(self) -> str:
        """What the figures are, and how far they hold."""
        is_directed = self._rules is not None and self._rules.directed
        what = {
            "seeds": "from the nearest seed",
            "source": f"from {self.source}",
            "target": f"to {self.source}",
            "pairs": f"between all {'ordered ' * is_directed}pairs",
        }
        under = ", under the conditions" * bool(self.conditions)
        return f"Distances {what[self.kind]}{under} ({standing(self.scope, self.sample)})"

    def _table(self) -> Table:
        unit = "pairs" if self.kind == "pairs" else "states"
        columns = {"moves": range(len(self.counts)), unit: self.counts}
        columns |= {"error": self.errors} if self.errors else {}
        return list(columns), zip(*columns.values(), strict=True)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ["kind", "scope", "exact", "complete", "counts", "mean", "within_8", "unreachable"]
        if not self.exact:
            names += ["sample", "errors", "mean_error", "within_8_error"]
        elif self.kind == "pairs":
            names += ["diameter", "radius", "farthest"]
        elif self.kind != "seeds":
            names += ["source", "hardest", *["lost"] * (self.kind == "target")]
        facts = {name: plain(getattr(self, name)) for name in names}
        return facts | ({"conditions": dict(self.conditions)} if self.conditions else {})


def has_contest_limit(found: Distances) -> bool:
    """Whether `within_8` is worth showing: the limit means nothing outside the contest's family."""
    return found._rules is not None and found._rules.contest_limit is not None


def from_seeds(store: Store) -> Distances:
    """The column `depth`. A build finds it by the rules, so it is true of the whole puzzle."""
    with store.snapshot():
        info, ids = store.info, columns.ids(store)
        if not info.seeds:
            raise InputError(
                f"{store.path} has no seeds to measure from; give `source` or `all_pairs`"
            )
        depths = frozen(columns.integers(store, "depth"))
    return Distances(
        "seeds", "puzzle", not info.rim, *_tally(depths), ids=ids, depths=depths, _rules=info.rules
    )


def measure(
    store: Store,
    end: GoalLike,
    save: str | None,
    allow: Callable[[], Allowed] | None,
    *,
    backward: bool,
) -> Distances:
    """From the nearest of some states by stored edges, or if `backward` to the nearest.

    `allow` gives the moves that may be used, if there are conditions.
    """
    if save is not None and not (isinstance(save, str) and saved_rows.NAME.fullmatch(save)):
        raise InputError(
            f"`save` takes a name of up to 60 letters, digits and _ - . , not {save!r}"
        )
    with store.snapshot():
        info, ids, identity = store.info, columns.ids(store), store.identity
        allowed = allow() if allow else None
        conditions = allowed.conditions.given if allowed else {}
        backward &= info.directed or bool(allowed)
        is_one_way = backward and info.directed
        goal = store.puzzle.read_goal(end) if is_one_way else held.goal(store, end)
        states = held.any_fitting(store, goal) if is_one_way else held.fitting(store, goal)
        graph = allowed.adjacency(backward) if allowed else adjacency(store, backward)
        depths, lost = frozen(depths_in(graph, store, states)), None
        if allowed and depths.max() < 1:
            allowed.require_some_move()
        if backward:
            leaving = _reaching_rim(graph, store) if allowed else store.cached(reaching_rim)
            lost = int(((depths < 0) & ~leaving).sum())
    if save is not None:
        columns_saved = ids[depths >= 0].tolist(), depths[depths >= 0].tolist()
        rows = list(zip(*columns_saved, paths_to_save(graph, depths), strict=True))
        ends = saved_rows.Ends(goal.texts, backward, conditions)
        if cause := results.write(
            store,
            identity,
            saved_rows.DISTANCES + save,
            lambda db: saved_rows.put_distances(db, save, ends, rows),
        ):
            raise HopgraphError(f"cannot save {save!r} in {store.path}: {cause}")
    hardest = ids[depths == depths.max(initial=0)][:_MOST_HARDEST]
    return Distances(
        "target" if backward else "source",
        info.scope,
        not info.rim,
        *_tally(depths),
        source=goal.only or goal,
        saved=None if save is None else True,
        ids=ids,
        depths=depths,
        hardest=tuple(map(info.rules.from_id, hardest)),
        lost=lost,
        conditions=conditions,
        _rules=info.rules,
    )


def adjacency(store: Store, backward: bool) -> Adjacency:
    return columns.digraph(store).backward if backward else columns.adjacency(store)


def paths_to_save(graph: Adjacency, depths: Array) -> list[int | str]:
    """The number of shortest paths for each state that has a depth, as SQLite keeps it."""
    counts = path_counts(graph, depths)[depths >= 0]
    return list(map(saved_rows.exactly, counts) if counts.dtype == object else counts.tolist())


def depths_to(store: Store, goal: Goal) -> Array:
    """Each held state's stored moves to the nearest that fits, or -1. None need fit."""
    return depths_in(columns.digraph(store).backward, store, held.any_fitting(store, goal))


def lost_states(store: Store, to_goal: Array) -> Array:
    """Whether each held state is proved lost: it has no stored way to the goal, nor to the rim."""
    lost: Array = (to_goal < 0) & ~store.cached(reaching_rim)
    return lost


def reaching_rim(store: Store) -> Array:
    """Whether each held state has a way out of the held ones."""
    if not store.info.rim:
        return np.zeros(len(columns.ids(store)), bool)
    return _reaching_rim(columns.digraph(store).backward, store)


def _reaching_rim(backward: Adjacency, store: Store) -> Array:
    return depths_in(backward, store, columns.ids(store)[columns.rim(store)]) >= 0


def pairs_among(states: int, info: Info) -> int:
    """How many pairs so many states make. They are ordered in a directed graph."""
    return perm(states, 2) // (1 if info.directed else 2)


def depths_in(graph: Adjacency, store: Store, states: Sequence[int] | Array) -> Array:
    """Each vertex's distance in this graph from the nearest of some state ids, or -1."""
    from hopgraph.analysis.depths import depths_from_nearest

    return depths_from_nearest(graph, columns.ids(store).searchsorted(states))


def drop(store: Store, name: str) -> None:
    with store.snapshot():
        saved, identity = store.info.saved_distances, store.identity
    if name not in saved:
        others = ", ".join(saved) or "none"
        raise InputError(f"{store.path} has no saved distances named {name!r}; it has {others}")
    if cause := results.write(
        store, identity, saved_rows.DISTANCES + name, lambda db: saved_rows.drop_distances(db, name)
    ):
        raise HopgraphError(f"cannot drop {name!r} from {store.path}: {cause}")


def _tally(depths: Array) -> tuple[tuple[int, ...], int]:
    """The states at each distance, and those at none."""
    unreachable, *counts = np.bincount(np.maximum(depths, -1) + 1).tolist()
    return tuple(counts), unreachable


def between_pairs(store: Store, effort: analyses.Effort) -> Distances:
    with store.snapshot():
        sampling = effort.sampling(store.info)
    if sampling:
        found = analyses.sampled_pairs(store, effort, sampling)
        counts, details = found.details["counts"], found.details
        figures = {name: details[name] for name in ("sample", "mean_error", "within_8_error")}
        figures["errors"] = tuple(details["errors"])
    else:
        found = analyses.all_pairs(store, effort, with_scores=False)
        counts, details = found.pair_counts or [0], found.details
        farthest = tuple(map(found.info.rules.from_id, details["farthest"]))
        figures = {"diameter": len(counts) - 1, "radius": details["radius"], "farthest": farthest}
    unreachable = pairs_among(found.info.states, found.info) - sum(counts)
    if sampling and unreachable <= len(counts):  # no more than the rounding of the estimates
        unreachable = 0
    return Distances(
        "pairs",
        found.info.scope,
        not found.info.rim,
        tuple(counts),
        unreachable,
        saved=found.saved,
        why_unsaved=found.why_unsaved,
        _rules=found.info.rules,
        **figures,
    )
