"""One member of the family of step-and-jump puzzles."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb
from typing import Any, SupportsIndex

from hopgraph.errors import InputError, require_choice, whole
from hopgraph.puzzle import ids, moves, notation, symmetry
from hopgraph.puzzle.board import CLASSIC, Board
from hopgraph.puzzle.moves import Jumps, Rays
from hopgraph.puzzle.notation import count, quoted
from hopgraph.puzzle.position import Move, Position

PositionLike = Position | str | Iterable[Iterable[int]]
"""A Position, its text in any notation, or `(row, col)` pairs."""


@dataclass(frozen=True, init=False)
class Rules:
    """A board, a piece count, directions and a jump mode. The default is the classic puzzle.

    `board` is a size such as "9x9", a drawing, or the path of a file that holds a drawing.

    >>> rules = Rules("3x3", pieces=2)
    >>> [str(move) for move in rules.moves("1 1 1 2")]
    ['(1,1) jumps to (1,3)', '(1,1) steps to (2,1)', '(1,2) steps to (1,3)', '(1,2) steps to (2,2)']
    """

    board: Board
    pieces: int
    directions: int
    jumps: Jumps

    def __init__(
        self,
        board: Board | str | os.PathLike[str] = CLASSIC,
        pieces: int = 4,
        directions: int = 4,
        jumps: Jumps = "single",
    ) -> None:
        board = Board.of(board)
        require_choice("directions", directions, tuple(moves.DIRECTIONS))
        require_choice("jumps", jumps, moves.JUMPS)
        pieces = whole("pieces", pieces, 1)
        _require_room(len(board.squares), pieces)
        vars(self).update(board=board, pieces=pieces, directions=int(directions), jumps=jumps)

    @cached_property
    def states(self) -> int:
        """How many positions there are. Their ids run from 0 to one less."""
        return comb(len(self.board.squares), self.pieces)

    def position(self, value: PositionLike) -> Position:
        """Read a position, in any notation and any piece order."""
        if isinstance(value, Position) and value.rules is self:
            return value
        text = _text(value)
        cells = notation.parse(text, self.board)
        if len(cells) != self.pieces:
            raise InputError(
                f"{quoted(text)} has {count(len(cells), 'piece')}, but {self.pieces} are in play"
            )
        return Position(self, cells)

    def from_id(self, state: SupportsIndex) -> Position:
        """The position with this state id."""
        try:
            if 0 <= (number := operator.index(state)) < self.states:
                return Position(self, ids.unrank(self._binomials, number))
        except TypeError:
            pass
        raise InputError(f"{state!r} is no state id: they run from 0 to {self.states - 1}")

    def _at(self, cells: Iterable[int]) -> Position:
        """The position on these cells, which the caller has checked."""
        return Position(self, tuple(sorted(cells)))

    def moves(self, position: PositionLike) -> list[Move]:
        """The legal moves from a position."""
        cells = self.position(position).cells
        mask, squares = moves.mask_of(cells), self.board.squares
        found = []
        for origin in cells:
            came_from = moves.destinations(self._rays, self.jumps == "chain", mask, origin)
            for target in came_from:
                route = [target]
                while route[-1] != origin:
                    route.append(came_from[route[-1]])
                result = self._at({*cells, target} - {origin})
                found.append(Move(tuple(squares[cell] for cell in reversed(route)), result))
        return found

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON. `Rules(**rules.to_dict())` is equal to `rules`."""
        return {
            "board": str(self.board),
            "pieces": self.pieces,
            "directions": self.directions,
            "jumps": self.jumps,
        }

    def __str__(self) -> str:
        obstacles = self.board.rows * self.board.cols - len(self.board.squares)
        board = self.board.size + (f" with {count(obstacles, 'obstacle')}" if obstacles else "")
        jumps = {"none": "no", "single": "single", "chain": "chained"}[self.jumps]
        return (
            f"{count(self.pieces, 'piece')} on {board}, {self.directions} directions, {jumps} jumps"
        )

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.to_dict().items())})"

    # The tables that the rules compile to. The engines share them; they are no public API.

    @cached_property
    def _rays(self) -> Rays:
        return moves.rays(self.board, self.directions, self.jumps)

    @cached_property
    def _binomials(self) -> ids.Binomials:
        return ids.binomials(len(self.board.squares), self.pieces)

    @cached_property
    def _symmetries(self) -> tuple[symmetry.Permutation, ...]:
        return symmetry.symmetries(self.board, self.directions)


def rules_for(positions: Sequence[PositionLike], rules: Rules | None) -> Rules:
    """The rules given, or else the positions' own, or else the classic ones with their pieces."""
    if isinstance(rules, Rules):
        return rules
    if rules is not None:
        raise InputError(f"rules must be a Rules, such as Rules('5x5', pieces=3), not {rules!r}")
    own = {each.rules for each in positions if isinstance(each, Position)}
    if len(own) > 1:
        raise InputError(
            f"the positions have different rules ({'; '.join(sorted(map(str, own)))}); "
            "choose with `rules`"
        )
    if own:
        return own.pop()
    if not positions:
        return Rules()
    return _classic(len(notation.parse(_text(positions[0]), _classic(1).board)))


@lru_cache
def _classic(pieces: int) -> Rules:
    return Rules(pieces=pieces)


def _text(position: PositionLike) -> str:
    if isinstance(position, str | Position):
        return str(position)
    try:
        return " ".join(f"{row} {col}" for row, col in position)
    except (TypeError, ValueError):
        raise InputError(f"{position!r} is neither text nor (row, col) pairs") from None


def _require_room(cells: int, pieces: int) -> None:
    if pieces > cells:
        raise InputError(f"{pieces} pieces do not fit on {count(cells, 'open square')}")
    if comb(cells, pieces) > ids.MAX_ID:
        most = next(k for k in range(cells) if comb(cells, k + 1) > ids.MAX_ID)
        raise InputError(
            f"{pieces} pieces on {cells} cells have more states than a signed 64-bit id can number "
            f"(2^63 - 1); the limit here is {most} pieces, or else at least {cells - most}"
        )
