"""Large sets of state ids, as ascending arrays."""

from collections.abc import Iterable, Sequence

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.expand import drop_repeats, keep_new, merge, radix_sort

_NONE = np.zeros(0, np.int64)
_RECENT = 1 << 15  # ids, which fit a core's own cache
_DIGITS, _FEW_DIGITS = 1 << 11, 1 << 7  # the radix for sorting many ids, and for few


def set_of(parts: Iterable[Array], without: Sequence[Array] = ()) -> Array:
    """The distinct values in the parts, less those in some other sets."""
    values = np.concatenate([_NONE, *parts])
    if len(values) > _RECENT:
        values = values[: drop_repeats(values, np.empty(_RECENT, np.int64))]
    spare = np.empty_like(values)
    counts = np.empty(_DIGITS if len(values) > _DIGITS else _FEW_DIGITS, np.int64)
    values = spare if radix_sort(values, spare, counts) else values
    for known in without or [_NONE]:
        values = values[: keep_new(values, known)]
    return values.copy()


class Union:
    """A growing union of sets. It keeps `runs` that at least halve in size, so merging is cheap."""

    def __init__(self) -> None:
        self.runs: list[Array] = []

    def add(self, ids: Array) -> None:
        self.runs.append(ids)
        while len(self.runs) > 1 and len(self.runs[-2]) < 2 * len(self.runs[-1]):
            self._merge_last()

    def whole(self) -> Array:
        while len(self.runs) > 1:
            self._merge_last()
        return self.runs[0] if self.runs else _NONE

    def _merge_last(self) -> None:
        one, other = self.runs.pop(), self.runs.pop()
        union = np.empty(len(one) + len(other), np.int64)
        union.resize(merge(one, other, union), refcheck=False)  # in place, as these can be huge
        self.runs.append(union)
