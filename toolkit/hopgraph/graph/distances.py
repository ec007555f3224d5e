"""Path-length distributions of the stored graph."""

from math import comb

import numpy as np

from hopgraph.arrays import Array, frozen
from hopgraph.errors import HopgraphError, InputError
from hopgraph.graph import analyses
from hopgraph.graph.reports import Distances
from hopgraph.puzzle.goal import Goal, only_position, texts_of
from hopgraph.puzzle.rules import GoalLike
from hopgraph.store import columns, held, results, saved_rows
from hopgraph.store.reader import Store

_MOST_HARDEST = 10


def from_seeds(store: Store) -> Distances:
    """The stored depths, which hold for the puzzle."""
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


def from_source(store: Store, source: GoalLike, save: str | None) -> Distances:
    """From the nearest of some states, by stored edges."""
    if save is not None and not (isinstance(save, str) and saved_rows.NAME.fullmatch(save)):
        raise InputError(
            f"`save` takes a name of up to 60 letters, digits and _ - . , not {save!r}"
        )
    with store.snapshot():
        info, ids, file, identity = store.info, columns.ids(store), store.file, store.identity
        goal = held.read(store, source)
        depths = frozen(depths_to(store, goal))
    if save is not None:
        rows = zip(ids[depths >= 0].tolist(), depths[depths >= 0].tolist(), strict=True)
        if cause := results.write(
            file, identity, lambda db: saved_rows.put_distances(db, save, texts_of(goal), rows)
        ):
            raise HopgraphError(f"cannot save {save!r} in {store.path}: {cause}")
    return Distances(
        "source",
        info.scope,
        not info.rim,
        *_tally(depths),
        source=only_position(goal) or goal,
        saved=None if save is None else True,
        ids=ids,
        depths=depths,
        hardest=tuple(map(info.rules.from_id, ids[depths == depths.max()][:_MOST_HARDEST])),
        _rules=info.rules,
    )


def depths_to(store: Store, goal: Goal) -> Array:
    from hopgraph.analysis.depths import depths_from_nearest

    vertices = columns.ids(store).searchsorted(held.held(store, goal))
    return depths_from_nearest(columns.adjacency(store), vertices)


def drop(store: Store, name: str) -> None:
    with store.snapshot():
        saved, file, identity = store.info.saved_distances, store.file, store.identity
    if name not in saved:
        others = ", ".join(saved) or "none"
        raise InputError(f"{store.path} has no saved distances named {name!r}; it has {others}")
    if cause := results.write(file, identity, lambda db: saved_rows.drop_distances(db, name)):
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
    unreachable = comb(found.info.states, 2) - sum(counts)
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
