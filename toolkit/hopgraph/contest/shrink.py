"""Shrinking a failing input: first to the fewest cases, and then to the fewest moves."""

import math
from collections.abc import Iterator

from hopgraph.contest.case import BEYOND_LIMIT, Case
from hopgraph.contest.disconnected import DISCONNECTED
from hopgraph.contest.finder import FARTHEST_GUESS, Finder
from hopgraph.contest.generate import SHAPES, shaped
from hopgraph.contest.program import TIME_OUT, WRONG_ANSWER, Program, Run
from hopgraph.errors import BudgetError
from hopgraph.grid.rules import Rules, position_at
from hopgraph.questions.solve import solve
from hopgraph.space.path import Path

_TRIED_ALONE = 12
_MOST_RUNS = 300
_SECONDS_PER_DISTANCE = 2


def shrink(program: Program, finder: Finder, failing: Run) -> Run:
    best = _fewest_cases(program, failing)
    last = best.cases[-1]
    path = shortest_path(program.rules, last, finder.max_states)
    beyond = FARTHEST_GUESS if program.limit is None else program.limit + BEYOND_LIMIT
    for moves in range(int(min(_moves(last), beyond))):
        if moves >= finder.out_of_reach:
            break
        for cases in _nearer(program, finder, last, path, moves):
            run = program.run(cases)
            if run.fault not in (None, best.fault):  # another fault may mask the one we want
                run = program.run(cases[:1])
            if run.fault == best.fault:
                run = _fewest_cases(program, run)
                if len(run.cases) <= len(best.cases):
                    return run
    return best


def shortest_path(rules: Rules, case: Case, max_states: int) -> Path:
    """Empty if there is none, or if it is too hard to find."""
    if case.purpose == DISCONNECTED:
        return Path()
    try:
        return solve(
            position_at(rules, case.start), position_at(rules, case.goal), max_states=max_states
        ).path
    except BudgetError:
        return Path()


def _moves(case: Case) -> float:
    return math.inf if case.moves is None else case.moves


def _nearer(
    program: Program, finder: Finder, case: Case, path: Path, moves: int
) -> Iterator[list[Case]]:
    """Cases at this distance: first parts of the failing one, then fresh ones of every shape."""
    if moves == 0:
        yield [Case(end, end, 0) for end in (case.start, case.goal)]
    elif path:
        yield [Case(a.cells, b.cells, moves) for a, b in zip(path, path[moves:], strict=False)]
    each = max(1, min(int(_SECONDS_PER_DISTANCE / max(program.pace, 1e-6)) // 6, 50))
    fresh = finder.at(moves, 3 * each)
    for shape in SHAPES:
        fresh += shaped(finder, shape, range(moves, moves + 1), each)
    if fresh:
        yield fresh


def _fewest_cases(program: Program, failing: Run) -> Run:
    """One case if any fails alone; else a sequence from which no part can be left out."""
    if failing.fault == WRONG_ANSWER:
        places = program.wrong_places(failing)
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
            if run.fault == failing.fault:
                failing = run
            else:
                at += size
        size = min(size // 2, len(failing.cases) - 1)
    return failing
