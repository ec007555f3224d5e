"""What a StateGraph's methods return. Arrays of per-state figures line up with `ids`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from hopgraph.puzzle.goal import Goal
from hopgraph.puzzle.move_limit import CONTEST_MOVES
from hopgraph.puzzle.position import Position
from hopgraph.puzzle.rules import Rules, is_contest_family
from hopgraph.tabular import ROWS_SHOWN, Table, Tabular, as_html

if TYPE_CHECKING:
    from hopgraph.arrays import Array

Measure = Literal["degree", "closeness", "betweenness", "pagerank", "eccentricity"]
MEASURES = get_args(Measure)


@dataclass(frozen=True)
class Distances(Tabular):
    """`counts[n]` is the number of states, or of unordered pairs, at n moves.

    Unless `complete`, the graph goes on beyond the states held, which alone are counted.
    An estimate has its `sample` size, and errors that are half the width of 95% intervals.
    """

    kind: str  # "seeds", "source" or "pairs"
    scope: str
    complete: bool
    counts: tuple[int, ...]
    unreachable: int
    source: Position | Goal | None = None  # a Goal if there were several, or a pattern
    diameter: int | None = None  # these three: for exact pairs only, and within components
    radius: int | None = None
    farthest: tuple[Position, Position] | None = None
    sample: int | None = None
    errors: tuple[int, ...] | None = None
    mean_error: float | None = None
    within_8_error: float | None = None
    saved: bool | None = field(default=None, compare=False)  # None if it is never saved
    ids: Array | None = field(default=None, repr=False, compare=False)
    depths: Array | None = field(default=None, repr=False, compare=False)  # -1 if unreachable
    why_unsaved: str | None = field(default=None, repr=False, compare=False)
    hardest: tuple[Position, ...] = ()  # the first few of those farthest from `source`
    _rules: Rules | None = field(default=None, repr=False, compare=False)

    @property
    def exact(self) -> bool:
        return self.sample is None

    @property
    def mean(self) -> float | None:
        """The mean distance, where there is a path at all."""
        moves = sum(moves * count for moves, count in enumerate(self.counts))
        return moves / sum(self.counts) if any(self.counts) else None

    @property
    def within_8(self) -> float | None:
        """The share, from 0 to 1, that lies within the contest's limit."""
        total = sum(self.counts) + self.unreachable
        return sum(self.counts[: CONTEST_MOVES + 1]) / total if total else None

    @property
    def title(self) -> str:
        """What the figures are, and how far they hold."""
        what = {
            "seeds": "from the nearest seed",
            "source": f"from {self.source}",
            "pairs": "between all pairs",
        }
        return f"Distances {what[self.kind]} ({_standing(self.scope, self.sample)})"

    def _table(self) -> Table:
        unit = "pairs" if self.kind == "pairs" else "states"
        columns = {"moves": range(len(self.counts)), unit: self.counts}
        columns |= {"error": self.errors} if self.errors else {}
        return list(columns), zip(*columns.values(), strict=True)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ["kind", "scope", "exact", "complete", "counts", "mean", "within_8", "unreachable"]
        if not self.exact:
            names += ["sample", "errors", "mean_error", "within_8_error"]
        elif self.kind == "pairs":
            names += ["diameter", "radius", "farthest"]
        elif self.kind == "source":
            names += ["source", "hardest"]
        return {name: _plain(getattr(self, name)) for name in names}


@dataclass(frozen=True)
class Hub:
    position: Position
    score: float
    twins: int  # how many states its class has under the stored graph's symmetries
    two_away: int | None = None  # for degree: the states exactly two moves away, which break ties
    error: float | None = None  # for an estimate: half the width of its 95% interval

    def to_dict(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Hubs(Tabular):
    """The best states first. `tied` states share the best score."""

    by: str
    scope: str
    hubs: tuple[Hub, ...]
    tied: int
    sample: int | None
    uncertain: bool  # whether the order, or who is listed, lies within an estimate's error
    saved: bool | None = field(compare=False)  # None if it is never saved
    ids: Array = field(repr=False, compare=False)
    scores: Array = field(repr=False, compare=False)
    why_unsaved: str | None = field(default=None, repr=False, compare=False)

    @property
    def exact(self) -> bool:
        return self.sample is None

    @property
    def title(self) -> str:
        """What the figures are, and how far they hold."""
        return f"Hubs by {self.by} ({_standing(self.scope, self.sample)})"

    def _table(self) -> Table:
        records = [hub.to_dict() for hub in self.hubs]
        return list(records[0]), [list(record.values()) for record in records]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ["by", "scope", "exact", "tied", *([] if self.exact else ["sample", "uncertain"])]
        hubs = [hub.to_dict() for hub in self.hubs]
        return {**{name: getattr(self, name) for name in names}, "hubs": hubs}


@dataclass(frozen=True)
class Components(Tabular):
    """The connected components of the stored graph, numbered from 1, largest first.

    One that touches the rim may be part of a larger one. `labels` has each state's number.
    """

    scope: str
    sizes: tuple[int, ...]
    touches_rim: tuple[bool, ...]
    ids: Array = field(repr=False, compare=False)
    labels: Array = field(repr=False, compare=False)
    why_unsaved: str | None = field(repr=False, compare=False)
    _rules: Rules = field(repr=False)
    _least: tuple[int, ...] = field(repr=False)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def examples(self) -> tuple[Position, ...]:
        """The state with the least id in each component."""
        return tuple(map(self._rules.from_id, self._least))

    @property
    def saved(self) -> bool:
        return self.why_unsaved is None

    @property
    def title(self) -> str:
        """What the figures are, and how far they hold."""
        return f"Components ({_standing(self.scope, None)})"

    def _table(self) -> Table:
        examples = (str(self._rules.from_id(state)) for state in self._least)
        columns = range(1, self.count + 1), self.sizes, self.touches_rim, examples
        return ["component", "states", "touches_rim", "example"], zip(*columns, strict=True)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = "scope", "count", "sizes", "touches_rim", "examples"
        return {name: _plain(getattr(self, name)) for name in names}


@dataclass(frozen=True)
class Verification:
    """What is wrong with a database. If not `complete`, the check stopped at these faults."""

    faults: tuple[str, ...]
    complete: bool
    _is_graph_sound: bool = field(default=False, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"ok": self.ok, "faults": list(self.faults), "complete": self.complete}


@dataclass(frozen=True)
class Export:
    """The file that was written, and how much is in it."""

    file: Path
    states: int
    edges: int

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {**vars(self), "file": str(self.file)}


class Rows(Iterator[dict[str, Any]], Tabular):
    """A statement's rows as dicts, read as they are wanted. `columns` is there even if none is."""

    def __init__(self, columns: list[str], values: Iterator[tuple[Any, ...]]) -> None:
        self.columns, self._values = columns, values

    def __next__(self) -> dict[str, Any]:
        return dict(zip(self.columns, next(self._values), strict=True))

    def _table(self) -> Table:
        """The rows that are left, as tuples. Reading them uses them up."""
        return self.columns, self._values

    def _repr_html_(self) -> str:
        first = list(islice(self._values, ROWS_SHOWN + 1))
        self._values = chain(first, self._values)  # showing uses up none
        return as_html((self.columns, first))


def has_contest_limit(found: Distances) -> bool:
    """Whether `within_8` is worth showing: the limit means nothing outside the contest's family."""
    return found._rules is not None and is_contest_family(found._rules)


def needs_repair(found: Verification) -> bool:
    """Whether the graph itself is at fault. A fault in a saved result names its own remedy."""
    return not found._is_graph_sound


def score_text(score: float) -> str:
    return str(score) if isinstance(score, int) else f"{score:#.6g}"


def _standing(scope: str, sample: int | None) -> str:
    how = "exact" if sample is None else f"estimated from {sample:,} sources, 95% intervals"
    return f"{how}; scope: {'stored graph' if scope == 'stored' else scope}"


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Position | Goal) else value
