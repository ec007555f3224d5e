"""judge, cases and stress."""

import math
import os
import re
import sys
from pathlib import Path

import click

from hopgraph import InputError
from hopgraph.cli import options, output
from hopgraph.contest.case import LAYOUTS, SECONDS_PER_CASE, answer_text, input_text, verdict
from hopgraph.contest.judge import judge as verdicts_for
from hopgraph.graph.reports import CONTEST_MOVES
from hopgraph.search.solver import MAX_STATES

_MOST_CASES = 1_000_000  # all are held in memory, to keep them distinct and to shuffle them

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
    options.number("--random-seed", default=0, help="The same seed gives the same cases."),
    options.number("--max-moves", "limit", default=CONTEST_MOVES, help="The most moves for a YES."),
    options.rules,
    options.max_states(MAX_STATES),
)


@click.command()
@click.argument("file", type=options.FILE, default="-")
@options.max_moves(CONTEST_MOVES)
@options.rules
@options.max_states(MAX_STATES)
def judge(file: Path, max_moves: int | None, flags: options.RuleFlags, max_states: int) -> None:
    """Answer contest input with YES or NO lines.

    Each case is a start and a goal. Cases are read from FILE or standard input, until it ends.

    \b
    Example:
      echo 4 4 4 5 5 4 6 5  2 4 3 3 3 6 4 6 | hopgraph judge
    """
    rules = flags.resolve()
    batches = options.positions_in(file, rules, per_case=2)
    for verdicts in verdicts_for(batches, rules, max_moves, max_states):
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


def _check_count(wanted: int) -> None:
    if wanted > _MOST_CASES:
        raise InputError(f"--count can be at most {_MOST_CASES:,}, not {wanted:,}")


def _check_target(flag: str, target: Path | None, *in_use: Path | str | None) -> None:
    """Refuse to write over a file that this command needs for something else."""
    if target is None:
        return
    if str(target) == "-":
        raise InputError(f"{flag} takes the name of a file, not '-'")
    for other in filter(None, in_use):
        try:
            same = os.path.samefile(target, "/dev/stdin" if str(other) == "-" else other)
        except OSError:
            same = isinstance(other, Path) and os.path.realpath(target) == os.path.realpath(other)
        if same:
            raise InputError(f"{flag} would overwrite {target}, which is in use; name another file")


@click.command()
@click.option("--moves", metavar="N|N-M", callback=_distances, help="Only cases this far apart.")
@click.option(
    "--out", type=options.FILE, metavar="PATH", help="A file; for --format single, a folder."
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
    limit: int,
    flags: options.RuleFlags,
    max_states: int,
) -> None:
    """Write test cases, by exact distance.

    Without --moves you get a problem setter's mix: every distance, most at the limit and just
    beyond, corners, edges, clusters, and cases that catch the usual misreadings of the rules.

    \b
    Examples:
      hopgraph cases --count 20 --moves 7-9 --answers cases.out > cases.in
      hopgraph cases --count 20 --format single --out poj
    """
    rules = flags.resolve()
    if layout == "single" and wanted > 1 and out is None:
        raise InputError("--format single writes one case a file; give --out FOLDER, or --count 1")
    _check_count(wanted)
    _check_target("--out", out, flags.board)
    _check_target("--answers", answers, flags.board, out)
    from hopgraph.contest import generate
    from hopgraph.contest.finder import Finder

    finder = Finder(rules, random_seed, max_states)
    with output.progress() as progress:
        progress("Finding cases", 0, None)
        found = (
            generate.at_distances(finder, moves, wanted)
            if moves
            else generate.full_mix(finder, limit, wanted)
        )
    if answers:
        answers.write_text(answer_text(found, limit))
    if out is None:
        click.echo(input_text(found, rules, layout), nl=False)
    elif layout != "single":
        out.write_text(input_text(found, rules, layout))
    else:
        out.mkdir(parents=True, exist_ok=True)
        for number, case in enumerate(found, 1):
            stem = out / str(number).zfill(len(str(wanted)))
            stem.with_suffix(".in").write_text(input_text([case], rules, layout))
            stem.with_suffix(".out").write_text(answer_text([case], limit))


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", metavar="-- PROGRAM [ARGS]...", nargs=-1, required=True)
@click.option(
    "--input", "file", type=options.FILE, metavar="FILE", help="Use these cases, not the mix."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=SECONDS_PER_CASE,
    metavar="SECONDS",
    help="The time allowed for each case.",
    show_default=True,
)
@click.option(
    "--save",
    type=options.FILE,
    metavar="FILE",
    help="For the failing input.  [default: a new failing-N.in]",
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
    limit: int,
    flags: options.RuleFlags,
    max_states: int,
    form: str,
) -> None:
    """Find the smallest case that breaks a solution.

    Runs PROGRAM, without a shell, on the mix that `cases` writes. Exits with 1 if it fails.

    \b
    Example:
      hopgraph stress --count 30 -- hopgraph judge
    """
    rules = flags.resolve()
    if math.isnan(timeout):
        raise InputError("--timeout must be a number of seconds, not nan")
    _check_count(wanted)
    _check_target("--save", save, file, flags.board, *command)
    ends = (
        [end for batch in options.positions_in(file, rules, per_case=2) for end in batch]
        if file
        else []
    )
    if file and not ends:
        raise InputError(f"{file} holds no cases")
    from hopgraph.cli import stress_report
    from hopgraph.contest import generate, stress
    from hopgraph.contest.finder import Finder
    from hopgraph.contest.program import Program

    finder = Finder(rules, random_seed, max_states)
    program = Program(command, rules, limit, layout, timeout)
    with output.progress() as progress:
        progress("Finding cases", 0, None)
        tests = (
            stress.measured(finder, ends, limit) if file else generate.mix(finder, limit, wanted)
        )
        report = stress.stress(program, finder, tests, progress)
    stress_report.show(report, program, flags, save, form)
    if report.failure:
        sys.exit(1)
