"""States under a board's symmetries, by the kernel that suits the model."""

from hopgraph.arrays import Array
from hopgraph.kernels import ids, rewrites
from hopgraph.kernels.numbering import SymmetryTable, numbering_for
from hopgraph.kernels.rewrite_tables import rewriters_for
from hopgraph.model.model import Model
from hopgraph.model.table_model import TableModel


def list_images(
    model: Model, symmetries: SymmetryTable, states: Array, cells: Array, images: Array
) -> None:
    """Fill in each state's cells, and its image under each symmetry."""
    if isinstance(model, TableModel):
        rewrites.list_turned(rewriters_for(model, ()), symmetries, states, cells, images)
    else:
        ids.list_images(numbering_for(model), symmetries, states, cells, images)
