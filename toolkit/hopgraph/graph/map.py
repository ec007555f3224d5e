"""The work behind `StateGraph.map`: choose a view, gather what it shows, and draw it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopgraph import pictures
from hopgraph.errors import InputError, require_choice
from hopgraph.progress import Progress
from hopgraph.space.space import Goal, GoalLike, Position, PositionLike
from hopgraph.store import results
from hopgraph.store.catalogue import MEASURES
from hopgraph.store.reader import Store
from hopgraph.wording import command_line, plural

if TYPE_CHECKING:
    from hopgraph.arrays import Array

MAP_VIEWS = ("auto", "layout", "distances")
MAP_COLOURS = ("start", "goal", *MEASURES)


@dataclass(frozen=True)
class Map:
    """What a map shows. `moves` is the length of a shortest stored path, and `band` is the
    number of states that lie on any such path.

    The arrays line up with `ids`, and a distance is -1 where there is no path. Only the layout view
    has `places`: a row of (x, y) for each state, from 0 to 65,535, with y downwards.
    """

    file: Path | None
    view: str
    scope: str
    states: int
    edges: int
    start: Position
    goal: Goal
    moves: int | None
    band: int
    ids: Array = field(repr=False, compare=False)
    from_start: Array = field(repr=False, compare=False)
    to_goal: Array = field(repr=False, compare=False)
    places: Array | None = field(repr=False, compare=False)
    why_unsaved: str | None = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        figures = "view", "scope", "states", "edges", "moves", "band"
        texts = {"file": self.file and str(self.file), "start": str(self.start)}
        return texts | {"goal": str(self.goal)} | {name: getattr(self, name) for name in figures}


def draw(
    store: Store,
    file: Path | None,
    ends: tuple[PositionLike | None, GoalLike | None],
    view: str,
    by: str | None,
    random_seed: int | None,
    recompute: bool,
    progress: Progress,
) -> Map:
    from hopgraph.graph import survey  # which loads numba, as `hopgraph --help` must not

    require_choice("view", view, MAP_VIEWS)
    require_choice("by", by or "start", MAP_COLOURS)
    pictures.check(file)
    if by or random_seed is not None or recompute:
        if view == "distances":
            raise InputError("`by`, `random_seed` and `recompute` go with the layout `view`")
        view = "layout"
    progress("Loading the graph", 0, None)
    with store.snapshot():
        found = survey.survey(store, *ends)
        if ends[1] is not None and not found.goal.ends_freely:
            for position in found.goal.positions:
                store.require_held(position)
        view = found.view if view == "auto" else view
        scores = survey.scores(store) if view == "layout" else {}
        sampling = results.details(store, "betweenness")
    by = by or "start"
    values = {"start": found.from_start, "goal": found.to_goal, **scores}.get(by)
    if values is None:
        command = command_line(["hopgraph", "hubs", str(store.path), "--by", by])
        raise InputError(f"{by} is not saved yet; run: {command}")
    layout = None
    if view == "layout":
        layout = survey.layout(store, random_seed, recompute=recompute, progress=progress)
        with store.snapshot():
            edges = survey.edges(store)
            if store.info != found.info:
                raise InputError(f"{store.path} was rebuilt in the meantime; ask again")
    if file:
        from hopgraph.pictures import map_views

        progress("Drawing", 0, None)
        if layout:
            labels = {"start": "moves from the start", "goal": f"moves to the {found.goal_name}"}
            labels |= {"betweenness": "estimated betweenness"} if sampling else {}
            measure, best = survey.hubs(store, scores, by if by in scores else None)
            hubs = map_views.Marked(
                f"{plural(len(best), 'hub')} by {labels.get(measure, measure)}", best, by in scores
            )
            shading = map_views.Shading(labels.get(by, by), values)
            map_views.layout(found, layout.places, edges, shading, hubs, file)
        else:
            map_views.distances(found, file)
    return Map(
        file=file,
        view=view,
        scope=found.info.scope,
        states=found.info.states,
        edges=found.info.edges,
        start=found.start,
        goal=found.goal,
        moves=found.moves,
        band=int(found.band.sum()),
        ids=found.ids,
        from_start=found.from_start,
        to_goal=found.to_goal,
        places=layout.places if layout else None,
        why_unsaved=layout.why_unsaved if layout else None,
    )
