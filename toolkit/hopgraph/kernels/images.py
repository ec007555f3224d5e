"""States under a board's symmetries, by the kernel that suits the model."""

from hopgraph.arrays import Array
from hopgraph.kernels import ids, key_arrays, permuters, rewrites
from hopgraph.kernels.key_table import table_of
from hopgraph.kernels.numbering import SymmetryTable, numbering_for
from hopgraph.kernels.rewrite_tables import rewriters_for
from hopgraph.kernels.tables import generator_for
from hopgraph.model.model import Model
from hopgraph.model.table_model import TableModel


def list_images(
    model: Model, symmetries: SymmetryTable, states: Array, cells: Array, images: Array
) -> None:
    """Fill in each state's cells, and its image under each symmetry."""
    if model.is_wide:
        table = table_of(model)
        keys = table.keys(states)
        cells[:] = key_arrays.cells_in(model, keys)
        for row, turned in zip(images, symmetries.anchors[:, 0], strict=True):
            is_identity = (turned[1:] > turned[:-1]).all()
            row[:] = states if is_identity else table.ids(key_arrays.image(model, keys, turned))
    elif model.generators:
        permuters.list_permuted(generator_for(model), symmetries, states, cells, images)
    elif isinstance(model, TableModel):
        rewrites.list_turned(rewriters_for(model, ()), symmetries, states, cells, images)
    else:
        ids.list_images(numbering_for(model), symmetries, states, cells, images)
