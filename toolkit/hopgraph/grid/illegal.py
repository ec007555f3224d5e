"""Messages that explain why a move is illegal. Legality itself is decided by the model."""

from collections.abc import Iterable

from hopgraph.model.board import OPEN, STONE, WALL, Square
from hopgraph.model.kinds import Offset
from hopgraph.model.model import Model
from hopgraph.model.table import GAP
from hopgraph.model.table_model import TableModel
from hopgraph.notation.move_lists import Shift
from hopgraph.space.scene import Piece, Scene
from hopgraph.wording import square_text


def between(model: Model, scene: Scene, origin: Square, landing: Square) -> str:
    piece = _piece_on(scene, origin)
    if piece is None:
        free = isinstance(model, TableModel) and model.drawn.free
        more = ", and no free moves lead to this move" if free else ""
        return _obstacle(scene, [origin]) or f"there is no piece on {square_text(origin)}{more}"
    if origin != piece.squares[0]:
        return (
            f"{piece.mark} is known by its first square, which is {square_text(piece.squares[0])}"
        )
    if origin == landing:
        return "the piece does not move"
    name, way = _name(scene, piece), _straight(model, origin, landing)
    nowhere = f"no move takes {name} from {square_text(origin)} to {square_text(landing)}"
    if isinstance(model, TableModel):
        if landing not in scene.board.cells:
            return _obstacle(scene, [landing]) or nowhere
        return f"{nowhere}; {_line(model, scene, origin, way[0])}" if way else nowhere
    kind = model.kinds[piece.kind]
    if not kind.may_stand_at(landing):
        return f"{name} keeps to {'column' if kind.shape[-1][0] else 'row'} {kind.line}"
    passed = [landing]
    if way and model.slides == "straight":
        passed = [_beyond(origin, way[0], steps) for steps in range(1, way[1] + 1)]
    covered = (square for anchor in passed for square in kind.squares_at(anchor))
    if obstacle := _obstacle(scene, covered, piece):
        return obstacle
    if way and model.slides == "step" and model.jumps == "none":
        return f"{name} moves one step at a time"
    if way and way[1] == 2 and model.slides == "step":
        return f"there is nothing to jump over on {square_text(_beyond(origin, way[0]))}"
    return nowhere


def shift(model: Model, scene: Scene, word: Shift) -> str:
    piece = next((each for each in scene.pieces if each.mark == word.mark), None)
    if piece is None:
        return f"there is no vehicle {word.mark}"
    along = (1, 0) if model.kinds[piece.kind].shape[-1][0] else (0, 1)
    return between(model, scene, piece.squares[0], _beyond(piece.squares[0], along, word.squares))


def heading(model: Model, scene: Scene, origin: Square, offset: Offset) -> str:
    """For the one piece that moves, where only its direction is given."""
    landing = _beyond(origin, offset)
    if isinstance(model, TableModel) and landing in scene.board.cells:
        return f"no move goes that way; {_line(model, scene, origin, offset)}"
    return between(model, scene, origin, landing)


def gap(scene: Scene, offset: Offset) -> str:
    """For sliding tiles, where the empty square's direction is given."""
    (empty,) = (square for square in scene.board.squares if not _piece_on(scene, square))
    beside = _beyond(empty, offset)
    why = "no tile moves that way" if beside in scene.board.cells else _obstacle(scene, [beside])
    return f"the empty square is on {square_text(empty)}, and {why}"


def _obstacle(scene: Scene, squares: Iterable[Square], mover: Piece | None = None) -> str | None:
    """What bars the first of these squares that is not free."""
    board = scene.board
    for square in squares:
        if not (1 <= square[0] <= board.rows and 1 <= square[1] <= board.cols):
            return f"{square_text(square)} is off the board"
        if (mark := board.mark(*square)) != OPEN:
            return f"{square_text(square)} is a {'stone' if mark == STONE else 'wall'}"
        if (piece := _piece_on(scene, square)) not in (None, mover):
            other = "another piece" if scene.are_identical or not piece else piece.mark
            return f"{other} is in the way on {square_text(square)}"
    return None


def _line(model: TableModel, scene: Scene, origin: Square, offset: Offset) -> str:
    """The squares ahead, to be compared with the drawings."""
    lengths = (
        max(scene.board.rows, scene.board.cols) + 1 if GAP in each.before else len(each.before)
        for each in model.drawn.drawings
    )
    marks = ""
    for square in (_beyond(origin, offset, steps) for steps in range(max(lengths))):
        marks += piece.mark if (piece := _piece_on(scene, square)) else scene.board.mark(*square)
        if marks.endswith(WALL):
            break
    return f"from {square_text(origin)} the squares read {marks!r}"


def _straight(model: Model, origin: Square, landing: Square) -> tuple[Offset, int] | None:
    """The direction that leads straight to the landing, and in how many steps."""
    for offset in model.offsets:
        axis = 0 if offset[0] else 1
        steps = (landing[axis] - origin[axis]) // offset[axis]
        if steps > 0 and _beyond(origin, offset, steps) == landing:
            return offset, steps
    return None


def _beyond(square: Square, offset: Offset, steps: int = 1) -> Square:
    return square[0] + steps * offset[0], square[1] + steps * offset[1]


def _piece_on(scene: Scene, square: Square) -> Piece | None:
    return next((piece for piece in scene.pieces if square in piece.squares), None)


def _name(scene: Scene, piece: Piece) -> str:
    return "the piece" if scene.are_identical else piece.mark
