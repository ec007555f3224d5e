"""Random arrangements of a board's pieces, whether or not moves lead to them."""

import numpy as np

from hopgraph.model.board import Cells
from hopgraph.model.model import Model


def scrambled(
    model: Model, random: np.random.Generator, cells: Cells | None = None, most: int | None = None
) -> Cells | None:
    """Lift `most` pieces of a position, or all, and put them down at random. None if one is stuck.

    Without a position, the pieces are those that are always in play.
    """
    kinds = model.kind_of if cells is None else model.kinds_in(cells)
    order = random.permutation(len(kinds)).tolist()
    lifted = order[:most]
    placed = [(kinds[at], cells[at]) for at in order[len(lifted) :]] if cells else []
    covered = sum(model.footprints[kind][cell] for kind, cell in placed)
    largest_first = sorted((kinds[at] for at in lifted), key=lambda k: -len(model.kinds[k].shape))
    for kind, chance in zip(largest_first, random.random(len(lifted)).tolist(), strict=True):
        footprints = model.footprints[kind]
        if not (free := [cell for cell in model.anchors[kind] if not footprints[cell] & covered]):
            return None
        placed.append((kind, cell := free[int(chance * len(free))]))
        covered |= footprints[cell]
    return model.cells_of(sum(model.placement(*each) for each in placed))
