"""Running a Python puzzle's file, and finding its names for the start, the moves and the rest."""

import ast
import sys
import types
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from hopgraph.errors import InputError
from hopgraph.functions.faults import failed

_EXAMPLES = {
    "start": "start = (0, 0)",
    "moves": "def moves(state):",
    "goal": "def goal(state):",
}


def keys_in(path: Path, name: str, kinds: Mapping[str, Any]) -> tuple[dict[str, Any], str]:
    """The values of those keys of `kinds` that the file defines, and why it has no goal.

    A misspelt optional key would change the answer without a word. So a name that resembles an
    absent key, holds a value of that key's type, and is used nowhere in the file, is an error.
    """
    defined, code = _run(path, name)
    used = {
        node.id
        for node in ast.walk(code)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    own = {each: defined[each] for each in _names_bound(code) if each in defined}
    why_no_goal = ""
    for key in (key for key in kinds if key not in defined and kinds[key] is not str):
        alike = [
            each
            for each, value in own.items()
            if each not in kinds and _resembles(each, key) and isinstance(value, kinds[key])
        ]
        if unused := [each for each in alike if each not in used]:
            raise InputError(f"{name} defines {unused[0]}, which nothing uses; did you mean {key}?")
        if key in _EXAMPLES:
            advice = (
                f"rename {alike[0]} to {key}" if alike else f"write one, as in `{_EXAMPLES[key]}`"
            )
            problem = f"{name} defines no {key}; {advice}"
            if key != "goal":
                raise InputError(problem)
            why_no_goal = problem
    return {key: defined[key] for key in kinds if key in defined}, why_no_goal


def _names_bound(code: ast.Module) -> list[str]:
    """The names that the file assigns or defines itself, as opposed to those that it imports."""
    return [
        node.id if isinstance(node, ast.Name) else node.name
        for node in ast.walk(code)
        if isinstance(node, ast.FunctionDef)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    ]


def _resembles(name: str, key: str) -> bool:
    """As `goals`, `GOAL` and `is_goal` resemble `goal`. `draw_board` may be only a helper."""
    words = name.lower().split("_") if key in _EXAMPLES else [name.lower()]
    return bool(get_close_matches(key, words, cutoff=0.75))


def _run(path: Path, name: str) -> tuple[dict[str, Any], ast.Module]:
    """The file's globals and its syntax tree.

    The module is not importable, so cloudpickle sends its functions to workers whole.
    """
    module = types.ModuleType("hopgraph_puzzle")
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    sys.modules[module.__name__] = module  # where `dataclasses` looks for it
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except Exception as error:
        raise failed(name, error) from error
    finally:
        sys.modules.pop(module.__name__, None)
    return vars(module), ast.parse(source, path)
