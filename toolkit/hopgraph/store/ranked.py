"""A region of a space that has a model. Ids are ranks, and the kernels make the rows on demand."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hopgraph.arrays import Array, locate, offsets_of
from hopgraph.errors import over_budget
from hopgraph.model.arrangements import arrangements, count
from hopgraph.model.model import Model
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import batches, cells_and_images, expand, fitting, masks_of, texts_of
from hopgraph.search.wave import Wave
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Goal
from hopgraph.store.rows import Region, TableRows

_NO_DEPTH = -1


class Ranked(Region):
    def __init__(
        self,
        puzzle: Puzzle,
        seeds: list[int],
        everything: bool,
        budget: Budget,
        spread: Callable[[Wave], int | None],
    ) -> None:
        self.rules, self.seeds, self._goal = puzzle.rules, seeds, puzzle.goal
        self._model = model = self.rules.require_model("a rank")
        if everything and (total := count(model)) > budget.max_states:
            raise over_budget(f"the whole puzzle has {total:,} states, so it", budget.max_states)
        wave = Wave(model, np.array(seeds, np.int64), budget, keep=True)
        self.radius = spread(wave)
        ids = np.concatenate(wave.layers)
        depths = np.repeat(np.arange(wave.depth + 1, dtype=np.int32), list(map(len, wave.layers)))
        self.ids = _every_state(model) if everything else np.sort(ids)
        self.depths = np.full(len(self.ids), _NO_DEPTH, np.int32)
        self.depths[locate(self.ids, ids)] = depths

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
        cells, images = cells_and_images(model, run)
        depths = self.depths[locate(self.ids, run)]

        states = np.empty((len(run), 6 + model.pieces), object)
        states[:, 0] = run
        states[:, 1] = texts_of(model, cells, masks_of(model, run))
        states[depths != _NO_DEPTH, 2] = depths[depths != _NO_DEPTH]
        states[:, 3], states[:, 4], states[:, 5] = degrees, rim, images.min(axis=0)
        states[:, 6:] = cells
        return TableRows(states, edges, int(rim.sum()))

    def lookups(self) -> dict[str, list[tuple[Any, ...]]]:
        return lookups(self._model, self._goal, self.ids)


def lookups(model: Model, goal: Goal | None, ids: Array) -> dict[str, list[tuple[Any, ...]]]:
    """The rows of the small tables, for a database that holds these states."""
    goals = ids[:0]
    if goal:
        goals = ids[fitting(goal.target, ids) if goal.listed is None else np.isin(ids, goal.listed)]
    return {
        "cells": [(cell, *square) for cell, square in enumerate(model.board.squares)],
        "hopgraph_move_kinds": list(enumerate(model.move_names)),
        "hopgraph_goals": list(zip(goals.tolist())),
    }


def _every_state(model: Model) -> Array:
    if model.are_identical:
        return np.arange(model.id_limit)
    return np.sort(np.fromiter(map(model.id_of, arrangements(model)), np.int64))
