"""Results as tables of plain values, for pandas and for notebooks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING, Any

from hopgraph.errors import HopgraphError

if TYPE_CHECKING:
    import pandas

ROWS_SHOWN = 100
_EXACT_AS_FLOAT = 2**53

Table = tuple[Sequence[str], Iterable[Sequence[Any]]]
"""The names of the columns, and the rows."""


class Tabular:
    """A result that has one main table."""

    def _table(self) -> Table:
        raise NotImplementedError

    def to_pandas(self) -> pandas.DataFrame:
        """The table as a DataFrame. This alone needs pandas."""
        if find_spec("pandas") is None:
            raise HopgraphError("this needs pandas; run: pip install pandas")
        import pandas

        def column(values: Sequence[Any]) -> Any:
            # Left to itself, pandas makes floats of an empty column, and of integers among gaps
            # or reals. That rounds large state ids, at once or in a later `concat`.
            types = set(map(type, values))
            if types == {int, type(None)}:
                return pandas.array(values, "Int64")
            would_round = float in types and any(
                type(value) is int and abs(value) > _EXACT_AS_FLOAT for value in values
            )
            return pandas.Series(values, dtype=object) if would_round or not types else list(values)

        names, rows = self._table()
        columns = list(zip(*rows, strict=True)) or [()] * len(names)
        return pandas.DataFrame(dict(zip(names, map(column, columns), strict=True)))

    def _repr_html_(self) -> str:
        return as_html(self._table(), getattr(self, "title", ""))


def table_of(result: Tabular) -> Table:
    """The names of the columns, and rows of numbers and text. It is what `--csv` prints."""
    return result._table()


def plain(value: Any) -> Any:
    """A result's field for JSON: tuples as lists, and positions and goals as their text."""
    if isinstance(value, tuple):
        return list(map(plain, value))
    return value if isinstance(value, int | float | str | None) else str(value)


def as_html(table: Table, caption: str = "") -> str:
    """The first rows of a table."""
    import html

    def line(tag: str, values: Sequence[Any]) -> str:
        texts = ("" if value is None else html.escape(str(value)) for value in values)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    names, rows = table
    first = list(islice(rows, ROWS_SHOWN + 1))
    body = "".join(line("td", row) for row in first[:ROWS_SHOWN])
    more = f"<p>Only the first {ROWS_SHOWN} rows are shown.</p>" * (len(first) > ROWS_SHOWN)
    heading = f"<caption>{html.escape(caption)}</caption>" * bool(caption)
    return f"<table>{heading}<thead>{line('th', names)}</thead><tbody>{body}</tbody></table>{more}"
