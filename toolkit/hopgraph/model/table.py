"""Drawn moves, and the table that they expand to on a board.

A drawing such as `oo. > ..o` gives a row for each cell and direction where it fits. A row says
which placements must be occupied or empty, and which ones the move toggles. All else about the
moves follows from the rows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, STONE, WALL, Board
from hopgraph.model.kinds import Kind, Offset
from hopgraph.model.moves import cells_in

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
    rows: list[Row] = []
    for drawing in moves.drawings:
        label = moves.names.index(drawing.name), drawing.name in moves.free
        for offset in offsets:
            for row in _placed(drawing, board, kinds, offset):
                rows.append(Row(*row, *label))
                if len(rows) > most:
                    raise InputError(
                        f"the moves can be made in over {most:,} ways on this board, which is "
                        f"the limit; use a smaller board, or fewer drawings with {GAP}"
                    )
    return tuple(rows)


def _placed(
    drawing: Drawing, board: Board, kinds: Sequence[Kind], offset: Offset
) -> Iterator[tuple[int, int, int, int, int]]:
    """The masks and the route of one drawing, wherever it fits along one direction."""
    cells, (down, right) = len(board.squares), offset
    first_bit = {kind.marks[0]: index * cells for index, kind in enumerate(kinds)}
    spare = {kind.marks[0]: cells if kind.varies else len(kind.marks) for kind in kinds}
    if any(drawing.before.count(m) > spare.get(m, 0) for m in drawing.before if m.isalnum()):
        return  # it needs more pieces than are in play
    bit_of = {OPEN: 0} | {mark: 1 << bit for mark, bit in first_bit.items()}
    any_kind = sum(bit_of.values())
    # A line is anchored at its first square that must be a cell. Others may lie beyond the edge.
    lead = len(drawing.before) - len(drawing.before.lstrip(UNCHANGING))
    anchors: Sequence[tuple[int, int]] = board.squares
    for gap in count(1) if GAP in drawing.before else [0]:
        if gap:  # a longer gap can fit only where this one does
            far = drawing.before.index(GAP) - lead + gap - 1
            anchors = [
                (r, c) for r, c in anchors if (r + far * down, c + far * right) in board.cells
            ]
        if not anchors:
            return
        _, before, after = line = drawing.stretched(gap)
        if not (route := line.route()):
            continue
        steps = [(down * (at - lead), right * (at - lead)) for at in range(len(before))]
        scenery = [(*steps[at], mark) for at, mark in enumerate(before) if mark in WALL + STONE]
        squares = [
            (*steps[at], bit_of[mark], bit_of[mark] ^ bit_of[after[at]])
            for at, mark in enumerate(before)
            if mark not in UNCHANGING
        ]
        mover, ends = first_bit[before[route[0]]], [steps[at] for at in route]
        for row, col in anchors:
            if scenery and any(board.mark(row + r, col + c) != mark for r, c, mark in scenery):
                continue
            care = want = flip = 0
            for r, c, held, changed in squares:
                if (cell := board.cells.get((row + r, col + c))) is None:
                    break
                care, want, flip = (
                    care | any_kind << cell,
                    want | held << cell,
                    flip | changed << cell,
                )
            else:
                origin, landing = (mover + board.cells[row + r, col + c] for r, c in ends)
                yield care, want, flip, origin, landing


def is_reversible(rows: Sequence[Row], cells: int) -> bool:
    """Whether, wherever a row has applied, some row undoes it."""
    by_flip = defaultdict(list)
    for row in rows:
        by_flip[row.flip].append(row[:2])
    return all(_covers(by_flip[row.flip], row.care, row.want ^ row.flip, cells) for row in rows)


def _covers(conditions: list[tuple[int, int]], care: int, want: int, cells: int) -> bool:
    """Whether all positions that meet (care, want) meet one of the conditions."""
    possible = [(c, w) for c, w in conditions if (w ^ want) & c & care == 0]
    if not possible or any(c & ~care == 0 for c, _ in possible):
        return bool(possible)
    # Split into cases by what stands on one more cell that a condition looks at.
    bits = list(cells_in(possible[0][0] & ~care))
    cases = [1 << bit for bit in bits if bit % cells == bits[0] % cells]
    return all(_covers(possible, care | sum(cases), want | case, cells) for case in [0, *cases])
