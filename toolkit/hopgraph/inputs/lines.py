"""A parser's input, which is numbered lines, and its output, which is the text of positions."""

import io
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.notation.text import read_lines

Line = tuple[int, str]


class Record(NamedTuple):
    """A table's row or a JSON object: text under names in lower case."""

    line: int
    fields: dict[str, str]
    fault: str = ""


class Entry(NamedTuple):
    """The positions that one part of a file holds, as they were written, or why it holds none."""

    line: int
    texts: Sequence[str] = ()
    name: str = ""
    fault: str = ""
    goal: str = ""  # a level's, if the file states one


class Lines(Iterator[Line]):
    """A file's lines as they arrive, with a look ahead."""

    def __init__(self, stream: io.BufferedIOBase, source: str) -> None:
        self.source = source
        self._batches = read_lines(stream, source, or_windows=True)
        self._arrived: deque[Line] = deque()
        self._fault: InputError | None = None  # raised only after the lines before it are read

    def __next__(self) -> Line:
        if self:
            return self._arrived.popleft()
        raise self._fault or StopIteration

    def __bool__(self) -> bool:
        return bool(self._arrived) or self._wait()

    @property
    def number(self) -> int:
        """The number of the next line, or 0 at the end."""
        return self._arrived[0][0] if self else 0

    def skip_while(self, is_skipped: Callable[[str], bool]) -> None:
        while self and is_skipped(self.peek()):
            next(self)

    def peek(self, skip: int = 0) -> str:
        """The next line, or one further on. Past the end it is empty."""
        return next(islice(self.ahead(skip + 1), skip, None), "")

    def ahead(self, most: int) -> Iterator[str]:
        """The next lines, without consuming them. It waits for each only when asked for it."""
        for at in range(most):
            if at == len(self._arrived) and not self._wait():
                return
            yield self._arrived[at][1]

    def batches(self) -> Iterator[list[Line]]:
        """Consume the lines in lists, each of which has all that have arrived."""
        for first in self:
            rest, self._arrived = self._arrived, deque()
            yield [first, *rest]

    def would_wait(self) -> bool:
        return not any(line.strip() for _, line in self._arrived)

    def error(self, line: int, problem: object) -> InputError:
        return InputError(f"{self.source}, line {line}: {problem}")

    def _wait(self) -> bool:
        try:
            self._arrived += next(self._batches)
        except StopIteration:
            return False
        except InputError as error:
            self._fault = error
            return False
        return True
