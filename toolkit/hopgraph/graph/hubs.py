"""Ranking states by a measure of centrality."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from hopgraph.arrays import Array, frozen, locate
from hopgraph.errors import InputError, require_choice, whole
from hopgraph.graph import analyses
from hopgraph.space.space import Position
from hopgraph.store import columns
from hopgraph.store.catalogue import MEASURES
from hopgraph.store.reader import Store
from hopgraph.tabular import Table, Tabular, plain
from hopgraph.wording import standing

_TIE_BREAKS = {"degree": "two_away", "eccentricity": "closeness"}  # higher is better


@dataclass(frozen=True)
class Hub:
    position: Position
    score: float
    twins: int  # how many states its class has under the stored graph's symmetries
    two_away: int | None = None  # for degree: the states exactly two moves away, which break ties
    error: float | None = None  # for an estimate: half the width of its 95% interval

    def to_dict(self) -> dict[str, Any]:
        return {name: plain(value) for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Hubs(Tabular):
    """The best states first. `tied` states share the best score."""

    by: str
    scope: str
    hubs: tuple[Hub, ...]
    tied: int
    sample: int | None
    uncertain: bool  # whether the order, or who is listed, lies within an estimate's error
    saved: bool | None = field(compare=False)  # None if it is never saved
    ids: Array = field(repr=False, compare=False)
    scores: Array = field(repr=False, compare=False)
    why_unsaved: str | None = field(default=None, repr=False, compare=False)

    @property
    def exact(self) -> bool:
        return self.sample is None

    @property
    def title(self) -> str:
        """What the figures are, and how far they hold."""
        return f"Hubs by {self.by} ({standing(self.scope, self.sample)})"

    def _table(self) -> Table:
        records = [hub.to_dict() for hub in self.hubs]
        return list(records[0]), [list(record.values()) for record in records]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ["by", "scope", "exact", "tied", *([] if self.exact else ["sample", "uncertain"])]
        hubs = [hub.to_dict() for hub in self.hubs]
        return {**{name: getattr(self, name) for name in names}, "hubs": hubs}


def rank(store: Store, by: str, top: int, grouped: bool, effort: analyses.Effort) -> Hubs:
    require_choice("by", by, MEASURES)
    top = whole("top", top, 1)
    if effort.sample and by != "betweenness":
        raise InputError(f"`sample` goes with betweenness; {by} is always exact")
    if by == "degree":
        found = _by_degree(store, top, grouped)
    elif by == "betweenness":
        found = analyses.betweenness(store, effort)
    elif by == "pagerank":
        found = analyses.pagerank(store, effort)
    else:
        found = analyses.all_pairs(store, effort, with_scores=True)
    ids, twin_of, scores = (found.scores[name] for name in ("state", "twin_of", by))
    merit = analyses.eccentricity_merit(found) if by == "eccentricity" else _rounded(scores)
    tie_break, sample = found.scores[_TIE_BREAKS.get(by, by)], found.details.get("sample")
    listed = _listed(ids, twin_of, grouped)
    # Take one more than is shown, to see whether it could overtake the last one listed.
    order = listed[np.lexsort((-_rounded(tie_break)[listed], -merit[listed]))][: top + 1]
    twins = np.bincount(locate(ids, twin_of), minlength=len(ids))
    hubs = [
        Hub(
            found.info.rules.from_id(ids.item(vertex)),
            scores.item(vertex),
            twins.item(ids.searchsorted(twin_of[vertex])),
            tie_break.item(vertex) if by == "degree" else None,
            found.scores["betweenness_error"].item(vertex) if sample else None,
        )
        for vertex in order
    ]
    uncertain = any(a.score - b.score < (a.error or 0) + (b.error or 0) for a, b in pairwise(hubs))
    return Hubs(
        by=by,
        scope=found.info.scope,
        hubs=tuple(hubs[:top]),
        tied=int((merit == merit.max()).sum()),
        sample=sample,
        uncertain=sample is not None and uncertain,
        saved=None if by == "degree" else found.saved,
        why_unsaved=found.why_unsaved,
        ids=frozen(ids),
        scores=frozen(scores),
    )


def _by_degree(store: Store, top: int, grouped: bool) -> analyses.Analysis:
    """Ties go to the state with more states two moves away, counted only where it can matter."""
    with store.snapshot():
        info, ids, twins = store.info, columns.ids(store), store.cached(analyses.twins)
        degrees = columns.integers(store, "degree")
        graph = None if info.rules.model else columns.adjacency(store)
    twin_of = ids[twins.leader_of]
    cutoff = np.sort(degrees[_listed(ids, twin_of, grouped)])[-top:][0]
    contends = degrees[twins.leaders] >= cutoff
    leaders = twins.leaders[contends]
    two_away = np.zeros(len(contends), np.int64)
    if graph is None:
        from hopgraph.search.expansion import two_moves_away

        two_away[contends] = two_moves_away(info.rules.require_model("this"), ids[leaders])
    else:
        from hopgraph.analysis.depths import two_edges_away

        two_away[contends] = two_edges_away(graph, leaders)
    scores = {"state": ids, "twin_of": twin_of, "degree": degrees}
    return analyses.Analysis(info, {}, scores | {"two_away": two_away[twins.class_of]})


def _listed(ids: Array, twin_of: Array, grouped: bool) -> Array:
    return np.flatnonzero(ids == twin_of) if grouped else np.arange(len(ids))


def _rounded(scores: Array) -> Array:
    """Scores that differ only by the order of their additions count as tied."""
    rounded: Array = np.round(scores / (np.abs(scores).max() or 1), 11)
    return rounded
