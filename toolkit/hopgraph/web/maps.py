"""What the map page is drawn from. Every distance here is by stored edges.

A state is named by its id, as text. The arrays go as raw little-endian numbers, in order of id.
"""

from dataclasses import replace

import numpy as np

from hopgraph import Goal, InputError, Position
from hopgraph.arrays import Array, locate
from hopgraph.errors import require_choice, within_memory
from hopgraph.graph import survey as graph_map
from hopgraph.graph.survey import Survey
from hopgraph.space.space import GoalLike, PositionLike
from hopgraph.store.reader import Store, puzzle_in
from hopgraph.web import answers, scenes
from hopgraph.web.cache import Cache
from hopgraph.web.parameters import (
    Arguments,
    blaming,
    goal_text,
    read_goal,
    read_number,
    read_position,
)
from hopgraph.web.scenes import Json
from hopgraph.web.visit import Visit

_BOARDS_AT_ONCE = 24
OF_SURVEY = "from_start", "to_goal", "lost"


class Maps:
    def __init__(self) -> None:
        self._surveys = Cache[Survey](4)
        self._scores = Cache[dict[str, Array]](1)
        self._places = Cache[Array](1)

    def summary(self, visit: Visit, arguments: Arguments) -> Json:
        scores = {} if graph_map.why_no_layout(visit.info) else self._saved_scores(visit)
        return summary_of(visit.store, self._survey(visit, arguments), scores)

    def array(self, visit: Visit, arguments: Arguments) -> bytes:
        """`ids` as int64, `edges` as uint32 pairs, `places` as float32 pairs, others as float32."""
        if cause := graph_map.why_no_layout(visit.info):
            raise InputError(cause)
        name = arguments.get("name", "")
        if name == "ids":
            return self._survey(visit, arguments).ids.astype("<i8").tobytes()
        if name == "edges":
            return graph_map.edges(visit.store).astype("<u4").tobytes()
        if name == "places":
            values = self._places.get(visit, None, lambda: _places(visit))
        elif name in OF_SURVEY:
            values = getattr(self._survey(visit, arguments), name)
        else:
            scores = self._saved_scores(visit)
            with blaming("name"):
                require_choice("name", name, ("ids", "edges", "places", *OF_SURVEY, *scores))
            values = scores[name]
        return values.astype("<f4").tobytes()

    def cell(self, visit: Visit, arguments: Arguments) -> Json:
        """A page of the states in a cell of the distances view. No `to_goal` means no path."""
        found = self._survey(visit, arguments)
        to_goal = read_number(arguments, "to_goal") if "to_goal" in arguments else -1
        vertices = found.cell(read_number(arguments, "from_start"), to_goal)
        shown = vertices[read_number(arguments, "offset") :][:_BOARDS_AT_ONCE]
        states = map(visit.info.rules.from_id, found.ids[shown].tolist())
        return {"count": len(vertices), "states": list(map(answers.state_keys, states))}

    def position(self, visit: Visit, arguments: Arguments) -> Json:
        """A position, its moves and its distances.

        `onward` is the closer neighbour of least id, so that it follows the path that is drawn.
        """
        found = self._survey(visit, arguments)
        here = read_position(visit.info, arguments, "position")
        from_start, to_goal, is_lost = _standing(found, here)
        marks = _marks(found, here)
        goal = puzzle_in(visit.info).goal_for(arguments.get("start"), arguments.get("goal"))
        return {
            **answers.position(visit, arguments),
            "from_start": from_start,
            "to_goal": to_goal,
            "lost": is_lost,
            "solved": bool(goal and puzzle_in(visit.info).read_goal(goal).arrival(here)),
            "marks": marks,
            "onward": next((result for result in marks if marks[result] == "closer"), None),
        }

    def marks(self, visit: Visit, arguments: Arguments) -> Json:
        """As `answers.marks`, which searches from each move's result.

        Those searches are slow without kernels, and a vertex may have thousands of neighbours. So
        if such a graph is held whole, one search back from the goal marks them all.
        """
        info = visit.info
        here, goal = read_position(info, arguments, "position"), read_goal(info, arguments)
        with visit.store.snapshot():
            is_closed = not (info.rules.model or info.rim) and visit.store.holds(here.id)
        if not is_closed:
            return answers.marks(visit, arguments)
        found = self._survey(visit, {"goal": arguments.get("goal", "")})
        ends = {"position": str(here), "goal": goal_text(info, goal)}
        return {**ends, "distance": _standing(found, here)[1], "marks": _marks(found, here)}

    def _survey(self, visit: Visit, arguments: Arguments) -> Survey:
        def measured() -> Survey:
            goal = read_goal(visit.info, arguments) if "goal" in arguments else None
            with within_memory("the map", budgeted=False), blaming("start"):
                return surveyed(visit.store, arguments.get("start"), goal)

        return self._surveys.get(visit, (arguments.get("start"), arguments.get("goal")), measured)

    def _saved_scores(self, visit: Visit) -> dict[str, Array]:
        return self._scores.get(visit, None, lambda: graph_map.scores(visit.store))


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
    """The mark of each move whose result has a known standing, in order of the results' ids."""
    _, to_goal, is_lost = _standing(found, here)
    marks = {}
    for result in sorted(
        (move.result for move in here.rules.moves(here)), key=lambda each: each.id
    ):
        _, left, loses = _standing(found, result)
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


def _places(visit: Visit) -> Array:
    """The saved layout, or else a new one. The server never writes to the file."""
    with within_memory("the layout", budgeted=False):
        return graph_map.layout(visit.store, save=False, stop=visit.stop).places


def _standing(found: Survey, position: Position) -> tuple[int | None, int | None, bool]:
    """A position's moves from the start and to the goal, and whether it is proved lost."""
    vertex = locate(found.ids, np.array([position.id])).item()
    if vertex < 0:
        return None, None, False
    there, onward = (
        None if n < 0 else int(n) for n in (found.from_start[vertex], found.to_goal[vertex])
    )
    return there, onward, bool(found.lost[vertex])
