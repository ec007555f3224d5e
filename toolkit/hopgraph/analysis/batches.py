"""Running a long analysis as batches: on threads or on a cluster, resumable after a kill."""

import hashlib
import time
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Array, Digraph
from hopgraph.errors import HopgraphError
from hopgraph.progress import Progress, silent
from hopgraph.threads import Pool
from hopgraph.writing import clear_parts, replacing

_SECONDS_BETWEEN_CHECKPOINTS = 2.0

Totals = dict[str, Array]
"""A batch's results by name. Checkpoints store these names, so they must not change."""

Task = Callable[[Digraph, Twins, Array, Array], Totals]
"""Called with the graph, its twins, a batch of sources, and `Pool.stop`, which it should poll."""


@dataclass(frozen=True)
class Runner:
    """Where batches run, and where their running totals are kept safe."""

    jobs: int | None = None
    scheduler: str | None = None
    checkpoint: Path | None = None
    progress: Progress = silent

    def run(
        self,
        stage: str,
        task: Task,
        graph: Digraph,
        twins: Twins,
        batches: Sequence[Array],
        *,
        maxima: Collection[str] = (),
    ) -> Totals:
        """Add up the batches' results, or keep the greatest of those that `maxima` names."""
        fingerprint = _fingerprint(stage, *graph.forward, twins.class_of, *batches)
        totals, done = self._resume(fingerprint) or ({}, np.zeros(len(batches), bool))
        todo = {index: batch for index, batch in enumerate(batches) if not done[index]}
        self.progress(stage, int(done.sum()), len(done))
        saved_at = time.monotonic()
        with closing(self._results(task, graph, twins, todo.values())) as results:
            for index, result in zip(todo, results, strict=True):
                for name, new in result.items():
                    combine = np.maximum if name in maxima else np.add
                    totals[name] = _merge(combine, totals.get(name), new)
                done[index] = True
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                    self._save(fingerprint=fingerprint, done=done, **totals)
                    saved_at = time.monotonic()
                self.progress(stage, int(done.sum()), len(done))
        return totals

    def forget(self) -> None:
        """Remove the checkpoint, once the result is safe elsewhere."""
        if self.checkpoint:
            clear_parts(self.checkpoint)
            with suppress(OSError):
                self.checkpoint.unlink()

    def _results(
        self, task: Task, graph: Digraph, twins: Twins, batches: Collection[Array]
    ) -> Generator[Totals]:
        if self.scheduler:
            from hopgraph.analysis.cluster import on_cluster

            arrays = [*twins, *graph.forward, *(graph.backward if graph.directed else ())]
            work, advice = partial(_run_remotely, task), "; run again to resume"
            yield from on_cluster(self.scheduler, work, arrays, batches, advice=advice)
        else:
            with Pool(self.jobs) as pool:
                yield from pool.map(lambda batch: task(graph, twins, batch, pool.stop), batches)

    def _resume(self, fingerprint: Array) -> tuple[Totals, Array] | None:
        if self.checkpoint:
            unreadable = suppress(OSError, ValueError, KeyError, EOFError, BadZipFile)
            with unreadable, self.checkpoint.open("rb") as file:
                saved = dict(np.load(file))
                if np.array_equal(saved.pop("fingerprint"), fingerprint):
                    return saved, saved.pop("done")
        return None

    def _save(self, **arrays: Any) -> None:
        if self.checkpoint:
            # The work goes on where there is no room for a checkpoint.
            with suppress(HopgraphError), replacing(self.checkpoint) as file:
                np.savez(file.buffer, **arrays)


def _run_remotely(task: Task, batch: Array, stop: Array, *arrays: Array) -> Totals:
    twins, forward = Twins(*arrays[:3]), Adjacency(*arrays[3:5])
    graph = Digraph(forward, Adjacency(*arrays[5:]) if arrays[5:] else forward)
    return task(graph, twins, batch, stop)


def _merge(combine: np.ufunc, total: Array | None, new: Array) -> Array:
    if total is None:
        return new
    size = max(len(total), len(new))
    merged: Array = combine(*(np.pad(part, (0, size - len(part))) for part in (total, new)))
    return merged


def _fingerprint(stage: str, *arrays: Array) -> Array:
    """A hash of the work, so that a checkpoint of another graph or sample is not resumed."""
    digest = hashlib.sha256(stage.encode())
    for array in arrays:
        digest.update(len(array).to_bytes(8))
        digest.update(np.ascontiguousarray(array).data)
    return np.frombuffer(digest.digest(), np.uint8)
