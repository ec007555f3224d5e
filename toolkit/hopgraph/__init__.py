"""Puzzles on a grid as graph databases. The names here are the public API.

Each is imported when it is first used, because importing them all takes longer than one search.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hopgraph.errors import (
        BudgetError as BudgetError,
        DatabaseError as DatabaseError,
        HopgraphError as HopgraphError,
        InputError as InputError,
        Stopped as Stopped,
    )
    from hopgraph.export.formats import Export as Export
    from hopgraph.graph.components import Components as Components
    from hopgraph.graph.distances import Distances as Distances
    from hopgraph.graph.hubs import Hub as Hub, Hubs as Hubs
    from hopgraph.graph.map import Map as Map
    from hopgraph.graph.reach import Reach as Reach
    from hopgraph.graph.state_graph import StateGraph as StateGraph
    from hopgraph.graph.verify import Verification as Verification
    from hopgraph.puzzle.goal import Goal as Goal
    from hopgraph.puzzle.position import Move as Move, Path as Path, Position as Position
    from hopgraph.puzzle.puzzle import Puzzle as Puzzle
    from hopgraph.puzzle.rules import Rules as Rules
    from hopgraph.questions.collection import solve_levels as solve_levels
    from hopgraph.questions.explain import (
        Explanation as Explanation,
        Trace as Trace,
        explain as explain,
    )
    from hopgraph.questions.layers import Layers as Layers, layers as layers
    from hopgraph.questions.paths import Paths as Paths, paths as paths
    from hopgraph.questions.replay import Replay as Replay, replay as replay
    from hopgraph.questions.solve import (
        Solution as Solution,
        solve as solve,
        solve_many as solve_many,
    )
    from hopgraph.sql.console import Rows as Rows
    from hopgraph.store.reader import Info as Info

__version__ = "0.3.0"


_NAMES_BY_MODULE = {
    "errors": "BudgetError DatabaseError HopgraphError InputError Stopped",
    "export.formats": "Export",
    "graph.components": "Components",
    "graph.distances": "Distances",
    "graph.hubs": "Hub Hubs",
    "graph.map": "Map",
    "graph.reach": "Reach",
    "graph.state_graph": "StateGraph",
    "graph.verify": "Verification",
    "puzzle.goal": "Goal",
    "puzzle.position": "Move Path Position",
    "puzzle.puzzle": "Puzzle",
    "puzzle.rules": "Rules",
    "questions.collection": "solve_levels",
    "questions.explain": "Explanation Trace explain",
    "questions.layers": "Layers layers",
    "questions.paths": "Paths paths",
    "questions.replay": "Replay replay",
    "questions.solve": "Solution solve solve_many",
    "sql.console": "Rows",
    "store.reader": "Info",
}

if not TYPE_CHECKING:  # or the type checker would accept any misspelt name
    __all__ = sorted(" ".join(_NAMES_BY_MODULE.values()).split())

    def __getattr__(name: str) -> Any:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"hopgraph.{module}"), name)
                return value
        raise AttributeError(f"module 'hopgraph' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
