"""A row for each state, in batches called runs. Given a goal, rows also have the best moves."""

from collections.abc import Iterator
from itertools import compress, islice, pairwise

import numpy as np

from hopgraph.arrays import Array, offsets_of
from hopgraph.export.subgraph import Subgraph
from hopgraph.export.table_files import Run
from hopgraph.model.model import Model
from hopgraph.notation.move_lists import Between
from hopgraph.puzzle import move_text
from hopgraph.search import expansion

_STATES_PER_RUN = 1 << 14


def types_of(graph: Subgraph, has_goal: bool) -> dict[str, type]:
    """The columns. Other exports make strings of ids, but these formats keep 64 bits exact."""
    own = {name: float if kind == "double" else int for name, kind in graph.types.items()}
    return {
        "state_id": int,
        "position": str,
        **own,
        **({"moves": int, "best": str} if has_goal else {}),
    }


def runs(graph: Subgraph, kept: Array | None) -> Iterator[Run]:
    """The graph's states, or those that a mask keeps."""
    rows = graph.rows() if kept is None else compress(graph.rows(), kept)
    while run := list(islice(rows, _STATES_PER_RUN)):
        yield dict(zip(types_of(graph, False), zip(*run, strict=True), strict=True))


def labelled(run: Run, model: Model, ids: Array, moves: Array) -> Run:
    """The run with `moves` and `best`. `moves` has the distance of each held state in `ids`."""
    states = np.array(run["state_id"], np.int64)
    own = [None if each < 0 else each for each in moves[ids.searchsorted(states)].tolist()]
    texts = (
        text
        for batch in expansion.batches(model, states)
        for text in _best(model, batch, ids, moves)
    )
    best = [None if each is None else text for each, text in zip(own, texts, strict=True)]
    return {**run, "moves": own, "best": best}


def _best(model: Model, states: Array, ids: Array, moves: Array) -> Iterator[str]:
    """For each state, the moves that lead one nearer, in the notation `squares`."""
    degrees, rows = expansion.expand(model, states)
    owner = np.arange(len(states)).repeat(degrees)
    target = ids.searchsorted(rows[:, 1]).clip(max=len(ids) - 1)
    nearer = moves[ids.searchsorted(states)][owner] - 1
    is_best = (ids[target] == rows[:, 1]) & (moves[target] == nearer) & (nearer >= 0)
    rows, squares = rows[is_best], model.board.squares
    if move_text.ends_suffice(model):
        ends, which = np.unique(rows[:, 2] * model.cells + rows[:, 3], return_inverse=True)
        spelt = [str(Between(squares[e // model.cells], squares[e % model.cells])) for e in ends]
        words = np.array(spelt, object)[which].tolist()
    else:  # a move may take several words, and semicolons keep them together
        paths = (list(map(model.placements_of, ends)) for ends in rows[:, :2].tolist())
        words = [move_text.write(model, path, "squares").replace(" ", ";") for path in paths]
    offsets = offsets_of(np.bincount(owner[is_best], minlength=len(states))).tolist()
    return (" ".join(words[first:end]) for first, end in pairwise(offsets))
