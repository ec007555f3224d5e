"""The connected components of the stored graph."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hopgraph.arrays import Array, frozen
from hopgraph.graph.distances import reaching_rim
from hopgraph.space.space import Position, Space
from hopgraph.store import columns, results, saved_rows
from hopgraph.store.reader import Store
from hopgraph.tabular import Table, Tabular, plain
from hopgraph.wording import standing


@dataclass(frozen=True)
class Components(Tabular):
    """The connected components of the stored graph, numbered from 1, largest first.

    In a directed graph they are strongly connected. One that `touches_rim` has a path to the rim,
    and so may be part of a larger one. `labels` has each state's number.
    """

    scope: str
    sizes: tuple[int, ...]
    touches_rim: tuple[bool, ...]
    ids: Array = field(repr=False, compare=False)
    labels: Array = field(repr=False, compare=False)
    why_unsaved: str | None = field(repr=False, compare=False)
    _rules: Space = field(repr=False)
    _least: tuple[int, ...] = field(repr=False)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def examples(self) -> tuple[Position, ...]:
        """The state with the least id in each component."""
        return tuple(map(self._rules.from_id, self._least))

    @property
    def saved(self) -> bool:
        return self.why_unsaved is None

    @property
    def title(self) -> str:
        """What the figures are, and how far they hold."""
        what = "Strongly connected components" if self._rules.directed else "Components"
        return f"{what} ({standing(self.scope, None)})"

    def _table(self) -> Table:
        examples = (str(self._rules.from_id(state)) for state in self._least)
        columns = range(1, self.count + 1), self.sizes, self.touches_rim, examples
        return ["component", "states", "touches_rim", "example"], zip(*columns, strict=True)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = "scope", "count", "sizes", "touches_rim", "examples"
        return {name: plain(getattr(self, name)) for name in names}


def find(store: Store) -> Components:
    """Compute the components, and save them unless the same ones are saved already."""
    from hopgraph.analysis.components import strong_components

    with store.snapshot():
        info, ids, identity = store.info, columns.ids(store), store.identity
        labels, sizes, least = strong_components(columns.digraph(store))
        touches_rim = np.zeros(len(sizes), bool)
        leaving = store.cached(reaching_rim) if info.directed else columns.rim(store)
        touches_rim[labels[leaving]] = True
        labels += 1
        is_saved = np.array_equal(store.cached(results.components), labels)
    cause = None
    if not is_saved:
        rows = list(zip(ids.tolist(), labels.tolist(), strict=True))
        cause = results.write(
            store, identity, saved_rows.COMPONENTS, lambda db: saved_rows.put_components(db, rows)
        )
    return Components(
        info.scope,
        tuple(sizes.tolist()),
        tuple(touches_rim.tolist()),
        ids,
        frozen(labels),
        cause,
        info.rules,
        tuple(ids[least].tolist()),
    )
