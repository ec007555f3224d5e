"""How kernels are compiled and cached."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counting, which is costly in inner loops.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

unsigned: Callable[[int], Any] = np.uint64
"""Wrapped round an index, this spares the test for a negative one, which tells in inner loops."""


def _cache_folder() -> str:
    """A folder of its own for each version of the kernels' source.

    numba's cache misses a change to a callee in another file, and the package may be read-only.
    """
    source = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(numba.config.CACHE_DIR or home, "hopgraph", f"{zlib.crc32(source):08x}")


_CACHE_FOLDER = _cache_folder()


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first loading numba's whole library of things to compile.

    That takes as long again as `import numba`, and code that allocates nothing calls none of it.
    """

    TESTED_WITH = (0, 68)  # it leans on numba's internals, so other releases take the usual way

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return self._load_overload(signature, target_context)
        return None


def kernel(function: F) -> F:
    """Compile a function that Python calls, on its first call, and keep the result on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        if numba.version_info.short == _QuickCache.TESTED_WITH:
            compiled._cache = _QuickCache(function)
        else:
            compiled.enable_caching()
    except RuntimeError:  # there is nowhere to write a cache
        pass
    finally:
        numba.config.CACHE_DIR = users_folder
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a step that only kernels call."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
