"""Positions in tables and SQL results, drawn as small boards that link to the explorer."""

import re
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from hopgraph import InputError, Position
from hopgraph.notation.grids import SCENERY
from hopgraph.space import svg
from hopgraph.space.space import Space
from hopgraph.store.reader import puzzle_in
from hopgraph.store.schema import ID_COLUMNS
from hopgraph.web.visit import current

_PAIRS = re.compile(r"[0-9]{1,2} [0-9]{1,2}( [0-9]{1,2} [0-9]{1,2})*")

_LEAST_PIXELS = 72
_PIXELS_A_SQUARE = 8, 16  # for identical pieces, and for pieces that need room for a mark


def render(rules: Space, value: object, table: str | None, column: str) -> Markup | None:
    """The cell's HTML, or None to leave it to Datasette."""
    try:
        if isinstance(value, str) and (_PAIRS.fullmatch(value) or _is_drawn(rules, value, "/")):
            position = rules.position(value)
        elif isinstance(value, int) and column in ID_COLUMNS.get(table or "", ()):
            position = rules.from_id(value)
        elif isinstance(value, str) and _is_drawn(rules, value.replace(" ", ""), "\n"):
            return Markup('<pre class="drawing">{}</pre>').format(value)
        else:
            return None
    except InputError:
        return None
    return _link(position, Markup("<span>{}</span>").format(value))


def draw_keys(table: str, rows: Any) -> list[list[dict[str, Any]]]:
    """A table's rows with a board beside each key that is a state id.

    Datasette makes a primary key a link to its row, and offers that cell to no plugin.
    """
    rules = current.get().info.rules

    def drawn(cell: dict[str, Any]) -> dict[str, Any]:
        if cell["value_type"] != "pk" or cell["column"] not in ID_COLUMNS.get(table, ()):
            return cell
        try:
            return {**cell, "value": _link(rules.from_id(int(cell["raw"]))) + cell["value"]}
        except ValueError:
            return cell

    return [list(map(drawn, row)) for row in rows]


def _is_drawn(rules: Space, text: str, separator: str) -> bool:
    """Whether the text is a drawing of this board, with `separator` between its rows."""
    model = rules.require_model("the explorer")
    marks, rows = {*SCENERY, *model.marks}, text.split(separator, model.board.rows)
    return len(rows) == model.board.rows and all(
        len(row) == model.board.cols and marks.issuperset(row) for row in rows
    )


def _link(position: Position, caption: str = "") -> Markup:
    scene = position.require_scene()
    board = scene.board
    side = max(
        _LEAST_PIXELS, _PIXELS_A_SQUARE[not scene.are_identical] * max(board.rows, board.cols)
    )
    picture = Markup(svg.svg(scene, puzzle_in(current.get().info).look()))
    return Markup('<a title="{}" style="--side:{}px" class="position" href="/?{}">{}{}</a>').format(
        str(position), side, urlencode({"start": str(position)}), picture, caption
    )
