"""Puzzles on a grid as graph databases. The names in `__init__.pyi` are the public API.

Each is imported when it is first used, because importing them all takes longer than one search.
"""

from lazy_loader import attach_stub as _attach_stub

__version__ = "0.4.0"
__getattr__, __dir__, __all__ = _attach_stub(__name__, __file__)
