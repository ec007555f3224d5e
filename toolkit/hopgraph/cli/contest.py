"""The `judge`, `cases` and `stress` commands."""

import re
import sys
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource as Source

from hopgraph import InputError, Rules
from hopgraph.cli import options, output, targets
from hopgraph.cli.inputs import cases_in, name_of
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.contest.case import LAYOUTS, SECONDS_PER_CASE, Case, answer_text, input_text, verdict
from hopgraph.contest.judge import judge as verdicts_for
from hopgraph.search.solver import MAX_STATES
from hopgraph.space.puzzle import Limit, Puzzle
from hopgraph.space.space import CONTEST_MOVES
from hopgraph.writing import write_text

_MOST_CASES = 1_000_000  # all are held in memory, to keep them distinct and to shuffle them
_LONGEST_TIMEOUT = 86_400

_max_moves = options.max_moves(f"{CONTEST_MOVES} for Solitaire")
_test_data = options.stack(
    options.number("--count", "wanted", least=1, default=200, help="How many cases."),
    click.option(
        "--format",
        "layout",
        type=click.Choice(LAYOUTS),
        default="eof",
        show_default=True,
        help="As on HDU and ZOJ, after a count as on SPOJ, or one a file as on POJ.",
    ),
    options.number("--random-seed", default=0, help="Same seed, same cases."),
    _max_moves,
    partial(rule_flags, for_contests=True),
    options.max_states(MAX_STATES, fixed=True),
)


@click.command()
@click.argument("file", type=options.FILE, default="-")
@_max_moves
@rule_flags
@options.max_states(MAX_STATES, fixed=True)
def judge(file: Path, max_moves: Limit, flags: RuleFlags, max_states: int) -> None:
    """Answer contest input with YES or NO lines.

    Each case is a start and a goal. Cases are read from FILE or standard input, until it ends.

    \b
    Example:
      echo 4 4 4 5 5 4 6 5  2 4 3 3 3 6 4 6 | hopgraph judge
    """
    puzzle = flags.puzzle_for()
    rules, max_moves = _on_a_board(puzzle), puzzle.contest_limit(max_moves)
    batches = cases_in(file, rules)
    for verdicts in verdicts_for(batches, rules.model, max_moves, max_states):
        click.echo("".join(verdict(each) + "\n" for each in verdicts), nl=False)


def _distances(context: click.Context, option: click.Parameter, value: str | None) -> range | None:
    if value is None:
        return None
    span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", value.strip())
    if not span or int(span[1]) > int(span[2] or span[1]):
        raise click.BadParameter(
            f"{value!r} is neither a number, such as 8, nor a range, such as 7-9"
        )
    return range(int(span[1]), int(span[2] or span[1]) + 1)


def _note_if_all_yes(mix: list[Case], max_moves: int | None, gave_up: bool) -> None:
    if all(case.is_within(max_moves) for case in mix):
        advice = "; raise --max-states to look further for a NO" if gave_up else ""
        output.note(f"every verdict is YES, so a program that always says YES would pass{advice}")


def _contest_rules(flags: RuleFlags, max_moves: Limit) -> tuple[Rules, int | None]:
    puzzle = flags.puzzle_for()
    if puzzle.rules.contest_limit is None:
        raise InputError(
            "cases and stress are only for identical pieces that step and jump in 4, 6 or 8 "
            f"directions, not for {puzzle.rules}; `judge` takes any rules"
        )
    return _on_a_board(puzzle), puzzle.contest_limit(max_moves)


def _on_a_board(puzzle: Puzzle) -> Rules:
    puzzle.rules.require_model("a contest")
    assert isinstance(puzzle.rules, Rules)
    return puzzle.rules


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
@click.option("--answers", type=options.FILE, metavar="FILE", help="Write the verdicts here.")
@_test_data
def cases(
    moves: range | None,
    out: Path | None,
    answers: Path | None,
    wanted: int,
    layout: str,
    random_seed: int,
    max_moves: int | None,
    flags: RuleFlags,
    max_states: int,
) -> None:
    """Write test cases, by exact distance.

    Without --moves you get a problem setter's mix: every distance, most at the limit and just
    beyond, corners, edges, clusters, disconnected pairs, the extremes of a search, and cases that
    catch the usual misreadings of the rules.

    \b
    Examples:
      hopgraph cases --count 20 --moves 7-9 --answers cases.out > cases.in
      hopgraph cases --count 20 --format single --out poj
    """
    rules, max_moves = _contest_rules(flags, max_moves)
    if layout == "single" and wanted > 1 and out is None:
        raise InputError("--format single writes one case a file; give --out FOLDER, or --count 1")
    _check_count(wanted)
    if out and layout == "single":
        targets.check_folder(out, wanted)
        out.mkdir(parents=True, exist_ok=True)  # now, since --answers may go into it
    else:
        targets.check_file("--out", out, flags.board, flags.puzzle)
    targets.check_file("--answers", answers, flags.board, flags.puzzle, out)
    from hopgraph.contest import generate
    from hopgraph.contest.finder import Finder

    finder = Finder(rules, random_seed, max_states)
    with output.progress() as progress:
        progress("Finding cases", 0, None)
        found = (
            generate.at_distances(finder, moves, wanted)
            if moves
            else generate.full_mix(finder, max_moves, wanted)
        )
    if not moves and wanted > 1:
        _note_if_all_yes(found, max_moves, finder.gave_up)
    if answers:
        write_text(answers, answer_text(found, max_moves))
    if out is None:
        click.echo(input_text(found, rules, layout), nl=False)
    elif layout != "single":
        write_text(out, input_text(found, rules, layout))
    else:
        for stem, case in zip(targets.numbered(out, wanted), found, strict=True):
            write_text(stem.with_suffix(".in"), input_text([case], rules, layout))
            write_text(stem.with_suffix(".out"), answer_text([case], max_moves))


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
@options.formats()
def stress(
    command: tuple[str, ...],
    file: Path | None,
    timeout: float,
    save: Path | None,
    wanted: int,
    layout: str,
    random_seed: int,
    max_moves: int | None,
    flags: RuleFlags,
    max_states: int,
    form: str,
) -> None:
    """Find the smallest case that breaks a solution.

    Runs PROGRAM, without a shell, on the mix that `cases` writes. Exits with 1 if it fails.

    \b
    Examples:
      hopgraph stress -- ./solution
      hopgraph stress --format single --timeout 1 -- python3 solution.py
    """
    rules, max_moves = _contest_rules(flags, max_moves)
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"--timeout must be above 0 and at most a day's seconds, not {timeout:g}")
    source_of = click.get_current_context().get_parameter_source
    if file and source_of("wanted") != Source.DEFAULT:
        raise InputError("--input and --count exclude each other")
    _check_count(wanted)
    files = [file] if file else []
    if file and file.is_dir():
        files = sorted(file.glob("*.in"))
        layout = "single" if source_of("layout") == Source.DEFAULT else layout
    targets.check_file("--save", save, *files, flags.board, flags.puzzle, *command)
    ends = [end for each in files for batch in cases_in(each, rules) for end in batch]
    if file and not ends:
        raise InputError(f"{name_of(file)} holds no cases")
    from hopgraph.cli import stress_report
    from hopgraph.contest import generate, stress
    from hopgraph.contest.finder import Finder
    from hopgraph.contest.program import Program

    finder = Finder(rules, random_seed, max_states)
    program = Program(command, rules, max_moves, layout, timeout)
    with output.progress() as progress:
        progress("Finding cases", 0, None)
        tests = (
            stress.measured(finder, ends, max_moves)
            if file
            else generate.mix(finder, max_moves, wanted)
        )
        report = stress.stress(program, finder, tests, progress)
    if not (file or report.failure):
        _note_if_all_yes(tests, max_moves, finder.gave_up)
    stress_report.show(report, program, flags, save, form)
    if report.failure:
        sys.exit(1)
