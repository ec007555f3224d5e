"""The models behind pattern databases: some of the pieces, and among tiles the empty cell (gap)."""

from collections.abc import Sequence

from hopgraph.model.board import Board, Cells
from hopgraph.model.kinds import Kind, Offset
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in, mask_of


class Abstraction(Model):
    """Some of a puzzle's pieces. Its table has `tile_ids` entries, wherever the gap is."""

    def __init__(
        self, board: Board, kinds: Sequence[Kind], offsets: Sequence[Offset], slides: str
    ) -> None:
        super().__init__(board, kinds, offsets, "none", slides)
        self.tile_ids = self.id_limit

    def id_with_gap(self, cells: Cells, gap: int) -> int:
        return self.encode(cells)


class GappedModel(Abstraction):
    """The tiles left out move at no cost, so the gap roams the region that the others leave it.

    A tile can only step into that region. An id is that of the tiles, plus `tile_ids` times the
    region's least cell. Only a wave searches this model, so its moves exist only in compiled form.
    """

    def __init__(self, board: Board, kinds: Sequence[Kind], offsets: Sequence[Offset]) -> None:
        super().__init__(board, kinds, offsets, "step")
        self.id_limit *= self.cells
        # For each cell, the mask of its neighbours.
        self.around = [mask_of({near for near, _ in rays} - {self.cells}) for rays in self.rays]

    def id_with_gap(self, cells: Cells, gap: int) -> int:
        region = [gap]
        for cell in region:  # grows as it goes
            region += set(cells_in(self.around[cell])).difference(cells, region)
        return self.encode(cells) + self.tile_ids * min(region)
