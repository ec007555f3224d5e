"""The model of a puzzle whose moves permute the squares. The compiled generator keeps its order.

A state id is a mixed-radix number with a digit for each kind, as in `model.ids`. But a kind's cells
are ranked among only those that the kinds before it leave free, so every id is a position.
"""

from __future__ import annotations

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import comb

from hopgraph.model import ids
from hopgraph.model.board import Board, Cells
from hopgraph.model.kinds import Kind
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.symmetry import Symmetry, symmetries

Permutation = tuple[int, ...]
"""For each cell, the cell to which its mark is carried."""


def inverse(permutation: Permutation) -> Permutation:
    return tuple(sorted(range(len(permutation)), key=permutation.__getitem__))


class PermutedModel(Model):
    """Every generator applies to every position. One that changes nothing there is no move."""

    generators: tuple[Permutation, ...]
    pieces_help = True
    sums_weights = False

    def __init__(
        self, board: Board, kinds: Sequence[Kind], named: Sequence[tuple[str, Permutation]]
    ) -> None:
        super().__init__(board, kinds, (), "none", "any")  # as with slides, no bound holds
        self.move_names = tuple(name for name, _ in named)
        self.generators = tuple(generator for _, generator in named)
        self.directed = set(map(inverse, self.generators)) != set(self.generators)

    @cached_property
    def weights(self) -> ids.Weights:
        """By a piece's place among the free cells, and not by its cell."""
        places = (range(self.cells - span.start) for span in self.spans)
        counts = (kind.count for kind in self.kinds)
        return ids.weights(self.cells, zip(counts, places, self.radixes, strict=True))

    @cached_property
    def backward(self) -> Model:
        if not self.directed:
            return self
        model = copy.copy(self)
        model.generators, model.backward = tuple(map(inverse, self.generators)), self
        return model

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """Those under which each generator becomes a generator."""
        generators = set(self.generators)
        return tuple(
            symmetry
            for symmetry in symmetries(self.board, (), self.kinds)
            for turned, back in [(symmetry.anchors[0], inverse(symmetry.anchors[0]))]
            if all(tuple(turned[each[cell]] for cell in back) in generators for each in generators)
        )

    @cached_property
    def most_moves(self) -> int:
        return len(self.generators)

    @property
    def overhead(self) -> int:
        return self.pieces * self.most_moves // 3

    @cached_property
    def orbits(self) -> list[list[int]]:  # type: ignore[override]
        """The sets of cells among which the moves carry marks."""
        orbits, left = [], set(range(self.cells))
        while left:
            orbit = [min(left)]
            left.remove(orbit[0])
            for cell in orbit:  # grows as it goes
                onward = left.intersection(each[cell] for each in self.generators)
                orbit += sorted(onward)
                left -= onward
            orbits.append(orbit)
        return orbits

    def shifts(self, wanted: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """A move shifts many pieces, so none pays. A ring joins the cells of each orbit."""
        for first in range(0, len(self.kinds) * self.cells, self.cells):
            for orbit in self.orbits:
                for at, cell in enumerate(orbit):
                    yield first + orbit[at - 1], first + cell, 0

    def coinciding_kinds(self) -> dict[int, Model]:
        if len(self.kinds) == self.cells and len(set(self.generators)) == len(self.generators):
            return {}  # the marks all differ
        models = [copy.copy(self) for _ in self.generators]
        for model, generator in zip(models, self.generators, strict=True):
            model.generators = (generator,)
        return dict(enumerate(models))

    def results(self, placements: int) -> list[int]:
        """What each generator makes of a position."""
        pieces = [(bit - bit % self.cells, bit % self.cells) for bit in cells_in(placements)]
        return [sum([1 << first + to[cell] for first, cell in pieces]) for to in self.generators]

    def neighbours(self, placements: int) -> list[int]:
        return [after for after in dict.fromkeys(self.results(placements)) if after != placements]

    def _bases(self) -> list[int]:
        return [comb(self.cells - span.start, span.stop - span.start) for span in self.spans]

    def _rank(self, cells: Cells) -> int:
        free, state = list(range(self.cells)), 0
        for span in self.spans:
            for piece in reversed(range(span.start, span.stop)):
                place = bisect_left(free, cells[piece])
                state += self.weights[piece][place]
                del free[place]
        return state

    def _unrank(self, state: int) -> Cells:
        places = [0] * self.pieces
        for piece in reversed(range(self.pieces)):
            places[piece] = bisect_right(self.weights[piece], state) - 1
            state -= self.weights[piece][places[piece]]
        free, cells = list(range(self.cells)), list[int]()
        for span in self.spans:
            cells += reversed([free.pop(place) for place in reversed(places[span])])
        return tuple(cells)
