"""Positions in tables and SQL results, drawn as small boards that link to the explorer."""

import re
from urllib.parse import urlencode

from markupsafe import Markup

from hopgraph.errors import InputError
from hopgraph.puzzle import draw
from hopgraph.puzzle.rules import Rules

_PAIRS = re.compile(r"[0-9]{1,2} [0-9]{1,2}( [0-9]{1,2} [0-9]{1,2})*")
_DRAWING = re.compile(r"[.o#* ]+(\n[.o#* ]+)+")

# Elsewhere an integer could be anything, so only these are taken for state ids.
_ID_COLUMNS = {
    "edges": ("source", "target"),
    "moves": ("source", "target"),
    "seeds": ("state",),
    "pieces": ("state",),
    "centralities": ("state", "twin_of"),
}


def render(rules: Rules, value: object, table: str | None, column: str) -> Markup | None:
    """The cell's HTML, or None to leave it to Datasette."""
    try:
        if isinstance(value, str) and _PAIRS.fullmatch(value):
            position = rules.position(value)
        elif isinstance(value, int) and column in _ID_COLUMNS.get(table or "", ()):
            position = rules.from_id(value)
        elif isinstance(value, str) and _DRAWING.fullmatch(value):
            return Markup('<pre class="drawing">{}</pre>').format(value)
        else:
            return None
    except InputError:
        return None
    picture = Markup(draw.svg(rules.board, position.squares))
    return Markup('<a class="position" href="/?{}">{}<span>{}</span></a>').format(
        urlencode({"start": str(position)}), picture, value
    )
