"""The JSON routes about positions, goals and paths. Each takes a visit and its parameters."""

from dataclasses import replace
from decimal import Decimal
from itertools import product, takewhile
from typing import Any

from hopgraph import BudgetError, Goal, Move, Path, Position, Solution, paths, solve, solve_many
from hopgraph.web import scenes
from hopgraph.web.budgets import Deadline
from hopgraph.web.parameters import (
    Arguments,
    FieldError,
    blaming,
    goal_text,
    read_goal,
    read_limit,
    read_number,
    read_position,
)
from hopgraph.web.scenes import Json, Names
from hopgraph.web.visit import Visit

# A search over stored edges is Python, and slows every other thread while it runs. Beyond this
# size the compiled search takes over: it finds a path as short, and releases the GIL.
_STORED_SEARCH_STATES = 30_000

# Proving that a move loses takes a search of all that it leads to, for each such move.
_LOSS_STATES = 200_000


def mark_of(before: int, after: int | None) -> str:
    """A move's mark, from the distances to the goal before and after it.

    `after` is None if a search as deep as `before` found no path.
    """
    if after is None or after > before:
        return "farther"
    return "level" if after == before else "closer"


def position(visit: Visit, arguments: Arguments) -> Json:
    """A position, its legal moves, and which of their results are one move from each other."""
    here = read_position(visit.info, arguments, "position")
    picture = here.require_scene()
    names = scenes.names_for(picture, arguments.get("marks", ""))
    moves = here.rules.moves(here)
    index = {move.result: number for number, move in enumerate(moves)}
    links = {
        (min(number, other), max(number, other))
        for number, move in enumerate(moves)
        for onward in here.rules.moves(move.result)
        if (other := index.get(onward.result)) is not None
    }
    return {
        "position": str(here),
        "id": str(here.id),  # JavaScript would round a large number
        **_held_and_depth(visit, here),
        "scene": scenes.of_scene(picture, names),
        "moves": [
            {**_move(move, names), "scene": scenes.of_scene(after, names)}
            for move in moves
            for after in Path((here, move.result)).scenes()[1:]
        ],
        "links": sorted(links),
    }


def goal(visit: Visit, arguments: Arguments) -> Json:
    """A goal in canonical text, and its parts as scenes."""
    target = read_goal(visit.info, arguments)
    only = target.only
    return {
        "goal": goal_text(visit.info, target),
        "parts": len(target.texts),
        "scenes": scenes.of_goal(target, arguments.get("marks", "")),
        **(_held_and_depth(visit, only) if only else {"held": None, "depth": None}),
    }


def text(visit: Visit, arguments: Arguments) -> Json:
    """The text of an edited scene, or of the `goal` in which the scene replaces one `part`."""
    rules, parts, part = visit.info.rules, [""], 0
    if "goal" in arguments:
        parts, part = read_goal(visit.info, arguments).texts, read_number(arguments, "part")
        if part >= len(parts):
            raise FieldError("part", f"the goal's parts run from 0 to {len(parts) - 1}")
    with blaming("scene"):
        parts[part] = scenes.drawing_of(rules, arguments.get("scene", ""))
        return {"text": goal_text(visit.info, rules.goal(parts))}


def state(visit: Visit, arguments: Arguments) -> Json:
    """The text and the scene of a `position`, or of a state `id`."""
    if "id" in arguments:
        with blaming("id"):
            here = visit.info.rules.from_id(read_number(arguments, "id", digits=19))
    else:
        here = read_position(visit.info, arguments, "position")
    return state_keys(here)


def path(visit: Visit, arguments: Arguments) -> Json:
    """A shortest path, with the move that makes each step."""
    start, target = read_position(visit.info, arguments, "start"), read_goal(visit.info, arguments)
    found = _search(visit, start, target, read_limit(arguments))
    return {
        **found.to_dict(),
        "start": str(start),
        "goal": goal_text(visit.info, target),
        **path_keys(found.path, arguments.get("marks", "")),
    }


def path_keys(way: Path, marks: str) -> Json:
    """The keys from which a page steps through a path. `marks` are those of its first position."""
    pictures = way.scenes()
    names = scenes.names_for(pictures[0], marks) if way else {}
    return {
        "moves": len(way) - 1 if way else None,
        "path": list(map(str, way)),
        "steps": [_move(move, names) for move in way.moves],
        "scenes": [scenes.of_scene(picture, names) for picture in pictures],
    }


def all_paths(visit: Visit, arguments: Arguments) -> Json:
    """How many shortest paths there are. The count is text, as it may be of any size."""
    start, target = read_position(visit.info, arguments, "start"), read_goal(visit.info, arguments)
    found = visit.search(paths, start, target, max_moves=read_limit(arguments))
    # Python refuses to print an int of over 4,300 digits, but prints any Decimal.
    return {"moves": found.moves, "count": str(Decimal(found.count)), "states": found.states}


def marks(visit: Visit, arguments: Arguments) -> Json:
    """Whether each legal move leads closer to the goal, stays level, leads farther, or loses."""
    here = read_position(visit.info, arguments, "position")
    target = read_goal(visit.info, arguments)
    deadline = Deadline(visit.budgets.marks_seconds, visit.stop)
    distance = visit.search(solve, here, target).moves
    found: dict[str, str] = {}
    if distance is not None:
        results = [move.result for move in here.rules.moves(here)]

        def mark_the_rest(**bounds: Any) -> None:
            """`visit.search` calls this again with a larger budget if the first is too small."""
            rest = results[len(found) :]
            pairs = takewhile(lambda _: not deadline.has_passed(), product(rest, [target]))
            solutions = solve_many(pairs, here.rules, max_moves=distance, **bounds)
            for result, way in zip(rest, solutions, strict=False):
                found[str(result)] = mark_of(distance, way.moves)

        visit.search(mark_the_rest)
        if len(found) < len(results):
            deadline.check("marking the moves")
        for result in results if here.rules.directed else ():
            may_lose = found[str(result)] == "farther" and not deadline.has_passed()
            if may_lose and _is_proved_lost(visit, result, target):
                found[str(result)] = "loses"
    ends = {"position": str(here), "goal": goal_text(visit.info, target)}
    return {**ends, "distance": distance, "marks": found}


def state_keys(here: Position) -> Json:
    return {"position": str(here), "id": str(here.id), "scene": scenes.of_position(here)}


def _is_proved_lost(visit: Visit, here: Position, target: Goal) -> bool:
    most = min(_LOSS_STATES, visit.budgets.search_states)
    try:
        return not solve(here, target, max_moves=None, max_states=most, stop=visit.stop).reachable
    except BudgetError:
        return False


def _held_and_depth(visit: Visit, here: Position) -> Json:
    with visit.store.snapshot():
        stored = visit.store.states_among([here.id]).fetchone()
    return {"held": stored is not None, "depth": stored[2] if stored else None}


def _search(visit: Visit, start: Position, target: Goal, max_moves: int | None) -> Solution:
    stored_states = min(_STORED_SEARCH_STATES, visit.budgets.search_states)
    try:
        return visit.graph.reach(start, target, max_moves=max_moves, max_states=stored_states)
    except BudgetError:
        pass
    with visit.searching() as bounds:
        return solve(start, target, max_moves=max_moves, **bounds)


def _move(move: Move, names: Names) -> Json:
    return replace(move, mark=move.mark and names.get(move.mark, move.mark)).to_dict()
