"""The overview's figures: what is saved or cheap, and otherwise the command that makes them."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hopgraph.errors import InputError, require_choice
from hopgraph.graph.reports import MEASURES, Distances, Hubs
from hopgraph.graph.state_graph import StateGraph
from hopgraph.store import files, results
from hopgraph.store.reader import Store
from hopgraph.web.answers import FieldError, Json
from hopgraph.web.lanes import Budgets, Lane

KINDS = ("seeds", "pairs")
_GALLERY = 12


class _NotSaved(Exception):
    """The figures would have to be computed."""


def _refuse(*progress: object) -> None:
    """An analysis reports progress before it computes, as when its saved rows were deleted."""
    raise _NotSaved


class Overview:
    """Reads each figure once, and keeps it until the file changes."""

    def __init__(self, path: Path, lane: Lane, budgets: Budgets) -> None:
        self._file, self._lane, self._budgets = path.absolute(), lane, budgets
        typed = str(path).encode(errors="replace").decode()
        self._argument = shlex.quote(f"./{typed}" if typed.startswith("-") else typed)
        self._kept: dict[str, tuple[object, Json]] = {}

    async def distances(self, kind: str) -> Json:
        _require("kind", kind, KINDS)
        flag = " --all-pairs" if kind == "pairs" else ""
        return await self._figure(kind, self._distances, f"distances {self._argument}{flag}")

    async def hubs(self, by: str) -> Json:
        _require("by", by, MEASURES)
        return await self._figure(by, self._hubs, f"hubs {self._argument} --by {by}")

    async def _figure(
        self, name: str, read: Callable[[StateGraph, str], Distances | Hubs], command: str
    ) -> Json:
        def work(_: object) -> Json:
            if kept := self._current(name):  # a request ahead in the queue asked the same
                return kept
            stamp = self._stamp()
            try:
                # A handle of its own, so that the arrays it loads are freed afterwards.
                with StateGraph.open(self._file) as graph:
                    report = read(graph, name)
                figure = {"available": True, "title": report.title, **report.to_dict()}
            except _NotSaved:
                figure = {"available": False, "command": f"hopgraph {command}"}
            self._kept[name] = stamp, figure
            return figure

        return self._current(name) or await self._lane.run(work)

    def _distances(self, graph: StateGraph, kind: str) -> Distances:
        if kind == "seeds":
            if not graph.info().seeds:
                raise FieldError("kind", "the database has no seeds to measure from")
            return graph.distances()
        try:
            return graph.distances(all_pairs=True, **self._saved("all_pairs"))
        except _NotSaved:
            return graph.distances(all_pairs=True, **self._saved("sampled_pairs"))

    def _hubs(self, graph: StateGraph, by: Any) -> Hubs:
        if by != "degree":
            analysis = by if by in ("betweenness", "pagerank") else "all_pairs"
            return graph.hubs(by, top=_GALLERY, **self._saved(analysis))
        if graph.info().states > self._budgets.overview_states:
            raise _NotSaved
        return graph.hubs(by, top=_GALLERY)

    def _saved(self, analysis: str) -> dict[str, Any]:
        """The arguments that read a saved analysis back, and that cannot start a new one."""
        store = Store(self._file)
        try:
            with store.snapshot():
                details = results.details(store, analysis)
        finally:
            store.close()
        if details is None:
            raise _NotSaved
        sampling: Json = {key: details[key] for key in ("sample", "random_seed") if key in details}
        return {**sampling, "progress": _refuse}

    def _current(self, name: str) -> Json | None:
        stamp, figure = self._kept.get(name, (None, None))
        return figure if stamp == self._stamp() else None

    def _stamp(self) -> object:
        identity, status = files.identity(self._file), self._file.stat()
        return identity, status.st_mtime_ns, status.st_size


def _require(field: str, value: str, choices: tuple[str, ...]) -> None:
    try:
        require_choice(field, value, choices)
    except InputError as error:
        raise FieldError(field, error) from None
