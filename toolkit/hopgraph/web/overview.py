"""The overview's figures. For one that is slow and not saved, the reply names the command."""

from pathlib import Path
from typing import Any

from hopgraph import Distances, Hubs
from hopgraph.errors import require_choice
from hopgraph.graph import saved
from hopgraph.store.catalogue import MEASURES
from hopgraph.store.reader import puzzle_in
from hopgraph.web.cache import Cache
from hopgraph.web.parameters import Arguments, FieldError, blaming
from hopgraph.web.scenes import Json
from hopgraph.web.visit import Visit
from hopgraph.wording import command_line
from hopgraph.writing import why_unwritable

_KINDS = ("seeds", "pairs", "goal")
_GALLERY = 12


class Overview:
    """Reads each figure once, and keeps it until the file changes."""

    def __init__(self) -> None:
        self._figures = Cache[Json](len(_KINDS) + len(MEASURES))

    def distances(self, visit: Visit, arguments: Arguments) -> Json:
        kind = arguments.get("kind", "pairs")
        _require("kind", kind, _KINDS)
        return self._figures.get(visit, kind, lambda: _distances(visit, kind))

    def hubs(self, visit: Visit, arguments: Arguments) -> Json:
        by = arguments.get("by", "degree")
        _require("by", by, MEASURES)
        return self._figures.get(visit, by, lambda: _hubs(visit, by))


def _distances(visit: Visit, kind: str) -> Json:
    if kind == "pairs":
        report = saved.pair_distances(visit.file)
        return _shown(report) if report else _not_saved(visit.file, "distances", "--all-pairs")
    if kind == "goal":
        with blaming("kind"):
            return _shown(visit.graph.distances(to=puzzle_in(visit.info).read_goal()))
    if not visit.info.seeds:
        raise FieldError("kind", "the database has no seeds to measure from")
    return _shown(visit.graph.distances())


def _hubs(visit: Visit, by: Any) -> Json:
    if by != "degree":
        report = saved.ranking(visit.file, by, _GALLERY)
        return _shown(report) if report else _not_saved(visit.file, "hubs", "--by", by)
    if visit.info.states <= visit.budgets.overview_states:
        return _shown(visit.graph.hubs(by, top=_GALLERY))
    reason = (
        f"The explorer ranks at most {visit.budgets.overview_states:,} states by degree, and that "
        "ranking is never saved. This prints it in a terminal:"
    )
    return _missing(reason, visit.file, "hubs", "--by", by)


def _shown(report: Distances | Hubs) -> Json:
    return {"available": True, "title": report.title, **report.to_dict()}


def _not_saved(file: Path, *command: str) -> Json:
    if not why_unwritable(file.resolve()):
        return _missing("No result is saved in the database. This computes it:", file, *command)
    reason = "No result is saved, and the database is read-only. This prints it in a terminal:"
    return _missing(reason, file, *command)


def _missing(reason: str, file: Path, command: str, *flags: str) -> Json:
    """The path is absolute, so that the command works from any folder."""
    words = ["hopgraph", command, str(file).encode(errors="replace").decode(), *flags]
    return {"available": False, "reason": reason, "command": command_line(words)}


def _require(field: str, value: str, choices: tuple[str, ...]) -> None:
    with blaming(field):
        require_choice(field, value, choices)
