"""What rules compile to: ids, moves and symmetries. The engines know a puzzle only through this."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import comb
from operator import mul
from typing import Self

from hopgraph.model import ids, moves
from hopgraph.model.board import Board, Cells, Square
from hopgraph.model.keys import KeyLayout
from hopgraph.model.kinds import SINGLE_SQUARE, CountedCells, Kind, Offset, are_identical
from hopgraph.model.moves import Routes
from hopgraph.model.registry import Registry
from hopgraph.model.symmetry import Symmetry, symmetries
from hopgraph.model.table import Row


class Model:
    """A position is `Cells` here: each piece's anchor, kind by kind, ascending within a kind.

    It has two more forms. Its id is what databases and kernels use. Its placements are a bit mask
    with one bit for each kind and anchor, in which plain Python can make a move by two XORs.

    An id is a rank, unless there are too many for 63 bits. The model is then *wide*, and its ids
    are those that its `registry` has given out.

    Here pieces step, slide and jump. `TableModel` and `PermutedModel` have other moves instead.
    """

    directed = False  # whether some move cannot be undone
    may_wander = False  # whether one move can pass through a great many positions
    move_names: tuple[str, ...] = moves.MOVE_KINDS
    freely_changed = 0  # the placements that a free move can change
    player: int | None = None  # the kind of the one piece that makes every drawn move, if any
    fills_its_ids = True  # whether a search can reach a fair share of all ids
    clock: int | None = None  # a kind whose number tells a state's depth
    flips: Sequence[int] | None = None  # if the moves are a table: the placements that each toggles
    generators: Sequence[Sequence[int]] = ()  # if the moves permute: where each takes each cell
    orbits: Sequence[Sequence[int]] = ()  # and then the sets of cells that they mix
    sums_weights = True  # whether a rank is the sum of `weights` at the pieces' cells

    def __init__(
        self,
        board: Board,
        kinds: Sequence[Kind],
        offsets: Sequence[Offset],
        jumps: str,
        slides: str,
    ) -> None:
        self.board, self.kinds, self.offsets = board, tuple(kinds), tuple(offsets)
        self.jumps, self.slides = jumps, slides
        self.cells = len(board.squares)
        self.marks = "".join(kind.marks for kind in kinds)
        self.varying = [index for index, kind in enumerate(kinds) if kind.varies]
        # The next three are about the pieces that are always in play: those of the other kinds.
        self.kind_of = tuple(index for index, kind in enumerate(kinds) for _ in range(kind.count))
        self.pieces = len(self.kind_of)
        ends = accumulate((kind.count for kind in kinds), initial=0)
        self.spans = tuple(slice(*span) for span in pairwise(ends))  # each kind's pieces

        self._blocked = 1 << self.cells  # one cell past the board, which is always occupied
        self.footprints = tuple(map(self._footprints, kinds))
        self.anchors = tuple(
            [cell for cell, mask in enumerate(masks) if mask != self._blocked]
            for masks in self.footprints
        )
        self.bases = self._bases()
        *self.radixes, self.id_limit = accumulate(self.bases, mul, initial=1)
        self.is_wide = self.id_limit > ids.MAX_ID
        self.registry = Registry()  # stays empty unless the model is wide
        self.are_identical = are_identical(self.kinds)  # then every rank is a position
        self.all_squares = all(kind.shape == SINGLE_SQUARE for kind in kinds)
        # A jump moves by an even offset, so a step can end on the same cell only if it does too.
        may_coincide = jumps != "none" and any(d % 2 == r % 2 == 0 for d, r in offsets)
        self.only_hops = self.all_squares and slides == "step" and not may_coincide
        self.has_long_moves = slides != "step" or jumps == "chain"  # more than one step or jump

    @cached_property
    def weights(self) -> ids.Weights:
        counts = (kind.count for kind in self.kinds)
        return ids.weights(self.cells, zip(counts, self.anchors, self.radixes, strict=True))

    @cached_property
    def key_layout(self) -> KeyLayout:
        return KeyLayout(self.cells, self.kind_of, self.varying)

    @property
    def ids_in_use(self) -> int:
        """Only an id below this may be decoded, or given to a kernel."""
        return self.registry.size if self.is_wide else self.id_limit

    def numbered_by(self, registry: Registry) -> Self:
        """The same wide puzzle, with the ids of another registry."""
        model = copy.copy(self)
        vars(model).pop("backward", None)
        model.registry = registry
        return model

    @property
    def backward(self) -> "Model":
        """The model whose moves lead to this one's predecessors."""
        return self

    @property
    def undoing(self) -> "Model":
        """The puzzle played in reverse. Unlike `backward`, its moves begin with their free rows.

        So a state has few successors. But its paths stop just before each counted row, where this
        model's stop just after it, so `redone` must convert them.
        """
        return self.backward

    def redone(self, path: Sequence[int]) -> list[int]:
        """Play a path of `undoing` from its last position to its first, in this model.

        It gives the position after each move.
        """
        return list(path[-2::-1])

    @cached_property
    def placements_by_kind(self) -> list[int]:
        return [moves.mask_of(at) << kind * self.cells for kind, at in enumerate(self.anchors)]

    @cached_property
    def every_placement(self) -> int:
        return sum(self.placements_by_kind)

    @cached_property
    def rays(self) -> moves.Rays:
        """All kinds share these. A block's step is barred by its footprint, not by its ray."""
        return moves.rays(self.board, self.offsets, self.jumps)

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        return symmetries(self.board, self.offsets, self.kinds)

    @cached_property
    def most_moves(self) -> int:
        """No id has more moves than this, even one whose pieces overlap."""
        directions = len(self.offsets)
        if not self.has_long_moves:
            return self.pieces * directions * (1 if self.only_hops else 2)
        return sum(len(self.anchors[kind]) for kind in self.kind_of)

    @property
    def overhead(self) -> int:
        """What expanding a state costs plain Python besides its moves, counted in moves."""
        return self.pieces * (1 if self.only_hops else 6)

    @property
    def pieces_help(self) -> bool:
        """Whether leaving a piece out can make the others slower."""
        return self.jumps != "none"

    @property
    def are_tiles(self) -> bool:
        """Whether single squares that all differ step into one empty cell, of at most 62."""
        is_full = len(self.kinds) == self.pieces == self.cells - 1 < 62
        return is_full and self.all_squares and not self.pieces_help

    @property
    def are_shuffled(self) -> bool:
        """Whether up to 200 moves permute marks that all differ and fill the board."""
        return 0 < len(self.generators) <= 200 and len(self.kinds) == self.pieces == self.cells

    def gains(self, kind: int) -> list[tuple[int, int]]:
        """For each way to move: its cost, and how many pieces of a kind it adds to the board."""
        return [(1, 0)]

    def shifts(self, wanted: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """The origin, landing and cost of each shift that a piece could make if others obliged.

        `wanted` has the placements that each part of a goal requires. Chains and slides allow no
        bound anyway. There a jump costs 2, which guides a beam better.
        """
        costs = 1, 2 if self.has_long_moves else 1
        for kind, anchors in enumerate(self.anchors):
            first, fits = kind * self.cells, set(anchors)
            for cell in anchors:
                for ray in self.rays[cell]:
                    for landing, cost in zip(ray, costs, strict=True):
                        if landing in fits:
                            yield first + landing, first + cell, cost

    def hindrances(self) -> Iterator[tuple[int, int]]:
        """If the moves are a table: the placements that each leaves, and those that bar it."""
        return iter(())

    def avoiding(self, placements: int) -> "Model":
        """The same puzzle, perhaps less some moves that put a piece on these placements."""
        return self

    def coinciding_kinds(self) -> Mapping[int, "Model"]:
        """For each kind of move that may share a result with another: a model with only that."""
        return {}

    def walk(self, start: int, end: int) -> list[Row]:
        """A shortest run of free moves between two positions, which must have one."""
        return []

    def encode(self, cells: Cells) -> int:
        return self.id_of(self.placements(cells)) if self.is_wide else self._rank(cells)

    def decode(self, state: int) -> Cells:
        return self.cells_of(self.placements_of(state)) if self.is_wide else self._unrank(state)

    def _bases(self) -> list[int]:
        """How many values each kind's digit of the rank can take."""
        return [
            1 << self.cells if kind.varies else comb(len(anchors), kind.count)
            for kind, anchors in zip(self.kinds, self.anchors, strict=True)
        ]

    def _rank(self, cells: Cells) -> int:
        if not self.varying:
            return ids.rank(self.weights, cells)
        pieces = list(zip(self.kinds_in(cells), cells, strict=True))
        masks = sum(self.radixes[kind] << cell for kind, cell in pieces if kind in self.varying)
        return masks + ids.rank(self.weights, (c for kind, c in pieces if kind not in self.varying))

    def _unrank(self, state: int) -> Cells:
        if not self.varying:
            return ids.unrank(self.weights, state)
        placements = 0
        for kind in self.varying:
            mask = state // self.radixes[kind] % (1 << self.cells)
            placements, state = (
                placements | mask << kind * self.cells,
                state - mask * self.radixes[kind],
            )
        others = map(self.placement, self.kind_of, ids.unrank(self.weights, state))
        return self.cells_of(placements | sum(others))

    def kinds_in(self, cells: Iterable[int]) -> Sequence[int]:
        """The kind of each piece of a position."""
        return cells.kind_of if isinstance(cells, CountedCells) else self.kind_of

    def marks_in(self, cells: Cells) -> str:
        """The mark of each piece of a position."""
        if not self.varying:
            return self.marks
        return "".join(self.kinds[kind].marks[0] for kind in self.kinds_in(cells))

    def in_order(self, cells: Sequence[int]) -> Cells:
        """Anchors that are grouped by kind, sorted within each kind."""
        if isinstance(cells, CountedCells):
            return cells
        return tuple(cell for span in self.spans for cell in sorted(cells[span]))

    def cells_from(self, anchors: Iterable[Iterable[int]]) -> Cells:
        """The position that has these anchors for each kind."""
        placed = (self.placement(kind, cell) for kind, own in enumerate(anchors) for cell in own)
        return self.cells_of(sum(placed))

    def covered(self, cells: Cells) -> list[int]:
        """The mask of the cells that each piece covers."""
        pieces = zip(self.kinds_in(cells), cells, strict=True)
        return [self.footprints[kind][cell] for kind, cell in pieces]

    def overlaps(self, cells: Cells) -> bool:
        masks = self.covered(cells)
        # Adding masks that overlap makes a carry, and so loses bits.
        return sum(masks).bit_count() != sum(map(int.bit_count, masks))

    def image(self, symmetry: Symmetry, cells: Cells) -> Cells:
        return self.cells_of(self.turned(symmetry, self.placements(cells)))

    def turned(self, symmetry: Symmetry, placements: int) -> int:
        pieces = (divmod(bit, self.cells) for bit in moves.cells_in(placements))
        return sum(
            self.placement(symmetry.kinds[kind], symmetry.anchors[kind][at]) for kind, at in pieces
        )

    def placement(self, kind: int, cell: int) -> int:
        return 1 << kind * self.cells + cell

    def square(self, bit: int) -> Square:
        """Where the placement with this number has its anchor."""
        return self.board.squares[bit % self.cells]

    def placements(self, cells: Iterable[int]) -> int:
        return sum(map(self.placement, self.kinds_in(cells), cells))

    def cells_of(self, placements: int) -> Cells:
        cells = tuple(bit % self.cells for bit in moves.cells_in(placements))
        if not self.varying:
            return cells
        counted = CountedCells(cells)
        counted.kind_of = tuple(bit // self.cells for bit in moves.cells_in(placements))
        return counted

    def id_of(self, placements: int) -> int:
        if self.is_wide:
            return self.registry.id_of(self.key_layout.key_of(placements))
        return self._rank(self.cells_of(placements))

    def placements_of(self, state: int) -> int:
        if self.is_wide:
            return self.key_layout.placements_of(self.registry.key_of(state))
        return self.placements(self._unrank(state))

    def after_free_moves(self, starts: Iterable[int]) -> Iterator[int]:
        """These positions, and then breadth first all that free moves lead to."""
        return iter(starts)

    def can_move(self, placements: int) -> bool:
        return bool(self.neighbours(placements))

    def neighbours(self, placements: int) -> list[int]:
        """The positions one move away, in the order of `moves`."""
        bits = list(moves.cells_in(placements))
        if self.only_hops:
            rays, chain, cells = self.rays, self.jumps == "chain", self.cells
            occupied = placements if self.are_identical else sum(1 << bit % cells for bit in bits)
            return [
                placements ^ 1 << bit ^ 1 << bit - origin + target
                for bit in bits
                for origin in [bit % cells]
                for target in moves.hops(rays, chain, occupied, origin)
            ]
        anchors = self.cells_of(placements)
        return [
            placements ^ 1 << bits[piece] ^ 1 << bits[piece] - anchors[piece] + target
            for piece, target, _, _ in self._routes(anchors)
        ]

    def moves(self, cells: Cells) -> Iterator[tuple[int, list[int], str]]:
        """For each position one move away: the piece, its anchor's route, and the kind of move."""
        for piece, target, came_from, otherwise in self._routes(cells):
            origin, route = cells[piece], [target]
            if any(near == target for near, _ in self.rays[origin]):
                yield piece, [origin, target], "step"
                continue
            while route[-1] != origin:
                route.append(came_from[route[-1]])
            yield piece, route[::-1], otherwise

    def _routes(self, cells: Cells) -> Iterator[tuple[int, int, Routes, str]]:
        """For each move: the piece, its target, its routes, and its kind unless it is one step."""
        covered = self.covered(cells)
        occupied, chain = sum(covered) | self._blocked, self.jumps == "chain"
        for piece, origin in enumerate(cells):
            others, slid = occupied ^ covered[piece], {}
            if self.only_hops:
                jumped = moves.hops(self.rays, chain, occupied, origin)
            else:
                footprints = self.footprints[self.kind_of[piece]]
                slid = moves.slides(self.rays, self.slides, footprints, others, origin)
                jumped = (
                    {} if self.jumps == "none" else moves.jumps(self.rays, chain, others, origin)
                )
            for target in slid:
                yield piece, target, slid, "slide"
            for target in jumped:
                if target not in slid:
                    yield piece, target, jumped, "jump"

    def _footprints(self, kind: Kind) -> tuple[int, ...]:
        """For each anchor, the mask of cells covered. Where the piece does not fit, `_blocked`."""
        if kind.shape == SINGLE_SQUARE:
            return tuple(1 << cell for cell in range(self.cells + 1))

        def footprint(anchor: tuple[int, int]) -> int:
            if not kind.may_stand_at(anchor):
                return self._blocked
            cells = [self.board.cells.get(square, -1) for square in kind.squares_at(anchor)]
            return self._blocked if -1 in cells else moves.mask_of(cells)

        return (*map(footprint, self.board.squares), self._blocked)
