"""Puzzles on a grid as graph databases. The names here are the public API.

Each is imported when it is first used, because importing them all takes longer than one search.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hopgraph.errors import BudgetError, DatabaseError, HopgraphError, InputError, Stopped
    from hopgraph.export.formats import Export
    from hopgraph.graph.components import Components
    from hopgraph.graph.distances import Distances
    from hopgraph.graph.hubs import Hub, Hubs
    from hopgraph.graph.map import Map
    from hopgraph.graph.reach import Reach
    from hopgraph.graph.state_graph import StateGraph
    from hopgraph.graph.verify import Verification
    from hopgraph.puzzle.goal import Goal
    from hopgraph.puzzle.position import Move, Path, Position
    from hopgraph.puzzle.puzzle import Puzzle
    from hopgraph.puzzle.rules import Rules
    from hopgraph.questions.explain import Explanation, Trace, explain
    from hopgraph.questions.layers import Layers, layers
    from hopgraph.questions.paths import Paths, paths
    from hopgraph.questions.solve import Solution, solve, solve_many
    from hopgraph.sql.console import Rows
    from hopgraph.store.reader import Info

__version__ = "0.2.0"

__all__ = [
    "BudgetError",
    "Components",
    "DatabaseError",
    "Distances",
    "Explanation",
    "Export",
    "Goal",
    "HopgraphError",
    "Hub",
    "Hubs",
    "Info",
    "InputError",
    "Layers",
    "Map",
    "Move",
    "Path",
    "Paths",
    "Position",
    "Puzzle",
    "Reach",
    "Rows",
    "Rules",
    "Solution",
    "StateGraph",
    "Stopped",
    "Trace",
    "Verification",
    "explain",
    "layers",
    "paths",
    "solve",
    "solve_many",
]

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
    "questions.explain": "Explanation Trace explain",
    "questions.layers": "Layers layers",
    "questions.paths": "Paths paths",
    "questions.solve": "Solution solve solve_many",
    "sql.console": "Rows",
    "store.reader": "Info",
}

if not TYPE_CHECKING:  # or the type checker would accept any misspelt name

    def __getattr__(name: str) -> Any:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"hopgraph.{module}"), name)
                return value
        raise AttributeError(f"module 'hopgraph' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
