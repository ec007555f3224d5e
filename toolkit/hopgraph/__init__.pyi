from .errors import (
    BudgetError as BudgetError,
    DatabaseError as DatabaseError,
    HopgraphError as HopgraphError,
    InputError as InputError,
    Stopped as Stopped,
)
from .export.formats import Export as Export
from .graph.components import Components as Components
from .graph.distances import Distances as Distances
from .graph.hubs import Hub as Hub, Hubs as Hubs
from .graph.map import Map as Map
from .graph.reach import Reach as Reach
from .graph.state_graph import StateGraph as StateGraph
from .graph.verify import Verification as Verification
from .grid.rules import Rules as Rules
from .questions.collection import solve_levels as solve_levels
from .questions.explain import (
    Explanation as Explanation,
    Trace as Trace,
    explain as explain,
)
from .questions.layers import Layers as Layers, layers as layers
from .questions.paths import Paths as Paths, paths as paths
from .questions.replay import Replay as Replay, replay as replay
from .questions.solve import (
    Solution as Solution,
    solve as solve,
    solve_many as solve_many,
)
from .space.path import Path as Path
from .space.puzzle import Puzzle as Puzzle
from .space.space import Goal as Goal, Move as Move, Position as Position, Space as Space
from .sql.console import Rows as Rows
from .store.reader import Info as Info

__version__: str
