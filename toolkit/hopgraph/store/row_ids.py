"""The ids of a database of wide states, which are its row numbers."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from hopgraph.errors import DatabaseError
from hopgraph.space.space import Space
from hopgraph.store import files

if TYPE_CHECKING:
    from hopgraph.arrays import Array

_SQUARES_AT_ONCE = 1 << 20


class RowIds:
    """The table `states`, as the `Numbered` keys that a registry begins with."""

    def __init__(self, fetch: Callable[..., list[Any]], rules: Space) -> None:
        self._fetch, self._rules, self._model = fetch, rules, rules.require_model("a key")

    @cached_property
    def size(self) -> int:
        """A build may replace the file. It keeps these rows' ids, and we ignore later ones."""
        return int(self._fetch("SELECT coalesce(max(id) + 1, 0) FROM states")[0][0])

    def id_of(self, key: int) -> int | None:
        cells = self._model.cells_of(self._model.key_layout.placements_of(key))
        sql = "SELECT id FROM states WHERE position = ? AND id BETWEEN 0 AND ?"
        rows = self._fetch(sql, self._rules.text_of(cells), self.size - 1)
        return rows[0][0] if rows else None

    def key_of(self, state: int) -> int:
        for (text,) in self._fetch("SELECT position FROM states WHERE id = ?", state):
            try:
                position = self._rules.position(str(text).replace(":", "?"))  # refuses `id:N`
            except ValueError:
                break
            if str(position) == text:
                return self._model.key_layout.key_of(self._model.placements(position.state))
        raise _damaged(f"state {state} is missing, or has no position")

    def keys(self) -> Array:
        import numpy as np

        step = _SQUARES_AT_ONCE // self._model.board.area
        runs = (self._keys(at, min(at + step, self.size)) for at in range(0, self.size, step))
        return np.concatenate([np.zeros((0, self._model.key_layout.words), np.int64), *runs])

    def _keys(self, first: int, end: int) -> Array:
        """Read keys from the columns of cells, and validate them, as kernels check no bounds."""
        import numpy as np

        from hopgraph.kernels.key_arrays import keys_of, masks_in
        from hopgraph.search.expansion import texts_of

        model, fault = self._model, _damaged("its states do not fit its rules")
        columns = "".join(f", CAST(cell_{n} AS INTEGER)" for n in range(1, model.pieces + 1))
        sql = f"SELECT position{columns} FROM states WHERE id >= ? AND id < ? ORDER BY id"
        rows = self._fetch(sql, first, end)
        texts = [str(row[0]) for row in rows]
        cells = np.fromiter(chain.from_iterable(row[1:] for row in rows), np.int64)
        cells = cells.reshape(len(rows), model.pieces)
        if len(rows) != end - first or not all(
            np.isin(cells[:, span], anchors).all() and (np.diff(cells[:, span]) > 0).all()
            for span, anchors in zip(model.spans, model.anchors, strict=True)
        ):
            raise fault
        flags = {}
        if model.varying:
            stride = model.board.cols + 1
            marks = np.array(texts, f"U{model.board.rows * stride}")[:, None].view("U1")
            on_cells = marks[:, (np.array(model.board.squares) - 1) @ (stride, 1)]
            flags = {kind: on_cells == model.kinds[kind].marks for kind in model.varying}
        keys = keys_of(model, cells, flags)
        if texts_of(model, cells, masks_in(model, keys)) != texts:
            raise fault
        return keys


def _damaged(cause: str) -> DatabaseError:
    return DatabaseError(f"the database is damaged ({cause}); {files.REPAIR_ADVICE}")
