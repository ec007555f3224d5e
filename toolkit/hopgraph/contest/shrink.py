"""Shrinking a failing input: first to the fewest cases, and then to the fewest moves."""

import math
from collections.abc import Iterator

from hopgraph.contest.case import DISCONNECTED, Case
from hopgraph.contest.finder import Finder, spaced
from hopgraph.contest.problem import Problem
from hopgraph.contest.program import FLOOD, TIME_OUT, Program, Run
from hopgraph.errors import BudgetError
from hopgraph.space.path import Path

_TRIED_ALONE = 12
_MOST_RUNS = 300
_MOST_DISTANCES = 40  # a longer range is tried at intervals, and then the interval that fails
_SECONDS_FOR_SAMPLES, _CASES_PER_DISTANCE = 20, 300


def shrink(program: Program, finder: Finder, failing: Run) -> Run:
    best = _fewest_cases(program, failing)
    path = shortest_path(program.problem, best.cases[-1])
    nearer = range(int(min(_moves(best.cases[-1]), max(finder.reach, len(path) - 1))))
    return _fewest_moves(program, finder, best, path, nearer) or best


def shortest_path(problem: Problem, case: Case) -> Path:
    """Empty if there is none, or if it is too hard to find."""
    if case.purpose == DISCONNECTED:
        return Path()
    try:
        return problem.path(case)
    except BudgetError:
        return Path()


def _fewest_moves(
    program: Program, finder: Finder, best: Run, path: Path, distances: range
) -> Run | None:
    """A failure like the `best` one, which has this path, at the least of these distances."""
    untried, chosen = distances.start, spaced(distances, _MOST_DISTANCES)
    seconds = _SECONDS_FOR_SAMPLES / max(len(chosen), 10)
    for moves in chosen:
        if moves >= finder.out_of_reach:
            break
        for cases in _nearer(program, finder, best.cases[-1], path, moves, seconds):
            run = program.run(cases)
            if run.symptom not in (None, best.symptom):  # another fault may mask the one we want
                run = program.run(cases[:1])
            if run.symptom == best.symptom:
                run = _fewest_cases(program, run)
                if len(run.cases) <= len(best.cases):
                    return _fewest_moves(program, finder, best, path, range(untried, moves)) or run
        untried = moves + 1
    return None


def _moves(case: Case) -> float:
    return math.inf if case.moves is None else case.moves


def _nearer(
    program: Program, finder: Finder, case: Case, path: Path, moves: int, seconds: float
) -> Iterator[list[Case]]:
    """Cases at this distance: first parts of the failing one, then about `seconds` of others."""
    stops = [stop.state for stop in path.stops]
    if not program.problem.has_pairs:
        parts = [Case(stops[-1 - moves], None, moves)] if moves < len(stops) else []
    elif moves == 0:
        parts = [Case(end, end, 0) for end in (case.start, case.goal)]
    else:
        parts = [Case(*ends, moves) for ends in zip(stops, stops[moves:], strict=False)]
    if parts:
        yield parts
    affordable = int(seconds / max(program.pace, 1e-6))
    if moves < finder.reach and (
        others := finder.samples(moves, max(1, min(affordable, _CASES_PER_DISTANCE)))
    ):
        yield others


def _fewest_cases(program: Program, failing: Run) -> Run:
    """One case if any fails alone; else a sequence from which no part can be left out."""
    if places := failing.wrong:
        for at in sorted(places, key=lambda at: _moves(failing.cases[at]))[:_TRIED_ALONE]:
            alone = program.run([failing.cases[at]])
            if alone.fault:
                return alone
        prefix = program.run(failing.cases[: places[0] + 1])
        failing = prefix if prefix.fault else failing
    return _leave_out(program, failing)


def _leave_out(program: Program, failing: Run) -> Run:
    """Delta debugging: drop ever smaller chunks of cases while the same fault remains."""
    size, runs = len(failing.cases) // 2, 0
    most_runs = _MOST_RUNS // 10 if failing.fault == TIME_OUT else _MOST_RUNS
    while size and runs < most_runs:
        at = 0
        while at < len(failing.cases) and size < len(failing.cases) and runs < most_runs:
            run = program.run([*failing.cases[:at], *failing.cases[at + size :]])
            runs += 1
            # Long wrong paths flood the output together, and show their own fault when fewer.
            if run.symptom == failing.symptom or (failing.fault == FLOOD and run.wrong):
                failing = run
            else:
                at += size
        size = min(size // 2, len(failing.cases) - 1)
    return failing
