"""A region of a space that has a model. The kernels make its rows on demand.

Ids are ranks. For wide states they are row numbers, so the model's registry is renumbered to match.
"""

import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from hopgraph.arrays import Array, locate, offsets_of
from hopgraph.errors import over_budget
from hopgraph.kernels.key_table import table_of
from hopgraph.kernels.tables import symmetry_table
from hopgraph.model.arrangements import arrangements, count
from hopgraph.model.model import Model
from hopgraph.model.target import Target
from hopgraph.search.apart import Apart
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import batches, cells_and_images, expand, fitting, masks_of, texts_of
from hopgraph.search.wave import Wave
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Goal, Position
from hopgraph.store.listed import numbered
from hopgraph.store.rows import Region, TableRows

_NO_DEPTH = -1


class Ranked(Region):
    def __init__(
        self,
        puzzle: Puzzle,
        seeds: list[Position],
        everything: bool,
        budget: Budget,
        spread: Callable[[Wave], int | None],
        known: Mapping[str, int],
    ) -> None:
        self.rules, self._goal = puzzle.rules, puzzle.goal
        apart = Apart(self.rules.require_model("a rank"), budget, with_symmetries=True)
        self._model = model = apart.model
        if everything and (total := count(model)) > budget.max_states:
            raise over_budget(f"the whole puzzle has {total:,} states, so it", budget.max_states)
        first = sorted(map(model.id_of, sorted(model.placements(each.state) for each in seeds)))
        wave = Wave(model, np.array(first, np.int64), budget, keep=True)
        self.radius = spread(wave)
        ids = np.concatenate(wave.layers)
        depths = np.repeat(np.arange(wave.depth + 1, dtype=np.int32), list(map(len, wave.layers)))
        self.ids = _every_state(model) if everything else np.sort(ids)
        self.depths = np.full(len(self.ids), _NO_DEPTH, np.int32)
        self.depths[locate(self.ids, ids)] = depths
        if model.is_wide:
            weakref.finalize(self, model.registry.clear)
            by_row = np.argsort(numbered(self._texts(), known)) if known else slice(None)
            table_of(model).freeze(self.ids[by_row])
            self.ids, self.depths = np.arange(len(self.ids)), self.depths[by_row]
        self.seeds = self.ids[self.depths == 0].tolist()

    def _texts(self) -> list[str]:
        model = self._model
        alone = symmetry_table(model, ())
        return [
            text
            for run in self.runs()
            for text in texts_of(
                model, cells_and_images(model, run, alone)[0], masks_of(model, run)
            )
        ]

    def runs(self) -> list[Array]:
        return list(batches(self._model, self.ids))

    def rows(self, run: Array) -> TableRows:
        model = self._model
        degrees, edges = expand(model, run)
        rim = np.zeros(len(run), np.int64)
        if len(self.ids) < model.id_limit:
            held = locate(self.ids, edges[:, 1]) >= 0
            rim[np.diff(offsets_of(~held)[offsets_of(degrees)]) > 0] = 1
            edges = edges[held]
        if model.generators:  # no one piece makes such a move
            edges = edges.astype(object)
            edges[:, 2:4] = None
        cells, images = cells_and_images(model, run)
        depths = self.depths[locate(self.ids, run)]

        states = np.empty((len(run), 6 + model.pieces), object)
        states[:, 0] = run
        states[:, 1] = texts_of(model, cells, masks_of(model, run))
        states[depths != _NO_DEPTH, 2] = depths[depths != _NO_DEPTH]
        states[:, 3], states[:, 4], states[:, 5] = degrees, rim, images.min(axis=0)
        states[:, 6:] = cells
        return TableRows(states, edges, int(rim.sum()))

    def further_rows(self) -> Iterator[Array]:
        return other_kinds(self._model, self.ids)

    def lookups(self) -> dict[str, list[tuple[Any, ...]]]:
        return lookups(self._model, self._goal, self.ids)


def lookups(model: Model, goal: Goal | None, ids: Array) -> dict[str, list[tuple[Any, ...]]]:
    """The rows of the small tables, for a database that holds these states."""
    goals = ids[:0]
    if goal:
        target = goal.target if goal.target.model is model else Target(model, goal.target.patterns)
        goals = ids[fitting(target, ids) if target.listed is None else np.isin(ids, target.listed)]
    return {
        "cells": [(cell, *square) for cell, square in enumerate(model.board.squares)],
        "hopgraph_move_kinds": list(enumerate(model.move_names)),
        "hopgraph_goals": list(zip(goals.tolist())),
    }


def other_kinds(model: Model, ids: Array) -> Iterator[Array]:
    """Runs of (source, target, kind) for the moves whose edge is named after another kind."""
    apart = model.coinciding_kinds()

    def held(moves: Array) -> Array:
        return moves.compress(locate(ids, moves[:, 1]) >= 0, axis=0)

    def keys(run: Array, moves: Array) -> Array:
        return run.searchsorted(moves[:, 0]) * len(ids) + ids.searchsorted(moves[:, 1])

    for run in batches(model, ids) if apart else ():
        degrees, edges = expand(model, run)
        if (degrees == len(model.generators)).all():  # each permutation has a result of its own
            continue
        edges = held(edges)
        edge_keys = keys(run, edges)
        for kind, alone in apart.items():
            moves = held(expand(alone, run)[1])
            ends = moves[edges[edge_keys.searchsorted(keys(run, moves)), 4] != kind, :2]
            yield np.column_stack((ends, np.full(len(ends), kind)))


def _every_state(model: Model) -> Array:
    if model.are_identical or (model.generators and not model.is_wide):  # every id is a position
        return np.arange(model.id_limit)
    return np.sort(np.fromiter(map(model.id_of, arrangements(model)), np.int64))
