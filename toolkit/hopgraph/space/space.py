"""A state space, and its positions, moves and goals. These four are defined by each other."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from hopgraph.errors import InputError
from hopgraph.model.board import Cells, Square
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern, Target
from hopgraph.space import names
from hopgraph.space.look import PLAIN_LOOK, Look
from hopgraph.space.scene import Effects, Scene
from hopgraph.wording import square_text

if TYPE_CHECKING:
    from hopgraph.arrays import Array

OR = " or "
CONTEST_MOVES = 8

State = Any
"""A space's own key for a state. It is hashable, and only its space looks inside."""

Steps = Callable[[Iterable[State]], Iterator[Sequence[tuple[str, State]]]]
"""For each of some states in turn, the name and the result of each of its moves.

A result may come twice, or be the state itself. Those are no further edges.
"""

PositionLike = Any
"""A Position, its text in any notation, or whatever else its space reads."""

GoalLike = Any
"""A Goal, a position, a pattern, or a list of positions and patterns."""


class Space(ABC):
    """States, and the moves between them.

    A source of spaces writes the abstract methods, and overrides any of the others for what more
    it can do.
    """

    # What every space has.

    @property
    @abstractmethod
    def directed(self) -> bool:
        """Whether some move may have no move that undoes it."""

    @abstractmethod
    def steps(self, states: Iterable[State]) -> Iterator[Sequence[tuple[str, State]]]:
        """The moves, as `Steps`."""

    @abstractmethod
    def position(self, value: PositionLike) -> Position:
        """Read a position."""

    @abstractmethod
    def text_of(self, state: State) -> str:
        """A state's canonical text, which `position` reads."""

    @abstractmethod
    def id_of(self, state: State) -> int:
        """A state's number, from 0 up."""

    @abstractmethod
    def from_id(self, state: SupportsIndex) -> Position:
        """The position with this state id."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON. A database keeps these, and refuses to grow by others."""

    # What a space may have.

    assumes: tuple[str, ...] = ()
    """The user's claims, if any, on which `directed` and `backward` rest."""

    most_states: int | None = None
    """A lower default for `max_states`, if a state takes far more memory than an id."""

    contest_limit: int | None = None
    """The move limit that `judge` assumes, if these rules are Solitaire or a variant of it."""

    notations: Sequence[str] = ("names",)
    """The ways to write a list of moves, the default first."""

    takes_levels = False
    """Whether a start may bring its own board and pieces, and flags may change the moves."""

    @property
    def model(self) -> Model | None:
        """The compiled form: a board, symmetries, bounds, and a generator for the kernels."""
        return None

    @property
    def has_rank(self) -> bool:
        """Whether a state's id is the same everywhere. If not, a database's are row numbers."""
        return self.model is not None and not self.model.is_wide

    @property
    def move_names(self) -> Sequence[str]:
        """The moves' names. A database's column `move_kind` is an index into these."""
        return ()

    def backward(self) -> Steps | None:
        """The predecessors, if they are known. The function may cache, so use it for one search."""
        return None

    def bound(self, goal: Goal) -> Callable[[State], float] | None:
        """A lower bound on the moves to this goal, which the user vouches for."""
        return None

    def scene(self, state: State, move: Move | None = None) -> Scene | None:
        """What to draw of a state, and of the move that led to it."""
        return None

    def look(self, goal: Goal | None = None, end: Position | None = None) -> Look:
        """The colours and the goal's squares. Of several goals, show the one that `end` reached."""
        return PLAIN_LOOK

    def goal_in(self, start: PositionLike) -> GoalLike | None:
        """The goal that the text of a start draws, as a Sokoban level does."""
        return None

    def may_have(self, text: str) -> bool:
        """Whether this text could be one of the space's states."""
        try:
            self.position(text)
        except InputError:
            return False
        return True

    def texts_of(self, states: Sequence[State]) -> list[str]:
        return list(map(self.text_of, states))

    def faults_named(self) -> AbstractContextManager[None]:
        """Turn an engine's error in the block into a message, if a user's state caused it."""
        return nullcontext()

    def require_source(self) -> None:
        """Raise if this is only a stored graph, which cannot generate further states."""
        return

    def describe_moves(self) -> str:
        """How the pieces move, in words. This is the same for every level of a collection."""
        return str(self)

    def pattern_scene(self, text: str) -> tuple[Scene, list[Square]]:
        """The pieces that a pattern places, and the squares on which anything will do."""
        raise self._lacks_board("a pattern")

    def drawing(self, marks: Mapping[Square, str]) -> str:
        """The text of the position or pattern that has these marks, and is otherwise empty."""
        raise self._lacks_board("a drawing")

    def _lacks_board(self, asker: str) -> InputError:
        return InputError(f"{asker} needs a board, and this is {self}")

    def require_model(self, asker: str) -> Model:
        if self.model is None:
            raise self._lacks_board(asker)
        return self.model

    def budget(self, given: int | None, usual: int) -> int:
        """The `max_states` for some work: the one `given`, or else a default of at most `usual`."""
        return given or min(usual, self.most_states or usual)

    # Reading goals.

    def goal(self, value: GoalLike) -> Goal:
        """Read a position, a pattern, or a list of them."""
        if isinstance(value, Goal) and value.rules is self:
            return value
        return Goal(self, tuple(map(self.goal_part, self.alternatives(value))))

    def alternatives(self, value: GoalLike) -> list[Any]:
        """Split a goal into its parts, unparsed. To reach any one of them is to reach the goal."""
        if not isinstance(value, list):
            return [value] if not isinstance(value, Goal) else value.parts_for(self)
        if not value:
            raise InputError("the list of positions is empty")
        return [part for each in value for part in self.alternatives(each)]

    def goal_part(self, value: Any) -> Position | Condition:
        return value if isinstance(value, Condition) else self.position(value)

    # Moves, as people read and write them.

    def moves(self, position: PositionLike) -> list[Move]:
        """The legal moves from a position: one for each position that it can become."""
        state = self.position(position).state
        found: dict[State, Move] = {}
        with self.faults_named():
            for name, after in next(self.steps([state])):
                if after != state and after not in found:
                    found[after] = Move((), Position(self, after), name)
        return list(found.values())

    def follow(
        self, path: Sequence[Position], kinds: Sequence[str] = ()
    ) -> Iterator[tuple[Move, State]]:
        """Each move of a path, and the state to draw after it. `kinds` are those of a `Path`."""
        for (before, after), kind in zip_longest(pairwise(path), kinds):
            move = next((each for each in self.moves(before) if each.result == after), None)
            if move is None:
                raise InputError(f"no move leads from {before} to {after}")
            yield (move if kind is None else Move((), after, kind)), after.state

    def require_notation(self, notation: str) -> None:
        if notation not in self.notations:
            fit = " or ".join(self.notations)
            raise InputError(f"the notation {notation} does not fit this puzzle; use {fit}")

    def write(
        self,
        path: Sequence[Position],
        notation: str,
        end: Position | None,
        kinds: Sequence[str] = (),
    ) -> str:
        """A path's moves on one line, and then any free moves that lead to `end`."""
        self.require_notation(notation)
        return names.write(self.steps, [each.state for each in path], self.text_of, kinds)

    def spell(self, edges: Array) -> list[str]:
        """Each move in the default notation. `edges` has rows of the database's table `edges`."""
        ends = ([self.from_id(state) for state in row] for row in edges[:, :2].tolist())
        return [self.write(each, self.notations[0], None) for each in ends]

    def play(self, start: Position, goal: Goal, text: str) -> Played:
        """Make the moves that `write` writes, up to the first illegal one."""
        with self.faults_named():
            states, fault = names.play(self.steps, start.state, text, self.text_of)
        stops = [Position(self, state) for state in states]
        return Played(stops, stops[-1], fault, not fault and stops[-1] in goal)


@dataclass(frozen=True, slots=True, eq=False)
class Position:
    """A state of a space. Make one with `position` or `from_id` of its `rules`.

    >>> from hopgraph import Rules
    >>> position = Rules().position("(6,5) (4,4) (5,4) (4,5)")
    >>> str(position), position.id
    ('4 4 4 5 5 4 6 5', 142701)
    """

    rules: Space
    state: State

    @property
    def id(self) -> int:
        """The state id. If the space `has_rank`, it is the same in every database of that space."""
        return self.rules.id_of(self.state)

    @property
    def cells(self) -> Cells:
        """Each piece's first cell in reading order: kind by kind, ascending within a kind."""
        self.rules.require_model("`cells`")
        cells: Cells = self.state
        return cells

    @property
    def squares(self) -> tuple[Square, ...]:
        """The `(row, col)` of each of `cells`."""
        squares = self.rules.require_model("`squares`").board.squares
        return tuple(squares[cell] for cell in self.state)

    @property
    def scene(self) -> Scene | None:
        return self.rules.scene(self.state)

    def require_scene(self, asker: str = "a picture") -> Scene:
        if (scene := self.scene) is None:
            raise InputError(f"{asker} needs a board or a `draw`, and this is {self.rules}")
        return scene

    def images(self) -> list[Position]:
        """The position's symmetry class, least id first."""
        if (model := self.rules.model) is None:
            return [self]
        found = {model.image(symmetry, self.state) for symmetry in model.symmetries}
        return [Position(self.rules, cells) for cells in sorted(found, key=model.encode)]

    def draw(self) -> str:
        """The board as text, with each piece's mark: `o` where they are identical."""
        scene = self.scene
        return "\n".join(map(" ".join, scene.rows())) if scene else str(self)

    def __eq__(self, other: object) -> bool:
        """Between spaces without a model, such as a file and its database, compare the texts."""
        if not isinstance(other, Position):
            return NotImplemented
        if self.rules is other.rules or self.rules.model or other.rules.model:
            return bool(self.state == other.state) and self.rules == other.rules
        return str(self) == str(other)

    def __hash__(self) -> int:
        return hash(self.state if self.rules.model else str(self))

    def __str__(self) -> str:
        return self.rules.text_of(self.state)

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def _repr_svg_(self) -> str | None:
        from hopgraph.space import svg

        scene = self.scene
        return scene and svg.svg(scene, self.rules.look())


@dataclass(frozen=True, slots=True)
class Move:
    """A move's name, which is its `kind`, and the position that results.

    On a board, `kind` is "step", "jump", "slide" for more than one step, or a drawn move's name.
    `route` is one piece's, from its origin through every landing, without any free moves; a block's
    is that of its first square. `mark` is the piece's before the move, unless they are identical.
    """

    route: tuple[Square, ...]
    result: Position
    kind: str
    mark: str | None = None
    effects: Effects | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        route = list(map(list, self.route))
        return {"route": route, "kind": self.kind, "text": str(self), "result": str(self.result)}

    def __str__(self) -> str:
        if not self.route:
            return f"{self.kind} -> {self.result}" if self.kind else str(self.result)
        origin, *landings = map(square_text, self.route)
        piece = origin if self.mark is None else f"{self.mark} {origin}"
        if self.effects is None:
            return f"{piece} {self.kind}s to {', '.join(landings)}"
        pushed = (f"moving {square_text(a)} to {square_text(b)}" for a, b in self.effects.pushed)
        taken = (f"taking {square_text(each.squares[0])}" for each in self.effects.taken)
        return ", ".join([f"{self.kind}: {piece} to {landings[0]}", *pushed, *taken])


class Played(NamedTuple):
    """What became of a list of moves."""

    stops: list[Position]  # at the start, and after each legal move
    end: Position  # after any free moves that follow the last
    fault: str | None  # why the next move is illegal
    solved: bool
    solves_as_tiles: bool = False  # whether `lurd` would solve it, read as the tiles' directions


class Condition(NamedTuple):
    """A part of a goal that many states may meet."""

    test: Any  # a `Pattern` where the space has a model, and otherwise a function of a state
    text: str


@dataclass(frozen=True)
class Goal:
    """The positions that count as arriving. Make one with `goal` of its `rules`.

    >>> from hopgraph import Rules
    >>> goal = Rules("2x2", pieces=2).goal("?o/?.")
    >>> "1 2 2 1" in goal, [str(position) for position in goal]
    (True, ['1 1 1 2', '1 2 2 1'])
    """

    rules: Space
    parts: tuple[Position | Condition, ...]

    @property
    def texts(self) -> list[str]:
        """Canonical text for each part."""
        return [str(part) if isinstance(part, Position) else part.text for part in self.parts]

    @property
    def positions(self) -> list[Position]:
        """The parts that are single positions."""
        return [part for part in self.parts if isinstance(part, Position)]

    @property
    def is_exact(self) -> bool:
        """Whether every part is a position."""
        return len(self.positions) == len(self.parts)

    @property
    def only(self) -> Position | None:
        """The goal, if it was given as one position."""
        part = self.parts[0] if len(self.parts) == 1 else None
        return part if isinstance(part, Position) else None

    @cached_property
    def target(self) -> Target:
        """What the goal compiles to, where the space has a model."""
        model = self.rules.require_model("a pattern")
        patterns = (
            part.test
            if isinstance(part, Condition)
            else Pattern.exactly(model, model.placements(part.state))
            for part in self.parts
        )
        return Target(model, patterns)

    @cached_property
    def matches(self) -> Callable[[State], bool]:
        """A test of whether a state meets the goal without any further free moves."""
        if model := self.rules.model:
            return lambda cells: self.target.matches(model.placements(cells))
        exact = {position.state for position in self.positions}
        tests = [part.test for part in self.parts if isinstance(part, Condition)]
        if not tests:
            return exact.__contains__
        return lambda state: state in exact or any(test(state) for test in tests)

    @property
    def ends_freely(self) -> bool:
        """Whether free moves can lead to the goal from a state that does not match it."""
        model = self.rules.model
        return bool(model and model.freely_changed and self.target.ends_freely)

    @property
    def listed(self) -> list[int] | None:
        """The ids of all states at distance 0, or None if they are unknown or may be too many."""
        if self.rules.model and (self.ends_freely or not self.only):
            return self.target.listed
        return list(dict.fromkeys(each.id for each in self.positions)) if self.is_exact else None

    def arrival(self, position: Position) -> Position | None:
        """The goal position that this one is or that free moves lead to, or else None."""
        if not self.ends_freely:
            return position if self.matches(position.state) else None
        model = self.target.model
        end = self.target.arrival(model.placements(position.state))
        return None if end is None else Position(self.rules, model.cells_of(end))

    def parts_for(self, space: Space) -> list[Position | Condition]:
        """The parts, for this space or for another one whose states have the same texts."""
        if space is self.rules or self.is_exact:
            return list(self.parts)
        return [Condition(lambda state: space.text_of(state) in self, str(self))]

    def __contains__(self, position: PositionLike) -> bool:
        return bool(self.matches(self.rules.position(position).state))

    def __iter__(self) -> Iterator[Position]:
        """Every position that matches, reachable or not, once each."""
        if model := self.rules.model:
            return (Position(self.rules, model.cells_of(each)) for each in self.target.matching())
        if not self.is_exact:
            raise InputError("a goal that is a function cannot list its states; give them instead")
        return iter(dict.fromkeys(self.positions))

    def __str__(self) -> str:
        return OR.join(self.texts)

    def __repr__(self) -> str:
        return f"<Goal {self}>"

    def __getstate__(self) -> dict[str, object]:
        return {"rules": self.rules, "parts": self.parts}
