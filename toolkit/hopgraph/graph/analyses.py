"""The long analyses: read back if they were saved, and otherwise computed and then saved.

Reading back needs no compiled code, so the `analysis` package is imported only to compute.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from hopgraph.arrays import Adjacency, Array, locate
from hopgraph.errors import InputError, require_extra, whole, whole_or_none
from hopgraph.graph.reports import CONTEST_MOVES
from hopgraph.progress import Progress
from hopgraph.store import columns, files, results
from hopgraph.store.reader import Info, Store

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
    saved: bool = True


def all_pairs(store: Store, effort: Effort, with_scores: bool) -> Analysis:
    if saved := _saved(store, "all_pairs", ["closeness", "eccentricity"] if with_scores else []):
        return saved
    from hopgraph.analysis.all_pairs import all_pairs

    work = _Work(store, "all_pairs", effort)
    found = all_pairs(work.graph, work.twins, work.runner)
    details = {
        "radius": int(found.eccentricity.min()),
        "farthest": work.ids[list(found.farthest)].tolist(),
    }
    scores = {"closeness": found.closeness, "eccentricity": found.eccentricity}
    return work.finish(details, scores, found.counts)


def sampled_pairs(store: Store, effort: Effort, sampling: dict[str, int]) -> Analysis:
    saved = _saved(store, "sampled_pairs", [])
    if saved and sampling.items() <= saved.details.items():
        return saved
    from hopgraph.analysis.sampling import sample_pairs

    work = _Work(store, "sampled_pairs", effort)
    found = sample_pairs(
        work.graph, sampling["sample"], effort.random_seed, CONTEST_MOVES, work.runner
    )
    return work.finish({**sampling, **asdict(found)}, {})


def pagerank(store: Store, effort: Effort) -> Analysis:
    if saved := _saved(store, "pagerank", ["pagerank"]):
        return saved
    from hopgraph.analysis.pagerank import pagerank

    work = _Work(store, "pagerank", effort)
    return work.finish({}, {"pagerank": pagerank(work.graph, work.twins)})


def betweenness(store: Store, effort: Effort) -> Analysis:
    with store.snapshot():
        sampling = effort.sampling(store.info)
        saved = _saved(store, "betweenness", ["betweenness", "betweenness_error"])
    must_be_exact = effort.exact or (effort.sample is not None and sampling is None)
    if saved and _satisfies(saved.details, sampling, must_be_exact, effort.random_seed):
        return saved
    from hopgraph.analysis import betweenness

    work = _Work(store, "betweenness", effort)
    if not (sampling or must_be_exact or betweenness.is_quick(work.graph, work.twins)):
        sampling = replace(effort, sample=DEFAULT_SAMPLE).sampling(work.info)
    if sampling:
        scores, errors = betweenness.estimate(
            work.graph, work.twins, sampling["sample"], effort.random_seed, work.runner
        )
    else:
        scores = betweenness.exact(work.graph, work.twins, work.runner)
        errors = np.zeros(len(scores))
    spare_exact = saved is not None and not saved.details  # hours of work, perhaps
    found = {"betweenness": scores, "betweenness_error": errors}
    return work.finish(sampling or {}, found, save=not spare_exact)


def twins(store: Store) -> Twins:
    """The classes under those of the rules' symmetries that map the stored graph onto itself."""
    from hopgraph.analysis.twins import Twins
    from hopgraph.search.expansion import cells_and_images

    ids = columns.ids(store)
    _, images = cells_and_images(store.info.rules, ids)
    return Twins.under(columns.adjacency(store), (locate(ids, image) for image in images[1:]))


def _satisfies(
    saved: dict[str, Any], sampling: dict[str, int] | None, must_be_exact: bool, random_seed: int
) -> bool:
    """Whether saved betweenness answers the request. Exact scores have no details."""
    if sampling:
        return saved == sampling
    return not saved or (not must_be_exact and saved.get("random_seed") == random_seed)


def _saved(store: Store, name: str, score_columns: list[str]) -> Analysis | None:
    with store.snapshot():
        details = results.details(store, name)
        if details is None:
            return None
        scores = results.scores(store, score_columns) if score_columns else {}
        counts = results.pair_counts(store) if name == "all_pairs" else None
        if scores is None or counts == []:  # the user has emptied a table
            return None
        return Analysis(store.info, details, scores, counts)


class _Work:
    """One computation on the graph as it is now. It holds no lock while it runs."""

    def __init__(self, store: Store, name: str, effort: Effort) -> None:
        from hopgraph.analysis.batches import Runner

        self.store, self.name = store, name
        effort.progress("Loading the graph", 0, None)
        with store.snapshot():
            self.info, self.ids = store.info, columns.ids(store)
            self.graph: Adjacency = columns.adjacency(store)
            self.twins = store.cached(twins)
        checkpoint = files.beside(store.file, f".{name}.checkpoint")
        self.runner: Runner = Runner(
            effort.jobs,
            effort.scheduler,
            checkpoint if files.is_writable(checkpoint) else None,
            effort.progress,
        )

    def finish(
        self,
        details: dict[str, Any],
        scores: dict[str, Array],
        pair_counts: list[int] | None = None,
        save: bool = True,
    ) -> Analysis:
        if scores:
            twin_of = self.ids[self.twins.leaders][self.twins.class_of]
            scores = {"state": self.ids, "twin_of": twin_of, **scores}
        saved = save and results.save(self.store, self.name, details, scores, pair_counts)
        self.runner.forget()
        return Analysis(self.info, details, scores, pair_counts, saved)
