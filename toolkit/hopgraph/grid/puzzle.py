"""A puzzle as a file states it: rules that follow from a drawing, a start, and perhaps a goal."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from string import ascii_letters
from typing import Any

from hopgraph.errors import InputError, faults_under, whole_or_none
from hopgraph.grid import misdrawn
from hopgraph.grid.alternatives import several
from hopgraph.grid.keys import Keys, require_known, require_sound, spelling_of
from hopgraph.grid.rules import Rules, marks_of, start_of, text_under, xsb_in
from hopgraph.model import ids
from hopgraph.model.board import OPEN, ROW_END, Board
from hopgraph.model.kinds import PIECE, Kind, Style, are_labelled
from hopgraph.model.moves import Jumps, Slides
from hopgraph.notation import coordinates, drawn_moves, grids, marks, patterns, positions, rows
from hopgraph.notation.rows import Grid
from hopgraph.notation.text import narrow
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Goal, Position, PositionLike, Space
from hopgraph.wording import plural


class GridPuzzle(Puzzle):
    """The arguments are the keys of a TOML file."""

    rules: Rules
    _keys: Keys
    _grid: Grid  # the start, in the usual marks
    _is_level: bool
    _origin: GridPuzzle | None  # the puzzle whose goal was carried over to this level

    def __init__(
        self,
        start: str,
        goal: str | Iterable[str] | None = None,
        *,
        pieces: Style = "squares",
        distinct: str = "",
        directions: int | str | Iterable[Iterable[int]] = 4,
        slides: Slides = "step",
        jumps: Jumps = "none",
        empty: str = "",
        wall: str = "",
        max_moves: int | None = None,
        title: str = "",
        about: str = "",
        moves: Mapping[str, str | Iterable[str]] | None = None,
        free: Iterable[str] = (),
    ) -> None:
        keys = dict(locals())
        del keys["self"]
        self._set_up(keys, level_of=None)
        self.goal  # noqa: B018 (a faulty goal is reported now)

    @classmethod
    def from_keys(cls, keys: Keys, name: str) -> GridPuzzle:
        """From what the file of this name says."""
        with faults_under(name):
            puzzle = cls._from_keys(keys)
            with faults_under("start"):
                puzzle._refuse_misdrawn(check_outline=keys.get("directions") in (6, "6"))
            return puzzle

    @classmethod
    def stored(cls, rules: dict[str, Any], keys: dict[str, Any] | None) -> Puzzle:
        """The puzzle that a database holds."""
        if keys is None:
            return Puzzle.of(Rules(**rules))
        # Format 2 stored a goal's pieces as o even where the puzzle has `empty = "o"`.
        if PIECE in f"{keys.get('empty')}{keys.get('wall')}" and isinstance(keys.get("goal"), list):
            spelling = cls._from_keys(keys | {"goal": None}).rules.spelling
            keys = keys | {"goal": [patterns.in_declared_mark(g, spelling) for g in keys["goal"]]}
        if (puzzle := cls._from_keys(keys)).rules != Rules(**rules):
            raise ValueError("its puzzle does not have its rules")
        return puzzle

    @classmethod
    def _from_keys(cls, keys: Keys) -> GridPuzzle:
        require_known(keys, [*inspect.signature(cls.__init__).parameters, "permutations"][1:])
        return cls(**keys)

    @cached_property
    def goal(self) -> Goal | None:
        if self._keys["goal"] is None:
            return None
        with faults_under("goal"):
            read = partial(self.rules.goal_part, carried=self._is_level)
            return Goal(self.rules, tuple(map(read, several(self._keys["goal"]))))

    def level(self, start: PositionLike) -> GridPuzzle:
        """The same game from another start, which brings its own walls and pieces.

        The goal carries over. Its blocks and vehicles are then known by their shape and place, as
        collections differ in their marks. A Sokoban level in XSB brings its own goal.
        """
        if isinstance(start, str) and (published := xsb_in(self.rules, start)):
            return _made(self._keys | published._asdict(), self.rules.board)
        if isinstance(start, str | Position) and start in (self.start, str(self.start)):
            return self
        level = self._level_drawn(self._drawing_of(start))
        vars(level)["_origin"] = self
        return level

    def with_moves(self, **keys: Any) -> GridPuzzle:
        """The puzzle with other `directions`, `jumps` or `slides`."""
        return _made(self._keys | keys, self.rules.board if self._is_level else None)

    def labelled(self, start: str | None) -> GridPuzzle:
        """The puzzle with its identical pieces told apart, in the order written or else drawn."""
        rules = Rules(**self.rules.to_dict(), labelled=True)
        if rules == self.rules:
            return self
        is_in_pairs = start and not positions.is_drawing(start, rules.board, marks_of(self.rules))
        first = rules.position(str(start if is_in_pairs else self.start))
        changed = {"start": str(first), "pieces": "squares", "empty": "", "wall": ""}
        return _made(self._keys | self.to_dict() | changed, rules.board)

    def to_dict(self) -> dict[str, Any]:
        """The keys of its file, for JSON. `Puzzle(**puzzle.to_dict())` is the same puzzle."""
        keys = self._keys | {"start": ROW_END.join(self._grid), "goal": None}
        keys["directions"] = self.rules.to_dict()["directions"]
        del keys["moves"], keys["free"]
        keys |= _drawn_moves(self._keys)
        with suppress(InputError):  # a level may have pieces that the goal does not suit
            keys["goal"] = self.goal and self.goal.texts
        return keys

    def remarks(self) -> Iterator[str]:
        """For a level: which marks changed their meaning, and which pieces the goal asks for."""
        if (origin := self._origin) is None:
            return
        spelling = spelling_of(origin._keys)
        yield from _freed(sorted(spelling.keys() - spelling_of(self._keys).keys()), spelling)
        if self._keys["pieces"] != "squares" and not self.rules.model.are_identical:
            with suppress(InputError):  # a goal that does not suit is reported if it is used
                texts = origin.goal.texts if origin.goal and self.goal else []
                for text in filter(patterns.is_pattern, texts):
                    yield from _pieces_matched(text, self.rules.kinds)

    def _set_up(self, keys: Keys, level_of: Board | None) -> None:
        """For a level, `level_of` is the file's board, which tells where run-together rows end."""
        require_sound(keys)
        spelling, style = spelling_of(keys), keys["pieces"]
        with positions.faults_in(keys["start"]) if level_of else faults_under("start"):
            grid = marks.in_usual_marks(rows.rows_of(keys["start"], level_of), spelling)
            if "0" in (squares := "".join(grid)) and OPEN not in squares:
                raise InputError('no square is empty; if 0 stands for one, add empty = "0"')
            if level_of and squares.isdigit():
                hint = coordinates.id_hint(keys["start"], ids.MAX_ID)
                raise InputError(f"as a drawing it has no empty square, so nothing can move{hint}")
            pieces = grids.pieces_in(grid, style)
            kinds = grids.kinds_of(pieces, style, keys["distinct"])
        for mark in set(keys["distinct"]) - {piece.mark for piece in pieces} - set(", "):
            raise InputError(f"distinct names {mark!r}, which is no block of the start")
        moves = keys["directions"], keys["jumps"], keys["slides"]
        rules = Rules(grids.board_of(grid), len(pieces), *moves, kinds=kinds, **_drawn_moves(keys))
        start = start_of(rules, pieces, spelling)
        vars(self).update(
            rules=start.rules,
            start=start,
            max_moves=whole_or_none("max_moves", keys["max_moves"]),
            title=keys["title"],
            about=keys["about"].strip(),
            _keys=keys,
            _grid=grid,
            _is_level=level_of is not None,
            _origin=None,
        )

    def _level_drawn(self, text: str) -> GridPuzzle:
        """The level that starts from this drawing, with the goal adapted to its walls and marks."""
        rules, keys, spelling = self.rules, dict(self._keys), spelling_of(self._keys)
        with positions.faults_in(text):
            grid = rows.rows_of(text, rules.board)
            if len(grid) == 1 < rules.board.rows and positions.has_tiles(rules.model):
                hint = coordinates.id_hint(text, ids.MAX_ID)
                raise InputError(
                    f"it has {plural(len(grid[0]), 'square')}, and the board is "
                    f"{rules.board.size}; for another size, put / between the rows{hint}"
                )
        if blank := marks.blank_in(grid, rules.model, spelling):
            text = ROW_END.join(grid).translate(str.maketrans(blank))
        freed = marks.reclaimed(grid, spelling)
        for name in "empty", "wall":
            keys[name] = "".join(mark for mark in keys[name] if mark not in freed)
        try:
            level = _made(keys | {"start": text}, rules.board)
        except InputError as error:
            raise InputError("; ".join([str(error), *_freed(freed, spelling)])) from None
        with positions.faults_in(text):
            level._refuse_misdrawn(check_outline=level.rules.board != rules.board)
        if freed or len(rules.board.squares) < rules.board.area:
            with suppress(InputError):  # a level may have pieces that the goal does not suit
                level._keys["goal"] = self.goal and [
                    patterns.moved_to(
                        level.rules.board, text_under(rules, part), rules.model, rules.spelling
                    )
                    for part in several(keys["goal"])
                ]
        return level

    def _refuse_misdrawn(self, *, check_outline: bool) -> None:
        model = self.rules.model
        misdrawn.require_a_gap(model, model.placements(self.start.cells))
        if check_outline:
            misdrawn.require_suited(self.rules.board, model.offsets, self._grid)

    def _drawing_of(self, start: PositionLike) -> str:
        """A start in any notation, as a drawing that could stand in the puzzle's file."""
        rules, model = self.rules, self.rules.model
        if isinstance(start, Position):
            return self._in_own_marks(ROW_END.join(start.require_scene().rows()), start.rules)
        if not isinstance(start, str) or coordinates.state_id(start) is not None:
            is_pairs = isinstance(start, Iterable) and not isinstance(start, str)
            return self._drawing_of(text_under(rules, start) if is_pairs else rules.position(start))
        cells = positions.cells_by_numbers(start, model, rules.spelling)
        if cells and model.are_identical:  # identical pieces may come in any number
            return self._drawing_of(Position(Rules(rules.board, len(cells)), tuple(sorted(cells))))
        text = narrow(start)
        is_unmarked = set("".join(text.split())) <= set(positions.USUAL_MARKS + ",[]()")
        if cells or (is_unmarked and are_labelled(rules.kinds) and model.pieces > 1):
            return self._drawing_of(rules.position(text))
        if model.are_identical and is_unmarked and OPEN not in text and "0" not in marks_of(rules):
            return text.replace("0", OPEN)
        return text

    def _in_own_marks(self, drawn: str, rules: Space) -> str:
        """Redraw identical pieces in the file's marks, since the file may use o for empty."""
        if not (rules.require_model("a level").are_identical and self.rules.model.are_identical):
            return drawn
        own = [mark for mark, meaning in self.rules.spelling.items() if meaning == PIECE]
        if self._keys["pieces"] == "blocks":  # each needs a mark of its own
            spare = chain(own, (mark for mark in ascii_letters if mark not in marks_of(self.rules)))
            return re.sub(PIECE, lambda _: next(spare, PIECE), drawn)
        return drawn.replace(PIECE, own[0] if own else PIECE)


def _pieces_matched(pattern: str, kinds: tuple[Kind, ...]) -> Iterator[str]:
    """A remark for each piece of a pattern whose match among a level's `kinds` is not obvious."""
    for piece in grids.pieces_in(tuple(pattern.split(ROW_END)), kinds[0].style, is_pattern=True):
        taken = kinds[grids.kind_by_shape(kinds, piece)].marks
        fitting = "".join(kinds[each].marks for each in grids.kinds_fitting(kinds, piece))
        if fitting != piece.mark:
            others = ", ".join(mark for mark in fitting if mark not in taken)
            meant = " or ".join(taken) + (f", and not {others}" if others else "")
            yield f"the goal's {piece.mark} is taken to be the level's {meant}"


def _freed(freed: list[str], spelling: marks.Spelling) -> list[str]:
    return [f"{mark} is read as a piece, since {spelling[mark]} is drawn too" for mark in freed]


def _drawn_moves(keys: Keys) -> dict[str, Any]:
    """The keys `moves` and `free` in the usual marks, or nothing where there are none."""
    if keys["moves"] is None:
        return {"free": keys["free"]} if keys["free"] else {}
    return drawn_moves.plain_values(
        drawn_moves.read(keys["moves"], keys["free"], spelling_of(keys))
    )


def _made(keys: Keys, level_of: Board | None) -> GridPuzzle:
    """A puzzle whose goal is read only when it is asked for, as a level may bring its own."""
    puzzle = object.__new__(GridPuzzle)
    puzzle._set_up(keys, level_of)
    return puzzle
