"""The named queries in `queries/`. Each file's opening comment describes it and its parameters."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hopgraph.errors import InputError
from hopgraph.model.moves import MOVE_KINDS
from hopgraph.space.space import Position
from hopgraph.store import trust
from hopgraph.store.reader import Info, Store

_PACKAGE = Path(__file__).parents[1]
_REQUIRED = ("position", "start", "goal")
POSITIONS = (*_REQUIRED, "to")
"""The parameters that hold a position. All others are numbers."""


class MissingParameter(InputError):
    """A parameter has no value. A caller may catch this to add how one is given, such as `-p`."""

    def __init__(self, asker: str, name: str) -> None:
        super().__init__(asker, name)  # as they were given, so that it can be pickled
        self.asker, self.name = asker, name

    def __str__(self) -> str:
        return f"{self.asker} needs a value for :{self.name}"


@dataclass(frozen=True)
class Query:
    name: str
    sql: str

    @property
    def statement(self) -> str:
        """The SQL as hopgraph runs it. The sqlite3 shell, which has no `distance`, sees a NULL."""
        return re.sub(r"NULL /\* in hopgraph: (.*?) \*/", r"\1", self.sql)

    @property
    def summary(self) -> str:
        return self.sql.partition("\n")[0].removeprefix("-- ")

    @property
    def parameters(self) -> dict[str, str]:
        """Each parameter's description."""
        return dict(re.findall(r"^--   :(\w+) +(.+)$", self.sql, re.MULTILINE))

    def objection(self, info: Info, to: Position | None = None) -> str | None:
        """The error message, if the database lacks what a `-- Needs:` line of the header names."""
        goal = info.rules.goal(to) if to else info.puzzle and info.puzzle.goal
        is_ball = not info.directed and (
            not goal or (goal.is_exact and not goal.ends_freely and {*goal} == {*info.seeds})
        )
        has_free_moves = bool(info.rules.to_dict().get("free"))
        unmet = {
            "the puzzle's goal where moves are free": has_free_moves
            and bool(to or not goal)
            and "this is another end; run `hopgraph distances --to` with `--save` instead",
            "an end": not (goal or info.seeds)
            and "this database has no goal and no seeds; give a position as the parameter `to`",
            "every shortest path": bool(info.rim and not is_ball)
            and "the database holds only part of the puzzle; build it with --radius none"
            + ("" if info.directed else ", or with the goal as its only seed"),
            "a board": not info.rules.model and f"this is {info.rules}",
            "seeds": not info.seeds and "the database has none; add one with `build --seed`",
            "a goal": info.directed  # in an undirected graph no move loses, so none is needed
            and not (info.puzzle and info.puzzle.goal)
            and "this database has none; build it with a `puzzle` that has one",
            "steps and jumps": info.rules.move_names != MOVE_KINDS
            and "the moves here have their own names; to count them, group SQL's `moves` by kind",
        }
        needs = re.findall(r"^-- Needs: (.+)$", self.sql, re.MULTILINE)
        found = (
            f"{self.name} needs {need}, but {unmet[need]}" for need in needs if unmet.get(need)
        )
        return next(found, None)

    @property
    def required(self) -> list[str]:
        return [name for name in self.parameters if name in _REQUIRED]

    @property
    def optional(self) -> list[str]:
        return [name for name in self.parameters if name not in _REQUIRED]

    def bind(self, store: Store, given: Mapping[str, Any]) -> dict[str, Any]:
        """Check the parameters, so that a mistake is an error instead of an empty result."""
        with store.snapshot():
            trust.require_sound(store)
            to = given.get("to") if "to" in self.parameters else None
            end = None if to is None else store.puzzle.read_position(to)
            if objection := self.objection(store.info, end):
                raise InputError(objection)
        for name in given.keys() - self.parameters.keys():
            takes = ", ".join(self.parameters) or "none"
            raise InputError(f"{self.name} has no parameter {name!r}; it takes {takes}")
        bound = dict.fromkeys(self.parameters) | dict(given)
        for name, value in bound.items():
            if value is None:
                if name in _REQUIRED:
                    raise MissingParameter(self.name, name)
            elif name in POSITIONS:
                with store.snapshot():
                    position = store.puzzle.read_position(value)
                    store.require_held(position)
                bound[name] = str(position)
            elif not re.fullmatch(r"[0-9]{1,18}", str(value).strip()):
                raise InputError(f"{name} must be a whole number from 0 up, not {value!r}")
        return bound


def every() -> dict[str, Query]:
    # A checkout has the one copy at its top, and a wheel has it inside the package.
    folder = _PACKAGE / "queries"
    if not folder.is_dir():
        folder = _PACKAGE.parents[1] / "queries"
    paths = sorted(folder.glob("*.sql"))
    return {path.stem: Query(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def named(name: str) -> Query:
    queries = every()
    try:
        return queries[name.removesuffix(".sql").replace("-", "_")]
    except KeyError:
        raise InputError(f"there is no query {name!r}; choose from {', '.join(queries)}") from None
