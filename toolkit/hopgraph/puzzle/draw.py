"""Boards as text and as SVG."""

from collections.abc import Collection, Sequence

from hopgraph.puzzle.board import STONE, WALL, Board, Square

PIECE, MOVED, TRAIL = "o", "@", "+"
_PIXELS = 18


def text_rows(board: Board, pieces: Collection[Square], route: Sequence[Square] = ()) -> list[str]:
    """One line a row. A `route` marks the piece that has just moved, and where it has been."""
    marks = dict.fromkeys(route, TRAIL) | dict.fromkeys(pieces, PIECE)
    marks |= dict.fromkeys(route[-1:], MOVED)
    return [
        " ".join(marks.get((row, col), mark) for col, mark in enumerate(line, 1))
        for row, line in enumerate(board.marks, 1)
    ]


def svg(board: Board, pieces: Collection[Square], route: Sequence[Square] = ()) -> str:
    """A picture that reads on light and dark pages alike. Square (row, col) is at x=col, y=row."""
    lines = [f"M.5 {row + 0.5}h{board.cols}" for row in range(board.rows + 1)]
    lines += [f"M{col + 0.5} .5v{board.rows}" for col in range(board.cols + 1)]
    shapes = [f'<path d="{"".join(lines)}" stroke="#8888" stroke-width=".05"/>']
    for row, line in enumerate(board.marks, 1):
        for col, mark in enumerate(line, 1):
            if mark == WALL:
                shapes.append(f'<path d="M{col - 0.5} {row - 0.5}h1v1h-1z" fill="#777"/>')
            elif mark == STONE:
                shapes.append(f'<path d="M{col} {row - 0.4}l.4 .4-.4 .4-.4-.4z" fill="#888"/>')
    if route:
        points = " ".join(f"{col},{row}" for row, col in route)
        shapes.append(
            f'<polyline points="{points}" fill="none" stroke="#e8833a" stroke-width=".16"'
            ' stroke-linecap="round" stroke-linejoin="round"/>'
        )
    for row, col in pieces:
        colour = "#e8833a" if (row, col) in route else "#3b7dd8"
        shapes.append(f'<circle cx="{col}" cy="{row}" r=".36" fill="{colour}"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox=".4 .4 {board.cols}.2 {board.rows}.2"'
        f' width="{board.cols * _PIXELS}" height="{board.rows * _PIXELS}">{"".join(shapes)}</svg>'
    )
