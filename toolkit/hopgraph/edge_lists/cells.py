"""The values in an edge's further columns, such as its weight."""

import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from hopgraph.errors import InputError
from hopgraph.wording import quoted

Value = int | float | str | None

NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,17})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
NO_VALUE = {"", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE"}
_LOCAL_NUMBER = re.compile(r"[-+]?(\d{1,3}([\s,.]\d{3})+([.,]\d+)?|\d+,\d+)")


def number(text: str) -> int | float:
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def typed(cells: list[str], what: str) -> list[Value]:
    """A column as numbers, if every cell that has a value is one, and otherwise as text."""
    others = [cell for cell in cells if not (NUMBER.fullmatch(cell) or cell.upper() in NO_VALUE)]
    if not others and any(map(NUMBER.fullmatch, cells)):
        return [None if cell.upper() in NO_VALUE else number(cell) for cell in cells]
    if others and all(map(_LOCAL_NUMBER.fullmatch, others)):
        raise InputError(f"{what} has {quoted(others[0])}; write numbers as in 1234.5")
    return [cell or None for cell in cells]


def from_attributes(attributes: Mapping[Any, Any]) -> dict[str, Value]:
    """An edge's attributes, as values that SQLite can hold."""
    return {str(name): _storable(each) for name, each in attributes.items()}


def _storable(given: Any) -> Value:
    if isinstance(given, Integral):
        return int(given) if int(given).bit_length() < 64 else str(given)
    if isinstance(given, Real):
        return float(given)
    return None if given is None else str(given)
