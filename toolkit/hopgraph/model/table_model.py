"""The model of a puzzle with drawn moves. The compiled generator lists moves in the same order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_

from hopgraph.errors import BudgetError
from hopgraph.model import table
from hopgraph.model.board import Board
from hopgraph.model.kinds import Kind, Offset
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in, mask_of
from hopgraph.model.symmetry import Symmetry, symmetries
from hopgraph.model.table import DrawnMoves, Row

_MOST_WANDERED = 1_000_000  # states that one move's free moves may visit, in plain Python

Trail = dict[int, tuple[int, Row] | None]
"""The positions that free moves have reached, each with the position and row that led to it."""


class TableModel(Model):
    """One move is any run of free rows followed by one other row, if that changes the position."""

    fills_its_ids = False
    pieces_help = True

    def __init__(
        self, board: Board, kinds: Sequence[Kind], offsets: Sequence[Offset], drawn: DrawnMoves
    ) -> None:
        super().__init__(board, kinds, offsets, "none", "step")
        self.drawn, self.move_names, self.only_hops = drawn, drawn.names, False
        self.is_backward = False  # if so, the free rows of a move come last
        self.whole = self  # the model that this one was made from

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return table.expand(self.drawn, self.board, self.kinds, self.offsets)

    @cached_property
    def directed(self) -> bool:  # type: ignore[override]
        return bool(self.drawn.free) or not table.is_reversible(self.rows, self.cells)

    @cached_property
    def backward(self) -> TableModel:
        if not self.directed:
            return self
        model = self._with_rows([row.reversed() for row in self.rows])
        model.is_backward, model.backward = not self.is_backward, self
        return model

    @property
    def undoing(self) -> TableModel:
        return self._with_rows(self.backward.rows) if self.drawn.free else self.backward

    def redone(self, path: Sequence[int]) -> list[int]:
        undoing = self.undoing
        return [
            next(here for result, here, _ in undoing.last_rows(before, {}) if result == after)
            for after, before in pairwise(reversed(path))
        ]

    def avoiding(self, placements: int) -> TableModel:
        """The same puzzle, less the moves that put a piece on any of these placements."""
        return self._with_rows([row for row in self.rows if not row.flip & ~row.want & placements])

    def coinciding_kinds(self) -> dict[int, Model]:
        """Rows share a result if they make the same change. After free moves, any rows may."""
        by_change = defaultdict[object, set[int]](set)
        for row in self.rows:
            if not row.is_free:
                by_change[None if self.drawn.free else (row.flip, row.want & row.flip)].add(
                    row.name
                )
        return {
            name: self._with_rows([row for row in self.rows if row.is_free or row.name == name])
            for name in {name for names in by_change.values() if len(names) > 1 for name in names}
        }

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """A turn that keeps the directions keeps the table. Any other is tried on the rows."""
        if self.whole is not self:
            return self.whole.symmetries
        possible = symmetries(self.board, (), self.kinds)
        sure = symmetries(self.board, self.offsets, self.kinds) if possible[1:] else possible
        return tuple(each for each in possible if each in sure or self._keeps_rows(each))

    @cached_property
    def most_moves(self) -> int:
        """No position has more, forward or backward. With free moves it is only a likely size."""
        if self.drawn.free:
            return min(len(self.rows), 1000)
        origins, landings = [row.origin for row in self.rows], [row.landing for row in self.rows]
        return max(self._most_rows(origins), self._most_rows(landings))

    @cached_property
    def freely_changed(self) -> int:  # type: ignore[override]
        rows = self.rows if self.drawn.free else ()
        return reduce(or_, (row.flip for row in rows if row.is_free), 0)

    @cached_property
    def may_wander(self) -> bool:  # type: ignore[override]
        """Whether free moves can do more than walk one piece about."""
        moved = {bit // self.cells for bit in cells_in(self.freely_changed)}
        return sum(self.kinds[kind].count or self.cells for kind in moved) > 1

    @cached_property
    def clock(self) -> int | None:  # type: ignore[override]
        """A kind whose number every move changes by one amount. It tells a state's depth."""
        for kind in self.varying:
            gains = set(self.gains(kind)) - {(0, 0)}
            if len(gains) == 1 and all(cost and gain for cost, gain in gains):
                return kind
        return None

    @property
    def player(self) -> int | None:  # type: ignore[override]
        movers = set() if self.drawn.free else {row.origin // self.cells for row in self.rows}
        return min(movers) if [self.kinds[kind].count for kind in movers] == [1] else None

    @property
    def flips(self) -> list[int]:  # type: ignore[override]
        return [row.flip for row in self.rows]

    @property
    def overhead(self) -> int:
        return self.pieces + (2 * self.cells if self.drawn.free else self.most_moves // 4 + 2)

    def gains(self, kind: int) -> list[tuple[int, int]]:
        return [
            (int(not row.is_free), flipped.bit_count() - 2 * (flipped & row.want).bit_count())
            for row in self.rows
            for flipped in [row.flip & self.placements_by_kind[kind]]
        ]

    def shifts(self, wanted: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """A row that shifts several pieces charges one, of the kind that the goal fixes most."""
        fixed = [
            -1 if kind.varies else sum((own & each).bit_count() for each in wanted)
            for kind, own in zip(self.kinds, self.placements_by_kind, strict=True)
        ]
        for row in self.rows:
            if row.flip.bit_count() == 2:
                yield row.origin, row.landing, int(not row.is_free)
                continue
            shifts = row.shifts(self.cells)
            payer = max(shifts[::-1], key=lambda shift: fixed[shift[0] // self.cells])
            for origin, landing in shifts:
                if landing is not None:
                    yield origin, landing, int(origin == payer[0] and not row.is_free)

    def hindrances(self) -> Iterator[tuple[int, int]]:
        return ((row.flip & row.want, row.care & ~row.want) for row in self.rows)

    def after_free_moves(self, starts: Iterable[int]) -> Iterator[int]:
        return self._wander(dict.fromkeys(starts))

    def walk(self, start: int, end: int) -> list[Row]:
        trail: Trail = {start: None}
        return _rows_to(next(filter(end.__eq__, self._wander(trail))), trail)

    def can_move(self, placements: int) -> bool:
        return any(self.applicable(placements, is_free) for is_free in (False, True))

    def neighbours(self, placements: int) -> list[int]:
        found = dict.fromkeys(after for after, _, _ in self.last_rows(placements, {}))
        if self.is_backward:
            found = dict.fromkeys(self.after_free_moves(found))
        return [after for after in found if after != placements]

    def runs(self, placements: int) -> Iterator[tuple[int, list[Row]]]:
        """Each position one move away, with a shortest run of rows that makes the move."""
        trail: Trail = {}
        seen = {placements}
        for after, here, last in self.last_rows(placements, trail):
            if after not in seen:
                seen.add(after)
                yield after, [*_rows_to(here, trail), last]

    def applicable(self, placements: int, is_free: bool) -> list[Row]:
        """The free rows that apply to a position, or else the others, in order of their movers."""
        movers, by_mover = self._by_mover[is_free]
        return [
            row
            for bit in cells_in(placements & movers)
            for row in by_mover[bit]
            if placements & row.care == row.want
        ]

    def last_rows(self, placements: int, trail: Trail) -> Iterator[tuple[int, int, Row]]:
        """Each result of a row that is not free, with the position that it was applied to."""
        trail[placements] = None
        for here in [placements] if self.is_backward else self._wander(trail):
            for row in self.applicable(here, False):
                yield here ^ row.flip, here, row

    def _wander(self, trail: Trail) -> Iterator[int]:
        """The positions in the trail, and then breadth first all that free rows lead to."""
        queue = list(trail)
        for here in queue:  # grows as it goes
            yield here
            for row in self.applicable(here, True) if self.drawn.free else ():
                if (after := here ^ row.flip) not in trail:
                    trail[after] = here, row
                    queue.append(after)
            if len(queue) > _MOST_WANDERED:
                raise BudgetError(
                    f"the free moves from one position reach over {_MOST_WANDERED:,} states; "
                    "make fewer moves free"
                )

    @cached_property
    def _by_mover(self) -> list[tuple[int, dict[int, list[Row]]]]:
        tables = defaultdict[int, list[Row]](list), defaultdict[int, list[Row]](list)
        for row in self.rows:
            tables[row.is_free][row.origin].append(row)
        return [(mask_of(each), each) for each in tables]

    def _most_rows(self, movers: list[int]) -> int:
        """The rows that could apply if every piece stood where it is the mover of most."""
        sizes: list[list[int]] = [[] for _ in self.kinds]
        for bit, size in Counter(movers).most_common():
            sizes[bit // self.cells].append(size)
        kinds = zip(self.kinds, sizes, strict=True)
        return sum(sum(own[: kind.count or None]) for kind, own in kinds)

    def _keeps_rows(self, symmetry: Symmetry) -> bool:
        rows = {(*row[:3], row.is_free) for row in self.rows}
        return all(
            (*(self.turned(symmetry, mask) for mask in masks), is_free) in rows
            for *masks, is_free in rows
        )

    def _with_rows(self, rows: Sequence[Row]) -> TableModel:
        """A directed model that shares this one's ids and symmetries."""
        model = object.__new__(TableModel)
        own = "backward", "most_moves", "_by_mover", "freely_changed"
        vars(model).update({name: each for name, each in vars(self).items() if name not in own})
        vars(model).update(rows=tuple(rows), directed=True)
        return model


def _rows_to(here: int, trail: Trail) -> list[Row]:
    rows = []
    while step := trail[here]:
        here = step[0]
        rows.append(step[1])
    return rows[::-1]
