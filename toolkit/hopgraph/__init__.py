"""Step-and-jump puzzles as graph databases. The names here are the public API."""

from hopgraph.errors import BudgetError, DatabaseError, HopgraphError, InputError
from hopgraph.puzzle.position import Move, Path, Position
from hopgraph.puzzle.rules import Rules
from hopgraph.search.layers import Layers, layers
from hopgraph.search.solver import Solution, solve, solve_many

__version__ = "0.1.0"
