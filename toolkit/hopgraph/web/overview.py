"""The overview's figures. For one that is slow and not saved, the reply names the command."""

from pathlib import Path
from typing import Any

from hopgraph import Distances, Hubs
from hopgraph.graph import saved
from hopgraph.store.catalogue import MEASURES
from hopgraph.web.parameters import FieldError, blaming, read_choice
from hopgraph.web.scenes import Json
from hopgraph.web.visit import Visit, cached
from hopgraph.wording import command_line
from hopgraph.writing import why_unwritable

_KINDS = ("pairs", "seeds", "goal")
_HUBS_SHOWN = 12


def distances(visit: Visit) -> Json:
    return _distances(visit, read_choice(visit, "kind", _KINDS))


def hubs(visit: Visit) -> Json:
    return _hubs(visit, read_choice(visit, "by", MEASURES))


@cached(most=len(_KINDS))
def _distances(visit: Visit, kind: str) -> Json:
    if kind == "pairs":
        report = saved.pair_distances(visit.file)
        return _shown(report) if report else _not_saved(visit.file, "distances", "--all-pairs")
    if kind == "goal":
        with blaming("kind"):
            return _shown(visit.graph.distances(to=visit.puzzle.read_goal()))
    if not visit.info.seeds:
        raise FieldError("kind", "the database has no seeds to measure from")
    return _shown(visit.graph.distances())


@cached(most=len(MEASURES))
def _hubs(visit: Visit, by: Any) -> Json:
    if by != "degree":
        report = saved.ranking(visit.file, by, _HUBS_SHOWN)
        return _shown(report) if report else _not_saved(visit.file, "hubs", "--by", by)
    if visit.info.states <= visit.budgets.overview_states:
        return _shown(visit.graph.hubs(by, top=_HUBS_SHOWN))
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
