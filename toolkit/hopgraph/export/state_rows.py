"""A row for each state, in batches called runs. Given a goal, rows also have the best moves."""

from collections.abc import Iterator
from itertools import compress, islice, pairwise

import numpy as np

from hopgraph.arrays import Array, offsets_of
from hopgraph.export.subgraph import Subgraph
from hopgraph.export.table_files import Run
from hopgraph.search import expansion
from hopgraph.space.space import Space
from hopgraph.store import columns, saved_rows
from hopgraph.store.reader import Store

_STATES_PER_RUN = 1 << 14


def types_of(graph: Subgraph) -> dict[str, type]:
    """The columns. Other exports make strings of ids, but these formats keep 64 bits exact."""
    own = {name: float if kind == "double" else int for name, kind in graph.types.items()}
    return {"state_id": int, "position": str, **own}


def runs(graph: Subgraph, kept: Array | None) -> Iterator[Run]:
    """The graph's states, or those that a mask keeps."""
    rows = graph.rows() if kept is None else compress(graph.rows(), kept)
    while run := list(islice(rows, _STATES_PER_RUN)):
        yield dict(zip(types_of(graph), zip(*run, strict=True), strict=True))


def labelled(run: Run, store: Store, moves: Array, paths: Array, as_text: bool) -> Run:
    """The run with `moves`, `best` and `paths`. The arrays have a value for each held state."""
    states, space, ids = np.array(run["state_id"], np.int64), store.info.rules, columns.ids(store)
    own = [None if each < 0 else each for each in moves[ids.searchsorted(states)].tolist()]
    texts = (text for part in _edges(store, states) for text in _best(space, *part, ids, moves))
    best = [None if each is None else text for each, text in zip(own, texts, strict=True)]
    counts = paths[ids.searchsorted(states)].tolist()
    shown = [(str(saved_rows.exactly(n)) if as_text else n) if n else None for n in counts]
    return {**run, "moves": own, "best": best, "paths": shown}


def _edges(store: Store, states: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of states, their degrees, and their rows of `edges`. A model is far quicker."""
    if model := store.info.rules.model:
        for batch in expansion.batches(model, states):
            yield batch, *expansion.expand(model, batch)
    else:
        rows = columns.adjacency(store).rows(states)
        yield states, rows.degrees, np.column_stack([states.repeat(rows.degrees), rows.targets])


def _best(
    space: Space, states: Array, degrees: Array, rows: Array, ids: Array, moves: Array
) -> Iterator[str]:
    """For each state, those of its rows of `edges` that lead one nearer, as words."""
    owner = np.arange(len(states)).repeat(degrees)
    target = ids.searchsorted(rows[:, 1]).clip(max=len(ids) - 1)
    nearer = moves[ids.searchsorted(states)][owner] - 1
    is_best = (ids[target] == rows[:, 1]) & (moves[target] == nearer) & (nearer >= 0)
    words = space.spell(rows[is_best])
    offsets = offsets_of(np.bincount(owner[is_best], minlength=len(states))).tolist()
    between = " " if space.model else ", "  # a user's names may have spaces
    return (between.join(words[first:end]) for first, end in pairwise(offsets))
