"""Where compiled kernels and tables of distances are kept between runs."""

import os
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


def home() -> Path:
    usual = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.path.abspath(os.environ.get("NUMBA_CACHE_DIR") or usual), "hopgraph")


@cache
def version_of(*folders: str) -> str:
    """A checksum of the source in these folders of the package."""
    files = sorted(path for folder in folders for path in (_PACKAGE / folder).glob("*.py"))
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"


def kernel_folder() -> Path:
    """A folder of its own for each version of the kernels' source.

    numba's cache misses a change to a callee in another file, and the package may be read-only.
    """
    return home() / version_of("kernels")


def has_compiled(module: str) -> bool:
    """Whether some kernel of this module has been kept. It does not load numba."""
    return any(kernel_folder().glob(f"*/{module}.*.nbi"))
