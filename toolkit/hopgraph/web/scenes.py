"""Boards, pieces and goals as JSON. The browser draws these, and never reads a position's text."""

import json
from typing import Any

from hopgraph import Goal, Info, InputError, Position
from hopgraph.model.board import OPEN, STONE, WALL, Board, marks_in
from hopgraph.model.directions import NAMED
from hopgraph.notation.grids import ANYTHING
from hopgraph.space.scene import Effects, Piece, Scene, squares_drawn
from hopgraph.space.space import Condition, Space
from hopgraph.web.defaults import example

Json = dict[str, Any]
Names = dict[str, str]
"""From a piece's canonical mark to the one that it has on the page."""

_MOST_PARTS = 100
"""The most parts that are drawn of a goal that is a list."""

_CARD = Board((OPEN * 3,) * 2)
"""Where a space has no scenes, a state's text is written on a card of this shape."""


def setup(info: Info) -> Json:
    """What the scripts of every page know of the puzzle."""
    goal, facts = info.puzzle.goal if info.puzzle else None, info.to_dict()
    return {
        # As text, since Jinja would sort the keys.
        "puzzle": json.dumps([facts["rules"], facts.get("puzzle")]),
        "has_goal": goal is not None,
        "terrain": terrain(example(info)),
        "look": of_look(info.rules, goal),
    }


def terrain(position: Position) -> Json:
    """All that a position shares with the others: the board, and how it is played.

    Pieces are `dragged` if moves have routes and a model gives each kind's places. Otherwise moves
    have buttons. `steers` says whether the arrow keys make moves, and `player` is the kind moved.
    """
    rules, drawn = position.rules, position.scene
    scene, model = drawn or Scene(_CARD, (), False), rules.model
    found = {
        **_of_board(scene),
        "hexagonal": scene.is_hexagonal,
        "identical": scene.are_identical,
        "discs": scene.has_discs,
        "directed": rules.directed,
        "drawn": drawn is not None,
        "dragged": False,
    }
    if not (drawn and model and all(move.route for move in rules.moves(position))):
        return found
    return found | {
        "dragged": True,
        "kinds": [
            {"places": [model.board.squares[cell] for cell in each]} for each in model.anchors
        ],
        "steers": model.flips is not None and set(model.offsets) <= set(NAMED[4]),
        "player": model.player,
    }


def _of_board(scene: Scene) -> Json:
    marks, drawn = marks_in(scene.board.marks), squares_drawn(scene.board, scene.is_hexagonal)
    return {
        "rows": scene.board.rows,
        "cols": scene.board.cols,
        "walls": [square for square in drawn if marks[square] == WALL],
        "omitted": sorted(marks.keys() - set(drawn)),
        "stones": [square for square in marks if marks[square] == STONE],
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
    effects = of_effects(Effects(picture.pushed, picture.taken, picture.walk))
    return {"pieces": list(map(of_piece, pieces)), "route": picture.route, **effects}


def of_effects(effects: Effects | None) -> Json:
    found = effects._asdict() | {"taken": list(map(of_piece, effects.taken))} if effects else {}
    return {name: each for name, each in found.items() if each}


def of_position(position: Position, names: Names | None = None, shown: Scene | None = None) -> Json:
    """A position's scene, or the one `shown` after a move to it, or else a card with its text.

    Without a model each state may draw a board of its own, so the scene has that too.
    """
    if not (picture := shown or position.scene):
        return _of_text(str(position))
    found = of_scene(picture, names)
    return found if position.rules.model else found | {"board": _of_board(picture)}


def of_goal(goal: Goal, marks: str = "") -> list[Json]:
    """A scene for each part of a goal. A pattern's scene lists its `?` squares as `anything`."""

    def of_part(part: Position | Condition) -> Json:
        if isinstance(part, Position):
            return of_position(part, names_for(part.scene, marks))
        try:
            picture, anything = goal.rules.pattern_scene(part.text)
        except InputError:
            return _of_text("the puzzle's own goal")
        more = {"anything": anything} | ({"count": part.text} if "=" in part.text else {})
        return of_scene(picture, names_for(picture, marks)) | more

    return [
        of_part(part) | {"look": of_look(goal.rules, goal, index)}
        for index, part in enumerate(goal.parts[:_MOST_PARTS])
    ]


def _of_text(text: str) -> Json:
    return {"pieces": [], "route": [], "text": text}


def names_for(picture: Scene | None, marks: str) -> Names:
    """What to call each piece, so that in reading order the pieces have these marks.

    The canonical text reassigns the marks of interchangeable blocks after a move, which would look
    like a swap on the page. Marks that do not suit the pieces' kinds are ignored.
    """
    pieces = sorted(picture.pieces if picture else (), key=lambda piece: piece.squares[0])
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


def of_piece(piece: Piece) -> Json:
    return {"mark": piece.mark, "kind": piece.kind, "squares": piece.squares, "moved": piece.moved}
