"""`Reading`, the state of a file being read, and the interface of the readers that fill it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from hopgraph.errors import InputError
from hopgraph.model.board import Cells
from hopgraph.notation import coordinates
from hopgraph.notation.patterns import is_pattern
from hopgraph.puzzle.rules import Rules, model_of
from hopgraph.wording import quoted

NAME_THE_COLUMNS = "a table with other columns needs a header with position, or start and goal"

Lines = list[tuple[int, str]]
"""Pairs of a line number and that line's text."""


@dataclass
class Reading:
    """One file that is being read: what it should hold, and what it has given so far.

    A layout's reader finds the fields, and hands their text to `take`.
    """

    wants_levels: ClassVar[bool] = False

    source: str
    rules: Rules
    per_case: int
    note: Callable[[str], None]
    rules_from: Callable[[str], Rules] | None = None  # see `read_positions`
    ready: list[Cells] = field(default_factory=list)  # checked, and not yet handed on
    last_line: int = 0  # of the latest position given to `take`

    def take(self, line: int, texts: Sequence[str], name: str = "") -> None:
        """Parse a record's positions, all or none. The caller adds the line to an InputError."""
        if texts:
            self.ready += [self.cells_in(text) for text in texts]
            self.last_line = line

    def fail(self, line: int, problem: object, name: str = "") -> None:
        """Report a faulty record, which ends a file of positions."""
        raise self.error(line, problem) from None

    def note_heading(self, line: int, title: str) -> None:
        self.note(f"{self.source}, line {line}: skipped the heading {quoted(title)}")

    def require_whole_cases(self) -> None:
        if len(self.ready) % self.per_case:
            raise self.half_a_case(self.last_line)

    def cells_in(self, text: str) -> Cells:
        """One whole position. If it is written as numbers, its pieces keep their order."""
        if self.rules_from:
            self.rules, self.rules_from = self.rules_from(text), None
        rules, words = self.rules, coordinates.words(text)
        try:
            cells = rules.position(text).cells
        except InputError as error:
            if problem := self.misplaced_pattern(text):
                raise InputError(problem) from None
            has_other_count = model_of(rules).are_identical and coordinates.usual(text, rules.board)
            hint = "; that number comes from --pieces or the database" if has_other_count else ""
            raise InputError(f"{error}{hint}") from None
        if not model_of(rules).are_identical:
            return cells
        written = coordinates.bare(
            words[0] if len(words) == 1 else words, rules.board, rules.pieces
        )
        return written[0] if written and sorted(written[0]) == list(cells) else cells

    def misplaced_pattern(self, text: str) -> str | None:
        """The message for a valid goal pattern, which is no position. None for any other text."""
        with suppress(InputError):
            if is_pattern(text) and self.rules.goal(text):
                return (
                    f"{quoted(text.strip())} is a pattern, and a file holds only whole positions; "
                    "make it a puzzle's goal, and give the starts to `solve --starts`"
                )
        return None

    def error(self, line: int, problem: object) -> InputError:
        return InputError(f"{self.source}, line {line}: {problem}")

    def half_a_case(self, line: int) -> InputError:
        return self.error(line, "half a case: this start has no goal")


class LayoutReader(Protocol):
    """A reader of one layout. It hands what it finds to a Reading."""

    def feed(self, lines: Lines) -> None: ...

    def finish(self) -> None: ...
