"""A region whose states have no rank. Their ids are row numbers, and their edges are in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from hopgraph.arrays import Adjacency, Array, chunks, offsets_of
from hopgraph.errors import InputError
from hopgraph.search.plain_wave import PlainWave
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Space
from hopgraph.store.rows import Region, TableRows

_EDGES_PER_RUN = 1 << 17


@dataclass
class Listed(Region):
    """`texts`, `degrees` and `depths` have an entry for each state, in order of id."""

    rules: Space
    texts: Array  # of objects
    graph: Adjacency
    degrees: Array  # counting the moves to states that are not held
    depths: Array  # -1 where no seed reaches
    further: Iterable[Array]
    given_columns: Sequence[str] | None = None
    kinds: Array | None = None  # for each edge, an index into `move_names`
    move_names: Sequence[str] = ()
    goals: Sequence[int] = ()
    seeds: list[int] = field(default_factory=list)
    radius: int | None = None

    def __post_init__(self) -> None:
        self.ids = np.arange(len(self.texts))

    @classmethod
    def of_wave(
        cls, puzzle: Puzzle, wave: PlainWave, radius: int | None, known: Mapping[str, int]
    ) -> "Listed":
        """Several moves to one state are one edge, with the first name. A loop is no edge."""
        space = puzzle.rules
        wave.close()
        texts, size = space.texts_of(wave.reached), wave.held
        _require_distinct(texts, wave)
        ids = numbered(texts, known)
        by_id = np.argsort(ids)

        names = {name: number for number, name in enumerate(dict.fromkeys(wave.names))}
        for name in names:
            if not isinstance(name, str):
                raise InputError(f"a move is named {name!r:.80}; a name must be text")
        sources, targets = ids.repeat(wave.sizes), np.array(wave.targets)
        targets = np.where(targets < 0, size + ~targets, ids[targets.clip(0)])
        of_move = np.fromiter(map(names.__getitem__, wave.names), np.int64)
        keys, first, pair = np.unique(
            sources << 32 | targets, return_index=True, return_inverse=True
        )
        has_other_name = (of_move != of_move[first][pair]) & (sources != targets) & (targets < size)
        others = np.column_stack([each[has_other_name] for each in (sources, targets, of_move)])
        sources, targets = keys >> 32, keys & 0xFFFFFFFF
        degrees = np.bincount(sources[sources != targets], minlength=size)
        is_edge = (sources != targets) & (targets < size)
        sources, targets = sources[is_edge], targets[is_edge]
        graph = Adjacency(
            offsets_of(np.bincount(sources, minlength=size)), targets.astype(np.uint32)
        )

        if undo := space.backward():  # it raises for a move that cannot be undone
            one_way = np.setdiff1d(keys[is_edge], targets << 32 | sources, assume_unique=True)
            list(undo(wave.reached[by_id[key >> 32]] for key in one_way[:1].tolist()))
        for number in by_id[degrees > graph.degrees].tolist():
            space.id_of(wave.reached[number])  # a search past the rim will ask for these by text
        goals = (
            compress(ids.tolist(), map(puzzle.goal.matches, wave.reached)) if puzzle.goal else ()
        )
        return cls(
            space,
            np.array(texts, object)[by_id],
            graph,
            degrees,
            depths=np.arange(wave.depth + 1).repeat(np.diff(wave.ends))[by_id],
            further=[np.unique(others, axis=0)],
            kinds=of_move[first[is_edge]],
            move_names=list(names),
            goals=sorted(goals),
            seeds=sorted(ids[: wave.ends[1]].tolist()),
            radius=radius,
        )

    def runs(self) -> list[Array]:
        per_state = len(self.graph.targets) // len(self.ids) + 1
        return list(chunks(self.ids, _EDGES_PER_RUN // per_state + 1))

    def rows(self, run: Array) -> TableRows:
        part = self.graph.rows(run)
        stored = part.degrees
        edges = [run.repeat(stored), part.targets]
        if self.kinds is not None:  # one for each target, so the same offsets select them
            edges.append(self.graph._replace(targets=self.kinds).rows(run).targets)
        depths, rim = self.depths[run], self.degrees[run] > stored
        states = np.empty((len(run), 5), object)
        states[:, 0], states[:, 1], states[:, 3] = run, self.texts[run], self.degrees[run]
        states[depths >= 0, 2], states[:, 4] = depths[depths >= 0], rim.astype(int)
        return TableRows(states, np.column_stack(edges), int(rim.sum()))

    def further_rows(self) -> Iterable[Array]:
        return self.further

    @property
    def columns(self) -> dict[str, list[str]]:
        edges = ["source", "target", *["move_kind"] * (self.kinds is not None)]
        return {"states": ["id", "position", "depth", "degree", "rim"], "edges": edges}

    def lookups(self) -> dict[str, list[tuple[Any, ...]]]:
        names = list(enumerate(self.move_names))
        return {"cells": [], "hopgraph_move_kinds": names, "hopgraph_goals": list(zip(self.goals))}


def numbered(texts: list[str], known: Mapping[str, int]) -> Array:
    """Each state's id: the one that it has, or else the lowest that is free."""
    if not known:
        return np.arange(len(texts))
    ids = np.array([known.get(text, -1) for text in texts])
    is_new = (ids < 0) | (ids >= len(ids))
    ids[is_new] = np.setdiff1d(np.arange(len(ids)), ids[~is_new])
    return ids


def _require_distinct(texts: list[str], wave: PlainWave) -> None:
    if len(set(texts)) < len(texts):
        first: dict[str, Any] = {}
        for text, state in zip(texts, wave.reached, strict=True):
            if first.setdefault(text, state) is not state:
                raise InputError(
                    f"the states {first[text]!r:.80} and {state!r:.80} would both be written {text}"
                )
