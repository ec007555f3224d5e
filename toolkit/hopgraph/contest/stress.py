"""Testing a program against the exact answers, and gathering clues about its fault."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hopgraph.contest.case import BEYOND_LIMIT, Case
from hopgraph.contest.finder import Finder
from hopgraph.contest.misreadings import Misreading, misreadings
from hopgraph.contest.program import CRASH, WRONG_ANSWER, Program, Run
from hopgraph.contest.shrink import shortest_path, shrink
from hopgraph.model.board import Cells
from hopgraph.progress import Progress
from hopgraph.search.expansion import ids_of
from hopgraph.space.path import Path

_FIRST_FEW = 8
_SHUFFLES = 8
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
    seconds_per_case: float | None  # None unless every case of a run got a verdict
    failure: Failure | None


def measured(finder: Finder, ends: Sequence[Cells], limit: int | None) -> list[Case]:
    """Cases with their distances, from positions in the order start, goal, start, goal..."""
    ids = ids_of(finder.model, ends)
    farthest = None if limit is None else limit + BEYOND_LIMIT
    moves = finder.measure(ids[::2], ids[1::2], farthest).tolist()
    return [
        Case(start, goal, distance if distance >= 0 else None)
        for start, goal, distance in zip(ends[::2], ends[1::2], moves, strict=True)
    ]


def stress(program: Program, finder: Finder, cases: list[Case], progress: Progress) -> Report:
    progress("Running the program", 0, None)
    run = _first_run(program, cases)
    by_distance = _by_distance(program, run) if run.is_answered else {}
    pace = run.seconds / len(run.cases) if run.is_answered else None
    if run.fault is None:
        return Report(cases, by_distance, pace, None)

    progress("Looking for a smaller case", 0, None)
    smallest = shrink(program, finder, run)
    path = shortest_path(program.rules, smallest.cases[-1], finder.max_states)
    progress("Looking for the cause", 0, None)
    repeats = program.run(smallest.cases).fault == smallest.fault
    passes_as = _other_layout(program, smallest, cases) if repeats else None
    order = None
    if repeats and len(smallest.cases) == 1 and smallest.fault in (WRONG_ANSWER, CRASH):
        order = _depends_on_order(program, finder, smallest, path)
    answers = _answers(program, run) if run.is_answered else []
    explanations = [
        reading.name
        for reading in misreadings(program.rules, program.limit)
        if answers and all(_gives(reading, program.limit, *answer) for answer in answers)
    ]
    failure = Failure(smallest, path, repeats, passes_as, order, explanations, len(answers))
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


def _by_distance(program: Program, run: Run) -> dict[int | None, tuple[int, int]]:
    tally: dict[int | None, tuple[int, int]] = {}
    for case, line in zip(run.cases, run.lines, strict=True):
        right, wrong = tally.get(case.moves, (0, 0))
        is_right = line == program.expected(case)
        tally[case.moves] = right + is_right, wrong + (not is_right)
    return dict(sorted(tally.items(), key=lambda item: (item[0] is None, item[0])))


def _other_layout(program: Program, failing: Run, cases: list[Case]) -> str | None:
    """The input format on which the program passes, if its only fault is to expect another."""
    if failing.is_answered:
        return None
    layout = "eof" if program.layout == "count" else "count"
    other = Program(program.command, program.rules, program.limit, layout, program.seconds_per_case)
    trials = failing.cases, cases[:_FIRST_FEW]
    return layout if all(other.run(trial).fault is None for trial in trials) else None


def _depends_on_order(program: Program, finder: Finder, failing: Run, path: Path) -> bool:
    """Try the pieces sorted, shuffled, and with each goal cell written in its own piece's place."""
    (case,) = failing.cases
    orders = [(tuple(sorted(case.start)), tuple(sorted(case.goal)))]
    for _ in range(_SHUFFLES):
        start, goal = finder.random.permuted([case.start, case.goal], axis=1).tolist()
        orders.append((tuple(start), tuple(goal)))
    if path:
        pieces, cell_at = list(case.start), program.rules.board.cells
        for move in path.moves:
            pieces[pieces.index(cell_at[move.route[0]])] = cell_at[move.route[-1]]
        orders.append((case.start, tuple(pieces)))
    return any(
        program.run([replace(case, start=start, goal=goal)]).fault != failing.fault
        for start, goal in orders
    )


def _answers(program: Program, run: Run) -> list[tuple[Case, bool]]:
    """The program's verdicts, the wrong ones first: they rule out most misreadings at once."""
    wrong = program.wrong_places(run)
    places = list(dict.fromkeys([*wrong[: _MOST_TO_EXPLAIN // 2], *range(len(run.cases))]))
    return [(run.cases[at], run.lines[at] == "YES") for at in places[:_MOST_TO_EXPLAIN]]


def _gives(reading: Misreading, limit: int | None, case: Case, answer: bool) -> bool:
    """Whether the misreading gives this answer. A lenient one keeps a YES; a strict one a NO."""
    truth = case.is_within(limit)
    return answer == (truth if truth == reading.lenient else reading.says_yes(case))
