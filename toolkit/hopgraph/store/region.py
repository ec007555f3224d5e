"""Which states a database should hold, and the rows that describe them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hopgraph.arrays import Array, locate, offsets_of
from hopgraph.errors import BudgetError, over_budget
from hopgraph.model.arrangements import arrangements
from hopgraph.progress import Progress
from hopgraph.puzzle.goal import target_of
from hopgraph.puzzle.puzzle import Puzzle
from hopgraph.puzzle.rules import Rules, model_of
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import batches, cells_and_images, expand, fitting, masks_of, texts_of
from hopgraph.search.wave import Wave
from hopgraph.store.extent import NO_RADIUS

_NO_DEPTH = -1


def radius_within(rules: Rules, seeds: list[int], most: int, progress: Progress) -> int:
    """The greatest radius that holds at most so many states, or NO_RADIUS if all in reach fit."""
    budget = Budget(max(most, len(seeds)))
    wave = Wave(model_of(rules), np.array(seeds, np.int64), budget, keep=True)
    with suppress(BudgetError):
        while wave.advance():
            progress("Counting states", wave.held, None)
        return NO_RADIUS
    return wave.depth


class TableRows(NamedTuple):
    """The rows of `states` and `edges` for a run of states, in key order."""

    states: Array
    edges: Array
    rim: int


@dataclass(frozen=True)
class Region:
    rules: Rules
    ids: Array  # ascending
    depths: Array

    @classmethod
    def around(
        cls, rules: Rules, seeds: list[int], radius: int | None, max_states: int, progress: Progress
    ) -> "Region":
        """The states within `radius` moves of a seed, or with None every state of the puzzle."""
        if radius is None and rules.states > max_states:
            raise over_budget(f"the whole puzzle has {rules.states:,} states, so it", max_states)
        wave = Wave(
            model_of(rules), np.array(seeds, np.int64), Budget(max_states, "the region"), keep=True
        )
        while seeds and wave.depth != radius and wave.advance():
            progress("Finding states", wave.held, None)
        ids = np.concatenate(wave.layers)
        depths = np.repeat(np.arange(wave.depth + 1, dtype=np.int32), list(map(len, wave.layers)))
        if radius is None:
            every = _every_state(rules)
            all_depths = np.full(len(every), _NO_DEPTH, np.int32)
            all_depths[locate(every, ids)] = depths
            return cls(rules, every, all_depths)
        order = np.argsort(ids)
        return cls(rules, ids[order], depths[order])

    def runs(self) -> list[Array]:
        """The ids in runs that are a good size for `rows`."""
        return list(batches(model_of(self.rules), self.ids))

    def rows(self, run: Array) -> TableRows:
        model = model_of(self.rules)
        degrees, edges = expand(model, run)
        rim = np.zeros(len(run), np.int64)
        if len(self.ids) < model.id_limit:
            held = locate(self.ids, edges[:, 1]) >= 0
            rim[np.diff(offsets_of(~held)[offsets_of(degrees)]) > 0] = 1
            edges = edges[held]
        cells, images = cells_and_images(model, run)
        depths = self.depths[locate(self.ids, run)]

        states = np.empty((len(run), 6 + self.rules.pieces), object)
        states[:, 0] = run
        states[:, 1] = texts_of(model, cells, masks_of(model, run))
        states[depths != _NO_DEPTH, 2] = depths[depths != _NO_DEPTH]
        states[:, 3], states[:, 4], states[:, 5] = degrees, rim, images.min(axis=0)
        states[:, 6:] = cells
        return TableRows(states, edges, int(rim.sum()))

    def estimated_bytes(self) -> int:
        """About how much disk the build takes, from a sample of its rows."""
        sample = self.ids[:: len(self.ids) // 500 + 1]
        states, edges, _ = self.rows(sample)
        per_id = (int(self.ids[-1]).bit_length() + 8) // 8
        per_edge = (2 * per_id + 14) * (2 if model_of(self.rules).directed else 1)  # its index
        # The states are on disk twice for a while: see the writer's annex.
        size = len(edges) * per_edge + 2 * sum(
            2 * (len(position) + self.rules.pieces) + 3 * per_id + 24 for position in states[:, 1]
        )
        return size * len(self.ids) // len(sample)


def lookups(rules: Rules, puzzle: Puzzle | None, ids: Array) -> dict[str, list[tuple[Any, ...]]]:
    """The rows of the small tables, for a database that holds these states."""
    goals = ids[:0]
    if puzzle and puzzle.goal:
        target = target_of(puzzle.goal)
        is_goal = fitting(target, ids) if target.listed is None else np.isin(ids, target.listed)
        goals = ids[is_goal]
    return {
        "cells": [(cell, *square) for cell, square in enumerate(rules.board.squares)],
        "hopgraph_move_kinds": list(enumerate(model_of(rules).move_names)),
        "hopgraph_goals": list(zip(goals.tolist())),
    }


def _every_state(rules: Rules) -> Array:
    model = model_of(rules)
    if model.are_identical:
        return np.arange(model.id_limit)
    ids = map(model.encode, map(model.cells_of, arrangements(model)))
    return np.sort(np.fromiter(ids, np.int64, rules.states))
