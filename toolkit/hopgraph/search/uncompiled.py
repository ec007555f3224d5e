"""Shortest paths in a space that has no compiled generator, by the searches of `plain`."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import ceil, inf

from hopgraph.errors import InputError
from hopgraph.search import plain
from hopgraph.search.budget import Budget
from hopgraph.search.plain import BACKWARD, DISCONNECTED, FORWARD, TOO_FAR, Expand, Found
from hopgraph.space.space import Goal, Space, State, Steps
from hopgraph.wording import plural

SMALL_SEARCH = 1 << 16
"""`auto` trusts a user's bound only once a search without it has visited so many states."""

_STATES_BETWEEN_REPORTS = 1 << 12


def can_meet(goal: Goal) -> bool:
    """Whether a search can start from the goal too."""
    return goal.is_exact and goal.rules.backward() is not None


def find(start: State, goal: Goal, method: str, most: int | None, budget: Budget) -> Found[State]:
    """A path of at most `most` moves, as states. A bound is checked along any that is found."""
    bound = goal.rules.bound(goal) if method == "auto" else None
    if bound is None:
        return _pure(start, goal, method, most, budget)
    found = None
    with suppress(plain.Unfinished):
        small = replace(budget, max_states=min(budget.max_states, SMALL_SEARCH))
        found = _pure(start, goal, method, most, small)
    found = found or _best_first(start, goal, bound, most, budget)
    for left, state in enumerate(reversed(found.path)):
        if bound(state) > left:
            text_of = goal.rules.text_of
            raise InputError(
                f"`bound` says that {text_of(state)} needs {bound(state):g} moves, but it is "
                f"{plural(left, 'move')} from the goal {text_of(found.path[-1])}"
            )
    return found


def layers_on_paths(goal: Goal, found: Found[State], budget: Budget) -> list[list[State]]:
    """For each move, the states that some shortest path is at after it.

    Both sides grow as in the search that `found` a path, but finish their last layers. From where
    they meet, each earlier layer keeps those of its states that lead on.
    """
    sides = [side for _, side in found.layers] or [FORWARD] * (len(found.path) - 1)
    expands = _both_ways(goal.rules, budget, meets=BACKWARD in sides)
    ends = found.path[:1], [each.state for each in goal.positions]
    balls, layers = [plain.Ball(each) for each in ends], [[each] for each in ends]
    for side in sides:
        room = budget.max_states - len(balls[1 - side].parents)
        balls[side].grow(expands[side], lambda _: False, room, lambda: False)
        budget.require_room(budget.max_states + balls[side].is_full)
        layers[side].append(balls[side].frontier)
    arrives = balls[BACKWARD].parents.__contains__ if BACKWARD in sides else goal.matches
    middle = list(filter(arrives, layers[FORWARD][-1]))
    forward, backward = trails = [middle], [middle]
    for expand, trail, own in zip(expands, trails, layers, strict=True):
        for layer in reversed(own[:-1]):
            onward = set(trail[-1])
            trail.append([state for state, after in expand(layer) if not onward.isdisjoint(after)])
    return forward[::-1] + backward[1:]


def _pure(start: State, goal: Goal, method: str, most: int | None, budget: Budget) -> Found[State]:
    meets = method != "bfs" and can_meet(goal)
    forward, backward = _both_ways(goal.rules, budget, meets)
    if not meets:
        return plain.unidirectional(forward, start, goal.matches, most, budget.max_states)
    goals = [each.state for each in goal]
    found = plain.bidirectional(
        forward, start, goals, most, budget.max_states, lambda: False, backward
    )
    return found._replace(assumes=goal.rules.assumes)


def _both_ways(space: Space, budget: Budget, meets: bool) -> Sequence[Expand[State]]:
    backward = (meets and space.backward()) or space.steps
    forward = space.steps if space.directed else backward  # which checks that moves can be undone
    expanded = count(1)

    def expand_by(steps: Steps) -> Expand[State]:
        def expand(frontier: list[State]) -> Iterator[tuple[State, list[State]]]:
            for state, moves, done in zip(frontier, steps(frontier), expanded, strict=False):
                if not done % _STATES_BETWEEN_REPORTS:
                    budget.heed_stop()
                    budget.progress("Searching", done, None)
                yield state, [after for _, after in moves]

        return expand

    return expand_by(forward), expand_by(backward)


def _best_first(
    start: State, goal: Goal, bound: Callable[[State], float], most: int | None, budget: Budget
) -> Found[State]:
    """A* (Hart, Nilsson and Raphael, 1968): expand the state of least moves so far plus bound.

    Invariant: some state of a shortest path is waiting, with its fewest moves. An admissible bound
    ranks it no later than that path's length, so the first goal expanded ends a shortest path.
    The bound need not be consistent, since a state is queued again whenever its moves fall.
    """
    expand, _ = _both_ways(goal.rules, budget, meets=False)
    best: dict[State, tuple[int, State]] = {start: (0, start)}  # the moves, and the parent
    order = count()
    waiting = [(bound(start), 0, next(order), start)]  # among equals, the deepest goes first
    while waiting and waiting[0][0] < inf:
        length, minus_moves, _, state = heapq.heappop(waiting)
        if (moves := -minus_moves) > best[state][0]:
            continue
        if most is not None and length > most:
            return Found([], TOO_FAR, len(best), assumes=("bound",))
        if goal.matches(state):
            path = [state]
            while path[-1] != start:
                path.append(best[path[-1]][1])
            return Found(path[::-1], None, len(best), assumes=("bound",))
        if len(best) > budget.max_states:
            error = plain.unfinished(budget.max_states, ())
            error.at_least = max(ceil(length), 1)
            raise error
        for _, neighbours in expand([state]):
            for after in neighbours:
                if after not in best or moves + 1 < best[after][0]:
                    best[after] = moves + 1, state
                    entry = moves + 1 + bound(after), -moves - 1, next(order), after
                    heapq.heappush(waiting, entry)
    return Found([], DISCONNECTED, len(best), assumes=("bound",))
