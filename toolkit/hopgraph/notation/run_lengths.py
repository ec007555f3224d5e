"""Run-length encoding, as Sokoban levels and solutions use it."""

import re

from hopgraph.errors import InputError
from hopgraph.wording import quoted

_PART = re.compile(r"([0-9]{0,9})([^0-9])|[0-9]+")


def expand(text: str, most: int) -> str:
    """Repeat each mark or group by the count before it, to at most `most` characters.

    >>> expand("3r2(uL)", 100)
    'rrruLuL'
    """
    if not re.search("[0-9()]", text):
        return text
    marks: list[str] = []
    groups: list[tuple[int, int]] = []  # for each open bracket, its count and where it begins
    for part in _PART.finditer(text):
        count, mark = int(part[1] or 1), part[2]
        if mark is None or not count or (part[1] and mark in ")\n"):
            raise InputError(f"the count {quoted(part[0].strip())} repeats nothing")
        if mark == "(":
            groups.append((count, len(marks)))
            continue
        if mark != ")":
            marks.append(mark)
            begin = len(marks) - 1
        elif groups:
            count, begin = groups.pop()
        else:
            raise InputError("a ) has no ( before it")
        if count > 1:
            if begin + count * (len(marks) - begin) > most:
                raise InputError(f"its counts make it longer than {most:,} characters")
            marks += marks[begin:] * (count - 1)
    if groups:
        raise InputError("a ( is never closed")
    return "".join(marks)
