"""The saved result of an analysis, or None. Nothing here starts an analysis.

Each function checks and reads in one snapshot, so no writer can remove a result in between.
"""

from contextlib import closing
from pathlib import Path

from hopgraph.graph import distances, hubs
from hopgraph.graph.analyses import Effort, read_back
from hopgraph.graph.distances import Distances
from hopgraph.graph.hubs import Hubs
from hopgraph.progress import silent
from hopgraph.store.catalogue import ANALYSIS_OF
from hopgraph.store.reader import Store


def pair_distances(path: Path) -> Distances | None:
    """The exact distribution if it is saved, and otherwise the saved estimate."""
    with closing(Store(path)) as store, store.snapshot():
        effort = _as_saved(store, "all_pairs", False) or _as_saved(store, "sampled_pairs", False)
        return distances.between_pairs(store, effort) if effort else None


def ranking(path: Path, by: str, top: int) -> Hubs | None:
    """The hubs by any measure but degree, which is never saved."""
    with closing(Store(path)) as store, store.snapshot():
        effort = _as_saved(store, ANALYSIS_OF[by], True)
        return hubs.rank(store, by, top, True, effort) if effort else None


def _as_saved(store: Store, analysis: str, with_scores: bool) -> Effort | None:
    """The request that the saved analysis answers, if it is there and whole."""
    saved = read_back(store, analysis, with_scores)
    if saved is None:
        return None
    sample, random_seed = saved.details.get("sample"), saved.details.get("random_seed", 0)
    return Effort(sample, random_seed, jobs=None, scheduler=None, progress=silent)
