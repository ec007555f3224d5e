"""What rules compile to: ids, moves and symmetries. The engines know a puzzle only through this."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import comb, prod

from hopgraph.model import ids, moves
from hopgraph.model.board import Board, Cells
from hopgraph.model.kinds import SINGLE_SQUARE, Kind, Offset, are_identical
from hopgraph.model.moves import Routes
from hopgraph.model.symmetry import Symmetry, symmetries


class Model:
    """A position is `Cells` here: each piece's anchor, kind by kind, ascending within a kind.

    It has two more forms. Its id is what databases and kernels use. Its placements are a bit mask
    with one bit for each kind and anchor, in which plain Python can make a move by two XORs.
    """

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
        self.marks = "".join(kind.marks for kind in kinds)  # each piece's mark in a drawing
        self.kind_of = tuple(index for index, kind in enumerate(kinds) for _ in kind.marks)
        self.pieces = len(self.kind_of)
        ends = accumulate((len(kind.marks) for kind in kinds), initial=0)
        self.spans = tuple(slice(*span) for span in pairwise(ends))  # each kind's pieces

        self._blocked = 1 << self.cells  # one cell past the board, which is always occupied
        self.footprints = tuple(map(self._footprints, kinds))
        self.anchors = tuple(
            [cell for cell, mask in enumerate(masks) if mask != self._blocked]
            for masks in self.footprints
        )
        self.id_limit = prod(
            comb(len(anchors), len(kind.marks))
            for kind, anchors in zip(kinds, self.anchors, strict=True)
        )
        self.are_identical = are_identical(self.kinds)  # then every id is a position
        self.all_squares = all(kind.shape == SINGLE_SQUARE for kind in kinds)
        # A jump moves by an even offset, so a step can end on the same cell only if it does too.
        may_coincide = jumps != "none" and any(d % 2 == r % 2 == 0 for d, r in offsets)
        self.only_hops = self.all_squares and slides == "step" and not may_coincide

    @cached_property
    def weights(self) -> ids.Weights:
        counts = (len(kind.marks) for kind in self.kinds)
        return ids.weights(self.cells, zip(counts, self.anchors, strict=True))

    @cached_property
    def every_placement(self) -> int:
        masks = map(moves.mask_of, self.anchors)
        return sum(mask << kind * self.cells for kind, mask in enumerate(masks))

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
        if self.slides == "step" and self.jumps != "chain":
            return self.pieces * directions * (1 if self.only_hops else 2)
        return sum(len(self.anchors[kind]) for kind in self.kind_of)

    def encode(self, cells: Cells) -> int:
        return ids.rank(self.weights, cells)

    def decode(self, state: int) -> Cells:
        return ids.unrank(self.weights, state)

    def in_order(self, cells: Sequence[int]) -> Cells:
        """Anchors that are grouped by kind, sorted within each kind."""
        return tuple(cell for span in self.spans for cell in sorted(cells[span]))

    def covered(self, cells: Cells) -> list[int]:
        """The mask of the cells that each piece covers."""
        return [self.footprints[kind][cell] for kind, cell in zip(self.kind_of, cells, strict=True)]

    def overlaps(self, cells: Cells) -> bool:
        masks = self.covered(cells)
        # Adding masks that overlap makes a carry, and so loses bits.
        return sum(masks).bit_count() != sum(map(int.bit_count, masks))

    def image(self, symmetry: Symmetry, cells: Cells) -> Cells:
        images = (
            (symmetry.kinds[kind], symmetry.anchors[kind][cell])
            for kind, cell in zip(self.kind_of, cells, strict=True)
        )
        return tuple(cell for _, cell in sorted(images))

    def placement(self, kind: int, cell: int) -> int:
        return 1 << kind * self.cells + cell

    def placements(self, cells: Iterable[int]) -> int:
        return sum(map(self.placement, self.kind_of, cells))

    def cells_of(self, placements: int) -> Cells:
        return tuple(bit % self.cells for bit in moves.cells_in(placements))

    def id_of(self, placements: int) -> int:
        return self.encode(self.cells_of(placements))

    def placements_of(self, state: int) -> int:
        return self.placements(self.decode(state))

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

        def footprint(anchor: tuple[int, int]) -> int:
            if not kind.may_stand_at(anchor):
                return self._blocked
            cells = [self.board.cells.get(square, -1) for square in kind.squares_at(anchor)]
            return self._blocked if -1 in cells else moves.mask_of(cells)

        return (*map(footprint, self.board.squares), self._blocked)
