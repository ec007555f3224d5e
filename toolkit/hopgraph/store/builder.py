"""Deciding whether a build creates, grows or repairs a database, and carrying it out safely."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from hopgraph.errors import BudgetError, HopgraphError, InputError, within_memory
from hopgraph.progress import Progress
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import Position
from hopgraph.store import extent, files, salvage
from hopgraph.store.draft import Draft, clear_leftovers, drafting
from hopgraph.store.extent import DEFAULT_RADIUS, Fitting
from hopgraph.store.reader import Info, Store
from hopgraph.store.salvage import Recipe
from hopgraph.writing import why_unwritable

if TYPE_CHECKING:
    from hopgraph.edge_lists.edge_list import EdgeList
    from hopgraph.store.rows import Region

Radius = int | Literal["none"] | None
"""A number of moves, "none" for all that the seeds can reach, or None for the default."""


class Plan(NamedTuple):
    puzzle: Puzzle
    seeds: list[Position]
    radius: int | Fitting | None


@dataclass(frozen=True)
class Request:
    puzzle: Puzzle  # if it has only rules, the database keeps its own puzzle
    seeds: frozenset[Position]
    radius: int | None  # None leaves it to the database, or the default
    everything: bool
    replace: bool
    repair: bool
    has_other_goal: bool = False  # the goal is a function that now accepts other states

    def joined_to(self, old: Recipe | None, path: Path) -> Plan | None:
        """The union with what a database holds, or None if there is nothing to do."""
        rules, is_empty = self.puzzle.rules, not (self.seeds or self.everything)
        if old is None:
            if is_empty:
                raise InputError("nothing to build: give `seeds` or `all_states`")
            usual = Fitting(extent.DEFAULT_STATES) if self.puzzle.stated else DEFAULT_RADIUS
            radius = usual if self.radius is None else self.radius
            return Plan(self.puzzle, list(self.seeds), None if self.everything else radius)
        if old.puzzle is None and is_empty:
            raise InputError(
                f"{path} has lost its rules; give them again, with `seeds` or `all_states`"
            )
        if old.puzzle and (held := old.puzzle.rules).to_dict() != rules.to_dict():
            differs = "another drawing" if str(held) == str(rules) else rules
            raise InputError(f"{path} holds {held}, not {differs}; use another file")
        old_seeds = (each if each.rules == rules else rules.position(each) for each in old.seeds)
        seeds = self.seeds.union(old_seeds)
        radii = [radius for radius in (old.radius, self.radius) if radius is not None]
        everything = self.everything or old.everything
        if not everything and not seeds:
            raise InputError(f"{path} has lost its seeds; give `seeds` again")
        if not everything and not radii:
            raise InputError(f"{path} has lost its radius; give `radius` or `all_states` again")
        stored = old.puzzle and old.puzzle.stated
        puzzle = self.puzzle.stated or stored or self.puzzle
        plan = Plan(puzzle, list(seeds), None if everything else max(radii))
        is_met = (len(seeds), plan.radius) == (len(old.seeds), old.radius)
        is_same = self.puzzle.stated is None or (
            stored and stored.to_dict() == self.puzzle.to_dict()
        )
        is_forced = self.repair or old.seeds_recovered or self.has_other_goal
        return None if is_met and is_same and not is_forced else plan


def existing(path: Path) -> Info | None:
    if not os.path.exists(path):
        return None
    with closing(Store(path)) as store:
        return store.info


def recipe(path: Path, replace: bool, repair: bool) -> Recipe | None:
    """What a build starts from. Only a repair accepts a file that cannot be opened."""
    if replace and repair:
        raise InputError("`repair` and `replace` exclude each other")
    if replace and os.path.exists(path):
        files.require_ours(path)
    return salvage.recipe(path) if repair or (not replace and existing(path)) else None


def build(path: Path, request: Request, max_states: int, progress: Progress) -> None:
    """Make the database meet the request. Whatever goes wrong, the old file stays as it was."""
    replace, repair = request.replace, request.repair
    if request.joined_to(recipe(path, replace, repair), path) is None:
        clear_leftovers(path.resolve())
        return
    with _drafted(path, replace or repair) as draft:
        old = recipe(path, replace, repair)  # another builder may have come between
        if plan := request.joined_to(old, path):
            from hopgraph.store.region import around

            plan.puzzle.rules.require_source()
            keeps_rows = old and not plan.puzzle.rules.has_rank
            known = salvage.ids_by_text(draft.target) if keeps_rows else {}
            region = around(*plan, max_states, progress, known)
            _publish(path, draft, region, plan.puzzle.stated, repair, old, progress)


def load(path: Path, given: EdgeList, replace: bool, repair: bool, progress: Progress) -> None:
    """As `build`, for a list of edges. It must have all that an existing database has."""
    from hopgraph.store import given_graph
    from hopgraph.store.held_space import empty_graph

    with _drafted(path, replace or repair) as draft:
        old, rules = recipe(path, replace, repair), empty_graph(given.directed)
        if old and old.puzzle and old.puzzle.rules.to_dict() != rules.to_dict():
            raise InputError(f"{path} holds {old.puzzle.rules}, not {rules}; use another file")
        region = given_graph.region_of(given, rules, salvage.ids_by_text(path) if old else {})
        if old and not repair:
            with closing(Store(path)) as store:
                given_graph.require_kept(store, region, path)
        _publish(path, draft, region, None, repair, old, progress)


@contextmanager
def _drafted(path: Path, may_be_damaged: bool) -> Iterator[Draft]:
    try:
        if cause := why_unwritable(target := path.resolve()):
            raise HopgraphError(f"cannot build {path}: {cause}")
        with within_memory("the build"), drafting(target, may_be_damaged=may_be_damaged) as draft:
            yield draft
    except OSError as error:
        raise HopgraphError(f"cannot build {path}: {error.strerror}") from None


def _publish(
    path: Path,
    draft: Draft,
    region: Region,
    puzzle: Puzzle | None,
    repair: bool,
    old: Recipe | None,
    progress: Progress,
) -> None:
    from hopgraph.store import writer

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
    mode: writer.Mode = "repair" if repair else "grow" if old else "new"
    replaced = old.puzzle.stated if old and old.puzzle else None
    with files.explained(path):
        writer.write(draft, region, puzzle, replaced, mode, progress)
    draft.publish()
