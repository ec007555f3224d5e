"""Scenes as SVG, for notebooks."""

import html
import math
from collections.abc import Iterable

from hopgraph.model.board import STONE, WALL, marks_in
from hopgraph.space.look import MOVED_COLOUR, TAKEN_COLOUR, Look, Paint, Point, border_of
from hopgraph.space.scene import Piece, Scene, squares_drawn

_PIXELS = 18, 24  # a square's side, for pieces without marks and for pieces with them
_ROW_HEIGHT = math.sqrt(3) / 2  # of the hexagonal lattice, whose neighbours are 1 apart
_MARGIN = 0.1
_ROUND = 'stroke-linecap="round" stroke-linejoin="round"'

# Outlines, as paths from the centre of a square.
_SQUARE = "m-.5-.5h1v1h-1z"
_HEXAGON = "m0-.577l.5 .289v.577l-.5 .289-.5-.289v-.577z"
_TILE_CORE = "m-.25-.25h.5v.5h-.5z"
_RING = "m-.46 0a.46 .46 0 1 0 .92 0a.46 .46 0 1 0-.92 0"
_CROSS = "m-.22-.22l.44 .44m0-.44l-.44 .44"
_DIAMOND = "m0-.4l.4 .4-.4 .4-.4-.4z"


def figures(scenes: Iterable[Scene], look: Look, captions: Iterable[str]) -> str:
    """HTML for pictures side by side."""
    return "".join(
        '<figure style="display:inline-block;margin:.4em;text-align:center">'
        f"{svg(scene, look)}<figcaption>{html.escape(caption)}</figcaption></figure>"
        for scene, caption in zip(scenes, captions, strict=False)
    )


def svg(scene: Scene, look: Look) -> str:
    """A picture that reads on light and dark pages alike. Six directions are drawn on hexagons."""
    board, outline = scene.board, _HEXAGON if scene.is_hexagonal else _SQUARE
    marks, drawn = marks_in(board.marks), squares_drawn(board, scene.is_hexagonal)
    shapes = [f'<path d="{_grid(scene)}" fill="none" stroke="#8888" stroke-width=".05"/>']
    for mark, shape, fill in (WALL, outline, "#777"), (STONE, _DIAMOND, "#888"):
        if path := "".join(_line(scene, [at]) + shape for at in drawn if marks[at] == mark):
            shapes.append(f'<path d="{path}" fill="{fill}"/>')
    if scene.route:
        ways = "".join(_line(scene, way) for way in (*scene.walk, scene.route, *scene.pushed))
        shapes.append(
            f'<path d="{ways}" fill="none" stroke="{MOVED_COLOUR}" stroke-width=".16" {_ROUND}/>'
        )
    shapes += (_place(scene, piece, look.paints[piece.kind]) for piece in look.places)
    shapes += (_piece(scene, piece, look.paints[piece.kind]) for piece in scene.pieces)
    if crosses := "".join(_line(scene, piece.squares) + _CROSS for piece in scene.taken):
        shapes.append(f'<path d="{crosses}" stroke="{TAKEN_COLOUR}" stroke-width=".1" {_ROUND}/>')
    (left, top), (right, bottom) = _centre(scene, (1, 1)), _centre(scene, (board.rows, board.cols))
    reach, pixels = 0.5 + _MARGIN, _PIXELS[not scene.are_identical]
    width, height = right - left + 1, bottom - top + 1
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left - reach:g} {top - reach:g}'
        f' {width + 2 * _MARGIN:g} {height + 2 * _MARGIN:g}"'
        f' width="{width * pixels:.0f}" height="{height * pixels:.0f}">{"".join(shapes)}</svg>'
    )


def _centre(scene: Scene, square: Point) -> Point:
    """The x and y of a square. On hexagons, each row lies half a square right of the one above."""
    row, col = square
    return (col + (row - 1) / 2, round(row * _ROW_HEIGHT, 3)) if scene.is_hexagonal else (col, row)


def _line(scene: Scene, squares: Iterable[Point]) -> str:
    """A path through the centres of squares."""
    return "M" + "L".join("{:g} {:g}".format(*_centre(scene, square)) for square in squares)


def _grid(scene: Scene) -> str:
    board = scene.board
    if scene.is_hexagonal:
        return "".join(_line(scene, [square]) + _HEXAGON for square in squares_drawn(board, True))
    across = [f"M.5 {row + 0.5}h{board.cols}" for row in range(board.rows + 1)]
    down = [f"M{col + 0.5} .5v{board.rows}" for col in range(board.cols + 1)]
    return "".join(across + down)


def _place(scene: Scene, piece: Piece, paint: Paint) -> str:
    """A dashed outline where the goal wants a piece."""
    if scene.is_hexagonal or (scene.has_discs and len(piece.squares) == 1):
        outline = "".join(_line(scene, [square]) + _RING for square in piece.squares)
    else:
        outline = "".join(_line(scene, side) for side in border_of(piece))
    return (
        f'<path d="{outline}" fill="none" stroke="{paint.edge or paint.fill}"'
        ' stroke-width=".08" stroke-dasharray=".15 .1"/>'
    )


def _piece(scene: Scene, piece: Piece, paint: Paint) -> str:
    (x, y), colour = _centre(scene, piece.squares[0]), paint.fill
    if scene.are_identical:
        fill = MOVED_COLOUR if piece.moved or scene.is_pushed(piece) else colour
        return f'<circle cx="{x:g}" cy="{y:g}" r=".36" fill="{fill}"/>'
    # A thick line through the centres of the squares, filled between them, is the whole block.
    squares, outline = set(piece.squares), ""
    for row, col in piece.squares:
        here, right, down = (row, col), (row, col + 1), (row + 1, col)
        if squares.issuperset(corners := [here, right, (row + 1, col + 1), down]):
            outline += _line(scene, corners) + "z"
        else:
            outline += "".join(
                _line(scene, [here, to]) for to in (here, right, down) if to in squares
            )
    is_tile = len(squares) == 1 and not scene.has_discs  # a round cap would make a disc of it
    outline, width = (outline + _TILE_CORE, 0.3) if is_tile else (outline, 0.8)
    has_moved = piece.moved or scene.is_pushed(piece)
    strokes = (MOVED_COLOUR if has_moved else None, 0.2), (paint.edge, 0.07), (colour, 0.0)
    return "".join(
        f'<path d="{outline}" fill="{each}" stroke="{each}" {_ROUND}'
        f' stroke-width="{width + swell:g}"/>'
        for each, swell in strokes
        if each
    ) + (
        # WebKit misplaces a very small font, so a larger one is scaled down.
        f'<text transform="translate({x:g} {y:g}) scale(.05)" dy=".35em" font-size="11"'
        f' font-family="sans-serif" text-anchor="middle" fill="{paint.ink}">'
        f"{html.escape(piece.mark)}</text>"
    )
