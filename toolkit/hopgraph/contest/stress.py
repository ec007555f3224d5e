"""Testing a program against the exact answers, and gathering clues about its fault."""

from dataclasses import dataclass

from hopgraph.contest.answers import WRONG_ANSWER
from hopgraph.contest.case import Case
from hopgraph.contest.finder import Finder
from hopgraph.contest.program import CRASH, Program, Run
from hopgraph.contest.shrink import shortest_path, shrink
from hopgraph.progress import Progress
from hopgraph.space.path import Path

_FIRST_FEW = 8
_MOST_TO_EXPLAIN = 300


@dataclass(frozen=True)
class Failure:
    smallest: Run
    path: Path  # for the last of its cases
    repeats: bool  # whether it failed the same way when run again
    passes_as: str | None  # another layout of the input, on which it does not fail
    depends_on_order: bool | None  # None if that was not tried
    explanations: list[str]  # the misreadings that give all of the program's answers
    explained: int  # how many answers they were compared with


@dataclass(frozen=True)
class Report:
    cases: list[Case]
    by_distance: dict[int | None, tuple[int, int]]  # right and wrong answers
    seconds_per_case: float | None  # None unless every case of a run got an answer
    failure: Failure | None


def stress(program: Program, finder: Finder, cases: list[Case], progress: Progress) -> Report:
    progress("Running the program", 0, None)
    run = _first_run(program, cases)
    by_distance = _by_distance(run) if run.is_answered else {}
    pace = run.seconds / len(run.cases) if run.is_answered else None
    if run.fault is None:
        return Report(cases, by_distance, pace, None)

    progress("Looking for a smaller case", 0, None)
    smallest = shrink(program, finder, run)
    path = shortest_path(program.problem, smallest.cases[-1])
    progress("Looking for the cause", 0, None)
    repeats = program.run(smallest.cases).fault == smallest.fault
    passes_as = _other_layout(program, smallest, cases) if repeats else None
    order = None
    if repeats and len(smallest.cases) == 1 and smallest.symptom in (WRONG_ANSWER, CRASH):
        others = finder.reorderings(smallest.cases[0], path)
        order = (
            any(program.run([c]).symptom != smallest.symptom for c in others) if others else None
        )
    verdicts = _verdicts(run) if run.is_answered and program.problem.answer == "verdict" else []
    names = finder.explanations(verdicts) if verdicts else None
    explained = 0 if names is None else len(verdicts)
    failure = Failure(smallest, path, repeats, passes_as, order, names or [], explained)
    return Report(cases, by_distance, pace, failure)


def _first_run(program: Program, cases: list[Case]) -> Run:
    """Short runs first: they show the program's pace, and a crash or a hang costs less to find."""
    runs = []
    for size in sorted({min(size, len(cases)) for size in (1, _FIRST_FEW, len(cases))}):
        runs.append(program.run(cases[:size]))
        if not runs[-1].is_answered:
            break
    # An erratic program may fail a short run and then pass the whole.
    return next((run for run in reversed(runs) if run.fault), runs[-1])


def _by_distance(run: Run) -> dict[int | None, tuple[int, int]]:
    tally: dict[int | None, tuple[int, int]] = {}
    places = set(run.wrong)
    for at, case in enumerate(run.cases):
        right, wrong = tally.get(case.moves, (0, 0))
        is_right = at not in places
        tally[case.moves] = right + is_right, wrong + (not is_right)
    return dict(sorted(tally.items(), key=lambda item: (item[0] is None, item[0])))


def _other_layout(program: Program, failing: Run, cases: list[Case]) -> str | None:
    """The input format on which the program passes, if its only fault is to expect another."""
    if failing.is_answered:
        return None
    layout = "eof" if program.layout == "count" else "count"
    other = Program(program.command, program.problem, layout, program.seconds_per_case)
    trials = failing.cases, cases[:_FIRST_FEW]
    return layout if all(other.run(trial).fault is None for trial in trials) else None


def _verdicts(run: Run) -> list[tuple[Case, bool]]:
    """The program's verdicts, the wrong ones first: they rule out most misreadings at once."""
    places = list(dict.fromkeys([*run.wrong[: _MOST_TO_EXPLAIN // 2], *range(len(run.cases))]))
    return [(run.cases[at], run.lines[at] == "YES") for at in places[:_MOST_TO_EXPLAIN]]
