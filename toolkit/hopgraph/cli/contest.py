"""The `judge`, `cases` and `stress` commands."""

import re
import sys
from collections.abc import Iterator
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource as Source

from hopgraph import InputError, sources
from hopgraph.cli import options, output, targets
from hopgraph.cli.inputs import cases_in, name_of
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.contest.answers import answer_text
from hopgraph.contest.case import Case
from hopgraph.contest.judge import judge as answers_for, measured
from hopgraph.contest.problem import ANSWERS, CASES, LAYOUTS, SECONDS_PER_CASE, Problem
from hopgraph.search.solver import MAX_STATES
from hopgraph.space.path import NOTATIONS
from hopgraph.space.puzzle import Limit
from hopgraph.space.space import CONTEST_MOVES, State
from hopgraph.wording import plural
from hopgraph.writing import write_text

_MOST_CASES = 1_000_000  # all are held in memory, to keep them distinct and to shuffle them
_LONGEST_TIMEOUT = 86_400

_test_data = options.stack(
    options.number("--count", "wanted", least=1, default=200, help="How many cases."),
    options.number("--random-seed", default=0, help="Same seed, same cases."),
)


def _problem_flags(command: options.Command) -> options.Command:
    """Add the flags that state the problem, and pass on `problem`, `layout` and `flags`."""

    @wraps(command)
    def with_problem(
        case: str | None,
        answer: str,
        notation: str | None,
        max_moves: Limit,
        max_states: int | None,
        flags: RuleFlags,
        **others: Any,
    ) -> None:
        puzzle = flags.puzzle_for()
        if case == "start" and not puzzle.goal:
            raise InputError("--case start needs a --puzzle that has a goal")
        if notation and answer != "path":
            raise InputError("--notation goes with --answer path")
        if notation:
            puzzle.rules.require_notation(notation)
        is_classic = flags.puzzle == "solitaire" or puzzle.rules == sources.classic()
        goal = puzzle.goal if case == "start" or not (case or is_classic) else None
        limit = puzzle.contest_limit(max_moves)
        problem = Problem(puzzle, goal, limit, answer, notation, max_states)
        command(problem=problem, flags=flags, **others)

    return options.stack(
        click.option(
            "--case",
            type=click.Choice(CASES),
            help="A start and a goal, or a start for the puzzle's goal.  "
            "[default: start, but pair for Solitaire or without a goal]",
        ),
        click.option(
            "--answer",
            type=click.Choice(ANSWERS),
            default="verdict",
            show_default=True,
            help="YES or NO; the fewest moves or -1; a shortest list of moves or -1.",
        ),
        click.option("--notation", type=click.Choice(NOTATIONS), help="How a path is written."),
        click.option(
            "--format",
            "layout",
            type=click.Choice(LAYOUTS),
            default="eof",
            show_default=True,
            help="As on HDU and ZOJ, after a count as on SPOJ, or one a file as on POJ.",
        ),
        options.max_moves(f"{CONTEST_MOVES} for Solitaire"),
        rule_flags,
        options.max_states(MAX_STATES),
    )(with_problem)


def _read(file: Path, problem: Problem, layout: str) -> Iterator[list[State]]:
    return cases_in(file, problem.puzzle, has_pairs=problem.has_pairs, is_counted=layout == "count")


@click.command()
@click.argument("file", type=options.FILE, default="-")
@_problem_flags
def judge(file: Path, problem: Problem, layout: str, flags: RuleFlags) -> None:
    """Answer contest input, a line for each case.

    Cases are read from FILE or standard input, until it ends.

    \b
    Examples:
      echo 4 4 4 5 5 4 6 5  2 4 3 3 3 6 4 6 | hopgraph judge
      echo 2 3 4 1 5 x 7 6 8 | hopgraph judge --puzzle eight-puzzle --answer moves
    """
    for lines in answers_for(problem, _read(file, problem, layout)):
        click.echo("\n".join([*lines, ""]), nl=False)


def _distances(context: click.Context, option: click.Parameter, value: str | None) -> range | None:
    if value is None:
        return None
    span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", value.strip())
    if not span or int(span[1]) > int(span[2] or span[1]):
        raise click.BadParameter(
            f"{value!r} is neither a number, such as 8, nor a range, such as 7-9"
        )
    return range(int(span[1]), int(span[2] or span[1]) + 1)


def _note_gaps(mix: list[Case], problem: Problem, gave_up: bool) -> None:
    """Say what a mix cannot catch."""
    if gave_up and problem.limit is None:
        farthest = plural(max(case.moves or 0 for case in mix), "move")
        output.note(f"the mix ends at {farthest}; raise --max-states to look for harder cases")
    verdicts = {case.is_within(problem.limit) for case in mix}
    if verdicts == {False}:
        output.note("no case has a path, so a program that always says so would pass")
    elif verdicts == {True} and problem.answer == "verdict":
        advice = "; raise --max-states to look further for a NO" if gave_up else ""
        output.note(f"every verdict is YES, so a program that always says YES would pass{advice}")


def _is_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != Source.DEFAULT


def _check_count(wanted: int) -> None:
    if wanted > _MOST_CASES:
        raise InputError(f"--count can be at most {_MOST_CASES:,}, not {wanted:,}")


@click.command()
@click.option("--moves", metavar="N|N-M", callback=_distances, help="Only cases this far apart.")
@click.option(
    "--out",
    type=options.FILE,
    metavar="PATH",
    help="Write the cases to this file, or for --format single to this folder.",
)
@click.option("--answers", type=options.FILE, metavar="FILE", help="Write the answers here.")
@_test_data
@_problem_flags
def cases(
    moves: range | None,
    out: Path | None,
    answers: Path | None,
    wanted: int,
    layout: str,
    random_seed: int,
    problem: Problem,
    flags: RuleFlags,
) -> None:
    """Write test cases, by exact distance.

    Without --moves you get a problem setter's mix: every distance, the farthest states, and cases
    with no answer. For Solitaire it also has corners, edges, clusters, the extremes of a search,
    and cases that catch the usual misreadings of the rules.

    \b
    Examples:
      hopgraph cases --count 20 --moves 7-9 --answers cases.out > cases.in
      hopgraph cases --count 20 --format single --out poj
      hopgraph cases --puzzle eight-puzzle --answer moves --answers cases.out
    """
    if layout == "single" and wanted > 1 and out is None:
        raise InputError("--format single writes one case a file; give --out FOLDER, or --count 1")
    _check_count(wanted)
    if out and layout == "single":
        targets.check_folder(out, wanted)
        out.mkdir(parents=True, exist_ok=True)  # now, since --answers may go into it
    else:
        targets.check_file("--out", out, flags.board, flags.puzzle)
    targets.check_file("--answers", answers, flags.board, flags.puzzle, out)
    from hopgraph.contest.setter import finder_for

    finder = finder_for(problem, random_seed)
    with output.progress() as progress:
        progress("Finding cases", 0, None)
        found = finder.at_distances(moves, wanted) if moves else finder.mix(wanted)
    if len(found) < wanted and (_is_given("wanted") or not found):
        raise finder.short_mix(len(found), wanted)
    text = problem.input_text(found, layout)  # before any output, as a state may have no line
    if len(found) < wanted:
        output.note(f"the mix has only {plural(len(found), 'case')} for this puzzle")
    if not moves and len(found) > 1:
        _note_gaps(found, problem, finder.gave_up)
    if out and layout == "single":
        targets.check_folder(out, len(found))
    if answers:
        write_text(answers, answer_text(problem, found))
    if out is None:
        click.echo(text, nl=False)
    elif layout != "single":
        write_text(out, text)
    else:
        for stem, case in zip(targets.numbered(out, len(found)), found, strict=True):
            write_text(stem.with_suffix(".in"), problem.input_text([case], layout))
            write_text(stem.with_suffix(".out"), answer_text(problem, [case]))


@click.command()
@click.argument("command", metavar="-- PROGRAM [ARGS]...", nargs=-1, required=True)
@click.option(
    "--input",
    "file",
    type=options.FILE,
    metavar="PATH",
    help="Use the cases in this file, or in this folder's .in files.",
)
@click.option(
    "--timeout",
    type=float,
    default=SECONDS_PER_CASE,
    metavar="SECONDS",
    help="The time allowed for each case.",
    show_default=True,
)
@click.option(
    "--save",
    type=options.FILE,
    metavar="FILE",
    help="Write the failing input here.  [default: a new failing-N.in]",
)
@_test_data
@_problem_flags
@options.formats()
def stress(
    command: tuple[str, ...],
    file: Path | None,
    timeout: float,
    save: Path | None,
    wanted: int,
    layout: str,
    random_seed: int,
    problem: Problem,
    flags: RuleFlags,
    form: str,
) -> None:
    """Find the smallest case that breaks a solution.

    Runs PROGRAM, without a shell, on the mix that `cases` writes. Exits with 1 if it fails.

    \b
    Examples:
      hopgraph stress -- ./solution
      hopgraph stress --format single --timeout 1 -- python3 solution.py
      hopgraph stress --puzzle eight-puzzle --answer moves -- ./solution
    """
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"--timeout must be above 0 and at most a day's seconds, not {timeout:g}")
    if file and _is_given("wanted"):
        raise InputError("--input and --count exclude each other")
    _check_count(wanted)
    files = [file] if file else []
    if file and file.is_dir():
        files = sorted(file.glob("*.in"))
        layout = layout if _is_given("layout") else "single"
    targets.check_file("--save", save, *files, flags.board, flags.puzzle, *command)
    ends = [end for each in files for batch in _read(each, problem, layout) for end in batch]
    if file and not ends:
        raise InputError(f"{name_of(file)} holds no cases")
    from hopgraph.cli import stress_report
    from hopgraph.contest import stress
    from hopgraph.contest.program import Program
    from hopgraph.contest.setter import finder_for

    finder, program = finder_for(problem, random_seed), Program(command, problem, layout, timeout)
    with output.progress() as progress:
        progress("Finding cases", 0, None)
        if not (tests := measured(problem, ends) if file else finder.mix(wanted)):
            raise finder.short_mix(0, wanted)
        report = stress.stress(program, finder, tests, progress)
    if not (file or report.failure):
        _note_gaps(tests, problem, finder.gave_up)
    stress_report.show(report, program, flags, save, form)
    if report.failure:
        sys.exit(1)
