"""Positions in tables and SQL results, drawn as small boards that link to the explorer."""

import re
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from hopgraph import InputError, Position
from hopgraph.space import svg
from hopgraph.space.scene import Scene
from hopgraph.store.schema import ID_COLUMNS
from hopgraph.web.visit import current

_PAIRS = re.compile(r"[0-9]{1,2} [0-9]{1,2}( [0-9]{1,2} [0-9]{1,2})*")

_LEAST_PIXELS = 72
_PIXELS_A_SQUARE = 8, 16  # for identical pieces, and for pieces that need room for a mark


def render(value: object, table: str | None, column: str) -> Markup | None:
    """The cell's HTML, or None to leave it to Datasette."""
    if isinstance(value, str) and _fits(current.get().example, value.replace(" ", ""), "\n"):
        return Markup('<pre class="drawing">{}</pre>').format(value)
    position = _position_in(value, table, column)
    return _link(position, value) if position else None


def draw_keys(table: str, rows: Any) -> list[list[dict[str, Any]]]:
    """A table's rows with a board beside each key that is a state id.

    Datasette makes a primary key a link to its row, and offers that cell to no plugin.
    """

    def drawn(cell: dict[str, Any]) -> dict[str, Any]:
        key = str(cell["raw"]) if cell["value_type"] == "pk" else ""
        position = key.isdecimal() and _position_in(int(key), table, cell["column"])
        return {**cell, "value": _link(position) + cell["value"]} if position else cell

    return [list(map(drawn, row)) for row in rows]


def _position_in(value: object, table: str | None, column: str) -> Position | None:
    visit = current.get()
    rules = visit.info.rules
    try:
        if isinstance(value, int) and column in ID_COLUMNS.get(table or "", ()):
            return rules.from_id(value)
        if not isinstance(value, str):
            return None
        if _PAIRS.fullmatch(value) or column == "position" or _fits(visit.example, value, "/"):
            if rules.model:
                return rules.position(value)
            # Any text may be a name, so only one that is held is taken for a state.
            for (state,) in visit.store.fetch("SELECT id FROM states WHERE position = ?", value):
                return rules.from_id(state)
    except InputError:
        pass
    return None


def _fits(example: Scene | None, text: str, separator: str) -> bool:
    """Whether the text has the shape of the board, with `separator` between its rows."""
    if example is None or (separator == "\n" and example.board.rows == 1):
        return False
    rows = text.split(separator, example.board.rows)
    return list(map(len, rows)) == [example.board.cols] * example.board.rows


def _link(position: Position, value: object = None) -> Markup:
    """A link with the position's board, or else its text, and then the cell's own value."""
    visit, text, side = current.get(), str(position), 0
    picture = Markup("<b>{}</b>").format(text) if text != value else Markup()
    if scene := position.scene:
        longer = max(scene.board.rows, scene.board.cols)
        side = max(_LEAST_PIXELS, _PIXELS_A_SQUARE[not scene.are_identical] * longer)
        picture = Markup(svg.svg(scene, visit.puzzle.look()))
    caption = "" if value is None else Markup("<span>{}</span>").format(value)
    return Markup(
        '<a title="{}" style="--side:{}px" class="position" href="{}?{}">{}{}</a>'
    ).format(text, side, visit.root, urlencode({"start": text}), picture, caption)
