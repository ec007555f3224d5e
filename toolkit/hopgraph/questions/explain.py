"""Why bidirectional search wins: its layers beside those of a search from the start only."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hopgraph.progress import Progress
from hopgraph.questions.solve import ends_of
from hopgraph.search import plain
from hopgraph.search.solver import Solver
from hopgraph.space.space import Goal, GoalLike, Position, PositionLike, Space
from hopgraph.tabular import Table, Tabular

if TYPE_CHECKING:
    from threading import Event

_SIDES = {plain.FORWARD: "start", plain.BACKWARD: "goal"}
_COLUMNS = ("side", "moves", "states")


@dataclass(frozen=True)
class Trace:
    """How one breadth-first search went.

    `layers` has (side, moves from that side's end, states) in order of growth, beginning with the
    ends themselves. A search stops at its first contact, so its last layer is cut short. If not
    `complete`, it ran out of budget after these layers.
    """

    layers: tuple[tuple[str, int, int], ...]
    complete: bool
    moves: int | None  # the length of the path that it found
    meeting: Position | None  # where it touched the other side
    met_at: int | None  # how many moves that is from the start

    @property
    def visited(self) -> int:
        return sum(states for _, _, states in self.layers)

    def to_dict(self) -> dict[str, Any]:
        layers = [dict(zip(_COLUMNS, layer, strict=True)) for layer in self.layers]
        meeting = None if self.meeting is None else str(self.meeting)
        return {**vars(self), "layers": layers, "meeting": meeting, "visited": self.visited}


@dataclass(frozen=True)
class Explanation(Tabular):
    """Both pure searches. A pattern too loose to search from has no `bidirectional` one."""

    bidirectional: Trace | None
    bfs: Trace

    def _table(self) -> Table:
        traces = [(method, trace) for method, trace in vars(self).items() if trace]
        rows = [(method, *layer) for method, trace in traces for layer in trace.layers]
        return ["method", *_COLUMNS], rows

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints under `explain`."""
        return {method: trace and trace.to_dict() for method, trace in vars(self).items()}


def explain(
    start: PositionLike,
    goal: GoalLike,
    rules: Space | None = None,
    *,
    max_moves: int | None = None,
    max_states: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Explanation:
    """Search from both ends and from the start only, and keep the size of every layer.

    A search that passes `max_states` is no error here: its trace is not `complete`.

    >>> found = explain("4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6")
    >>> found.bidirectional.layers[:4]
    (('start', 0, 1), ('goal', 0, 1), ('start', 1, 16), ('goal', 1, 16))
    """
    origin, target = ends_of(start, goal, rules)

    def trace(method: str) -> Trace:
        return _trace(Solver.checked(method, max_moves, max_states, progress, stop), origin, target)

    is_listed = target.listed is not None and bool(origin.rules.model or origin.rules.backward())
    return Explanation(trace("bidirectional") if is_listed else None, trace("bfs"))


def _trace(solver: Solver, start: Position, goal: Goal) -> Trace:
    try:
        path, _, _, grown, *_ = solver.between(start, goal)
        complete = True
    except plain.Unfinished as error:
        path, grown, complete = [], error.grown, False
    layers = [(_SIDES[plain.FORWARD], 0, 1)]
    if solver.method == "bidirectional" and len(path) != 1:
        layers.append((_SIDES[plain.BACKWARD], 0, len(goal.listed or ())))
    depths = dict.fromkeys(_SIDES, 0)
    for states, side in grown:
        depths[side] += 1
        layers.append((_SIDES[side], depths[side], states))
    if not path:
        return Trace(tuple(layers), complete, None, None, None)
    met_at = depths[plain.FORWARD]
    return Trace(tuple(layers), complete, len(path) - 1, start.rules.from_id(path[met_at]), met_at)
