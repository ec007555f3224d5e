"""How a board looks: its scene, its pieces' colours, and the goal's squares."""

from collections.abc import Sequence
from itertools import cycle

from hopgraph.model.board import Cells, Square
from hopgraph.model.directions import NAMED
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.table_model import TableModel
from hopgraph.model.target import Pattern
from hopgraph.space.look import PAINTS, Look, Paint
from hopgraph.space.scene import Piece, Scene

_BLUE, _GOLD, _GREEN, _PINK, _VIOLET, _RED, _SLATE, _OLIVE = PAINTS
_BESIDE_RED = _BLUE, _GOLD, _GREEN, _VIOLET, _SLATE, _OLIVE
_BLACK, _WHITE = Paint("#22262e", edge="#8a93a3"), Paint("#fbfaf5", "#22262e", "#8a93a3")
_ORANGE = Paint("#c9601a")
_BY_INITIAL = {
    "b": _BLUE,
    "g": _GREEN,
    "o": _SLATE,  # the mark of an ordinary piece; orange is for the one that moved
    "p": _VIOLET,
    "r": _RED,
    "w": _WHITE,
    "y": Paint("#f0c929", "#22262e"),
}


def scene(model: Model, cells: Cells, route: Sequence[Square] = ()) -> Scene:
    """Within a kind, the pieces take its marks in the order of `cells`, sorted or not."""
    anchors = model.board.squares
    pieces = (
        Piece(
            mark,
            kind,
            tuple(model.kinds[kind].squares_at(anchors[cell])),
            moved=anchors[cell] in route[-1:],
        )
        for mark, kind, cell in zip(
            model.marks_in(cells), model.kinds_in(cells), cells, strict=True
        )
    )
    looks = _is_hexagonal(model), _has_discs(model)
    return Scene(model.board, tuple(pieces), _need_no_marks(model), tuple(route), *looks)


def look_of(model: Model, goal: Pattern | None = None) -> Look:
    """The look of a puzzle that is played towards one part of a goal."""
    wanted = cells_in(goal.required if goal and (model.varying or not goal.is_exact(model)) else 0)
    places = tuple(
        Piece(kind.marks[0], index, tuple(kind.squares_at(model.board.squares[cell])))
        for index, cell in (divmod(bit, model.cells) for bit in wanted)
        for kind in [model.kinds[index]]
    )
    return Look(_paints(model, {piece.kind for piece in places}), places)


def _paints(model: Model, named: set[int]) -> tuple[Paint, ...]:
    """A colour for each kind, where the goal places pieces of the `named` kinds.

    If every mark is a colour's initial, the kinds get those colours. Otherwise, if the goal names
    just one kind, that one is red.
    """
    kinds = range(len(model.kinds))
    initials = [kind.marks[0].lower() for kind in model.kinds if kind.style == "squares"]
    if len(kinds) > 1 and len(_BY_INITIAL.keys() & initials) == len(kinds):
        paints = _BY_INITIAL | ({"b": _BLACK} if "w" in initials else {})
        if model.generators and "y" in initials:  # a cube's stickers, where no one piece moves
            paints = _BY_INITIAL | {"o": _ORANGE}
        return tuple(paints[initial] for initial in initials)
    if len(kinds) > 1 and len(named) == 1:
        others = cycle(_BESIDE_RED)
        return tuple(_RED if kind in named else next(others) for kind in kinds)
    return tuple(PAINTS[kind % len(PAINTS)] for kind in kinds)


def _need_no_marks(model: Model) -> bool:
    """Whether the pieces are single squares of one kind, whose number may change."""
    return len(model.kinds) == 1 and model.all_squares


def _has_discs(model: Model) -> bool:
    """Pieces that differ and only slide along rows and columns are tiles, as are blocks."""
    only_slide = (
        not isinstance(model, TableModel)
        and model.jumps == "none"
        and set(model.offsets) <= set(NAMED[4])
    )
    return model.are_identical or _is_hexagonal(model) or (model.all_squares and not only_slide)


def _is_hexagonal(model: Model) -> bool:
    return set(model.offsets) == set(NAMED[6])
