"""The parser for JSON, and for JSON lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from hopgraph.inputs.lines import Lines

_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_DECODER = json.JSONDecoder()


class Value(NamedTuple):
    line: int  # where it begins
    value: Any
    fault: str = ""


def values(lines: Lines) -> Iterator[Value]:
    """If the first line is whole JSON, each line is read alone. Otherwise all are read at once."""
    first, text = next(lines)
    found = list(_values_in(text, first))
    if found[-1].fault:
        yield from _values_in("\n".join([text, *(line for _, line in lines)]), first)
    else:
        yield from chain(found, (each for at, line in lines for each in _values_in(line, at)))


def as_text(value: Any) -> str:
    """A string as it is, null as nothing, and any other value as compact JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fields_of(value: dict[str, Any]) -> dict[str, str]:
    """An object as a table's row. An object within it is no field."""
    return {key.lower(): as_text(each) for key, each in value.items() if not isinstance(each, dict)}


def _values_in(text: str, first: int) -> Iterator[Value]:
    line, begin, end = first, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line, begin = line + text.count("\n", begin, found.start()), found.start()
        try:
            value, end = _DECODER.raw_decode(text, begin)
        except json.JSONDecodeError as error:
            yield Value(first + error.lineno - 1, None, f"this is not JSON: {error.msg}")
            return
        except (ValueError, RecursionError):
            yield Value(line, None, "this JSON is nested too deeply, or holds too long a number")
            return
        yield Value(line, value)
