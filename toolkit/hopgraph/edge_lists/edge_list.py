"""A graph as it was given, with any duplicates and loops."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from hopgraph.edge_lists.cells import Value
from hopgraph.errors import InputError, over_budget

_MOST_COLUMNS = 200


class EdgeList:
    """Vertices are numbered as they are first named. `ends` is source, target, source, target..."""

    def __init__(self, directed: bool, max_states: int) -> None:
        self.directed, self._max_states = directed, max_states
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self.ends = array("I")
        self.columns: dict[str, list[Value]] = {}  # each has a value for every row
        self.unkept_attributes: list[str] = []  # of the vertices, for which there are no columns

    def __len__(self) -> int:
        return len(self.ends) // 2

    @property
    def loops(self) -> int:
        ends = np.frombuffer(self.ends, np.uint32)
        return int((ends[::2] == ends[1::2]).sum())

    def add_vertices(self, names: Iterable[str]) -> None:
        for name in names:
            self.numbers[name]  # looking a name up gives it a number
        self._require_room()

    def add_rows(self, ends: Iterable[str], values: dict[int, dict[str, Value]]) -> None:
        """Add names in pairs. `values` are the other columns of those rows that have any."""
        before = len(self)
        self.ends.extend(map(self.numbers.__getitem__, ends))
        self._require_room()
        for column in self.columns.values():
            column += [None] * (len(self) - before)
        for row, cells in values.items():
            for name, value in cells.items():
                if name not in self.columns:
                    self._add_column(name)
                self.columns[name][before + row] = value

    def _add_column(self, name: str) -> None:
        if name.lower() in ("source", "target", *map(str.lower, self.columns)):
            raise InputError(f"the edges would have two columns named {name}; rename one")
        if len(self.columns) == _MOST_COLUMNS:
            raise InputError(f"the edges have over {_MOST_COLUMNS} columns, which is the limit")
        self.columns[name] = [None] * len(self)

    def _require_room(self) -> None:
        if len(self.numbers) > self._max_states:
            raise over_budget("the graph", self._max_states)
