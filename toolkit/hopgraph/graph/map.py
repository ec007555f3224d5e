"""The work behind `StateGraph.map`: choose a view, gather what it shows, and draw it."""

from pathlib import Path

from hopgraph import pictures
from hopgraph.errors import InputError, require_choice
from hopgraph.graph import survey
from hopgraph.graph.map_report import MAP_COLOURS, MAP_VIEWS, Map
from hopgraph.notation.coordinates import count
from hopgraph.progress import Progress
from hopgraph.puzzle.goal import exact_positions
from hopgraph.puzzle.rules import GoalLike, PositionLike
from hopgraph.store import results
from hopgraph.store.reader import Store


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
        for position in exact_positions(found.goal) if ends[1] is not None else ():
            store.require_held(position)
        view = found.view if view == "auto" else view
        scores = survey.scores(store) if view == "layout" else {}
        sampling = results.details(store, "betweenness")
    by = by or "start"
    values = {"start": found.from_start, "goal": found.to_goal, **scores}.get(by)
    if values is None:
        raise InputError(f"{by} is not saved yet; run: hopgraph hubs {store.path} --by {by}")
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
            labels = {"start": "moves from the start", "goal": "moves to the goal"}
            labels |= {"betweenness": "estimated betweenness"} if sampling else {}
            measure, best = survey.hubs(scores, by if by in scores else None)
            hubs = map_views.Marked(
                f"{count(len(best), 'hub')} by {labels.get(measure, measure)}", best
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
