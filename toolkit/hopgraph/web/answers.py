"""The JSON routes about positions, goals and paths."""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product, takewhile
from typing import Any

from hopgraph import BudgetError, Goal, Info, Move, Path, Position, paths, solve, solve_many
from hopgraph.questions.solve import Solution
from hopgraph.space.scene import Scene
from hopgraph.web import scenes
from hopgraph.web.budgets import Deadline
from hopgraph.web.parameters import (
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

_MOST_LINKED = 200  # moves; the links among more would need too many states expanded
_MOST_FOUND = 12


def mark_of(before: int, after: int | None) -> str:
    """A move's mark, from the distances to the goal before and after it.

    `after` is None if a search as deep as `before` found no path.
    """
    if after is None or after > before:
        return "farther"
    return "level" if after == before else "closer"


def position(visit: Visit) -> Json:
    """A position, its legal moves, and which of their results are one move from each other."""
    here = read_position(visit)
    with blaming("position"), visit.store.snapshot():
        names = scenes.names_for(here.scene, visit.argument("marks"))
        moves = here.rules.moves(here)
        index = {move.result.state: number for number, move in enumerate(moves)}
        links = {
            (min(number, other), max(number, other))
            for number, move in enumerate(moves if len(moves) <= _MOST_LINKED else ())
            for onward in here.rules.moves(move.result)
            if (other := index.get(onward.result.state)) is not None
        }
        row = _row(visit, here)
        return {
            "position": str(here),
            # As text, which JavaScript cannot round. Without a rank, only a held state has an id.
            "id": str(here.id) if row or here.rules.has_rank else None,
            **_held_and_depth(row),
            "missing": max(row[3] - len(moves), 0) if row else 0,
            "goal": goal_drawn(visit.info, visit.arguments["position"]),
            "scene": scenes.of_position(here, names),
            "moves": [
                _move(move, number, names) | {"scene": _scene_after(here, move, names)}
                for number, move in enumerate(moves)
            ],
            "links": sorted(links),
        }


def game(visit: Visit) -> Json:
    """Play `moves` from a `position`, up to the first illegal one.

    Each move is given by its index in the list of legal moves, with a dot between moves.
    """
    stops, given = [read_position(visit)], visit.argument("moves")
    indexes: list[int] = []
    fault = None
    with blaming("position"), visit.store.snapshot():
        for word in given.split(".") if given else ():
            legal = stops[-1].rules.moves(stops[-1])
            if not re.fullmatch("[0-9]{1,9}", word) or int(word) >= len(legal):
                fault = f"move {len(stops)} in the address is not legal, so the game stops there"
                break
            indexes.append(int(word))
            stops.append(legal[int(word)].result)
        return path_keys(Path(stops), visit.argument("marks"), indexes) | {"fault": fault}


def find(visit: Visit) -> Json:
    """Some held states whose text has this `name` in it, the nearest matches first."""
    sql = f"""SELECT position FROM states WHERE instr(lower(position), lower(?1))
              ORDER BY position != ?1, length(position), position LIMIT {_MOST_FOUND}"""
    return {"positions": [text for (text,) in visit.store.fetch(sql, visit.argument("name"))]}


def goal_drawn(info: Info, start: str) -> str | None:
    """The goal that the text of a start brings with it, as a Sokoban level does."""
    drawn = info.rules.goal_in(start)
    return None if drawn is None else goal_text(info, info.rules.goal(drawn))


def goal(visit: Visit) -> Json:
    """A goal in canonical text, and its parts as scenes."""
    target = read_goal(visit)
    only = target.only
    return {
        "goal": goal_text(visit.info, target),
        "parts": len(target.texts),
        "scenes": scenes.of_goal(target, visit.argument("marks")),
        **(_held_and_depth(_row(visit, only)) if only else {"held": None, "depth": None}),
    }


def text(visit: Visit) -> Json:
    """The text of an edited scene, or of the `goal` in which the scene replaces one `part`."""
    rules, parts, part = visit.info.rules, [""], 0
    if "goal" in visit.arguments:
        parts, part = read_goal(visit).texts, read_number(visit, "part")
        if part >= len(parts):
            raise FieldError("part", f"the goal's parts run from 0 to {len(parts) - 1}")
    with blaming("scene"):
        parts[part] = scenes.drawing_of(rules, visit.argument("scene"))
        return {"text": goal_text(visit.info, rules.goal(parts))}


def state(visit: Visit) -> Json:
    """The text and the scene of a `position`, or of a state `id`."""
    if "id" in visit.arguments:
        with blaming("id"):
            here = visit.info.rules.from_id(read_number(visit, "id", digits=19))
    else:
        here = read_position(visit)
    return state_keys(here)


def path(visit: Visit) -> Json:
    """A shortest path, with the move that makes each step."""
    start, target = read_position(visit, "start"), read_goal(visit)
    found = _search(visit, start, target, read_limit(visit))
    return {
        **found.to_dict(),
        "start": str(start),
        "goal": goal_text(visit.info, target),
        **path_keys(found.path, visit.argument("marks")),
    }


def path_keys(way: Path, marks: str, indexes: list[int] | None = None) -> Json:
    """The keys from which a page steps through a path. `marks` are those of its first position."""
    if indexes is None:
        indexes = [
            [move.result.state for move in here.rules.moves(here)].index(after.state)
            for here, after in pairwise(way.stops)
        ]
    pictures: list[Scene | None] = [*way.scenes()] or [None] * len(way)
    names = scenes.names_for(pictures[0], marks) if way else {}
    return {
        "moves": len(way) - 1 if way else None,
        "path": list(map(str, way)),
        "steps": [_move(*each, names) for each in zip(way.moves, indexes, strict=True)],
        "scenes": [scenes.of_position(a, names, b) for a, b in zip(way, pictures, strict=True)],
    }


def all_paths(visit: Visit) -> Json:
    """How many shortest paths there are. The count is text, as it may be of any size."""
    start, target = read_position(visit, "start"), read_goal(visit)
    found = visit.search(paths, start, target, max_moves=read_limit(visit))
    # Python refuses to print an int of over 4,300 digits, but prints any Decimal.
    return {"moves": found.moves, "count": str(Decimal(found.count)), "states": found.states}


def marks(visit: Visit) -> Json:
    """Whether each legal move leads closer to the goal, stays level, leads farther, or loses."""
    here = read_position(visit)
    target = read_goal(visit)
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
    """The proof is a search of all that the position leads to, so it has a budget of its own."""
    most = min(visit.budgets.loss_states, visit.budgets.search_states)
    try:
        return not solve(here, target, max_moves=None, max_states=most, stop=visit.stop).reachable
    except BudgetError:
        return False


def _row(visit: Visit, here: Position) -> Any:
    """A state's id, position, depth and degree, if it is held."""
    with visit.store.snapshot():
        return visit.store.states_among([here.id]).fetchone()


def _held_and_depth(row: Any) -> Json:
    return {"held": row is not None, "depth": row[2] if row else None}


def _search(visit: Visit, start: Position, target: Goal, max_moves: int | None) -> Solution:
    """Search by stored edges first, and past a small budget by the compiled search.

    The first needs no compiler, but it is Python, and so slows every other thread while it runs.
    """
    most = min(visit.budgets.small_search_states, visit.budgets.search_states)
    with suppress(BudgetError):
        return visit.graph.reach(start, target, max_moves=max_moves, max_states=most)
    with visit.searching() as bounds:
        return solve(start, target, max_moves=max_moves, **bounds)


def _move(move: Move, index: int, names: Names) -> Json:
    named = replace(move, mark=move.mark and names.get(move.mark, move.mark))
    return named.to_dict() | {"index": index}


def _scene_after(here: Position, move: Move, names: Names) -> Json:
    shown = Path((here, move.result)).last_move()[1] if move.route else None
    return scenes.of_position(move.result, names, shown)
