"""The space of a function that yields each state's moves."""

import operator
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, cycle, islice, repeat
from numbers import Real
from typing import Any, SupportsIndex

from hopgraph.errors import HopgraphError, InputError
from hopgraph.functions.faults import call, failed
from hopgraph.model.board import MAX_SIDE, OPEN, WALL, Board
from hopgraph.space import values
from hopgraph.space.look import PAINTS
from hopgraph.space.scene import Piece, Scene
from hopgraph.space.space import Condition, Goal, Move, Position, PositionLike, Space, State, Steps
from hopgraph.wording import quoted

MOST_MOVES, LONGEST_TEXT = 1_000_000, 10_000
_CHECKED_FIRST, _CHECKED_EVERY = (
    1000,
    256,
)  # check the moves of the first states, then of one in 256
_EXAMPLES = 300
_REMEMBERED = 1 << 16

Moves = list[tuple[str, State]]
Function = Callable[[State], Any]


class FunctionSpace(Space):
    """States are plain values. The engines work on those, and a state gets an id only on demand.

    No moves are remembered between searches, since the function may read variables that change.
    """

    most_states = 5_000_000

    def __init__(
        self, moves: Function, known: list[State], reversible: bool, draw: Function | None
    ) -> None:
        """`known` are the start and any other states that the puzzle names."""
        self._moves, self._known, self._reversible, self._draw = moves, known, reversible, draw
        self.assumes = ("reversible",) if reversible else ()
        self.bounded: tuple[Goal, Function] | None = None  # the puzzle's goal, and its `bound`
        sometimes = cycle([True] + [False] * (_CHECKED_EVERY - 1))
        self._is_checked = chain(repeat(True, _CHECKED_FIRST), sometimes)
        self._latest: tuple[State, Moves | None] | None = None
        self._ids: dict[State, int] = {}
        self._states: list[State] = []
        self._by_text: dict[str, State] = {}  # covers a prefix of `_states`, extended on demand
        self._numbering = threading.Lock()

    @property
    def directed(self) -> bool:
        return not self._reversible

    def steps(self, states: Iterable[State]) -> Iterator[Moves]:
        """Checking every move would double the time, so only a sample of states is checked.

        A malformed move of another state makes the engine fail, and `faults_named` then checks it.
        """
        function, too_many = self._moves, MOST_MOVES + 1
        for state in states:
            try:
                moves = function(state)
                moves = moves if moves is None else [*islice(moves, too_many)]
            except Exception as error:
                raise failed(f"moves({state!r:.200})", error) from error
            self._latest = state, moves
            if next(self._is_checked) or not moves or len(moves) == too_many:
                self._check(state, moves)
            yield moves

    @contextmanager
    def faults_named(self) -> Iterator[None]:
        try:
            yield
        except (TypeError, ValueError) as error:
            if self._latest and not isinstance(error, HopgraphError):
                self._check(*self._latest)
            raise

    def backward(self) -> Steps | None:
        """The same moves, each checked to have one that undoes it."""
        if not self._reversible:
            return None

        @lru_cache(maxsize=_REMEMBERED)
        def results(state: State) -> dict[State, str]:
            return {after: name for name, after in next(self.steps([state]))}

        def checked(states: Iterable[State]) -> Iterator[Moves]:
            for state in states:
                moves = [(name, after) for after, name in results(state).items()]
                for name, after in moves:
                    if state not in results(after):
                        raise self._one_way(state, name, after)
                yield moves

        return checked

    def bound(self, goal: Goal) -> Callable[[State], float] | None:
        if not (self.bounded and self.bounded[0] == goal):
            return None
        function = self.bounded[1]

        def bound(state: State) -> float:
            if not isinstance(moves := call("bound", function, state), Real) or moves != moves:
                raise InputError(f"bound({state!r:.200}) is {moves!r:.80}, which is no number")
            return max(float(moves), 0)

        return bound

    def goal_part(self, value: Any) -> Position | Condition:
        if callable(value):
            return Condition(partial(call, "goal", value), "goal")
        return super().goal_part(value)

    def position(self, value: PositionLike) -> Position:
        """Read a state, or its text. Where states may be strings, a string is one."""
        if isinstance(value, Position) and value.rules is self:
            return value
        if isinstance(value, Position | str):
            return Position(self, self._read(str(value)))
        values.require_plain(value, "the state")
        return Position(self, value)

    def may_have(self, text: str) -> bool:
        """Any string may be a state, but not one that shares no character with those nearby."""
        if not super().may_have(text):
            return False
        strings = "".join(each for each in self._examples if isinstance(each, str))
        return not isinstance(self._read(text), str) or not set(strings).isdisjoint(text)

    def text_of(self, state: State) -> str:
        return values.text_of(state)

    def texts_of(self, states: Sequence[State]) -> list[str]:
        return values.texts_of(states)

    def id_of(self, state: State) -> int:
        with self._numbering:
            if (number := self._ids.setdefault(state, len(self._states))) == len(self._states):
                self._states.append(state)
        return number

    def from_id(self, state: SupportsIndex) -> Position:
        if not 0 <= operator.index(state) < len(self._states):
            raise InputError(f"{state!r} is no state id: a Python puzzle has those in its database")
        return Position(self, self._states[state])

    def scene(self, state: State, move: Move | None = None) -> Scene | None:
        if self._draw is None:
            return None
        drawn = call("draw", self._draw, state)
        try:
            rows = drawn.splitlines() if isinstance(drawn, str) else drawn
            marks = [[str(mark).strip() or OPEN for mark in row] for row in islice(rows, 1000)]
            width = max(map(len, marks))
        except (TypeError, ValueError):
            marks, width = [], 0
        if not 0 < max(width, len(marks)) <= MAX_SIDE or any(m[1:] for row in marks for m in row):
            raise InputError(
                f"draw({state!r:.200}) must return up to {MAX_SIDE} rows of up to {MAX_SIDE} "
                f"marks, each one character, and not {drawn!r:.80}"
            )
        ground = (
            "".join(m if m == WALL else OPEN for m in row).ljust(width, OPEN) for row in marks
        )
        pieces = (
            Piece(mark, ord(mark) % len(PAINTS), ((row, col),))
            for row, line in enumerate(marks, 1)
            for col, mark in enumerate(line, 1)
            if mark not in (OPEN, WALL)
        )
        return Scene(Board(tuple(ground)), tuple(pieces), are_identical=False)

    def to_dict(self) -> dict[str, Any]:
        return {"source": "python", "directed": self.directed}

    def __str__(self) -> str:
        return f"a Python puzzle, {'directed' if self.directed else 'reversible'}"

    def __getstate__(self) -> dict[str, Any]:
        kept = "_moves", "_known", "_reversible", "_draw", "assumes", "bounded"
        return {name: vars(self)[name] for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        FunctionSpace.__init__(self, state["_moves"], [], False, None)
        vars(self).update(state)

    def _check(self, state: State, moves: Moves | None) -> None:
        calling = f"moves({state!r:.200})"
        if moves is None:
            raise InputError(f"{calling} returns None; yield each move as (name, state)")
        if len(moves) > MOST_MOVES:
            raise InputError(f"{calling} yields more than {MOST_MOVES:,} moves, which is the limit")
        for move in moves:
            if not (isinstance(move, tuple | list) and len(move) == 2 and isinstance(move[0], str)):
                raise InputError(
                    f"{calling} yields {move!r:.80}; yield a name and a state, as in "
                    '`yield "left", state`'
                )
            values.require_plain(move[1], f"{calling} is at fault: its state")
        if len(self.text_of(state)) > LONGEST_TEXT:
            raise InputError(
                f"the state {state!r:.80} ... has over {LONGEST_TEXT:,} characters, which is the "
                "limit; do the states grow for ever?"
            )
        for name, after in moves if self._reversible else ():
            back = call("moves", lambda each: list(islice(self._moves(each), MOST_MOVES)), after)
            if after != state and all(move[1] != state for move in back):
                raise self._one_way(state, name, after)

    def _one_way(self, state: State, name: str, after: State) -> InputError:
        return InputError(
            f"`reversible` is claimed, but {quoted(name)} leads from {self.text_of(state)} to "
            f"{self.text_of(after)}, and no move leads back"
        )

    @cached_property
    def _examples(self) -> list[State]:
        """Some states near the start, which show where a text's lists stand for sets."""
        found = dict.fromkeys(self._known)
        queue = self._known[:1]
        with self.faults_named():
            for moves in self.steps(queue):  # which grows as it goes
                queue += (after for _, after in moves if after not in found)
                found |= dict.fromkeys(after for _, after in moves)
                if len(found) > _EXAMPLES:
                    break
        return list(found)[: _EXAMPLES + len(self._known)]

    def _read(self, text: str) -> State:
        """A state that has been met is looked up. Any other is rebuilt on the examples' pattern."""
        if all(isinstance(each, str) for each in self._examples):
            return text
        for state in self._examples:
            self.id_of(state)
        with self._numbering:
            fresh = self._states[len(self._by_text) :]
            self._by_text |= zip(self.texts_of(fresh) if fresh else (), fresh, strict=True)
        if text in self._by_text:
            return self._by_text[text]
        has_strings = any(isinstance(each, str) for each in self._examples)
        with suppress(*[InputError] if has_strings else []):
            parsed = values.parse(text)
            if (canonical := values.text_of(parsed)) in self._by_text:
                return self._by_text[canonical]
            values.require_plain(state := values.like(parsed, self._examples), "the state")
            if any(_basic_type(state) == _basic_type(each) for each in self._examples):
                return state
            raise InputError(
                f"{quoted(text)} is no state; they look like {self.text_of(self._known[0])}"
            )
        return text


def _basic_type(state: State) -> type:
    return next(each for each in (tuple, frozenset, int, str, object) if isinstance(state, each))
