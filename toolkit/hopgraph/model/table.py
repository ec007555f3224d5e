"""Drawn moves, and the table that they expand to on a board.

A drawing such as `oo. > ..o` gives a row for each cell and direction where it fits. A row says
which placements must be occupied or empty, and which ones the move toggles. All else about the
moves follows from the rows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, repeat
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, STONE, WALL, Board
from hopgraph.model.kinds import Kind, Offset
from hopgraph.model.moves import cells_in, mask_of

ANYTHING, GAP = "?", "~"
UNCHANGING = WALL + STONE + ANYTHING

MOST_ROWS, _MOST_BITS = 200_000, 1 << 28  # the second is for all the rows of a large board


class Drawing(NamedTuple):
    """A line of squares before and after a move."""

    name: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.before} > {self.after}"

    @property
    def lead(self) -> int:
        """The index of its anchor: the first square that must be a cell, and so on the board."""
        return len(self.before) - len(self.before.lstrip(UNCHANGING))

    def stretched(self, gap: int) -> "Drawing":
        """The drawing with so many empty squares in place of its `~`."""
        return Drawing(self.name, *(side.replace(GAP, OPEN * gap) for side in self[1:]))

    def route(self) -> tuple[int, int] | None:
        """The first piece that leaves its square, and the first square that gains its mark."""
        changed = [at for at, mark in enumerate(self.before) if mark != self.after[at]]
        routes = (
            (a, b) for a in changed for b in changed if self.before[a] == self.after[b] != OPEN
        )
        return next(routes, None)


class DrawnMoves(NamedTuple):
    drawings: tuple[Drawing, ...]
    free: frozenset[str]  # the names of the moves that cost nothing

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(drawing.name for drawing in self.drawings))

    @property
    def varying(self) -> set[str]:
        """The marks whose number some move changes."""
        return {
            mark
            for _, before, after in self.drawings
            for mark in before + after
            if mark.isalnum() and before.count(mark) != after.count(mark)
        }


class Row(NamedTuple):
    """It applies to placements p if `p & care == want`, and then gives `p ^ flip`."""

    care: int
    want: int
    flip: int
    origin: int  # the number of the mover's placement bit before, ...
    landing: int  # ... and after
    name: int  # an index into `DrawnMoves.names`
    is_free: bool

    def reversed(self) -> "Row":
        return Row(
            self.care, self.want ^ self.flip, self.flip, self.landing, self.origin, *self[5:]
        )

    def shifts(self, cells: int) -> list[tuple[int, int | None]]:
        """The placement that each piece leaves and the one that it takes, the mover's first.

        Pieces of a kind are interchangeable, so any pairing is true. One that is taken has None.
        """
        others = self.flip ^ 1 << self.origin ^ 1 << self.landing
        shifts: list[tuple[int, int | None]] = [(self.origin, self.landing)]
        gained = list(cells_in(others & ~self.want))
        for left in cells_in(others & self.want):
            alike = [bit for bit in gained if bit // cells == left // cells]
            shifts.append((left, gained.pop(gained.index(alike[0])) if alike else None))
        return shifts


def expand(
    moves: DrawnMoves, board: Board, kinds: Sequence[Kind], offsets: Sequence[Offset]
) -> tuple[Row, ...]:
    """The rows, in order of drawing and then of direction."""
    most = min(MOST_ROWS, _MOST_BITS // (len(kinds) * len(board.squares)))
    grid = _Grid(board)
    spare = {
        kind.marks[0]: len(board.squares) if kind.varies else len(kind.marks) for kind in kinds
    }
    fits: list[tuple[Drawing, Offset, int]] = []
    ways = 0
    for drawing in moves.drawings:
        if any(drawing.before.count(m) > spare.get(m, 0) for m in drawing.before if m.isalnum()):
            continue  # it needs more pieces than are in play
        for line, offset, anchors in grid.fits(drawing, offsets):
            fits.append((line, offset, anchors))
            if (ways := ways + anchors.bit_count()) > most:
                raise InputError(
                    f"the moves can be made in over {most:,} ways on this board, which is "
                    f"the limit; use a smaller board, or fewer drawings with {GAP}"
                )
    labels = {name: (index, name in moves.free) for index, name in enumerate(moves.names)}
    first_bit = {kind.marks[0]: index * len(board.squares) for index, kind in enumerate(kinds)}
    return tuple(
        chain.from_iterable(
            _placed(line, first_bit, grid.cells_along(line, offset, anchors), labels[line.name])
            for line, offset, anchors in fits
        )
    )


class _Grid:
    """Sets of squares as bitboards, so that one AND tries a mark of a drawing at every anchor.

    Each row is padded to twice its width, so that a shift sideways never wraps into the next.
    """

    def __init__(self, board: Board) -> None:
        self._board, self._stride = board, 2 * board.cols
        marks = "".join(row.ljust(self._stride, WALL) for row in board.marks)
        self._open, self._stones = (
            mask_of(bit for bit, each in enumerate(marks) if each == mark) for mark in (OPEN, STONE)
        )
        self._cell_at = {bit: cell for cell, bit in enumerate(cells_in(self._open))}

    def fits(
        self, drawing: Drawing, offsets: Sequence[Offset]
    ) -> Iterator[tuple[Drawing, Offset, int]]:
        """Each direction and length of gap at which a drawing fits, with the set of its anchors."""
        head, has_gap, tail = drawing.before.partition(GAP)
        lead = drawing.lead
        for offset in offsets:
            so_far, end = self._along(self._open, head, -lead, offset), len(head) - lead
            if so_far and not has_gap:
                yield drawing, offset, so_far
            for gap in count(1) if has_gap else ():
                if not (so_far := self._along(so_far, OPEN, end + gap - 1, offset)):
                    break  # a longer gap can fit only where this one does
                anchors = self._along(so_far, tail, end + gap, offset)
                if anchors and (line := drawing.stretched(gap)).route():
                    yield line, offset, anchors

    def cells_along(self, line: Drawing, offset: Offset, anchors: int) -> dict[int, list[int]]:
        """For each index in a drawing that is a cell: which one, at each anchor in turn."""
        bits, step = list(cells_in(anchors)), offset[0] * self._stride + offset[1]
        cell_at, lead = self._cell_at, line.lead
        return {
            at: [cell_at[bit + shift] for bit in bits]
            for at, mark in enumerate(line.before)
            if mark not in UNCHANGING
            for shift in [step * (at - lead)]
        }

    def _along(self, anchors: int, marks: str, first: int, offset: Offset) -> int:
        """The anchors from which the board suits these marks, starting `first` steps away."""
        for step, mark in enumerate(marks, first):
            if not anchors:
                break
            down, right = step * offset[0], step * offset[1]
            if mark == WALL:  # which is also all that lies beyond the edge
                anchors &= ~self._seen(self._open | self._stones, down, right)
            elif mark != ANYTHING:
                anchors &= self._seen(self._stones if mark == STONE else self._open, down, right)
        return anchors

    def _seen(self, squares: int, down: int, right: int) -> int:
        """The squares that have one of these so far down and to the right."""
        if abs(down) >= self._board.rows or abs(right) >= self._board.cols:
            return 0
        shift = down * self._stride + right
        return squares >> shift if shift >= 0 else squares << -shift


def _placed(
    line: Drawing, first_bit: dict[str, int], cells: dict[int, list[int]], label: tuple[int, bool]
) -> Iterator[Row]:
    """The rows of a drawing with no `~`, wherever it has these cells."""
    bit_of = {OPEN: 0} | {mark: 1 << bit for mark, bit in first_bit.items()}
    any_kind, route = sum(bit_of.values()), line.route()
    assert route

    care = want = flip = [0] * len(cells[line.lead])
    for at, own in cells.items():
        held, changed = bit_of[line.before[at]], bit_of[line.before[at]] ^ bit_of[line.after[at]]
        care = [mask | any_kind << cell for mask, cell in zip(care, own, strict=True)]
        want = [mask | held << cell for mask, cell in zip(want, own, strict=True)]
        flip = [mask | changed << cell for mask, cell in zip(flip, own, strict=True)]
    mover = first_bit[line.before[route[0]]]
    origins, landings = ([mover + cell for cell in cells[at]] for at in route)
    return map(Row, care, want, flip, origins, landings, *map(repeat, label))


def is_reversible(rows: Sequence[Row], cells: int) -> bool:
    """Whether, wherever a row has applied, some row undoes it."""
    effects = [(row.flip & row.want, row.flip & ~row.want) for row in rows]  # left, and taken
    if set(effects) != {effect[::-1] for effect in effects}:
        return False
    conditions = defaultdict(list)
    for row, effect in zip(rows, effects, strict=True):
        conditions[effect].append(row[:2])
    return all(
        _covers(conditions[effect[::-1]], row.care, row.want ^ row.flip, cells)
        for row, effect in zip(rows, effects, strict=True)
    )


def _covers(conditions: list[tuple[int, int]], care: int, want: int, cells: int) -> bool:
    """Whether all positions that meet (care, want) meet one of the conditions."""
    possible = [(c, w) for c, w in conditions if (w ^ want) & c & care == 0]
    if not possible or any(c & ~care == 0 for c, _ in possible):
        return bool(possible)
    # Split into cases by what stands on one more cell that a condition looks at.
    bits = list(cells_in(possible[0][0] & ~care))
    cases = [1 << bit for bit in bits if bit % cells == bits[0] % cells]
    return all(_covers(possible, care | sum(cases), want | case, cells) for case in [0, *cases])
