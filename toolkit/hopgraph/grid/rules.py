"""The rules of one puzzle: its board, its pieces, and how they move."""

from __future__ import annotations

import copy
import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeGuard, get_args

from hopgraph.errors import InputError, whole
from hopgraph.grid import scenes
from hopgraph.grid.alternatives import several
from hopgraph.grid.moves import follow, moves_from
from hopgraph.model import arrangements, directions as compass
from hopgraph.model.board import CLASSIC, OPEN, ROW_END, Board, Cells, Square, marks_in
from hopgraph.model.directions import Directions
from hopgraph.model.kinds import PIECE, Kind, are_identical, identical, told_apart
from hopgraph.model.model import Model
from hopgraph.model.moves import Jumps, Slides
from hopgraph.model.table import Drawing, DrawnMoves
from hopgraph.model.table_model import TableModel
from hopgraph.model.target import Target
from hopgraph.notation import coordinates, drawn_moves, grids, patterns, positions, xsb
from hopgraph.notation.board_spec import board_from
from hopgraph.notation.marks import Spelling
from hopgraph.space.look import Look
from hopgraph.space.scene import Piece, Scene
from hopgraph.space.space import (
    CONTEST_MOVES,
    Condition,
    Goal,
    GoalLike,
    Move,
    Played,
    Position,
    PositionLike,
    Space,
)
from hopgraph.wording import plural

if TYPE_CHECKING:
    from hopgraph.arrays import Array

CLASSIC_PIECES, MOST_PIECES = 4, 1000
JUMPS, SLIDES = get_args(Jumps), get_args(Slides)
_BYTES_A_STATE = 25  # in a search
_BYTES_A_SLOT = 11  # more for a wide state, in the registry's hash index


@dataclass(frozen=True, init=False)
class Rules(Space):
    """A board, pieces, and their moves. The default is the classic puzzle.

    `board` is a size such as "9x9", a drawing, or the path of a file that holds a drawing. The
    pieces are identical single squares, unless they are `labelled`. For colours and blocks, draw a
    `Puzzle`, which works out the `kinds`. `moves` and `free` are as in a puzzle file. Where moves
    change the number of some kind's pieces, `pieces` leaves that kind out.

    >>> rules = Rules("3x3", pieces=2)
    >>> [str(move) for move in rules.moves("1 1 1 2")]
    ['(1,1) jumps to (1,3)', '(1,1) steps to (2,1)', '(1,2) steps to (1,3)', '(1,2) steps to (2,2)']
    """

    board: Board
    pieces: int
    directions: Directions
    jumps: Jumps
    slides: Slides
    kinds: tuple[Kind, ...]
    drawn: DrawnMoves | None = None

    takes_levels = True

    def __init__(
        self,
        board: Board | str | os.PathLike[str] = CLASSIC,
        pieces: int = CLASSIC_PIECES,
        directions: int | str | Iterable[Iterable[int]] = 4,
        jumps: Jumps | None = None,
        slides: Slides = "step",
        *,
        labelled: bool = False,
        kinds: Iterable[Kind | Mapping[str, Any]] | None = None,
        moves: Mapping[str, str | Iterable[str]] | None = None,
        free: Iterable[str] = (),
    ) -> None:
        drawn = None if moves is None else drawn_moves.read(moves, free)
        if free and not drawn:
            raise InputError("free names drawn moves, so it needs a [moves] table")
        if jumps is None:
            jumps = "none" if drawn else "single"
        board, pieces = board_from(board), whole("pieces", pieces, 0 if drawn else 1)
        directions = compass.checked(directions, needs_opposites=not drawn)
        _require_move("jumps", jumps, JUMPS, "captures")
        _require_move("slides", slides, SLIDES, "sliding until blocked")
        if pieces > len(board.squares):
            raise InputError(
                f"{pieces} pieces do not fit on {plural(len(board.squares), 'open square')}"
            )
        if pieces > MOST_PIECES:
            raise InputError(f"a puzzle has at most {MOST_PIECES:,} pieces, not {pieces:,}")
        own = _kinds(pieces, labelled, kinds, jumps if not drawn else "none")
        if drawn:
            own, drawn = _for_drawn_moves(drawn, own, jumps, slides, labelled)
        vars(self).update(
            board=board,
            pieces=sum(kind.count for kind in own),
            directions=directions,
            jumps=jumps,
            slides=slides,
            kinds=identical(own[0].count) if are_identical(own) else own,
            drawn=drawn,
        )
        if self.model.id_limit == 0:
            raise InputError("the pieces do not fit on the board")

    @cached_property
    def states(self) -> int:
        """How many positions there are, whether or not they can reach each other."""
        return arrangements.count(self.model)

    def position(self, value: PositionLike) -> Position:
        """Read a position, in any notation and any piece order. An integer is a state id.

        >>> Rules().position(142701), Rules().position("id:142701")
        (<Position 4 4 4 5 5 4 6 5>, <Position 4 4 4 5 5 4 6 5>)
        """
        if isinstance(value, Position) and value.rules is self:
            return value
        if is_integer(value):
            try:
                return self._by_id(value)
            except InputError as error:
                raise InputError(f"{error}; a packed key goes in quotes") from None
        text = text_under(self, value)
        if level := xsb_in(self, text):
            text = level.start
        if (state := coordinates.state_id(text)) is not None:
            return self._by_id(state)
        try:
            return Position(self, positions.cells_in(text, self.model, self.spelling))
        except InputError as error:
            raise InputError(f"{error}{coordinates.id_hint(text, self._lasting_ids)}") from None

    def _by_id(self, state: int) -> Position:
        if not self._lasting_ids:
            raise InputError(
                "these states are too many for 64-bit ids, so they have ids only in a database; "
                "write the position out"
            )
        return self.from_id(state)

    @property
    def _lasting_ids(self) -> int:
        """How many ids a user may name. Those of wide states exist only as a database's rows."""
        return self.model.registry.row_count if self.model.is_wide else self.model.id_limit

    def goal(self, value: GoalLike) -> Goal:
        """Read a position, a pattern, or a list of them."""
        if type(value) is Position:  # a short cut for `solve_many`
            return Goal(self, (self.position(value),))
        return super().goal(value)

    def alternatives(self, value: GoalLike) -> list[PositionLike]:
        return several(value)

    def goal_part(self, value: PositionLike, *, carried: bool = False) -> Position | Condition:
        """If a pattern is `carried` over from another level, its blocks are matched by shape."""
        if isinstance(value, str) and patterns.is_pattern(value):
            return Condition(*patterns.pattern_in(value, self.model, self.spelling, carried))
        return self.position(value)

    def goal_in(self, start: PositionLike) -> str | None:
        level = xsb_in(self, start) if isinstance(start, str) else None
        return level.goal if level else None

    def from_id(self, state: SupportsIndex) -> Position:
        """The position with this state id."""
        model, limit = self.model, self.model.ids_in_use
        try:
            if 0 <= (number := operator.index(state)) < limit:
                cells = model.decode(number)
                if model.are_identical or not model.overlaps(cells):
                    return Position(self, cells)
                raise InputError(f"{state!r} is no state id: its pieces would overlap")
        except TypeError:
            raise InputError(f"{state!r} is no state id, which is an integer") from None
        last = (self._lasting_ids or limit) - 1
        raise InputError(f"{state!r} is no state id: they run from 0 to {last}")

    def budget(self, given: int | None, usual: int) -> int:
        """For wide states the default is scaled down, so that it takes the same memory."""
        if given or not self.model.is_wide:
            return given or usual
        wide = _BYTES_A_STATE + _BYTES_A_SLOT + 8 * self.model.key_layout.words
        return usual * _BYTES_A_STATE // wide

    def moves(self, position: PositionLike) -> list[Move]:
        """The legal moves from a position: one for each position that it can become."""
        return list(moves_from(self.model, self.position(position)))

    @property
    def directed(self) -> bool:
        return self.model.directed

    @property
    def move_names(self) -> Sequence[str]:
        return self.model.move_names

    @property
    def notations(self) -> Sequence[str]:  # type: ignore[override]
        from hopgraph.grid import move_text

        return move_text.fitting(self.model)

    @property
    def contest_limit(self) -> int | None:  # type: ignore[override]
        """For identical pieces that step and jump in 4, 6 or 8 directions."""
        hop = self.slides == "step" and not self.drawn and self.directions in (4, 6, 8)
        return CONTEST_MOVES if hop and are_identical(self.kinds) else None

    def steps(self, states: Iterable[Cells]) -> Iterator[list[tuple[str, Cells]]]:
        for cells in states:
            yield [(move.kind, move.result.state) for move in self.moves(Position(self, cells))]

    def id_of(self, state: Cells) -> int:
        return self.model.encode(state)

    def text_of(self, state: Cells) -> str:
        if self.model.are_identical:
            return " ".join(self.board.labels[cell] for cell in state)
        return ROW_END.join(self.scene(state).rows())

    def scene(self, state: Cells, move: Move | None = None) -> Scene:
        found = scenes.scene(self.model, state, move.route if move else ())
        return found._replace(**move.effects._asdict()) if move and move.effects else found

    def look(self, goal: Goal | None = None, end: Position | None = None) -> Look:
        model, parts = self.model, goal.target.patterns if goal else ()
        reached = model.placements(end.state) if end else None
        fitting = (p for p in parts if reached is not None and Target(model, [p]).matches(reached))
        return scenes.look_of(model, next(chain(fitting, parts), None))

    def pattern_scene(self, text: str) -> tuple[Scene, list[Square]]:
        if "=" in text:  # a count, which asks nothing of any one square
            return Scene(self.board, (), False), list(self.board.squares)
        grid = positions.grid_in(text, self.model, self.spelling)
        pieces = tuple(
            Piece(each.mark, kind, tuple(self.kinds[kind].squares_at(each.anchor)))
            for each in grids.pieces_in(grid, self.kinds[0].style, is_pattern=True)
            for kind in [grids.kind_by_mark(self.kinds, each)]
        )
        marks = marks_in(grid)
        anything = [square for square in self.board.squares if marks[square] == grids.ANYTHING]
        return Scene(self.board, pieces, False), anything

    def drawing(self, marks: Mapping[Square, str]) -> str:
        if not marks.keys() <= marks_in(self.board.marks).keys():
            raise InputError("the scene has a square that is off the board")
        rows = (
            "".join(marks.get((row, col), OPEN) for col in range(1, self.board.cols + 1))
            for row in range(1, self.board.rows + 1)
        )
        return patterns.in_declared_mark(ROW_END.join(rows), self.spelling)

    def follow(
        self, path: Sequence[Position], kinds: Sequence[str] = ()
    ) -> Iterator[tuple[Move, Cells]]:
        return follow(self.model, path, kinds)

    def require_notation(self, notation: str) -> None:
        from hopgraph.grid import move_text

        move_text.require_fit(self.model, notation)

    def write(
        self,
        path: Sequence[Position],
        notation: str,
        end: Position | None,
        kinds: Sequence[str] = (),
    ) -> str:
        from hopgraph.grid import move_text

        model = self.model
        stops = [model.placements(each.state) for each in path]
        last = model.placements(end.state) if end else None
        return move_text.write(model, stops, notation, last, kinds)

    def spell(self, edges: Array) -> list[str]:
        from hopgraph.grid import move_text

        return move_text.spell(self.model, edges)

    def play(self, start: Position, goal: Goal, text: str) -> Played:
        from hopgraph.grid import move_text

        return move_text.judge(start, goal, text)

    def describe_moves(self) -> str:
        offsets = len(self.model.offsets)
        parts = [
            "knight's moves" if self.directions == "knight" else plural(offsets, "direction"),
            {"step": "", "straight": "straight slides", "any": "slides by any route"}[self.slides],
            {"none": "no", "single": "single", "chain": "chained"}[self.jumps] + " jumps",
        ]
        if drawn := self.drawn:
            names = (name + " (free)" * (name in drawn.free) for name in drawn.names)
            parts[1:] = [f"drawn moves: {', '.join(names)}"]
        return ", ".join(filter(None, parts))

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON. `Rules(**rules.to_dict())` is equal to `rules`."""
        offsets = isinstance(self.directions, tuple) and list(map(list, self.directions))
        values = {
            "board": str(self.board),
            "pieces": self.pieces,
            "directions": offsets or self.directions,
            "jumps": self.jumps,
        }
        if self.slides != "step":
            values["slides"] = self.slides
        if not are_identical(self.kinds):
            values["kinds"] = [kind.to_dict() for kind in self.kinds]
        return values | (drawn_moves.plain_values(self.drawn) if self.drawn else {})

    def __str__(self) -> str:
        style = self.kinds[0].style
        pieces = plural(self.pieces, "piece" if style == "squares" else style[:-1])
        if len(self.kinds) > 1 and style != "vehicles":
            pieces += f" of {len(self.kinds)} kinds"
        if varying := [kind.marks for kind in self.kinds if kind.varies]:
            fixed = f"{plural(self.pieces, 'piece')} and " if self.pieces else ""
            pieces = f"{fixed}any number of {' and '.join(varying)}"
        obstacles = self.board.area - len(self.board.squares)
        board = self.board.size + (f" with {plural(obstacles, 'obstacle')}" if obstacles else "")
        return f"{pieces} on {board}, {self.describe_moves()}"

    def __repr__(self) -> str:
        arguments = (f"{name}={value!r}" for name, value in self.to_dict().items())
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "model"}

    @cached_property
    def model(self) -> Model:
        offsets = compass.steps_of(self.directions)
        if self.drawn:
            return _tabulated(self.board, self.kinds, offsets, self.drawn)
        return _compiled(self.board, self.kinds, offsets, self.jumps, self.slides)

    @cached_property
    def spelling(self) -> Spelling:
        """A puzzle file's own marks. They change no move, so equal rules may differ in them."""
        return {}


_compiled, _tabulated = lru_cache(maxsize=32)(Model), lru_cache(maxsize=32)(TableModel)


def position_at(rules: Rules, cells: Sequence[int]) -> Position:
    """The position with its pieces anchored on these cells, which the caller has checked."""
    return Position(rules, rules.model.in_order(cells))


def respelt(rules: Rules, spelling: Spelling) -> Rules:
    """Equal rules that also read these marks."""
    again = copy.copy(rules)
    vars(again)["spelling"] = spelling
    return again


def start_of(rules: Rules, pieces: Sequence[grids.Drawn], spelling: Spelling) -> Position:
    """The position of the pieces that the rules were made from. Its rules read a puzzle's marks."""
    model = rules.model
    if model.are_identical:
        spelling = {**spelling, **{piece.mark: PIECE for piece in pieces if piece.mark != PIECE}}
        anchors = [[model.board.cells[piece.anchor] for piece in pieces]]
    else:
        anchors = positions.grouped(pieces, model, grids.kind_by_mark)
    return Position(respelt(rules, spelling), model.cells_from(anchors))


def marks_of(rules: Rules) -> str:
    """The marks that these rules read, beyond those of any drawing."""
    return positions.own_marks(rules.model, rules.spelling)


def text_of(position: object) -> str:
    """The text of a Position or of `(row, col)` pairs, or text as it is."""
    if isinstance(position, str | Position):
        return str(position)
    try:
        return " ".join(f"{row} {col}" for row, col in position)  # type: ignore[attr-defined]
    except (TypeError, ValueError):
        raise InputError(f"{position!r} is neither text nor (row, col) pairs") from None


def text_under(rules: Rules, position: object) -> str:
    """As `text_of`, but if the rules take no `(row, col)` pairs, a list holds marks or rows."""
    is_list = isinstance(position, Iterable) and not isinstance(position, str | bytes | Mapping)
    if not is_list or positions.takes_numbers(rules.model):
        return text_of(position)
    items = list(position)  # type: ignore[call-overload]
    if any(isinstance(each, Iterable) and len(str(each)) > 2 for each in items):
        return "/".join(
            " ".join(map(str, each)) if isinstance(each, Iterable) else str(each) for each in items
        )
    return " ".join(map(str, items))


def xsb_cast(rules: Rules) -> xsb.Cast | None:
    return xsb.cast_of(rules.kinds, rules.drawn)


def xsb_in(rules: Rules, text: str) -> xsb.Drawings | None:
    """A Sokoban level's start and goal, if the text is one and the rules take it."""
    if not ((cast := xsb_cast(rules)) and xsb.is_level(text, cast)):
        return None
    with positions.faults_in(text):
        return xsb.read(text, cast)


def is_integer(value: object) -> TypeGuard[int]:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _require_move(name: str, value: object, choices: tuple[str, ...], barred: str) -> None:
    if value not in choices:
        raise InputError(
            f"{name} must be one of {', '.join(choices)}, not {value!r}; "
            f"for {barred}, draw the move in a [moves] table"
        )


def _kinds(
    pieces: int, labelled: bool, given: Iterable[Kind | Mapping[str, Any]] | None, jumps: str
) -> tuple[Kind, ...]:
    kinds = identical(pieces) if given is None else tuple(map(Kind.of, given))
    if (drawn := sum(kind.count for kind in kinds)) != pieces:
        raise InputError(f"`pieces` is {pieces}, but the puzzle has {drawn} of its own")
    if jumps != "none" and any(kind.style != "squares" for kind in kinds):
        raise InputError(f"jumps are for single squares, and these pieces are {kinds[0].style}")
    if labelled and pieces > len(kinds):
        if not are_identical(kinds):
            raise InputError("`labelled` is for identical pieces; give these a mark each instead")
        return told_apart(pieces)
    return kinds


def _for_drawn_moves(
    drawn: DrawnMoves, kinds: tuple[Kind, ...], jumps: str, slides: str, labelled: bool
) -> tuple[tuple[Kind, ...], DrawnMoves]:
    """A kind for each mark that is drawn or that a move adds, and the moves in those marks."""
    for name, value, usual in ("jumps", jumps, "none"), ("slides", slides, "step"):
        if value != usual:
            raise InputError(
                f"[moves] takes the place of {name}; draw them as moves, or leave one out"
            )
    if styles := {kind.style for kind in kinds} - {"squares"}:
        raise InputError(f"[moves] are for single squares, and these pieces are {styles.pop()}")
    if labelled:
        raise InputError("`labelled` does not go with [moves]; give the pieces a mark each instead")
    by_mark = {kind.marks[0]: Kind(kind.marks[0] * kind.count) for kind in kinds if kind.count}
    by_mark |= {mark: Kind(mark, varies=True) for mark in drawn.varying}
    if not by_mark:
        raise InputError("there is no piece; draw each as a letter or a digit")
    kinds = tuple(by_mark[mark] for mark in sorted(by_mark))
    if are_identical(kinds):  # identical pieces always have the mark o, so the moves must too
        exchange = str.maketrans(kinds[0].marks[0] + PIECE, PIECE + kinds[0].marks[0])
        drawings = (
            Drawing(name, before.translate(exchange), after.translate(exchange))
            for name, before, after in drawn.drawings
        )
        drawn = drawn._replace(drawings=tuple(drawings))
    return kinds, drawn
