"""The long analyses: read back if they were saved, and otherwise computed and then saved.

Reading back needs no compiled code, so the `analysis` package is imported only to compute.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from math import perm
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hopgraph.arrays import Array, Digraph, locate
from hopgraph.errors import InputError, require_extra, whole, whole_or_none
from hopgraph.progress import Progress
from hopgraph.space.space import CONTEST_MOVES
from hopgraph.store import columns, files, results, trust
from hopgraph.store.catalogue import ANALYSES
from hopgraph.store.reader import Info, Store
from hopgraph.writing import why_unwritable

if TYPE_CHECKING:
    from hopgraph.analysis.batches import Runner
    from hopgraph.analysis.twins import Twins

DEFAULT_SAMPLE = 500


@dataclass
class Effort:
    """How thoroughly, and where, to compute."""

    sample: int | None
    random_seed: int
    jobs: int | None
    scheduler: str | None
    progress: Progress
    exact: bool = False
    recompute: bool = False

    def __post_init__(self) -> None:
        self.sample = whole_or_none("sample", self.sample, 2)
        self.jobs = whole_or_none("jobs", self.jobs, 1)
        self.random_seed = whole("random_seed", self.random_seed)
        if self.exact and self.sample:
            raise InputError("`exact` and `sample` exclude each other")
        if self.scheduler:
            require_extra("cluster", "distributed")

    def sampling(self, info: Info) -> dict[str, int] | None:
        """What identifies the sample asked for. A sample of every state is the exact answer."""
        if self.sample is None or self.sample >= info.states:
            return None
        return {"sample": self.sample, "random_seed": self.random_seed}


@dataclass(frozen=True)
class Analysis:
    """An analysis as the database keeps it, with the Info of the graph that it is about."""

    info: Info
    details: dict[str, Any]
    scores: dict[str, Array] = field(default_factory=dict)
    pair_counts: list[int] | None = None
    why_unsaved: str | None = None

    @property
    def saved(self) -> bool:
        return self.why_unsaved is None


def all_pairs(store: Store, effort: Effort, with_scores: bool) -> Analysis:
    if not effort.recompute and (saved := read_back(store, "all_pairs", with_scores)):
        return saved
    from hopgraph.analysis.all_pairs import all_pairs

    work = _Work(store, "all_pairs", effort)
    found = all_pairs(work.graph, work.twins, work.runner)
    details: dict[str, Any] = {
        "radius": int(found.eccentricity.min()),
        "farthest": work.ids[list(found.farthest)].tolist(),
    }
    if found.in_reach.min() < len(work.ids) - 1:
        details["in_reach"] = found.in_reach.tolist()
    scores = {"closeness": found.closeness, "eccentricity": found.eccentricity}
    return work.finish(details, scores, found.counts)


def eccentricity_merit(found: Analysis) -> Array:
    """Higher for a state that reaches more states, and among equals for a lower eccentricity."""
    in_reach = np.array(found.details.get("in_reach", 0), np.int64)
    merit: Array = in_reach * found.info.states - found.scores["eccentricity"]
    return merit


def sampled_pairs(store: Store, effort: Effort, sampling: dict[str, int]) -> Analysis:
    saved = None if effort.recompute else read_back(store, "sampled_pairs")
    if saved and sampling.items() <= saved.details.items():
        return saved
    from hopgraph.analysis.sampling import sample_pairs

    work = _Work(store, "sampled_pairs", effort)
    work.use_own_checkpoint(sampling)
    found = sample_pairs(
        work.graph, sampling["sample"], effort.random_seed, CONTEST_MOVES, work.runner
    )
    return work.finish({**sampling, **asdict(found)}, {})


def pagerank(store: Store, effort: Effort) -> Analysis:
    if not effort.recompute and (saved := read_back(store, "pagerank")):
        return saved
    from hopgraph.analysis.pagerank import pagerank

    work = _Work(store, "pagerank", effort)
    return work.finish({}, {"pagerank": pagerank(work.graph, work.twins)})


def betweenness(store: Store, effort: Effort) -> Analysis:
    with store.snapshot():
        sampling = effort.sampling(store.info)
        saved = (read_unchecked if effort.recompute else read_back)(store, "betweenness")
    must_be_exact = effort.exact or (effort.sample is not None and sampling is None)
    if saved and _satisfies(saved.details, sampling, must_be_exact, effort.random_seed):
        if not effort.recompute:
            return saved
        sampling, must_be_exact = saved.details or None, not saved.details  # the same kind again
    from hopgraph.analysis import betweenness

    work = _Work(store, "betweenness", effort)
    if not (sampling or must_be_exact or betweenness.is_quick(work.graph, work.twins)):
        sampling = replace(effort, sample=DEFAULT_SAMPLE).sampling(work.info)
    if sampling:
        work.use_own_checkpoint(sampling)
        scores, errors = betweenness.estimate(
            work.graph, work.twins, sampling["sample"], effort.random_seed, work.runner
        )
    else:
        scores = betweenness.exact(work.graph, work.twins, work.runner)
        errors = np.zeros(len(scores))
    # Saved exact scores may have taken hours, so an estimate never replaces them.
    spare_exact = bool(sampling and saved and not saved.details)
    found = {"betweenness": scores, "betweenness_error": errors}
    return work.finish(sampling or {}, found, spare_exact=spare_exact)


def twins(store: Store) -> Twins:
    """The classes under those of the rules' symmetries that map the stored graph onto itself."""
    from hopgraph.analysis.twins import Twins
    from hopgraph.search.expansion import cells_and_images

    ids = columns.ids(store)
    if (model := store.info.rules.model) is None:
        return Twins.none(len(ids))
    _, images = cells_and_images(model, ids)
    located = (locate(ids, image) for image in images[1:])
    # Most regions have no symmetry even as sets of states, and then no edge need be read.
    first = next((each for each in located if each.min() >= 0), None)
    if first is None:
        return Twins.none(len(ids))
    return Twins.under(columns.adjacency(store), chain([first], located))


def _satisfies(
    saved: dict[str, Any], sampling: dict[str, int] | None, must_be_exact: bool, random_seed: int
) -> bool:
    """Whether saved betweenness answers the request. Exact scores have no details."""
    if sampling:
        return saved == sampling
    return not saved or (not must_be_exact and saved.get("random_seed") == random_seed)


def read_back(store: Store, name: str, with_scores: bool = True) -> Analysis | None:
    """A saved analysis, unless it has been edited, or is incomplete or plainly wrong."""
    with store.snapshot():
        trust.require_sound(store)
        is_edited = name in trust.edited_results(store)
        saved = None if is_edited else read_unchecked(store, name, with_scores)
    if saved and saved.pair_counts and sum(saved.pair_counts[1:2]) != saved.info.edges:
        return None  # the pairs that are one move apart are the edges
    if saved and saved.pair_counts and with_scores and "in_reach" not in saved.details:
        return saved if _is_connected(saved) else None
    return saved


def _is_connected(saved: Analysis) -> bool:
    """Whether every state reaches every other. If not, ranking by eccentricity needs `in_reach`."""
    ordered_pairs = sum(saved.pair_counts or ()) * (1 if saved.info.directed else 2)
    return ordered_pairs == perm(saved.info.states, 2)


def read_unchecked(store: Store, name: str, with_scores: bool = True) -> Analysis | None:
    """A saved analysis, right or wrong, unless the user has removed or garbled a part of it."""
    with store.snapshot():
        details = results.details(store, name)
        if details is None:
            return None
        wanted = ANALYSES[name].scores if with_scores else ()
        scores = results.scores(store, wanted) if wanted else {}
        counts = results.pair_counts(store) if name == "all_pairs" else None
        if scores is None:
            return None
        if name == "all_pairs":
            ends = details["farthest"]
            usable = bool(counts) and len(ends) == 2 and all(map(store.holds, ends))
        elif name == "sampled_pairs":
            usable = 0 < len(details["counts"]) == len(details["errors"])
        else:  # an estimate that has lost its details must not pass for exact
            usable = name != "betweenness" or bool(details) or not scores["betweenness_error"].any()
        return Analysis(store.info, details, scores, counts) if usable else None


class _Work:
    """One computation on the graph as it is now. It holds no lock while it runs."""

    def __init__(self, store: Store, name: str, effort: Effort) -> None:
        from hopgraph.analysis.batches import Runner

        self.store, self.name = store, name
        effort.progress("Loading the graph", 0, None)
        with store.snapshot():
            self.info, self.ids = store.info, columns.ids(store)
            self.graph: Digraph = columns.digraph(store)
            self.twins = store.cached(twins)
            self.file, self.identity = store.file, store.identity
        self.runner: Runner = Runner(
            effort.jobs, effort.scheduler, self._checkpoint(name), effort.progress
        )

    def use_own_checkpoint(self, sampling: dict[str, int]) -> None:
        """Give a sample its own checkpoint, so that it neither overwrites nor removes another."""
        label = f"{self.name}-{sampling['sample']}-{sampling['random_seed']}"
        self.runner = replace(self.runner, checkpoint=self._checkpoint(label))

    def finish(
        self,
        details: dict[str, Any],
        scores: dict[str, Array],
        pair_counts: list[int] | None = None,
        spare_exact: bool = False,
    ) -> Analysis:
        """Save the result. Remove the checkpoint if the database now has this or the exact one."""
        if scores:
            scores = {"state": self.ids, "twin_of": self.ids[self.twins.leader_of], **scores}
        if spare_exact:
            cause: str | None = "it has the exact result, which an estimate does not replace"
        else:
            cause = results.save(self.store, self.identity, self.name, details, scores, pair_counts)
        checkpoint = self.runner.checkpoint
        if spare_exact or cause is None:
            self.runner.forget()
        elif checkpoint and checkpoint.exists():
            cause += f"; the work is kept in {checkpoint.name}, so asking again is quick"
        return Analysis(self.info, details, scores, pair_counts, cause)

    def _checkpoint(self, label: str) -> Path | None:
        path = files.beside(self.file, f".{label}.checkpoint")
        return None if why_unwritable(path) else path
