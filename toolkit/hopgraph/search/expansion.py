"""Moves, symmetries and patterns for whole arrays of states."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np

from hopgraph.arrays import Array, chunks, offsets_of
from hopgraph.kernels import expand as kernels
from hopgraph.kernels.estimates import Estimator
from hopgraph.kernels.images import list_images
from hopgraph.kernels.key_arrays import keys_of, masks_in
from hopgraph.kernels.key_table import table_of
from hopgraph.kernels.numbering import SymmetryTable, numbering_for
from hopgraph.kernels.room import with_room
from hopgraph.kernels.tables import (
    MoveGenerator,
    generator_for,
    pattern_table,
    symmetry_table,
)
from hopgraph.model.board import Cells
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern, Target
from hopgraph.search.budget import MAX_STATES
from hopgraph.threads import Pool

_ROWS_PER_BATCH = 1 << 18
_STATES_PER_BATCH = 1 << 16
_FEWEST_PER_BATCH = 16


@contextmanager
def mapper(model: Model, in_threads: bool) -> Iterator[Callable[..., Iterator[Any]]]:
    """`map`, perhaps on a pool. Starting threads takes longer than expanding a few states.

    Wide states keep to one thread, so that their ids never depend on timing.
    """
    if in_threads and not model.is_wide:
        with Pool() as pool:
            yield pool.map
    else:
        yield map


def batches(model: Model, states: Array) -> Iterator[Array]:
    """The states in runs whose moves take a few megabytes."""
    return chunks(states, max(1, _ROWS_PER_BATCH // (model.most_moves + 1)))


def expand(model: Model, states: Array) -> tuple[Array, Array]:
    """Each state's degree, and rows of (source, target, from cell, to cell, kind) for its moves.

    The rows of a state are in order of target, and a kind is an index into `model.move_names`.
    """
    states, degrees = _plain(states), np.empty(len(states), np.int64)

    def listed(generator: MoveGenerator) -> Array:
        rows = np.empty((len(states) * model.most_moves, 5), np.int64)
        while (count := kernels.list_moves(generator, states, degrees, rows)) > len(rows):
            rows = np.empty((count, 5), np.int64)
        return rows[:count]

    rows = with_room(model, generator_for(model), MAX_STATES, listed)
    if degrees.max(initial=0) > kernels.MOST_SORTED:
        rows = rows[np.lexsort((rows[:, 1], np.arange(len(states)).repeat(degrees)))]
    return degrees, rows


def neighbour_lists(model: Model, states: Sequence[int]) -> Iterator[list[int]]:
    """Each state's neighbours, ascending."""
    for batch in batches(model, np.array(states)):
        degrees, rows = expand(model, batch)
        targets = rows[:, 1].tolist()
        yield from (targets[first:end] for first, end in pairwise(offsets_of(degrees).tolist()))


def targets_of(
    model: Model,
    states: Array,
    symmetries: SymmetryTable,
    estimator: Estimator | None = None,
    limit: int = 0,
    max_states: int = MAX_STATES,
) -> Iterator[tuple[Array, Array, int]]:
    """Runs of the states one move on, with their estimates and the least estimate above `limit`.

    A state may come more than once. Each stands as the least of its images under `symmetries`.
    `max_states` bounds the wandering of free moves.
    """
    first, states = generator_for(model), _plain(states)

    def run(generator: MoveGenerator) -> tuple[int, Array, Array, int]:
        room = len(generator.scratch.targets)
        room *= max(1, min(len(states), _ROWS_PER_BATCH // room))
        targets, estimates = np.empty(room, np.int64), np.empty(room if estimator else 0, np.int64)
        done, count, dropped = kernels.list_targets(
            generator, symmetries, estimator, limit, states, targets, estimates
        )
        return done, targets[:count], estimates[:count], dropped

    while len(states):
        done, targets, estimates, dropped = with_room(model, first, max_states, run)
        if model.is_wide and len(symmetries.first):
            targets = np.minimum(targets, cells_and_images(model, targets, symmetries)[1].min(0))
        yield targets, estimates, dropped
        states = states[done:]


def two_moves_away(model: Model, states: Array) -> Array:
    """How many states are exactly two moves from each of these."""

    def count(batch: Array) -> Array:
        degrees, near = expand(model, batch)
        onward, far = expand(model, near[:, 1])
        # A row for each state: its neighbours, then all of theirs, then itself as padding.
        sizes = np.diff(offsets_of(onward)[offsets_of(degrees)])
        places = np.arange((degrees + sizes).max() + 1)
        table = np.repeat(batch[:, None], len(places), axis=1)
        table[places < degrees[:, None]] = near[:, 1]
        table[(places >= degrees[:, None]) & (places < (degrees + sizes)[:, None])] = far[:, 1]
        table.sort()
        counts: Array = (table[:, 1:] != table[:, :-1]).sum(axis=1) - degrees
        return counts

    per_batch = max(_FEWEST_PER_BATCH, _ROWS_PER_BATCH // (model.most_moves + 1) ** 2)
    with mapper(model, in_threads=True) as mapped:
        return np.concatenate([*mapped(count, chunks(states, per_batch))])


def cells_and_images(
    model: Model, states: Array, symmetries: SymmetryTable | None = None
) -> tuple[Array, Array]:
    """A row of cells for each state, and a row of image ids for each symmetry: by default, all.

    The cells are those of the pieces that are always in play. `masks_of` gives the others.
    """
    symmetries = symmetries or symmetry_table(model, model.symmetries)
    cells = np.zeros((len(states), model.pieces), np.uint16)
    images = np.empty((len(symmetries.first), len(states)), np.int64)
    list_images(model, symmetries, _plain(states), cells, images)
    return cells, images


def images_of(model: Model, states: Array, symmetries: SymmetryTable) -> Iterator[Array]:
    """The states' images, a row for each symmetry, in runs of columns."""
    for batch in chunks(states, _STATES_PER_BATCH):
        yield cells_and_images(model, batch, symmetries)[1]


def fitting(target: Target, states: Array) -> Array:
    """Whether each state fits the target."""
    if not target.ends_freely:
        return matching(target, states)
    if target.listed is not None:
        return np.isin(states, target.listed)
    return np.array([target.fits(target.model.placements_of(s)) for s in states.tolist()], bool)


def matching(target: Target, states: Array) -> Array:
    """Whether each state matches one of the target's patterns as it stands."""
    model = target.model
    table, no_symmetries = pattern_table(model, target.patterns), symmetry_table(model, ())
    flags = [np.zeros(0, bool)]
    for batch in chunks(states, _STATES_PER_BATCH):
        cells, _ = cells_and_images(model, batch, no_symmetries)
        flags.append(np.zeros(len(batch), bool))
        masks = masks_of(model, batch)
        for penalties, pattern in zip(table, target.patterns, strict=True):
            fits = penalties[np.arange(model.pieces), cells].sum(axis=1) == 0
            flags[-1] |= fits & _masks_fit(model, masks, pattern)
    return np.concatenate(flags)


def masks_of(model: Model, states: Array) -> dict[int, Array]:
    """For each kind that varies in number, the bit mask of its cells in each state."""
    if model.is_wide:
        return masks_in(model, table_of(model).keys(states)) if model.varying else {}
    return {kind: states // model.radixes[kind] % (1 << model.cells) for kind in model.varying}


def _masks_fit(model: Model, masks: dict[int, Array], pattern: Pattern) -> Array:
    fixed = sum(bool(model.placements_by_kind[kind] & pattern.counted) for kind in model.kind_of)
    fits, total = np.array(True), np.array(fixed)
    for kind, held in masks.items():
        required, forbidden, counted = (
            (mask >> kind * model.cells) % (1 << model.cells) for mask in pattern[:3]
        )
        fits = fits & (held & (required | forbidden) == required)
        total = total + np.bitwise_count(held & counted).astype(np.int64)
    every: Array = fits & (total == pattern.total)
    return every


def texts_of(model: Model, cells: Array, masks: dict[int, Array] | None = None) -> list[str]:
    """The canonical text of each row of cells, with the `masks_of` any kinds that vary."""
    board = model.board
    if model.are_identical:
        return list(map(" ".join, np.array(board.labels, object)[cells].tolist()))
    drawings = np.tile(np.array([*"/".join(board.marks)]), (len(cells), 1))
    places = (np.array(board.squares) - 1) @ (stride := (board.cols + 1, 1))
    for kind, held in (masks or {}).items():
        state, cell = np.nonzero(held[:, None] >> np.arange(model.cells) & 1)
        drawings[state, places[cell]] = model.kinds[kind].marks
    marks = "".join(kind.marks for kind in model.kinds if not kind.varies)
    for anchors, kind, mark in zip(cells.T, model.kind_of, marks, strict=True):
        squares = places[anchors, None] + np.array(model.kinds[kind].shape) @ stride
        np.put_along_axis(drawings, squares, mark, axis=1)
    texts: list[str] = drawings.view(f"U{drawings.shape[1]}").ravel().tolist()
    return texts


def ids_of(model: Model, positions: Sequence[Cells] | Array) -> Array:
    """The state ids of rows of cells, in any order within each kind."""
    if model.varying:
        return np.array(list(map(model.encode, positions)), np.int64)
    cells = np.array(positions, np.intp).reshape(-1, model.pieces)
    for span in model.spans:
        cells[:, span].sort()
    if model.is_wide:
        return table_of(model).ids(keys_of(model, cells, {}))
    if not model.sums_weights:
        return np.array([model.encode(tuple(each)) for each in cells.tolist()], np.int64)
    states: Array = numbering_for(model).weights[np.arange(model.pieces), cells].sum(axis=1)
    return states


def _plain(states: Array) -> Array:
    """numba compiles a kernel anew for a strided or read-only array, so give it neither."""
    return np.require(states, np.int64, ["C", "W"])
