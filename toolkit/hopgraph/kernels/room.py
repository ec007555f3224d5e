"""Running a kernel whose generator may need more memory than it has been given."""

from collections.abc import Callable
from typing import Any, TypeVar

from hopgraph.kernels.key_arrays import fields_of
from hopgraph.kernels.key_table import table_of
from hopgraph.kernels.registry import Table
from hopgraph.kernels.rewrite_tables import with_lists
from hopgraph.kernels.tables import Wide
from hopgraph.model.model import Model

T = TypeVar("T")


def with_room(model: Model | None, generator: Any, max_states: int, work: Callable[[Any], T]) -> T:
    """`work(generator)`, done again whenever it fills the lists of free moves or the registry.

    `max_states` bounds the first, and the registry has a budget of its own.
    """
    if not (model and model.is_wide):
        return with_lists(generator, max_states, work)
    fields = fields_of(model)

    def with_table(table: Table) -> T:
        def wide(inner: Any) -> Wide:
            return Wide(inner, inner.numbering, inner.scratch, fields, table)

        return with_lists(generator, max_states, lambda inner: work(wide(inner)))

    return table_of(model).run(with_table)
