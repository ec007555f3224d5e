"""Filling a table of distances for some tiles, on a board with one empty cell: the gap.

The tiles left out move at no cost, so the gap roams the region that the others leave it. A table's
index has a digit for each tile's cell. A key is an index times 64, plus a cell of the region.
"""

from hopgraph.arrays import Array
from hopgraph.kernels.bits import lowest_bit
from hopgraph.kernels.jit import inlined, kernel, unsigned


@kernel
def spread(around: Array, cells: Array, keys: Array, reached: Array, found: Array) -> int:
    """Write the keys one move from these that are not yet `reached`, and give their number.

    `around` has a mask of neighbours for each cell, and `reached` one of gaps for each index.
    `cells` is room for each tile's cell.
    """
    count, base = 0, unsigned(len(around))
    for key in keys:
        index, rest, taken = key >> 6, unsigned(key >> 6), 0
        for tile in range(len(cells)):
            cells[tile], rest = rest % base, rest // base
            taken |= 1 << cells[tile]
        region, weight = _region(around, taken, key & 63), 1
        for cell in cells:
            landings = around[unsigned(cell)] & region
            while landings:
                landing, landings = lowest_bit(landings), landings & landings - 1
                after = index + weight * (landing - cell)
                if not reached[unsigned(after)] >> cell & 1:
                    others = taken ^ 1 << cell ^ 1 << landing
                    reached[unsigned(after)] |= _region(around, others, cell)
                    found[unsigned(count)], count = after << 6 | cell, count + 1
            weight *= len(around)
    return count


@inlined
def _region(around: Array, taken: int, gap: int) -> int:
    seen = taken | 1 << gap
    waiting = 1 << gap
    while waiting:
        fresh = around[unsigned(lowest_bit(waiting))] & ~seen
        seen, waiting = seen | fresh, waiting & waiting - 1 | fresh
    return seen ^ taken
