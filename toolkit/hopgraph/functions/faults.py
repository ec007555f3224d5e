"""Calling the user's functions, so that a fault in one is shown as theirs."""

import traceback
from collections.abc import Callable
from typing import Any

from hopgraph.errors import CodeError


def failed(doing: str, error: Exception) -> CodeError:
    """The error for an exception that the caller has just caught from the user's code."""
    if error.__traceback__:
        error.__traceback__ = error.__traceback__.tb_next  # hopgraph's own frame
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    found = CodeError(f"{doing} raised {type(error).__name__}: {error}{place}")
    found.__cause__ = error
    return found


def call(name: str, function: Callable[[Any], Any], state: Any) -> Any:
    try:
        return function(state)
    except Exception as error:
        raise failed(f"{name}({state!r:.200})", error) from error
