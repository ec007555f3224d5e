"""Breadth-first search, bidirectional and from the start only, over any graph.

The graph is a function from a whole frontier to its neighbours, so that a database can answer a
layer in one query. States are anything hashable.
"""

import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from hopgraph.errors import BudgetError, over_budget

S = TypeVar("S", bound=Hashable)

Expand = Callable[[list[S]], Iterable[tuple[S, Iterable[S]]]]
"""Given a frontier, yields each of its states with that state's neighbours."""

GivesUp = Callable[[], bool]
"""Asked for each state expanded. Once it says yes, it must go on saying so."""

TOO_FAR, DISCONNECTED, GAVE_UP = "too far", "disconnected", "gave up"
FORWARD, BACKWARD = 0, 1


class Found(NamedTuple, Generic[S]):
    path: list[S]  # a shortest one, both ends included; empty if there is none
    reason: str | None  # why there is none
    visited: int
    layers: Sequence[tuple[int, int]] = ()  # each layer's size and side, in order of growth
    proof: str | None = None  # the invariant that made a search needless
    assumes: tuple[str, ...] = ()  # the user's claims that the answer rests on
    at_least: int | None = None  # if the path may not be a shortest: the moves proved necessary


def bidirectional(
    expand: Expand[S],
    start: S,
    goals: Sequence[S],
    max_moves: int | None,
    max_states: int,
    gives_up: GivesUp = lambda: False,
    predecessors: Expand[S] | None = None,
) -> Found[S]:
    """Grow a ball around each end, a layer at a time, until the two touch.

    While the balls are disjoint, the ends are more moves apart than the layers grown so far. So
    the first contact is on a shortest path, and it is free to grow whichever side is cheaper. Two
    balls of half the radius hold far fewer states than one that reaches all the way.

    In a directed graph, the ball around the goals grows by `predecessors`.

    A caller that has a faster engine for large searches passes `gives_up`. The reason is then
    GAVE_UP, which is no answer, and `layers` are those that were finished.
    """
    if start in goals:
        return Found([start], None, 1)
    balls = forward, backward = Ball([start]), Ball(goals)
    layers: list[tuple[int, int]] = []
    path, reason = list[S](), TOO_FAR
    while len(layers) != max_moves and reason == TOO_FAR and not path:
        side = FORWARD if len(forward.frontier) <= len(backward.frontier) else BACKWARD
        ball, other = balls[side], balls[1 - side]
        room = max_states - len(other.parents)
        edges = predecessors if predecessors and side == BACKWARD else expand
        contact = ball.grow(edges, other.parents.__contains__, room, gives_up)
        if ball.is_full:
            raise unfinished(max_states, layers)
        if not contact and gives_up():
            reason = GAVE_UP
            break
        layers.append((len(ball.frontier), side))
        if contact:
            near, far = contact if side == FORWARD else reversed(contact)
            path = forward.way_back(near)[::-1] + backward.way_back(far)
        elif not ball.frontier:
            reason = DISCONNECTED
    visited = len(forward.parents) + len(backward.parents)
    return Found(path, None if path else reason, visited, layers)


def unidirectional(
    expand: Expand[S],
    start: S,
    is_goal: Callable[[S], bool],
    max_moves: int | None,
    max_states: int,
    gives_up: GivesUp = lambda: False,
) -> Found[S]:
    """Grow one ball around the start until it touches a goal. Goals need only be recognised."""
    if is_goal(start):
        return Found([start], None, 1)
    ball = Ball([start])
    layers: list[tuple[int, int]] = []
    while len(layers) != max_moves:
        contact = ball.grow(expand, is_goal, max_states - 1, gives_up)
        if ball.is_full:
            raise unfinished(max_states, layers)
        if not contact and gives_up():
            return Found([], GAVE_UP, len(ball.parents), layers)
        layers.append((len(ball.frontier) + bool(contact), FORWARD))
        if contact:
            path = [*ball.way_back(contact[0])[::-1], contact[1]]
            return Found(path, None, len(ball.parents) + 1, layers)
        if not ball.frontier:
            return Found([], DISCONNECTED, len(ball.parents), layers)
    return Found([], TOO_FAR, len(ball.parents), layers)


class Unfinished(BudgetError):
    """A breadth-first search ran out of budget after these layers, with no contact."""

    grown: Sequence[tuple[int, int]] = ()


def unfinished(max_states: int, layers: Sequence[tuple[int, int]]) -> Unfinished:
    error = Unfinished(*over_budget("the search", max_states).args)
    error.grown, error.at_least = layers, len(layers) + 1
    return error


class Ball(Generic[S]):
    """The states within some distance of a few centres, and the outermost layer of them."""

    def __init__(self, centres: Sequence[S]) -> None:
        self.parents: dict[S, S] = {centre: centre for centre in centres}
        self.frontier = list(centres)
        self.is_full = False

    def grow(
        self, expand: Expand[S], is_target: Callable[[S], bool], room: int, gives_up: GivesUp
    ) -> tuple[S, S] | None:
        """Add a layer, or stop at the first edge that leads to a target and return it."""
        parents, frontier = self.parents, self.frontier
        layer = self.frontier = []
        for state, neighbours in expand(frontier):
            if gives_up():
                break
            for neighbour in neighbours:
                if neighbour not in parents:
                    if is_target(neighbour):
                        return state, neighbour
                    if len(parents) >= room:
                        self.is_full = True
                        return None
                    parents[neighbour] = state
                    layer.append(neighbour)
        return None

    def widen(self, expand: Expand[S]) -> list[S]:
        """Add a whole layer, and return it."""
        self.grow(expand, lambda state: False, sys.maxsize, lambda: False)
        return self.frontier

    def way_back(self, state: S) -> list[S]:
        """The path from a state to its centre."""
        path = [state]
        while (parent := self.parents[path[-1]]) != path[-1]:
            path.append(parent)
        return path
