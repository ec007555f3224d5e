"""The space of some marks on a board, and of named permutations of its squares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from hopgraph.grid.rules import Rules
from hopgraph.model.board import Board, Cells
from hopgraph.model.kinds import Kind
from hopgraph.model.permuted import PermutedModel
from hopgraph.permutations import cycles
from hopgraph.space.space import Goal, Played, Position, Space
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.arrays import Array

_MOST_NAMED = 12
_PRIMES = str.maketrans("\u2019\u2032", cycles.PRIME * 2)  # the curly quote, and the prime sign


@dataclass(frozen=True, init=False, repr=False)
class PermutationRules(Rules):
    """Positions, patterns and pictures are those of any board. A move goes by its name alone."""

    _named: cycles.Named = ()

    # These go back to Space's own, because those of Rules describe a move by its squares.
    takes_levels, contest_limit, notations = False, None, Space.notations
    moves, follow = Space.moves, Space.follow
    write, require_notation = Space.write, Space.require_notation

    def __init__(
        self,
        board: Board | str,
        kinds: Iterable[Kind | Mapping[str, Any]],
        permutations: Mapping[str, str],
        inverses: bool = False,
    ) -> None:
        own = tuple(map(Kind.of, kinds))
        drawn = Rules(board, sum(kind.count for kind in own), jumps="none", kinds=own)
        named = cycles.read(permutations, inverses, drawn.board)
        vars(self).update(drawn.__getstate__(), _named=named)

    @cached_property
    def model(self) -> PermutedModel:
        return _compiled(self.board, self.kinds, self._named)

    def steps(self, states: Iterable[Cells]) -> Iterator[list[tuple[str, Cells]]]:
        in_order = self.model.in_order
        for cells in states:
            yield [(name, in_order([to[cell] for cell in cells])) for name, to in self._named]

    def spell(self, edges: Array) -> list[str]:
        return [self.move_names[kind] for kind in edges[:, 4].tolist()]

    def play(self, start: Position, goal: Goal, text: str) -> Played:
        lines = (line.partition("#")[0] for line in text.translate(_PRIMES).splitlines())
        return Space.play(self, start, goal, "\n".join(lines))

    def describe_moves(self) -> str:
        if len(self._named) > _MOST_NAMED:
            return plural(len(self._named), "permutation")
        return f"permutations: {', '.join(self.move_names)}"

    def to_dict(self) -> dict[str, Any]:
        """This class's arguments as plain values, for JSON. Any inverses are written out."""
        return {
            "board": str(self.board),
            "kinds": [kind.to_dict() for kind in self.kinds],
            "permutations": {name: cycles.text_of(to, self.board) for name, to in self._named},
        }


_compiled = lru_cache(maxsize=32)(PermutedModel)
