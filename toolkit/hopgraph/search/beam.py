"""Beam search: a short path at little cost, with no proof that it is the shortest."""

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.kernels.estimates import Estimator
from hopgraph.kernels.tables import symmetry_table
from hopgraph.model.model import Model
from hopgraph.model.target import Target
from hopgraph.search.bounds import NO_WAY
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import expand, fitting, targets_of

_PATIENCE = 40  # how many layers may pass with no better estimate


def beam_path(
    start: int, target: Target, estimator: Estimator, width: int, budget: Budget
) -> list[int]:
    """Breadth-first search that keeps only the `width` states of each layer that seem nearest.

    The path is empty if the search stalls, or would pass its budget.
    """
    model, no_symmetries = target.model, symmetry_table(target.model, ())
    layers = [seen := np.array([start])]
    best, best_depth = NO_WAY, 0
    while len(layers) - best_depth < _PATIENCE and len(seen) + width <= budget.max_states:
        budget.heed_stop()
        runs = list(
            targets_of(model, layers[-1], no_symmetries, estimator, NO_WAY - 1, budget.max_states)
        )
        targets, estimates = (np.concatenate([run[part] for run in runs]) for part in (0, 1))
        order = np.lexsort((-estimates, targets))  # of two lower bounds, the higher is tighter
        order = order[np.diff(targets[order], prepend=-1) != 0]
        order = order[locate(seen, targets[order]) < 0]
        if not len(order):
            break
        chosen = order[np.argsort(estimates[order], kind="stable")[:width]]
        if estimates[chosen[0]] < best:
            best, best_depth = estimates[chosen[0]], len(layers)
        nearest = targets[chosen[estimates[chosen] == 0]]
        if len(arrived := nearest[fitting(target, nearest)] if len(nearest) else nearest):
            return _way_to(int(arrived[0]), model, layers)
        layers.append(np.sort(targets[chosen]))
        seen = np.sort(np.concatenate((seen, layers[-1])), kind="stable")  # a linear merge here
    return []


def _way_to(state: int, model: Model, layers: list[Array]) -> list[int]:
    path = [state]
    for layer in reversed(layers):
        around = expand(model.backward, np.array(path[-1:]))[1][:, 1]
        path.append(int(around[locate(layer, around) >= 0][0]))
    return path[::-1]
