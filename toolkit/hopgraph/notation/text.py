"""Decoding a stream into numbered lines, in bounded memory: UTF-8, 16 or 32, with any line ends."""

import codecs
import io
import json
import os
import re
from collections.abc import Iterator

from hopgraph.errors import InputError

MAX_LINE = 4_000_000
UNDECODED = "\ufffd"  # stands for bytes that are not in the file's encoding
_CHUNK = 1 << 18
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_CTRL_Z = "\x1a"

_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    # Ideographic comma, lenticular brackets, curly quotes, minus sign, invisible spaces.
    "\u3001\u3010\u3011\u2018\u2019\u201c\u201d\u2212\u200b\ufeff",
    ",[]''\"\"-  ",
)


def narrow(line: str) -> str:
    """Full-width and typographic characters as ASCII. NFKC would also make digits of `²` or `½`."""
    return line if line.isascii() else line.translate(_NARROW)


def open_binary(path: str | os.PathLike[str]) -> io.BufferedReader:
    try:
        return open(path, "rb")
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(path)}: {error.strerror}") from None


def read_lines(stream: io.BufferedIOBase, source: str) -> Iterator[list[tuple[int, str]]]:
    """Numbered lines, a batch for each read, so that a line is handed on as soon as it arrives."""
    number, unfinished = 1, ""
    for chunk in _decode(stream):
        control = _CONTROL.search(chunk)
        *lines, rest = (chunk[: control.start()] if control else chunk).split("\n")
        if lines:
            lines[0] = unfinished + lines[0]
            yield [(at, line.rstrip(_CTRL_Z)) for at, line in enumerate(lines, number)]
            number, unfinished = number + len(lines), ""
        unfinished += rest
        if control:
            raise InputError(f"{source}, line {number}: this is binary data, not text")
        if len(unfinished) > MAX_LINE:
            raise InputError(f"{source}, line {number}: longer than {MAX_LINE:,} characters")
    if unfinished:
        yield [(number, unfinished.rstrip(_CTRL_Z))]


def _decode(stream: io.BufferedIOBase) -> Iterator[str]:
    """The text as it arrives. io.TextIOWrapper decodes alike, but cannot say what has arrived."""
    data = stream.read(4)
    # Undecodable bytes are harmless in a comment or a title, and are reported among the data.
    characters = codecs.getincrementaldecoder(json.detect_encoding(data))(errors="replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    while data:
        yield decoder.decode(data)
        data = stream.read1(_CHUNK)
    yield decoder.decode(b"", final=True)
