"""`export --states`: the chosen states as a table, perhaps labelled with their way to a goal."""

from pathlib import Path

import numpy as np

from hopgraph.analysis.path_counts import path_counts
from hopgraph.errors import InputError, whole, whole_or_none
from hopgraph.export import state_rows, table_files
from hopgraph.export.formats import Export
from hopgraph.export.graph_file import require_apart
from hopgraph.export.subgraph import Choice, Subgraph
from hopgraph.graph import labels
from hopgraph.space.space import GoalLike
from hopgraph.store import columns
from hopgraph.store.reader import Store
from hopgraph.writing import replacing


def export_states(
    store: Store,
    path: Path,
    choice: Choice,
    to: GoalLike | None,
    per_distance: int | None,
    random_seed: int,
) -> Export:
    most, seed = whole_or_none("per_distance", per_distance, 1), whole("random_seed", random_seed)
    if most and to is None:
        raise InputError("`per_distance` goes with `to`")
    require_apart(store, path)
    writer = table_files.writer_for(path)
    graph, model = Subgraph(store, choice), store.info.rules.model
    size, types = graph.size, state_rows.types_of(graph)
    if to is None:
        runs = state_rows.runs(graph, None)
    else:
        ids = columns.ids(store)
        chosen = np.arange(len(ids)) if graph.states is None else ids.searchsorted(graph.states)
        moves = labels.exact_moves(store, store.puzzle.read_goal(to), chosen)
        kept = labels.evenly(moves[chosen], most, seed) if most else None
        size = size if kept is None else int(kept.sum())
        paths = path_counts(columns.digraph(store).backward, moves)
        is_small = int(paths[chosen].max(initial=0)) < 2**63
        types |= {"moves": int, "best": str, "paths": int if is_small else str}
        runs = (
            state_rows.labelled(run, store, moves, paths, as_text=not is_small)
            for run in state_rows.runs(graph, kept)
        )
    with replacing(path) as file:
        writer(file, types, runs, model)
    return Export(path, size, 0)
