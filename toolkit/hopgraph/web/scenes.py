"""Boards, pieces and goals as JSON. The browser draws these, and never reads a position's text."""

import json
from typing import Any

from hopgraph import Goal, InputError, Position, Rules
from hopgraph.model.board import OPEN, STONE, WALL
from hopgraph.notation import grids
from hopgraph.notation.grids import ANYTHING
from hopgraph.puzzle import svg
from hopgraph.puzzle.goal import texts_of
from hopgraph.puzzle.position import scene_of
from hopgraph.puzzle.rules import model_of
from hopgraph.puzzle.scene import Piece, Scene, has_discs, scene

Json = dict[str, Any]

_MOST_PARTS = 100
"""The most parts that are drawn of a goal that is a list."""


def terrain(rules: Rules) -> Json:
    """All that the positions of a puzzle share: the board, and each kind's colour and places."""
    board, model = rules.board, model_of(rules)
    marks = grids.marks_in(board.marks)
    kinds = [
        {
            "colour": svg.COLOURS[kind % len(svg.COLOURS)],
            "places": [board.squares[cell] for cell in anchors],
        }
        for kind, anchors in enumerate(model.anchors)
    ]
    return {
        "rows": board.rows,
        "cols": board.cols,
        "walls": [square for square in marks if marks[square] == WALL],
        "stones": [square for square in marks if marks[square] == STONE],
        "hexagonal": rules.directions == 6,
        "identical": model.are_identical,
        "discs": has_discs(model),
        "kinds": kinds,
    }


def of_scene(picture: Scene) -> Json:
    pieces = [
        {"mark": piece.mark, "kind": piece.kind, "squares": piece.squares, "moved": piece.moved}
        for piece in picture.pieces
    ]
    return {"pieces": pieces, "route": picture.route}


def of_position(position: Position) -> Json:
    return of_scene(scene_of(position))


def of_goal(goal: Goal) -> list[Json]:
    """A scene for each part of a goal. A pattern's scene lists its `?` squares as `anything`."""
    rules = goal.rules
    return [
        _of_pattern(rules, text) if ANYTHING in text else of_position(rules.position(text))
        for text in texts_of(goal)[:_MOST_PARTS]
    ]


def marked(position: Position, marks: str) -> Scene:
    """The position's scene, in which the pieces take these marks in reading order.

    The canonical text reassigns the marks of interchangeable blocks after a move, which would look
    like a swap on the page. Marks that do not suit the pieces' kinds give the canonical scene.
    """
    model = model_of(position.rules)
    cell_of = dict(zip(marks, sorted(position.cells), strict=False))
    cells = [cell_of.get(mark, -1) for kind in model.kinds for mark in kind.marks]
    return scene(model, tuple(cells) if model.in_order(cells) == position.cells else position.cells)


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
    return "/".join(
        "".join(marks.get((row, col), OPEN) for col in range(1, rules.board.cols + 1))
        for row in range(1, rules.board.rows + 1)
    )


def _of_pattern(rules: Rules, text: str) -> Json:
    grid = tuple(text.split("/"))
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
    return {
        **of_scene(Scene(rules.board, pieces, model_of(rules).are_identical)),
        "anything": anything,
    }
