"""Which fields of a table or of a JSON object hold the positions."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from hopgraph.errors import InputError
from hopgraph.inputs.forms import levels_in
from hopgraph.inputs.source import NAME_THE_COLUMNS, Reading
from hopgraph.notation.coordinates import is_number, words
from hopgraph.puzzle.rules import Rules, is_position, model_of
from hopgraph.wording import quoted

_ONE, _PAIR = ("position",), ("start", "goal")
_IDS = ("source", "target"), ("state_id",), ("state",), ("id",)
_LEVELS = "start", "position", "level", "board", "grid", "puzzle"
_NAMES = "name", "title", "id", "level", "card", "number", "no", "n", "#"
_PRINTED = {("source", "target"): "kind", ("result",): "kind", ("example",): "touches_rim"}
"""Other columns in which hopgraph prints positions, each with a column that marks that output."""

Record = Mapping[str, str]
"""A row's cells by name. It is empty if the row does not fit the header."""


class Fields(NamedTuple):
    names: tuple[str, ...]
    are_ids: bool = False

    def note_ids(self, reading: Reading) -> None:
        if self.are_ids:
            reading.note(f"{reading.source}: reading state ids under {' and '.join(self.names)}")

    def text_in(self, text: str, reading: Reading) -> str:
        """The position in one of these fields."""
        if not self.are_ids:
            return text
        if not is_number(digits := text.strip()):
            raise InputError(f"{quoted(digits)} is no state id, as those above it are")
        if is_position(digits, reading.rules):
            raise InputError(
                f"{digits} could be a state id or a position; "
                f"write id:{digits}, or name the column position, start or goal"
            )
        return f"id:{digits}"


def usual(names: Collection[str], per_case: int) -> Fields | None:
    """`position`, or `start` and `goal`, if they are among the names."""
    choices = (_ONE, _PAIR) if per_case == 1 else (_PAIR, _ONE)
    return next((Fields(each) for each in choices if set(each) <= set(names)), None)


def may_head_levels(names: Collection[str]) -> bool:
    return not set(names).isdisjoint(chain(_LEVELS, *_IDS, *_PRINTED))


def of_level(record: Record, reading: Reading, names: Collection[str] = _LEVELS) -> Fields | None:
    """The field, among those with these names, that holds the level in a collection's record."""
    filled = [name for name in (*_LEVELS, *record) if name in names and name in record]
    drawn = (name for name in filled if _is_level(record[name], reading.rules))
    return next((Fields((name,)) for name in drawn), None)


def name_in(record: Record, wanted: Fields) -> str:
    """A level's name: under a usual heading, or else in the first field."""
    names = (name for name in (*_NAMES, *list(record)[:1]) if name not in (*wanted.names, "goal"))
    return next((record[name].strip() for name in names if name in record), "")


def _is_level(text: str, rules: Rules) -> bool:
    found = levels_in(text, rules)
    is_block = text.strip().count("\n") + 1 >= max(2, rules.board.rows - 1)
    return is_block or (len(found) == 1 and len(words(found[0])) in (len(words(text)), 1, 0))


def own(names: Collection[str], records: Iterable[Record], reading: Reading) -> Fields | None:
    """The fields of hopgraph's own tables and output.

    A title or a user's column may also be called `id` or `state`, so the first record must hold
    valid state ids there. `records` is read only if a name matches.
    """
    candidates = [each for each in _IDS if set(each) <= set(names)]
    records = iter(records)
    first = next(records, {}) if candidates else {}
    for wanted in candidates:
        if all(_is_id(first.get(name, ""), reading.rules) for name in wanted):
            if len(names) == 1 and _follows_a_count(next(records, None), reading.rules):
                return None
            _require_unambiguous(wanted, first, reading)
            return Fields(wanted, are_ids=True)
    printed = (each for each, beside in _PRINTED.items() if {*each, beside} <= set(names))
    return next(map(Fields, printed), None)


def _is_id(text: str, rules: Rules) -> bool:
    return is_number(text.strip()) and int(text) < model_of(rules).id_limit


def _follows_a_count(record: Record | None, rules: Rules) -> bool:
    """True if row 2 is a position. Row 1 is then a case count, not an id."""
    if record is None:
        return False
    text = "".join(record.values())
    is_key_or_drawing = is_position(text, rules) and not _is_id(text, rules)
    return not record or len(words(text)) > 1 or is_key_or_drawing


def _require_unambiguous(wanted: tuple[str, ...], record: Record, reading: Reading) -> None:
    """Refuse a column of ids that could instead be row numbers, flags, or half of each case."""
    others = [text.strip() for name, text in record.items() if name and name not in wanted]
    has_position = any(not is_number(text) and is_position(text, reading.rules) for text in others)
    if has_position or (others and (wanted == ("id",) or len(wanted) < reading.per_case)):
        ids = "source and target" if reading.per_case == 2 else "state_id"
        raise InputError(f"{NAME_THE_COLUMNS}; state ids go under {ids}")
