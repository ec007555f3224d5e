"""Lines of two names and perhaps a weight or a dictionary, as SNAP and networkx write them.

A line is split at its tabs if it has any, so that names may have spaces. A file that could then be
read in two ways is refused, and a header settles which is meant.
"""

import ast
import re
from contextlib import suppress
from itertools import islice

from hopgraph.edge_lists import cells
from hopgraph.edge_lists.edge_list import EdgeList
from hopgraph.errors import InputError
from hopgraph.inputs.lines import Line, Lines
from hopgraph.wording import quoted

HEADERS = ("source", "target"), ("from", "to")
_COMMENT = re.compile(r"(^|\s)#.*")
_HASH_IN_NAME = re.compile(r"[^#]*[^#\s] +#\S")  # as in `Room #2`
_WEIGHT_LIKE = re.compile(r"[-+]?\.?[0-9][-+0-9.,eE]*")
_AS_TABLE = "put a header such as source,target above lines with commas, or tabs between names"
_BY_TABS = "for names with spaces, begin with the header source<TAB>target"


def read(lines: Lines, found: EdgeList) -> None:
    """Add the file's edges to `found`."""
    first_line, header = lines.number, _COMMENT.sub("", lines.peek()).split()
    if tuple(word.lower() for word in header[:2]) in HEADERS:
        next(lines)
    else:
        header = []
    column = header[2].lower() if header[2:] else "weight"
    weighted = unweighted = untabbed = None  # a line of each form, if there is one
    for batch in lines.batches():
        ends: list[str] = []
        values = {}
        for line in batch:
            text = line[1].strip()
            words = text.split()
            if (len(words) != 2 or "#" in text) and not (words := _fields(lines, line)):
                continue
            if len(words) == 2:
                unweighted = line
            else:
                values[len(ends) // 2] = _further_columns(lines, line, words, column)
                weighted = weighted if words[2].startswith("{") else line
            if "\t" not in text:
                untabbed = line
            ends += words[:2]
        found.add_rows(ends, values)
    if weighted and unweighted and not header[2:]:
        raise lines.error(
            weighted[0],
            f"{quoted(weighted[1].strip())} seems to have a weight, but line {unweighted[0]} "
            f"has none; if so, begin with the header `source target weight`; {_BY_TABS}",
        )
    if untabbed and (spaced := next((name for name in found.numbers if " " in name), None)):
        problem = f"{quoted(untabbed[1].strip())} has no tab, so it could be one name"
        raise lines.error(untabbed[0], f"{problem} like {quoted(spaced)}; put a tab between two")
    refuse_header_that_may_be_an_edge(lines, first_line, header, found)
    _require_plausible_names(lines.source, found, has_header=bool(header))


def refuse_header_that_may_be_an_edge(
    lines: Lines, number: int, header: list[str], found: EdgeList
) -> None:
    """A flow network, for one, may have vertices named source and target."""
    if len(header) == 2 and all(name in found.numbers for name in header):
        raise lines.error(
            number,
            f"this could be a header or an edge, as {header[0]} and {header[1]} are also vertices; "
            "give the file one header, with a third column such as weight",
        )


def _fields(lines: Lines, line: Line) -> list[str]:
    """The two names, and then any rest of the line. A comment has none."""
    number, text = line[0], line[1].strip()
    has_dictionary = text.endswith("}") and not text.startswith("#")  # which may hold a #
    content = text if has_dictionary else _COMMENT.sub("", text).strip()
    if "\t" not in content:
        return content.split(None, 2)
    fields = [field.strip() for field in content.split("\t", 2)]
    if _may_end_in_weight(fields[0], fields[1]) or (not fields[2:] and _HASH_IN_NAME.match(text)):
        raise lines.error(
            number,
            f"{quoted(text)} has both tabs and spaces, so it is not clear where its names end; "
            f"keep to one of them; {_BY_TABS}",
        )
    return fields


def _may_end_in_weight(source: str, target: str) -> bool:
    """Whether the text around a tab reads as well as two one-word names and a weight.

    So does `a b<TAB>3`, or `a<TAB>b 3`. Names of one form, such as `1 2<TAB>3 4`, do not.
    """
    before, after = source.split(), target.split()
    if "{" in target and len(before + after) > 2:
        return True
    last = after[-1] if after else ""
    is_weight = _WEIGHT_LIKE.fullmatch(last) or last.upper() in cells.NO_VALUE
    return bool(last and is_weight) and len(before) != len(after)


def _further_columns(
    lines: Lines, line: Line, fields: list[str], column: str
) -> dict[str, cells.Value]:
    if fields[2:] and all(fields):
        if cells.NUMBER.fullmatch(rest := fields[2]):
            return {column: cells.number(rest)}
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            if rest[0] == "{" and isinstance(attributes := ast.literal_eval(rest), dict):
                return cells.from_attributes(attributes)
    problem = f"{quoted(line[1].strip())} is not two names and perhaps a weight"
    raise lines.error(line[0], f"{problem}; {_AS_TABLE}")


def _require_plausible_names(source: str, found: EdgeList, has_header: bool) -> None:
    """Refuse names that show the file to be CSV, or to begin with a header of unknown words."""
    if odd := next((name for name in found.numbers if name[-1] in ",;" or name[0] == '"'), None):
        raise InputError(f"{source} has {quoted(odd)} for a name; {_AS_TABLE}")
    names = list(islice(found.numbers, 1000))
    is_number = list(map(str.isdigit, names))
    if names[2:] and all(is_number[2:]) and not (has_header or any(is_number[:2])):
        raise InputError(
            f"{source} starts with {quoted(' '.join(names[:2]))}, and goes on in numbers; "
            "put # before it if it is a header, or else a line `source target` above it"
        )
