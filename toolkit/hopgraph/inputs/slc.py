"""The parser for .slc, the XML in which large Sokoban collections are published."""

from collections.abc import Iterator
from xml.parsers import expat

from hopgraph.inputs.lines import Entry, Lines


def entries(lines: Lines) -> Iterator[Entry]:
    """Each `<Level Id="name">`, whose rows are in `<L>` elements."""
    parser, ready = expat.ParserCreate(), list[Entry]()
    level, rows, is_in_row, skipped = Entry(0), list[str](), False, None

    def line_number() -> int:
        return parser.CurrentLineNumber + (skipped or 0)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal level, rows, is_in_row
        if tag.lower() == "level":
            names = {key.lower(): value for key, value in attributes.items()}
            level, rows = Entry(line_number(), name=names.get("id", "")), []
        if is_in_row := tag.lower() == "l":
            rows.append("")

    def text(data: str) -> None:
        if is_in_row:
            rows[-1] += data

    def end(tag: str) -> None:
        nonlocal is_in_row
        is_in_row = False
        if tag.lower() == "level":
            drawn = "\n".join(row.rstrip() or "-" for row in rows)
            ready.append(level._replace(texts=[drawn], fault="" if rows else "it has no <L> rows"))

    def refuse(*_: object) -> None:
        raise lines.error(
            line_number(), "a DTD or a declared entity is not read; remove <!DOCTYPE>"
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
    try:
        for number, line in lines:
            if skipped is None:
                skipped, line = number - 1, line.lstrip()
            parser.Parse(line + "\n")
            yield from ready
            ready.clear()
        parser.Parse("", True)
        yield from ready
    except expat.ExpatError as error:
        yield from ready
        raise lines.error(
            line_number(), f"this is not XML: {expat.ErrorString(error.code)}"
        ) from None
