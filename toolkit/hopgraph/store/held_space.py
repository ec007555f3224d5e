"""The space of a database that has no board: a list of edges, or a Python puzzle's graph.

A database holds no code. So this space ends at the rim, unless the caller brings the puzzle again.
"""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, SupportsIndex

from hopgraph.errors import HopgraphError, InputError
from hopgraph.space import names, values
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.scene import Scene
from hopgraph.space.space import Condition, Move, Position, PositionLike, Space, Steps
from hopgraph.store.schema import CHECKSUM_KEY
from hopgraph.wording import quoted

if TYPE_CHECKING:
    from hopgraph.arrays import Array

Fetch = Callable[..., list[Any]]
"""All the rows of a statement with these parameters."""

_STATES_PER_QUERY = 1 << 12
_MOST_COMPARED = 20_000  # names of each sort, when looking for those near an unknown one
_GIVE_CODE = "give `puzzle` again, with the Python file"


def held_puzzle(
    fetch: Fetch, meta: dict[str, Any], keys: dict[str, Any] | None, code: Puzzle | None
) -> Puzzle:
    """The database's puzzle, from the `keys` that it stored, or from its `code` if given."""
    space = HeldSpace(fetch, meta, code.rules if code else None)
    if code:
        keys = code.to_dict()
    if keys is None:
        return Puzzle.of(space)
    start, texts = space.numbered(keys["start"]), keys["goal"]
    goal = None
    if code and code.goal and not code.goal.is_exact:
        goal = space.goal(code.goal)
    elif texts:
        is_function = meta["rules"].get("goal") == "function"
        parts = [Condition(space.is_goal, "goal")] if is_function else map(space.numbered, texts)
        goal = space.goal(list(parts))
    facts = {name: keys[name] for name in ("max_moves", "title", "about")}
    return Puzzle.of(space, start, goal=goal, **facts)


def empty_graph(directed: bool) -> Space:
    """The space of a list of edges, before any is stored."""
    rules = {"source": "graph", "directed": directed}
    return HeldSpace(lambda *_: [], {"rules": rules, "states": 0, "rim": 0, CHECKSUM_KEY: ""}, None)


class HeldSpace(Space):
    """A state is its id. One that is not held gets a number past the last, for this handle only."""

    most_states = 5_000_000

    def __init__(self, fetch: Fetch, meta: dict[str, Any], code: Space | None) -> None:
        self._fetch, self._code, self._facts = fetch, code, meta["rules"]
        self._held, self._has_rim = int(meta["states"]), bool(meta["rim"])
        self._checksum, self._is_python = meta[CHECKSUM_KEY], self._facts["source"] == "python"
        self._texts: dict[int, str] = {}  # kept, because a Position may outlive the file
        self._beyond: dict[str, int] = {}
        self.assumes = code.assumes if code else ()

    @property
    def directed(self) -> bool:
        return bool(self._facts["directed"])

    @cached_property
    def move_names(self) -> Sequence[str]:
        return [name for (name,) in self._fetch("SELECT name FROM hopgraph_move_kinds ORDER BY id")]

    def steps(self, states: Iterable[int]) -> Iterator[list[tuple[str, int]]]:
        return self._steps(states, "source", "target", self._code.steps if self._code else None)

    def backward(self) -> Steps | None:
        """Stored predecessors will do only where no search can leave the file."""
        by_code = self._code.backward() if self._code else None
        if not by_code and (self._code or self._has_rim):
            return None
        ends = ("target", "source") if self.directed else ("source", "target")
        return lambda states: self._steps(states, *ends, by_code)

    def position(self, value: PositionLike) -> Position:
        """Read a state's text, or `id:N`. An integer is a name here, and not an id."""
        if isinstance(value, Position) and value.rules is self:
            return value
        text = str(value) if isinstance(value, Position) else self._name(value)
        if position := self._find(text):
            return position
        if digits := re.fullmatch(r"id:([0-9]{1,18})", text):
            return self.from_id(int(digits[1]))
        if self._code:
            return self.numbered(str(self._code.position(value)))
        with suppress(InputError):
            if self._is_python and (position := self._find(values.text_of(values.parse(text)))):
                return position
        near = " or ".join(map(quoted, self._near(text)))
        advice = f"; did you mean {near}?" if near else ""
        if self._is_python:
            raise InputError(f"{quoted(text)} is not held{advice or ';'} For others, {_GIVE_CODE}")
        raise InputError(f"no vertex is named {quoted(text)}{advice}")

    def numbered(self, text: str) -> Position:
        """The position with this canonical text, held or not."""
        if position := self._find(text):
            return position
        self._texts[state := self._beyond.setdefault(text, self._held + len(self._beyond))] = text
        return Position(self, state)

    def goal_part(self, value: Any) -> Position | Condition:
        if callable(value) and self._code:
            return self._code.goal(value).parts_for(self)[0]
        if callable(value):
            raise InputError("a database has only the states' texts, so give a goal as states")
        return super().goal_part(value)

    def is_goal(self, state: int) -> bool:
        return state in self._goals

    def text_of(self, state: int) -> str:
        return self.texts_of([state])[0]

    def texts_of(self, states: Sequence[int]) -> list[str]:
        if missing := [state for state in states if state not in self._texts]:
            sql = "SELECT id, position FROM states WHERE id IN (SELECT value FROM json_each(?))"
            self._texts.update(self._fetch(sql, json.dumps(missing)))
        return [self._texts[state] for state in states]

    def spell(self, edges: Array) -> list[str]:
        """As `Space.spell`, but with a few queries in place of one for each edge."""
        sources = list(dict.fromkeys(edges[:, 0].tolist()))
        moves = dict(zip(sources, self.steps(sources), strict=True))
        self.texts_of(edges[:, :2].ravel().tolist())

        def steps(states: Iterable[int]) -> Iterator[list[tuple[str, int]]]:
            return map(moves.__getitem__, states)

        return [names.write(steps, ends, self.text_of) for ends in edges[:, :2].tolist()]

    def id_of(self, state: int) -> int:
        return state

    def from_id(self, state: SupportsIndex) -> Position:
        try:
            self.text_of(number := operator.index(state))
        except (KeyError, TypeError):
            raise InputError(
                f"{state!r} is no state id: they run from 0 to {self._held - 1}"
            ) from None
        return Position(self, number)

    def scene(self, state: int, move: Move | None = None) -> Scene | None:
        return self._code.position(self.text_of(state)).scene if self._code else None

    def faults_named(self) -> AbstractContextManager[None]:
        return self._code.faults_named() if self._code else nullcontext()

    def require_source(self) -> None:
        again = _GIVE_CODE if self._is_python else "give `edges` again"
        raise InputError(f"the database holds only a graph, so to build it, {again}")

    def to_dict(self) -> dict[str, Any]:
        return {name: self._facts[name] for name in ("source", "directed")}

    def __str__(self) -> str:
        if self._is_python:
            return f"a Python puzzle, {'directed' if self.directed else 'reversible'}"
        return "a directed graph" if self.directed else "an undirected graph"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HeldSpace) and self._checksum == other._checksum

    def __hash__(self) -> int:
        return hash(self._checksum)

    @cached_property
    def _goals(self) -> set[int]:
        return {state for (state,) in self._fetch("SELECT state FROM hopgraph_goals")}

    def _name(self, value: Any) -> str:
        if self._is_python:
            values.require_plain(value, "the state")
        return values.name_of(value)

    def _find(self, text: str) -> Position | None:
        with suppress(UnicodeEncodeError):
            for (state,) in self._fetch("SELECT id FROM states WHERE position = ?", text):
                self._texts[state] = text
                return Position(self, state)
        return None

    def _near(self, text: str) -> list[str]:
        """Similar names. The candidates sort next to this one, or have about its length."""
        from difflib import get_close_matches

        text = text.encode(errors="replace").decode()[:200]
        held = {
            name
            for clause in (
                "position >= ?1 ORDER BY position",
                "position < ?1 ORDER BY position DESC",
                "abs(length(position) - length(?1)) < 2 AND substr(position, -1) = substr(?1, -1)",
            )
            for (name,) in self._fetch(
                f"SELECT position FROM states WHERE {clause} LIMIT {_MOST_COMPARED}", text
            )
        }
        alike = sorted(name for name in held if name.casefold() == text.strip().casefold())
        return alike[:3] or get_close_matches(text, sorted(held))

    def _steps(
        self, states: Iterable[int], near: str, far: str, by_code: Steps | None
    ) -> Iterator[list[tuple[str, int]]]:
        sql = f"""SELECT states.id, edges.{far}, edges.move_kind FROM json_each(?) AS asked
                  CROSS JOIN states ON states.id = asked.value AND NOT states.rim
                  LEFT JOIN edges ON edges.{near} = states.id ORDER BY 1, 2"""
        waiting = iter(states)
        while part := list(islice(waiting, _STATES_PER_QUERY)):
            stored: dict[int, list[tuple[str, int]]] = {}
            for state, other, kind in self._fetch(sql, json.dumps(list(set(part)))):
                moves = stored.setdefault(state, [])
                if other is not None:
                    moves.append(("" if kind is None else self.move_names[kind], other))
            for state in part:
                yield stored[state] if state in stored else self._beyond_rim(state, by_code)

    def _beyond_rim(self, state: int, by_code: Steps | None) -> list[tuple[str, int]]:
        if not (self._code and by_code):
            raise PastTheRim(
                f"the search goes past the stored graph at {self.text_of(state)}, and a database "
                f"holds no code; to build or reach farther, {_GIVE_CODE}, "
                "or keep to the stored edges"
            )
        code = self._code
        moves = next(by_code([code.position(self.text_of(state)).state]))
        for _, after in moves:
            code.id_of(after)  # so that it need not be rebuilt from its text
        return [(name, self.numbered(code.text_of(after)).state) for name, after in moves]

    def moves(self, position: PositionLike) -> list[Move]:
        """Without the code, a state on the rim has only its stored moves."""
        here = self.position(position)
        with suppress(PastTheRim):
            return super().moves(here)
        rows = self._fetch(
            "SELECT target, move_kind FROM edges WHERE source = ? ORDER BY 1", here.id
        )
        return [Move((), self.from_id(target), self.move_names[kind]) for target, kind in rows]


class PastTheRim(HopgraphError):
    """The answer needs moves that are not stored."""
