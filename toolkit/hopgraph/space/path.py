"""Paths: their moves, their text and their pictures."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import Square
from hopgraph.space.scene import Scene
from hopgraph.space.space import Goal, Move, Position, State

NOTATIONS = "squares", "marks", "lurd", "names"


class Finish(NamedTuple):
    """Free moves that follow a path's last counted one, between these two positions."""

    after: Position
    end: Position

    def steps(self) -> tuple[tuple[Square, Square], ...]:
        model = self.end.rules.require_model("a free move")
        rows = model.walk(*(model.placements(each.state) for each in self))
        return tuple((model.square(row.origin), model.square(row.landing)) for row in rows)


class Path(tuple[Position, ...]):
    """The positions along a path, both ends included.

    If free moves follow the last counted one, the last position is the one after them, and `finish`
    has both. A path of no moves has only its start.

    Where several moves have one result, a path means the first, unless `kinds` names each of its
    moves, as it does when conditions have chosen among them.
    """

    finish: Finish | None = None
    kinds: tuple[str, ...] = ()

    @classmethod
    def to(cls, goal: Goal, states: Iterable[int]) -> "Path":
        """The path through these state ids, and then by any free moves that lead to the goal."""
        path = cls(map(goal.rules.from_id, states))
        end = goal.arrival(path[-1]) if path and goal.ends_freely else None
        return path.walked_on(end) if end else path

    def walked_on(self, end: Position) -> "Path":
        """The path, followed by the free moves that lead to `end`."""
        if end == self[-1]:
            return self
        longer = Path((*self[:-1], end) if self[1:] else self)
        longer.finish = Finish(self[-1], end)
        return longer

    @property
    def stops(self) -> tuple[Position, ...]:
        """The start, and the position right after each counted move: the graph's states."""
        return (*self[:-1], self.finish.after) if self.finish else self

    @property
    def moves(self) -> list[Move]:
        """The move from each position to the next. A block keeps its first mark throughout."""
        return [move for move, _ in self._followed()]

    def last_move(self) -> tuple[Move, Scene | None]:
        """The last of `moves` and of `scenes`, without keeping the others."""
        ((move, shown),) = deque(self._followed(), maxlen=1)
        return move, move.result.rules.scene(shown, move)

    def scenes(self) -> list[Scene]:
        """For each position, a scene that shows the move to it, if the space has scenes."""
        if not (first := self and self[0].scene):
            return []
        later = (self[0].rules.scene(shown, move) for move, shown in self._followed())
        return [first, *filter(None, later)]

    def to_text(self, notation: str | None = None) -> str:
        """The moves on one line, as `replay` reads them. On a board, `squares` is the default."""
        if not self:
            raise InputError("there is no path, so there are no moves to write")
        space = self[0].rules
        end = self.finish.end if self.finish else None
        return space.write(self.stops, notation or space.notations[0], end, self.kinds)

    def _followed(self) -> Iterator[tuple[Move, State]]:
        moves = self[0].rules.follow(self.stops, self.kinds) if self else ()
        for number, (move, shown) in enumerate(moves, 2):
            if self.finish and move.effects and number == len(self):
                effects = move.effects._replace(walk=move.effects.walk + self.finish.steps())
                move, shown = replace(move, result=self[-1], effects=effects), self[-1].state
            yield move, shown

    def _repr_html_(self) -> str:
        from hopgraph.space import svg
        from hopgraph.tabular import as_html

        if scenes := self.scenes():
            return svg.figures(scenes, self[0].rules.look(), ["start", *map(str, self.moves)])
        rows = zip(["start", *(move.kind for move in self.moves)], self, strict=False)
        return as_html((["move", "position"], rows)) if self else ""
