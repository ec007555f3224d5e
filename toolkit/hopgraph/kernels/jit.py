"""How kernels are compiled and cached."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numba.extending
import numpy as np
from numba.core import caching

from hopgraph.cache import kernel_folder

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counting, which is costly in inner loops.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

unsigned: Callable[[int], Any] = np.uint64
"""numba skips its check for negative indexes, costly in inner loops, when an index is unsigned."""

QUICK_LOAD_RELEASE = (0, 68)
"""The numba release whose private way to load machine code was tested. Others load as usual."""


class _Locator(caching._SourceFileBackedLocatorMixin, caching._CacheLocator):  # type: ignore[misc]
    """Always our folder. numba's own locators fall back on folders that the hash does not cover."""

    def __init__(self, function: Any, file: str) -> None:
        self._py_file, self._lineno = file, function.__code__.co_firstlineno

    def get_cache_path(self) -> str:
        return os.path.join(kernel_folder(), self.get_suitable_cache_subpath(self._py_file))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A kernel's disk cache. A failure to read or write it only costs a compilation.

    numba itself raises on a file that is empty or cut short, and on a full disk.
    """

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = (_Locator,)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # The usual way first loads numba's whole library of things to compile. That takes as long
        # again as `import numba`, and code that allocates nothing calls none of it.
        quick = numba.version_info.short == QUICK_LOAD_RELEASE
        load = self._load_overload if quick else super().load_overload
        try:
            loaded = load(signature, target_context)
            # numba writes the index first, so a failed save can leave it naming older code.
            return loaded if loaded and loaded.signature.args == signature else None
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()  # a damaged index would also stop the new code being saved
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # saving reads the index too, which may still be damaged
            super().save_overload(signature, compiled)


def kernel(function: F) -> F:
    """Compile a function that Python calls, on its first call, and keep the result on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # our folder cannot be written
        cache = _Cache(function)
        # NUMBA_CACHE_LOCATOR_CLASSES overrides our locator, and then nothing is kept.
        if cache.cache_path.startswith(str(kernel_folder())):
            compiled._cache = cache  # numba has no public hook for this
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a step that only kernels call."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def implements(generic: Callable[..., Any], *families: type) -> Callable[[F], F]:
    """Make a step what `generic` means where its first argument is one of these NamedTuples.

    The choice is made while compiling, so it costs nothing at run time, and the result is cached.
    """

    def register(function: F) -> F:
        def choose(first: Any, *others: Any) -> F | None:
            return function if getattr(first, "instance_class", None) in families else None

        options = {"forceinline": True, **_OPTIONS}
        numba.extending.overload(generic, jit_options=options, strict=False)(choose)
        return function

    return register
