"""Decoding a stream into numbered lines, in bounded memory, with any line ends."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from itertools import chain

from hopgraph.errors import InputError

MAX_LINE = 4_000_000
UNDECODED = "\ufffd"  # stands for bytes that are not in the file's encoding
FILE_NAME = re.compile(r".*\w\.(txt|csv|tsv|jsonl?|xsb|sok|slc|xml|sol|lurd)", re.IGNORECASE)
_CHUNK = 1 << 18
_LONGEST_SHORT_FILE = 1_000_000
_UNICODE = ["utf-8", "utf-8-sig"]
_UNICODE += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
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


def read_short_file(path: str | os.PathLike[str], source: str) -> str:
    """All the text of a puzzle's or a board's file, which messages call `source`."""
    lines, length = [], 0
    with open_binary(path) as stream:
        for _, line in chain.from_iterable(read_lines(stream, source)):
            lines.append(line.replace("\xa0", " ") + "\n")
            if (length := length + len(line) + 1) > _LONGEST_SHORT_FILE:
                raise InputError(f"{source} is longer than {_LONGEST_SHORT_FILE:,} characters")
    return "".join(lines)


def read_lines(
    stream: io.BufferedIOBase, source: str, *, or_windows: bool = False
) -> Iterator[list[tuple[int, str]]]:
    """Numbered lines, a batch for each read, so that a line is handed on as soon as it arrives.

    The text is in an encoding of Unicode, or with `or_windows` perhaps in Windows-1252.
    """
    number, unfinished = 1, ""
    for chunk in _decode(stream, ["cp1252", *_UNICODE] if or_windows else _UNICODE):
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


def _decode(stream: io.BufferedIOBase, encodings: list[str]) -> Iterator[str]:
    """The text in chunks, without waiting on a pipe for more, as io.TextIOWrapper would."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    data = stream.read(4)
    # ASCII fits several encodings, so detection waits for the first chunk that is not ASCII.
    while data and data.isascii() and b"\0" not in data:
        yield newlines.decode(data.decode())
        data = stream.read1(_CHUNK)
    if data:
        import chardet

        data += b"" if b"\n" in data[-4:] else stream.readline(_CHUNK)
        if b"\0" in data:  # UTF-16 and UTF-32 are recognised only by several whole characters
            data += stream.read(max(32 - len(data), -len(data) % 4))
        found = chardet.detect(
            data, max_bytes=len(data), include_encodings=encodings, no_match_encoding=encodings[0]
        )
        # Undecodable bytes are harmless in a comment, and are reported among the data.
        decoder = codecs.getincrementaldecoder(found["encoding"] or encodings[0])(errors="replace")
        while data:
            yield newlines.decode(decoder.decode(data))
            data = stream.read1(_CHUNK)
        yield newlines.decode(decoder.decode(b"", final=True))
    yield newlines.decode("", final=True)
