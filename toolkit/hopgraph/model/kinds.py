"""Kinds of piece. Pieces of one kind are interchangeable, and no others are."""

from __future__ import annotations

import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from hopgraph.errors import InputError
from hopgraph.model.board import MAX_SIDE, Cells, Square

Offset = tuple[int, int]
"""Rows down and columns to the right."""

Shape = tuple[Offset, ...]
"""A piece's squares in reading order, measured from the first, which is its anchor."""

Style = Literal["squares", "blocks", "vehicles"]
STYLES = get_args(Style)

PIECE = "o"
"""The mark of a piece where all are identical single squares."""

SINGLE_SQUARE: Shape = ((0, 0),)
_LABELS = string.ascii_uppercase


@dataclass(frozen=True)
class Kind:
    """Some interchangeable pieces: their marks in a drawing, one each, and their shape."""

    marks: str
    style: Style = "squares"
    shape: Shape = SINGLE_SQUARE
    distinct: bool = False  # a block that is known by its mark, and not by its shape
    line: int = 0  # the row or column that a vehicle keeps to
    varies: bool = False  # whether moves change the number of these. There is then one mark

    @property
    def count(self) -> int:
        """How many pieces are always in play."""
        return 0 if self.varies else len(self.marks)

    def squares_at(self, anchor: Square) -> list[Square]:
        row, col = anchor
        return [(row + down, col + right) for down, right in self.shape]

    def may_stand_at(self, anchor: Square) -> bool:
        return self.style != "vehicles" or line_of(self.shape, anchor) == self.line

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        values = {**vars(self), "shape": [list(offset) for offset in self.shape]}
        return {name: value for name, value in values.items() if name != "varies" or value}

    @classmethod
    def of(cls, value: Kind | Mapping[str, Any]) -> Kind:
        """A Kind as it is, or from what `to_dict` gave."""
        if isinstance(value, Kind):
            return value
        try:
            shape = tuple((int(down), int(right)) for down, right in value["shape"])
            kind = cls(**{**value, "shape": shape})
            if (
                kind.style in STYLES
                and shape == shape_of(set(shape))
                and len(shape) <= MAX_SIDE**2
                and all(is_mark(mark, kind.style) for mark in kind.marks or " ")
            ):
                return kind
        except (AttributeError, IndexError, KeyError, TypeError, ValueError):
            pass
        raise InputError(f"{value!r} is no kind of piece; draw the pieces in a Puzzle instead")


def is_mark(mark: str, style: str) -> bool:
    """Collections with more blocks than letters go on from Z to the next character, `[`."""
    return mark.isalnum() or (mark == "[" and style != "squares")


def shape_of(squares: Iterable[Square]) -> Shape:
    ordered = sorted(squares)
    top, left = ordered[0]
    return tuple((row - top, col - left) for row, col in ordered)


def line_of(shape: Shape, anchor: Square) -> int:
    """The row of a straight piece that lies across, or the column of one that lies down."""
    return anchor[0] if shape[-1][0] == 0 else anchor[1]


class CountedCells(Cells):
    """The cells of a position whose pieces vary in number, so that each must say its kind."""

    kind_of: tuple[int, ...]

    def __eq__(self, other: object) -> bool:
        return (
            super().__eq__(other) is True
            and getattr(other, "kind_of", self.kind_of) == self.kind_of
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


def identical(count: int) -> tuple[Kind, ...]:
    return (Kind(PIECE * count),)


def told_apart(count: int) -> tuple[Kind, ...]:
    """Single squares marked A, B, C and so on."""
    if count > len(_LABELS):
        raise InputError(
            f"{count} pieces are too many to label A to Z; draw each with its own mark"
        )
    return tuple(map(Kind, _LABELS[:count]))


def are_labelled(kinds: tuple[Kind, ...]) -> bool:
    """Whether these are what `told_apart` gives, so that the order written says which is which."""
    return kinds == tuple(map(Kind, _LABELS[: len(kinds)]))


def are_identical(kinds: tuple[Kind, ...]) -> bool:
    """Whether all the pieces are interchangeable single squares."""
    return len(kinds) == 1 and kinds[0].shape == SINGLE_SQUARE and not kinds[0].varies
