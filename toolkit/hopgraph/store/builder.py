"""Deciding what a build request means for a database, and seeing it through safely."""

import os
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from hopgraph.errors import BudgetError, HopgraphError, InputError, within_memory
from hopgraph.progress import Progress
from hopgraph.puzzle.rules import Rules
from hopgraph.store import files
from hopgraph.store.draft import Draft, drafting
from hopgraph.store.reader import Info, Store

DEFAULT_RADIUS = 8
MAX_STATES = 10_000_000
"""The default budget: a file of about 4 GB."""


@dataclass(frozen=True)
class Request:
    rules: Rules
    seeds: frozenset[int]
    radius: int | None  # None leaves it to the database, or the default
    everything: bool

    def joined_to(self, old: Info | None, path: Path) -> tuple[list[int], int | None] | None:
        """The seeds and radius of the union, or None if the database holds all of it already."""
        if old is None:
            if not self.seeds and not self.everything:
                raise InputError("nothing to build: give `seeds` or `all_states`")
            radius = DEFAULT_RADIUS if self.radius is None else self.radius
            return sorted(self.seeds), None if self.everything else radius
        if old.rules != self.rules:
            differs = "another drawing" if str(old.rules) == str(self.rules) else self.rules
            raise InputError(
                f"{path} holds {old.rules}, not {differs}; use another file, or `build --replace`"
            )
        held = sorted(seed.id for seed in old.seeds), old.radius
        union = (
            sorted(self.seeds.union(held[0])),
            None if self.everything or old.radius is None else max(old.radius, self.radius or 0),
        )
        return None if union == held else union


def existing(path: Path) -> Info | None:
    if not os.path.exists(path):
        return None
    with closing(Store(path)) as store:
        return store.info


def build(path: Path, request: Request, replace: bool, max_states: int, progress: Progress) -> None:
    """Make the database meet the request. Whatever goes wrong, the old file stays as it was."""
    if replace and os.path.exists(path):
        files.require_ours(path)
    if request.joined_to(None if replace else existing(path), path) is None:
        return
    try:
        target = path.resolve()
        if not files.is_writable(target):
            raise HopgraphError(f"cannot build {path}: the file or its folder is read-only")
        with within_memory("the build"), drafting(target, replace=replace) as draft:
            old = None if replace else existing(path)  # another builder may have come between
            if union := request.joined_to(old, path):
                with files.explained(path):
                    _write(draft, request.rules, *union, old, max_states, progress)
                draft.publish()
    except OSError as error:
        raise HopgraphError(f"cannot build {path}: {error.strerror}") from None


def _write(
    draft: Draft,
    rules: Rules,
    seeds: list[int],
    radius: int | None,
    old: Info | None,
    max_states: int,
    progress: Progress,
) -> None:
    from hopgraph.store import writer
    from hopgraph.store.region import Region

    region = Region.around(rules, seeds, radius, max_states, progress)
    needed = max(region.estimated_bytes(), draft.target.stat().st_size if old else 0)
    free = shutil.disk_usage(draft.target.parent).free
    if needed > free:
        raise BudgetError(
            f"{len(region.ids):,} states need about {needed / 1e6:,.0f} MB, and the disk has "
            f"{free / 1e6:,.0f} MB free; make room, or ask for a smaller radius or fewer pieces"
        )
    writer.write(draft, region, seeds, radius, old, progress)
