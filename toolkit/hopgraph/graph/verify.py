"""Checking a database: its graph in full, and then its saved results as far as that is cheap.

The `analysis` package is imported only if there is a saved result to check.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.errors import DatabaseError, InputError
from hopgraph.graph import analyses, distances
from hopgraph.graph.analyses import Analysis
from hopgraph.progress import Progress
from hopgraph.space.space import CONTEST_MOVES
from hopgraph.store import attributes, audit, columns, held, results, saved_rows, trust
from hopgraph.store.catalogue import ANALYSES
from hopgraph.store.reader import Store

if TYPE_CHECKING:
    from hopgraph.analysis.sampling import SampledPairs

_MOST_FAULTS = 20
_SPOT_CHECKS = 16
_SAMPLE = 256
_LENIENCE = 2  # times the sum of two 95% errors, so that chance does not fail a right estimate
_CHEAP_EDGE_VISITS = 10**8


@dataclass(frozen=True)
class Verification:
    """What is wrong with a database. If not `complete`, the check stopped at these faults."""

    faults: tuple[str, ...]
    complete: bool
    _is_graph_sound: bool = field(default=False, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"ok": self.ok, "faults": list(self.faults), "complete": self.complete}


def needs_repair(found: Verification) -> bool:
    """Whether the graph itself is at fault. A fault in a saved result names its own remedy."""
    return not found._is_graph_sound


def check(store: Store, progress: Progress) -> Verification:
    """The first few faults."""
    found: list[str] = []
    try:
        with store.snapshot(), closing(audit.faults(store, progress)) as faults:
            found.extend(islice(faults, _MOST_FAULTS))
            is_graph_sound = not found
            if is_graph_sound:  # saved results can only be checked against a sound graph
                found.extend(islice(_saved_results(store, progress), _MOST_FAULTS))
    except DatabaseError as error:
        return Verification((*found, str(error)), False)
    return Verification(tuple(found), len(found) < _MOST_FAULTS, is_graph_sound)


def _saved_results(store: Store, progress: Progress) -> Iterator[str]:
    checks = {
        "all_pairs": _all_pairs,
        "sampled_pairs": _sampled_pairs,
        "betweenness": _betweenness,
        "pagerank": _pagerank,
        "layout": _layout,
    }
    for name in results.names(store):
        progress("Checking saved results", 0, None)
        command, saved = ANALYSES[name].command, analyses.read_unchecked(store, name)
        edited = "it has been edited" if name in trust.edited_results(store) else None
        if wrong := next(checks[name](store, saved), edited) if saved else "it is incomplete":
            if name == "sampled_pairs":
                command += f" --sample {saved.details['sample'] if saved else 'N'}"
            yield f"saved {name}: {wrong}; replace it with `hopgraph {command} --recompute`"
    yield from _saved_rows(store)


def _saved_rows(store: Store) -> Iterator[str]:
    """Saved components and distances are cheap enough to compute again."""

    def differs(attribute: str, true: Array) -> bool:
        rows = attributes.rows(store, [attributes.saved(store)[attribute].sql], None)
        return not np.array_equal([-1 if value is None else value for _, value in rows], true)

    def is_stale(name: str, ends: saved_rows.Ends) -> bool:
        fitting = held.any_fitting if ends.backward else held.fitting
        graph = distances.adjacency(store, ends.backward)
        true = distances.depths_in(graph, store, fitting(store, store.puzzle.read_goal(ends.texts)))
        counts = distances.paths_to_save(graph, true)
        paths = list(zip(columns.ids(store)[true >= 0].tolist(), counts, strict=True))
        saved = attributes.saved_paths(store, name)
        return differs(f"distance_{name}", true) or saved not in (None, paths)

    edited = trust.edited_results(store)
    if saved_rows.has_components(store.execute):
        from hopgraph.analysis.components import strong_components

        true = strong_components(columns.digraph(store)).labels + 1
        if saved_rows.COMPONENTS in edited or differs("component", true):
            mend = "`hopgraph components DB`"
            yield f"saved components: they differ from fresh ones; replace them with {mend}"
    for name, ends in saved_rows.distance_ends(store.execute).items():
        try:
            # Conditions may rest on the user's tables as they were, so they are not run again.
            wrong = not ends.conditions and is_stale(name, ends) and "they differ from fresh ones"
        except InputError:
            wrong = "their source is lost"
        if wrong := wrong or (saved_rows.DISTANCES + name in edited and "they have been edited"):
            flag = "--to" if ends.backward else "--from"
            mend = f"`hopgraph distances DB {flag} POS --save {name}`"
            yield f"saved distances {name}: {wrong}; replace them with {mend}"


def _all_pairs(store: Store, saved: Analysis) -> Iterator[str]:
    from hopgraph.analysis.depths import depths_from

    graph, backward = digraph = columns.digraph(store)
    ids, counts = columns.ids(store), saved.pair_counts or []
    pairs = distances.pairs_among(len(ids), store.info)
    closeness, eccentricity = saved.scores["closeness"], saved.scores["eccentricity"]
    if sum(counts[1:2]) != store.info.edges:
        yield f"{sum(counts[1:2]):,} pairs are one move apart, but {store.info.edges:,} edges exist"
    if (saved.details["radius"], len(counts) - 1) != (eccentricity.min(), eccentricity.max()):
        yield "its radius or diameter does not match its eccentricities"
    one_end, other_end = locate(ids, np.array(saved.details["farthest"]))
    if min(one_end, other_end) < 0 or depths_from(graph, one_end)[other_end] != len(counts) - 1:
        yield f"its farthest pair is not {len(counts) - 1} moves apart"
    spread = np.linspace(0, len(ids) - 1, _SPOT_CHECKS).astype(int).tolist()
    for source in sorted({*spread, int(closeness.argmax()), int(eccentricity.argmin())}):
        depths = depths_from(graph, source)
        depths = depths[depths > 0]
        true = len(depths) ** 2 / max(int(depths.sum()), 1) / max(len(ids) - 1, 1)
        if eccentricity[source] != depths.max(initial=0) or not _close(closeness[source], true):
            yield f"state {ids[source]} has the wrong eccentricity or closeness"
        # If all states reach each other, closeness gives each one's total distance.
        if len(depths) == len(ids) - 1 and (depths_from(backward, source) >= 0).all():
            total = (len(depths) / closeness[closeness > 0]).sum() / digraph.ways
            if sum(counts) != pairs or not _close(total, _moves(counts)):
                yield "its counts of pairs do not add up"
    yield from _twins(store, saved)


def _sampled_pairs(store: Store, saved: Analysis) -> Iterator[str]:
    counts, fresh = saved.details["counts"], _fresh_sample(store, saved)
    mean, true = (_moves(each) / max(sum(each), 1) for each in (counts, fresh.counts))
    if abs(mean - true) > _LENIENCE * (saved.details["mean_error"] + fresh.mean_error):
        yield f"its mean of {mean:.3f} is far from the {true:.3f} of a fresh sample"


def _betweenness(store: Store, saved: Analysis) -> Iterator[str]:
    from hopgraph.analysis import betweenness
    from hopgraph.analysis.batches import Runner

    graph, scores = columns.digraph(store), saved.scores["betweenness"]
    if not saved.details and graph.vertices * len(graph.forward.targets) <= _CHEAP_EDGE_VISITS:
        if not _close(scores, betweenness.exact(graph, store.cached(analyses.twins), Runner())):
            yield "its scores differ from fresh ones"
    else:
        # A path of n moves has n - 1 inner states, and the scores share those out.
        fresh = _fresh_sample(store, saved)
        pairs = distances.pairs_among(graph.vertices - 1, store.info)
        fresh_error = _moves([error + 1 for error in fresh.errors[1:]])  # the counts are rounded
        error = saved.scores["betweenness_error"].sum() * pairs + fresh_error
        if abs(scores.sum() * pairs - _moves(fresh.counts[1:])) > _LENIENCE * error + 1:
            yield "its total is far from what the distances of a fresh sample give"
    yield from _twins(store, saved)


def _pagerank(store: Store, saved: Analysis) -> Iterator[str]:
    from hopgraph.analysis.pagerank import pagerank

    fresh = pagerank(columns.digraph(store), store.cached(analyses.twins))
    if not _close(saved.scores["pagerank"], fresh):
        yield "its scores differ from fresh ones"
    yield from _twins(store, saved)


def _layout(store: Store, saved: Analysis) -> Iterator[str]:
    from hopgraph.graph.survey import ready_layout

    if ready_layout(store) is None:
        yield "it does not have one place for each state"


def _twins(store: Store, saved: Analysis) -> Iterator[str]:
    twins = store.cached(analyses.twins)
    if (saved.scores["twin_of"] != columns.ids(store)[twins.leader_of]).any():
        yield "its twins are wrong"


def _fresh_sample(store: Store, saved: Analysis) -> SampledPairs:
    """Distances from a few sources. If the saved estimate used no more, they are the same ones."""
    from hopgraph.analysis.batches import Runner
    from hopgraph.analysis.sampling import sample_pairs

    graph = columns.digraph(store)
    size = min(max(saved.details.get("sample", _SAMPLE), 2), _SAMPLE, graph.vertices)
    return sample_pairs(graph, size, saved.details.get("random_seed", 0), CONTEST_MOVES, Runner())


def _moves(counts: list[int]) -> float:
    """The total distance, given the pairs at each distance."""
    return float(sum(moves * count for moves, count in enumerate(counts)))


def _close(saved: Array | float, true: Array | float) -> bool:
    return bool(np.allclose(saved, true, rtol=1e-6, atol=1e-15))
