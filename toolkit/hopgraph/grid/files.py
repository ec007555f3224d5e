"""Parsing a puzzle's TOML file, within limits that keep the work linear in its length."""

import os
import re
from collections.abc import Iterator
from typing import Any

from hopgraph.errors import InputError
from hopgraph.notation import text
from hopgraph.wording import quoted

_DEEPEST = 4  # lists and tables within each other
# tomllib takes quadratic time and memory for a dotted key. A drawing such as a.b.c. resembles one,
# but is followed by no = and has at most 32 such parts in a row.
_PART = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+)"""
_LONG_KEY = _PART + r"{8}(?:[=\]]|" + _PART + "{32})"


def keys_in(path: str | os.PathLike[str], source: str) -> dict[str, Any]:
    import tomllib

    content = text.read_short_file(path, source)
    if found := re.search(_LONG_KEY, content):
        line = content.count("\n", 0, found.start()) + 1
        raise InputError(f"{source}, line {line}: a key has too many dots")
    try:
        keys = tomllib.loads(content)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = 'write each key as `name = "value"`, and a drawing between triple quotes'
        raise InputError(f"{source} is not TOML: {error}; {hint}") from None
    except ValueError:
        raise InputError(f"{source} has a number that needs more than 64 bits") from None
    for name, value in keys.items():
        if fault := next(_faults(value, _DEEPEST), None):
            raise InputError(f"{source}: {quoted(name)} {fault}")
    return keys


def _faults(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, list | dict):
        if not depth:
            yield "is nested too deeply"
            return
        for each in value.values() if isinstance(value, dict) else value:
            yield from _faults(each, depth - 1)
    elif isinstance(value, int) and value.bit_length() > 63:
        yield "has a number that needs more than 64 bits"
    elif isinstance(value, str) and text.UNDECODED in value:
        yield "is not UTF-8 or UTF-16 text; save the file as UTF-8"
