"""What the map page is drawn from. Every distance here is by stored edges.

A state is named by its id, as text. The arrays go as raw little-endian numbers, in order of id.
"""

from dataclasses import replace

import numpy as np

from hopgraph import Goal, InputError, Position
from hopgraph.arrays import Array, locate
from hopgraph.errors import within_memory
from hopgraph.graph import survey as graph_map
from hopgraph.graph.survey import Survey
from hopgraph.space.space import GoalLike, PositionLike
from hopgraph.store.reader import Store
from hopgraph.web import answers, scenes
from hopgraph.web.parameters import (
    blaming,
    goal_text,
    read_choice,
    read_goal,
    read_number,
    read_position,
)
from hopgraph.web.scenes import Json
from hopgraph.web.visit import Visit, cached

_BOARDS_AT_ONCE = 24
OF_SURVEY = "from_start", "to_goal", "lost"


def summary(visit: Visit) -> Json:
    scores = {} if graph_map.why_no_layout(visit.info) else _saved_scores(visit)
    return summary_of(visit.store, _survey(visit), scores)


def array(visit: Visit) -> bytes:
    """`ids` as int64, `edges` as uint32 pairs, `places` as float32 pairs, others as float32."""
    if cause := graph_map.why_no_layout(visit.info):
        raise InputError(cause)
    name = visit.arguments.get("name", "ids")
    if name == "ids":
        return _survey(visit).ids.astype("<i8").tobytes()
    if name == "edges":
        return graph_map.edges(visit.store).astype("<u4").tobytes()
    if name == "places":
        values = _places(visit)
    elif name in OF_SURVEY:
        values = getattr(_survey(visit), name)
    else:
        scores = _saved_scores(visit)
        values = scores[read_choice(visit, "name", ("ids", "edges", "places", *OF_SURVEY, *scores))]
    return values.astype("<f4").tobytes()


def cell(visit: Visit) -> Json:
    """A page of the states in a cell of the distances view. No `to_goal` means no path."""
    found = _survey(visit)
    to_goal = read_number(visit, "to_goal") if "to_goal" in visit.arguments else -1
    vertices = found.cell(read_number(visit, "from_start"), to_goal)
    shown = vertices[read_number(visit, "offset") :][:_BOARDS_AT_ONCE]
    states = map(visit.info.rules.from_id, found.ids[shown].tolist())
    return {"count": len(vertices), "states": list(map(answers.state_keys, states))}


def position(visit: Visit) -> Json:
    """A position, its moves and its distances.

    `onward` is the closer neighbour of least id, so that it follows the path that is drawn.
    """
    found = _survey(visit)
    here = read_position(visit)
    from_start, to_goal, is_lost = _distances_of(found, here)
    marks = _marks(found, here)
    goal = visit.puzzle.goal_for(visit.arguments.get("start"), visit.arguments.get("goal"))
    return {
        **answers.position(visit),
        "from_start": from_start,
        "to_goal": to_goal,
        "lost": is_lost,
        "solved": bool(goal and visit.puzzle.read_goal(goal).arrival(here)),
        "marks": marks,
        "onward": next((result for result in marks if marks[result] == "closer"), None),
    }


def marks(visit: Visit) -> Json:
    """As `answers.marks`, which searches from each move's result.

    Those searches are slow without kernels, and a vertex may have thousands of neighbours. So
    if such a graph is held whole, one search back from the goal marks them all.
    """
    info, here, goal = visit.info, read_position(visit), read_goal(visit)
    with visit.store.snapshot():
        is_closed = not (info.rules.model or info.rim) and visit.store.holds(here.id)
    if not is_closed:
        return answers.marks(visit)
    found = _survey_from(visit, None, visit.argument("goal"))
    ends = {"position": str(here), "goal": goal_text(info, goal)}
    return {**ends, "distance": _distances_of(found, here)[1], "marks": _marks(found, here)}


def _survey(visit: Visit) -> Survey:
    return _survey_from(visit, visit.arguments.get("start"), visit.arguments.get("goal"))


@cached(most=4)
def _survey_from(visit: Visit, start: str | None, goal: str | None) -> Survey:
    target = None if goal is None else read_goal(visit)
    with within_memory("the map", budgeted=False), blaming("start"):
        return surveyed(visit.store, start, target)


@cached(most=1)
def _saved_scores(visit: Visit) -> dict[str, Array]:
    return graph_map.scores(visit.store)


def surveyed(store: Store, start: PositionLike | None, goal: GoalLike | None) -> Survey:
    """A survey. If no stored path leads to the puzzle's own goal, it is to a farthest state."""
    found = graph_map.survey(store, start, goal)
    # A directed graph keeps its goal, as few states would have a path to another.
    if goal is not None or found.moves is not None or found.info.directed:
        return found
    farthest = found.info.rules.from_id(found.ids.item(found.from_start.argmax()))
    return replace(graph_map.survey(store, start, farthest), goal_is_farthest=True)


def summary_of(store: Store, found: Survey, scores: dict[str, Array]) -> Json:
    """The start and the goal, the distances view's counts, and the layout's path and hubs."""
    info, goal = found.info, _real_goal(found)
    by, hubs = graph_map.hubs(store, scores) if scores else (None, np.array([], np.int64))
    target = goal and scenes.of_goal(Goal(goal.rules, goal.parts[:1]))[0]
    return {
        "start": str(found.start),
        "goal": goal_text(info, found.goal),
        "goal_is_farthest": found.goal_is_farthest,
        "why_farthest": _why_farthest(found),
        "target": target,
        "scope": info.scope,
        "states": info.states,
        "edges": info.edges,
        "view": found.view,
        "why_no_layout": graph_map.why_no_layout(info),
        "moves": found.moves,
        "path": list(map(str, found.ids[found.path].tolist())),
        "counts": found.counts().tolist(),
        "lost": int(found.lost.sum()),
        "measures": list(scores),
        "hubs": list(map(str, found.ids[hubs].tolist())),
        "hubs_by": by,
    }


def _marks(found: Survey, here: Position) -> dict[str, str]:
    """The mark of each move that the survey can judge, in order of the results' ids."""
    _, to_goal, is_lost = _distances_of(found, here)
    marks = {}
    results = [move.result for move in here.rules.moves(here)]
    for result in sorted(results, key=lambda each: each.id):
        _, left, loses = _distances_of(found, result)
        if loses and not is_lost:
            marks[str(result)] = "loses"
        elif to_goal is not None and left is not None:
            marks[str(result)] = answers.mark_of(to_goal, left)
    return marks


def _real_goal(found: Survey) -> Goal | None:
    """The goal that ends a game. A farthest state, shown in its place, never does."""
    if not found.goal_is_farthest:
        return found.goal
    return found.info.puzzle.goal if found.info.puzzle else None


def _why_farthest(found: Survey) -> str | None:
    if not found.goal_is_farthest:
        return None
    if _real_goal(found) is None:
        return "No goal is given"
    if found.info.rim:
        return "The puzzle's goal is not stored, or no stored path leads to it"
    return "The puzzle's goal is out of reach: no path leads to it from the start"


@cached(most=1)
def _places(visit: Visit) -> Array:
    """The saved layout, or else a new one. The server never writes to the file."""
    with within_memory("the layout", budgeted=False):
        return graph_map.layout(visit.store, save=False, stop=visit.stop).places


def _distances_of(found: Survey, position: Position) -> tuple[int | None, int | None, bool]:
    """A position's moves from the start and to the goal, and whether it is proved lost."""
    vertex = locate(found.ids, np.array([position.id])).item()
    if vertex < 0:
        return None, None, False
    there, onward = (
        None if n < 0 else int(n) for n in (found.from_start[vertex], found.to_goal[vertex])
    )
    return there, onward, bool(found.lost[vertex])
