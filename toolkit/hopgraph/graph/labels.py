"""Distances to a goal as labels for the states: proved exact, and sampled evenly."""

import numpy as np

from hopgraph.analysis.depths import depths_from_nearest
from hopgraph.arrays import Array, locate
from hopgraph.errors import InputError
from hopgraph.graph.distances import depths_to
from hopgraph.space.space import Goal
from hopgraph.store import columns
from hopgraph.store.reader import Store
from hopgraph.wording import plural


def exact_moves(store: Store, goal: Goal, chosen: Array) -> Array:
    """Each held state's moves to the goal, or -1 if there is no way.

    For the `chosen` vertices, every shortest path of the whole puzzle must be a stored one.
    """
    moves = depths_to(store, goal)
    if store.info.rim and (doubtful := int(_may_leave(store, goal, moves)[chosen].sum())):
        advice = "" if store.info.directed else ", or with the goal as its only seed"
        raise InputError(
            f"{store.path} holds only part of the puzzle, so the distance of "
            f"{plural(doubtful, 'state')} cannot be proved exact; "
            f"build it with --radius none{advice}"
        )
    return moves


def evenly(moves: Array, most: int, seed: int) -> Array:
    """A mask for a uniform sample of up to `most` at each distance. It has no lost state."""
    order = np.random.default_rng(seed).permutation(len(moves))
    order = order[np.argsort(moves[order], kind="stable")]
    ascending, kept = moves[order], np.zeros(len(moves), bool)
    rank_at_distance = np.arange(len(moves)) - ascending.searchsorted(ascending)
    kept[order] = (rank_at_distance < most) & (ascending >= 0)
    return kept


def _may_leave(store: Store, goal: Goal, moves: Array) -> Array:
    """Whether a path through states that are not held could be as short as the stored ones.

    Such a path goes to the rim and steps out. Unless it can end out there, it then steps back in,
    which in an undirected graph it does at the rim.
    """
    rim, listed = columns.rim(store), goal.listed
    to_rim = depths_from_nearest(columns.digraph(store).backward, rim)
    beyond = 1
    if listed is not None and (locate(columns.ids(store), np.array(listed, np.int64)) >= 0).all():
        entries = moves if store.info.directed else moves[rim]
        if not (entries >= 0).any():
            return np.zeros(len(moves), bool)
        beyond = 2 + int(entries[entries >= 0].min())
    may: Array = (to_rim >= 0) & ((moves < 0) | (to_rim + beyond <= moves))
    return may
