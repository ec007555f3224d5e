"""Deciding whether a build creates, grows or repairs a database, and carrying it out safely."""

import os
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hopgraph.errors import BudgetError, HopgraphError, InputError, within_memory
from hopgraph.progress import Progress
from hopgraph.puzzle.puzzle import Puzzle
from hopgraph.puzzle.rules import Rules
from hopgraph.store import files, salvage
from hopgraph.store.draft import Draft, clear_leftovers, drafting
from hopgraph.store.extent import DEFAULT_RADIUS, DEFAULT_STATES
from hopgraph.store.reader import Info, Store
from hopgraph.store.salvage import Recipe
from hopgraph.writing import why_unwritable

Radius = int | Literal["none"] | None
"""A number of moves, "none" for all that the seeds can reach, or None for the default."""


@dataclass(frozen=True)
class Request:
    rules: Rules
    puzzle: Puzzle | None  # None leaves the database's
    seeds: frozenset[int]
    radius: int | None  # None leaves it to the database, or the default
    everything: bool
    replace: bool
    repair: bool

    def joined_to(self, old: Recipe | None, path: Path) -> tuple[list[int], int | None] | None:
        """The seeds and radius of the union, or None if there is nothing to do."""
        if old is None:
            if not self.seeds and not self.everything:
                raise InputError("nothing to build: give `seeds` or `all_states`")
            radius = DEFAULT_RADIUS if self.radius is None else self.radius
            return sorted(self.seeds), None if self.everything else radius
        if old.rules is None and not self.seeds and not self.everything:
            raise InputError(
                f"{path} has lost its rules; give them again, with `seeds` or `all_states`"
            )
        if old.rules not in (None, self.rules):
            differs = "another drawing" if str(old.rules) == str(self.rules) else self.rules
            raise InputError(f"{path} holds {old.rules}, not {differs}; use another file")
        seeds = sorted(self.seeds.union(old.seeds))
        radii = [radius for radius in (old.radius, self.radius) if radius is not None]
        everything = self.everything or old.everything
        if not everything and not seeds:
            raise InputError(f"{path} has lost its seeds; give `seeds` again")
        if not everything and not radii:
            raise InputError(f"{path} has lost its radius; give `radius` or `all_states` again")
        union = seeds, None if everything else max(radii)
        is_met = union == (old.seeds, old.radius) and not (self.repair or old.seeds_recovered)
        return None if is_met and self.puzzle in (None, old.puzzle) else union


def existing(path: Path) -> Info | None:
    if not os.path.exists(path):
        return None
    with closing(Store(path)) as store:
        return store.info


def recipe(path: Path, replace: bool, repair: bool) -> Recipe | None:
    """What a build starts from. Only a repair accepts a file that cannot be opened."""
    if replace and repair:
        raise InputError("`repair` and `replace` exclude each other")
    return salvage.recipe(path) if repair or (not replace and existing(path)) else None


def build(path: Path, request: Request, max_states: int, progress: Progress) -> None:
    """Make the database meet the request. Whatever goes wrong, the old file stays as it was."""
    replace, repair = request.replace, request.repair
    if replace and os.path.exists(path):
        files.require_ours(path)
    if request.joined_to(recipe(path, replace, repair), path) is None:
        clear_leftovers(path.resolve())
        return
    try:
        target = path.resolve()
        if cause := why_unwritable(target):
            raise HopgraphError(f"cannot build {path}: {cause}")
        with (
            within_memory("the build"),
            drafting(target, may_be_damaged=replace or repair) as draft,
        ):
            old = recipe(path, replace, repair)  # another builder may have come between
            if union := request.joined_to(old, path):
                with files.explained(path):
                    _write(draft, request, *union, old, max_states, progress)
                draft.publish()
    except OSError as error:
        raise HopgraphError(f"cannot build {path}: {error.strerror}") from None


def _write(
    draft: Draft,
    request: Request,
    seeds: list[int],
    radius: int | None,
    old: Recipe | None,
    max_states: int,
    progress: Progress,
) -> None:
    from hopgraph.store import writer
    from hopgraph.store.region import Region, radius_within

    if request.puzzle and not (old or request.everything) and request.radius is None:
        radius = radius_within(request.rules, seeds, DEFAULT_STATES, progress)
    region = Region.around(request.rules, seeds, radius, max_states, progress)
    needed = max(region.estimated_bytes(), draft.target.stat().st_size if old else 0)
    free = shutil.disk_usage(draft.target.parent).free
    if needed > free:
        raise BudgetError(
            f"{len(region.ids):,} states need about {needed / 1e6:,.0f} MB, and the disk has "
            f"{free / 1e6:,.0f} MB free; make room, or ask for a smaller radius or fewer pieces"
        )
    # The user may have edited either the total in `meta` or the table, so both must show a loss.
    if old and len(region.ids) < old.states and len(region.ids) < salvage.rows(draft.target):
        raise InputError(
            f"{draft.target} would shrink from {old.states:,} states to {len(region.ids):,}, so "
            "its seeds or radius were edited; give the lost `seeds` or `radius` again"
        )
    mode: writer.Mode = "repair" if request.repair else "grow" if old else "new"
    stored = old.puzzle if old else None
    writer.write(draft, region, seeds, radius, request.puzzle or stored, stored, mode, progress)
