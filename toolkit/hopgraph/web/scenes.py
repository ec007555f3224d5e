"""Boards, pieces and goals as JSON. The browser draws these, and never reads a position's text."""

import json
from typing import Any

from hopgraph import Goal, InputError, Position
from hopgraph.model.board import STONE, WALL, marks_in
from hopgraph.model.directions import NAMED
from hopgraph.notation.grids import ANYTHING
from hopgraph.notation.patterns import is_pattern
from hopgraph.space.scene import Piece, Scene, squares_drawn
from hopgraph.space.space import Space
from hopgraph.web.defaults import some_position

Json = dict[str, Any]
Names = dict[str, str]
"""From a piece's canonical mark to the one that it has on the page."""

_MOST_PARTS = 100
"""The most parts that are drawn of a goal that is a list."""


def terrain(rules: Space) -> Json:
    """All that the positions of a puzzle share: the board, and each kind's places.

    `steers` says whether the arrow keys make moves, and `player` is the kind that they move.
    """
    model = rules.require_model("the explorer")
    board, scene = model.board, some_position(rules).require_scene()
    marks, drawn = marks_in(board.marks), squares_drawn(board, scene.is_hexagonal)
    kinds = [{"places": [board.squares[cell] for cell in anchors]} for anchors in model.anchors]
    return {
        "rows": board.rows,
        "cols": board.cols,
        "walls": [square for square in drawn if marks[square] == WALL],
        "omitted": sorted(marks.keys() - set(drawn)),
        "stones": [square for square in marks if marks[square] == STONE],
        "hexagonal": scene.is_hexagonal,
        "identical": scene.are_identical,
        "directed": model.directed,
        "steers": model.flips is not None and set(model.offsets) <= set(NAMED[4]),
        "player": model.player,
        "discs": scene.has_discs,
        "kinds": kinds,
    }


def of_look(rules: Space, goal: Goal | None, part: int = 0) -> Json:
    """The pieces' colours and the goal's squares, when playing towards one part of a goal."""
    look = rules.look(goal and Goal(rules, goal.parts[part : part + 1]))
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
    return of_scene(position.require_scene())


def of_goal(goal: Goal, marks: str = "") -> list[Json]:
    """A scene for each part of a goal. A pattern's scene lists its `?` squares as `anything`."""
    rules, found = goal.rules, []
    for part, text in enumerate(goal.texts[:_MOST_PARTS]):
        if is_pattern(text):
            picture, anything = rules.pattern_scene(text)
            more: Json = {"anything": anything} | ({"count": text} if "=" in text else {})
        else:
            picture, more = rules.position(text).require_scene(), {}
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


def drawing_of(rules: Space, text: str) -> str:
    """The drawing of a scene that comes back from the browser, for the rules to read."""
    try:
        sent = json.loads(text)
        marks = dict.fromkeys(map(tuple, sent.get("anything", ())), ANYTHING)
        marks |= {(r, c): str(each["mark"]) for each in sent["pieces"] for r, c in each["squares"]}
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError("a scene is JSON with `pieces`, each with a mark and squares") from None
    return rules.drawing(marks)


def _of_piece(piece: Piece) -> Json:
    return {"mark": piece.mark, "kind": piece.kind, "squares": piece.squares, "moved": piece.moved}
