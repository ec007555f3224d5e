"""A puzzle file that has a `[permutations]` table."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from hopgraph.errors import InputError, faults_under
from hopgraph.grid.keys import Keys, require_known, require_sound, spelling_of
from hopgraph.grid.puzzle import GridPuzzle
from hopgraph.grid.rules import start_of
from hopgraph.model.board import ROW_END
from hopgraph.notation import grids, marks, rows
from hopgraph.permutations.space import PermutationRules
from hopgraph.space.puzzle import Puzzle


class PermutationPuzzle(Puzzle):
    """The arguments are the keys of a TOML file."""

    def __init__(
        self,
        start: str,
        goal: str | Iterable[str] | None = None,
        *,
        permutations: Mapping[str, str],
        inverses: bool = False,
        empty: str = "",
        wall: str = "",
        max_moves: int | None = None,
        title: str = "",
        about: str = "",
    ) -> None:
        keys = {name: value for name, value in locals().items() if name in _KEYS}
        require_sound(keys | {"pieces": "squares", "distinct": ""})
        spelling = spelling_of(keys)
        with faults_under("start"):
            grid = marks.in_usual_marks(rows.rows_of(start), spelling)
            pieces = grids.pieces_in(grid, "squares")
            kinds = grids.kinds_of(pieces, "squares")
        rules = PermutationRules(grids.board_of(grid), kinds, permutations, inverses)
        first = start_of(rules, pieces, spelling)
        with faults_under("goal"):
            target = None if goal is None else first.rules.goal(goal)
        vars(self).update(
            rules=first.rules,
            start=first,
            goal=target,
            max_moves=max_moves,
            title=title,
            about=about.strip(),
            _keys=keys | {"start": ROW_END.join(grid), "permutations": dict(permutations)},
        )

    @classmethod
    def from_keys(cls, keys: Keys, name: str) -> PermutationPuzzle:
        """From what the file of this name says."""
        with faults_under(name):
            _refuse_other_moves(keys)
            require_known(keys, _KEYS)
            return cls(**keys)

    @classmethod
    def stored(cls, rules: dict[str, Any], keys: Keys | None) -> Puzzle:
        """What a database holds."""
        bare = Puzzle.of(PermutationRules(**rules))
        if (puzzle := cls(**keys) if keys else bare).rules != bare.rules:
            raise ValueError("its puzzle does not have its rules")
        return puzzle

    def to_dict(self) -> dict[str, Any]:
        """The keys of its file, for JSON. `Puzzle(**puzzle.to_dict())` is the same puzzle."""
        return {**vars(self)["_keys"], "goal": self.goal and self.goal.texts}


_KEYS = list(inspect.signature(PermutationPuzzle.__init__).parameters)[1:]


def _refuse_other_moves(keys: Keys) -> None:
    if "moves" in keys:
        raise InputError("[permutations] takes the place of [moves]; leave one out")
    for name in keys:
        if name not in _KEYS and name in inspect.signature(GridPuzzle.__init__).parameters:
            raise InputError(f"{name} does not go with [permutations], which gives every move")
