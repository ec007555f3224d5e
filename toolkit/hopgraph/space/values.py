"""Plain Python values as states: which ones will do, and their text, which is compact JSON."""

import ast
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hopgraph.errors import InputError
from hopgraph.wording import quoted

_KINDS = "an int, a string, None, a bool, or a tuple or frozenset of these"
_INSTEAD: dict[type, str] = {list: "a tuple", set: "a frozenset", dict: "a tuple of its items"}
_SEPARATOR = "\0"


def text_of(state: Any) -> str:
    """A string is its own text."""
    return state if isinstance(state, str) else _encode(state)


def name_of(vertex: Any) -> str:
    """A vertex of someone's graph may be any object. One that is no state goes by its `str`."""
    with suppress(InputError):
        require_plain(vertex, "")
        return text_of(vertex)
    return str(vertex)


def texts_of(states: Sequence[Any]) -> list[str]:
    """As `text_of` for each. One call of the encoder is several times as fast as many."""
    joined = [_SEPARATOR] * (2 * len(states) - 1)
    joined[::2] = states
    texts = _encode(joined)[1:-1].split(f",{_encode(_SEPARATOR)},")
    if len(texts) != len(states):  # some state holds the separator
        return list(map(text_of, states))
    return [
        each if isinstance(each, str) else text for each, text in zip(states, texts, strict=True)
    ]


def require_plain(state: Any, what: str) -> None:
    """Refuse a value that is no state. `what` says where it came from."""
    parts = [state]
    for part in parts:  # grows as it goes
        if isinstance(part, tuple | frozenset):
            parts += part
        elif not isinstance(part, int | str | None):
            kind = type(part)
            holds = f"is a {kind.__name__}" if part is state else f"holds a {kind.__name__}"
            advice = f"use {_INSTEAD[kind]}" if kind in _INSTEAD else f"a state is {_KINDS}"
            raise InputError(f"{what} {state!r:.80} {holds}; {advice}")


def parse(text: str) -> Any:
    """JSON or a Python literal, with every container as a list."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        try:
            return json.loads(_encode(ast.literal_eval(text.strip())))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(
                f"{quoted(text)} is no state; write it as JSON, such as [3,4]"
            ) from None


def like(value: Any, examples: Sequence[Any]) -> Any:
    """Turn the lists in a parsed value into the tuples and sets that the examples have there."""
    if not isinstance(value, list):
        return value
    containers = [each for each in examples if isinstance(each, tuple | frozenset)]
    kinds = {type(each) for each in containers if len(each) == len(value)}
    kinds = kinds or set(map(type, containers)) or {tuple}
    if frozenset in kinds and len(kinds) > 1:
        raise InputError(
            f"{_encode(value)} could be a tuple or a frozenset; give the state in Python"
        )
    kind = min(kinds, key=lambda each: each is tuple)  # a named tuple also equals a plain one
    is_record = kind is not frozenset and {len(each) for each in containers} == {len(value)}
    members = [member for each in containers for member in each]
    items = [
        like(item, [each[at] for each in containers] if is_record else members)  # type: ignore[index]
        for at, item in enumerate(value)
    ]
    fits_fields = len(getattr(kind, "_fields", ())) == len(items) > 0
    return kind(*items) if fits_fields else frozenset(items) if kind is frozenset else tuple(items)


def _as_list(value: object) -> list[Any]:
    if not isinstance(value, set | frozenset):
        raise InputError(f"a state holds a {type(value).__name__}; a state is {_KINDS}")
    return sorted(value, key=_order)


def _order(value: Any) -> tuple[int, Any]:
    """A key under which any two states compare."""
    if isinstance(value, tuple | frozenset):
        items = list(map(_order, value))
        return 3, sorted(items) if isinstance(value, frozenset) else items
    return (0, 0) if value is None else (2 if isinstance(value, str) else 1, value)


_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), default=_as_list
).encode
