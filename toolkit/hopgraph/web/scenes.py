"""Boards, pieces and goals as JSON. The browser draws these, and never reads a position's text."""

import json
from typing import Any

from hopgraph import Goal, InputError, Position, Rules
from hopgraph.model.board import OPEN, STONE, WALL
from hopgraph.model.directions import NAMED
from hopgraph.model.model import Model
from hopgraph.model.table_model import TableModel
from hopgraph.notation import grids, positions
from hopgraph.notation.grids import ANYTHING
from hopgraph.notation.patterns import in_declared_mark, is_pattern
from hopgraph.puzzle.goal import target_of, texts_of
from hopgraph.puzzle.look import look_of
from hopgraph.puzzle.position import scene_of
from hopgraph.puzzle.rules import model_of
from hopgraph.puzzle.scene import Piece, Scene, has_discs, need_no_marks, squares_drawn

Json = dict[str, Any]
Names = dict[str, str]
"""From a piece's canonical mark to the one that it has on the page."""

_MOST_PARTS = 100
"""The most parts that are drawn of a goal that is a list."""


def terrain(rules: Rules) -> Json:
    """All that the positions of a puzzle share: the board, and each kind's places.

    `steers` says whether the arrow keys make moves, and `player` is the kind that they move.
    """
    board, model = rules.board, model_of(rules)
    marks, drawn = grids.marks_in(board.marks), squares_drawn(board, rules.directions == 6)
    kinds = [{"places": [board.squares[cell] for cell in anchors]} for anchors in model.anchors]
    return {
        "rows": board.rows,
        "cols": board.cols,
        "walls": [square for square in drawn if marks[square] == WALL],
        "omitted": sorted(marks.keys() - set(drawn)),
        "stones": [square for square in marks if marks[square] == STONE],
        "hexagonal": rules.directions == 6,
        "identical": need_no_marks(model),
        "directed": model.directed,
        "steers": isinstance(model, TableModel) and set(model.offsets) <= set(NAMED[4]),
        "player": _player(model),
        "discs": has_discs(model),
        "kinds": kinds,
    }


def of_look(rules: Rules, goal: Goal | None, part: int = 0) -> Json:
    """The pieces' colours and the goal's squares, when playing towards one part of a goal."""
    look = look_of(model_of(rules), target_of(goal).patterns[part] if goal else None)
    return {
        "paints": [paint._asdict() for paint in look.paints],
        "places": [{"kind": each.kind, "squares": each.squares} for each in look.places],
    }


def of_scene(picture: Scene, names: Names | None = None) -> Json:
    pieces = (
        each._replace(mark=(names or {}).get(each.mark, each.mark)) for each in picture.pieces
    )
    effects = {
        "pushed": picture.pushed,
        "taken": list(map(_of_piece, picture.taken)),
        "walk": picture.walk,
    }
    found = {"pieces": list(map(_of_piece, pieces)), "route": picture.route}
    return found | {name: each for name, each in effects.items() if each}


def of_position(position: Position) -> Json:
    return of_scene(scene_of(position))


def of_goal(goal: Goal, marks: str = "") -> list[Json]:
    """A scene for each part of a goal. A pattern's scene lists its `?` squares as `anything`."""
    rules, found = goal.rules, []
    for part, text in enumerate(texts_of(goal)[:_MOST_PARTS]):
        if is_pattern(text):
            picture, more = _of_pattern(rules, text)
        else:
            picture, more = scene_of(rules.position(text)), {}
        look = of_look(rules, goal, part)
        found.append({**of_scene(picture, names_for(picture, marks)), **more, "look": look})
    return found


def names_for(picture: Scene, marks: str) -> Names:
    """What to call each piece, so that in reading order the pieces have these marks.

    The canonical text reassigns the marks of interchangeable blocks after a move, which would look
    like a swap on the page. Marks that do not suit the pieces' kinds are ignored.
    """
    pieces = sorted(picture.pieces, key=lambda piece: piece.squares[0])
    given = [(piece.kind, mark) for piece, mark in zip(pieces, marks, strict=False)]
    if sorted(given) != sorted((piece.kind, piece.mark) for piece in pieces):
        return {}
    return {piece.mark: mark for piece, mark in zip(pieces, marks, strict=False)}


def drawing_of(rules: Rules, text: str) -> str:
    """The drawing of a scene that comes back from the browser, for the rules to read."""
    try:
        sent = json.loads(text)
        marks = dict.fromkeys(map(tuple, sent.get("anything", ())), ANYTHING)
        marks |= {(r, c): str(each["mark"]) for each in sent["pieces"] for r, c in each["squares"]}
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError("a scene is JSON with `pieces`, each with a mark and squares") from None
    if not marks.keys() <= grids.marks_in(rules.board.marks).keys():
        raise InputError("the scene has a square that is off the board")
    drawing = "/".join(
        "".join(marks.get((row, col), OPEN) for col in range(1, rules.board.cols + 1))
        for row in range(1, rules.board.rows + 1)
    )
    return in_declared_mark(drawing, rules._spelling)


def _player(model: Model) -> int | None:
    """The kind of the one piece that makes every move, if there is such a piece."""
    if not isinstance(model, TableModel) or model.drawn.free:
        return None
    movers = {row.origin // model.cells for row in model.rows}
    return min(movers) if [model.kinds[kind].count for kind in movers] == [1] else None


def _of_piece(piece: Piece) -> Json:
    return {"mark": piece.mark, "kind": piece.kind, "squares": piece.squares, "moved": piece.moved}


def _of_pattern(rules: Rules, text: str) -> tuple[Scene, Json]:
    if "=" in text:  # a count, which asks nothing of any one square
        return Scene(rules.board, (), False), {"anything": rules.board.squares, "count": text}
    grid = positions.grid_in(text, model_of(rules), rules._spelling)
    pieces = tuple(
        Piece(each.mark, kind, tuple(rules.kinds[kind].squares_at(each.anchor)))
        for each in grids.pieces_in(grid, rules.kinds[0].style, is_pattern=True)
        for kind in [grids.kind_by_mark(rules.kinds, each)]
    )
    anything = [
        square
        for square, mark in grids.marks_in(grid).items()
        if mark == ANYTHING and square in rules.board.cells
    ]
    return Scene(rules.board, pieces, False), {"anything": anything}
