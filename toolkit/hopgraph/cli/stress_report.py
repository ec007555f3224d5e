"""What `stress` tells the user, and the file that it leaves them."""

import os
from collections import Counter
from itertools import count as counting
from pathlib import Path
from typing import Any

import click

from hopgraph.cli import output
from hopgraph.cli.boards import print_path
from hopgraph.cli.output import printable, say
from hopgraph.cli.rule_flags import RuleFlags
from hopgraph.cli.tables import print_rows
from hopgraph.contest.answers import expected
from hopgraph.contest.case import DISCONNECTED
from hopgraph.contest.problem import SECONDS_PER_CASE, Problem
from hopgraph.contest.program import TOO_FEW_LINES, Program
from hopgraph.contest.stress import Failure, Report
from hopgraph.errors import HopgraphError
from hopgraph.model.board import ROW_END
from hopgraph.wording import command_line, plural
from hopgraph.writing import write_text

_LINES_SHOWN = 10


def show(report: Report, program: Program, flags: RuleFlags, save: Path | None, form: str) -> None:
    covered = Counter(case.purpose for case in report.cases if case.purpose)
    facts = _facts(report.failure, program, flags, save) if report.failure else None
    if form == "json":
        by_distance = [
            {"moves": moves, "right": right, "wrong": wrong}
            for moves, (right, wrong) in report.by_distance.items()
        ]
        purposes = [{"purpose": name, "cases": cases} for name, cases in sorted(covered.items())]
        totals = {"ok": not facts, "cases": len(report.cases), "covered": purposes}
        figures = {"by_distance": by_distance, "seconds_per_case": report.seconds_per_case}
        output.print_json({**totals, **figures, "failure": facts})
    elif report.failure and facts:
        _print_failure(report, report.failure, facts, program.problem)
    else:
        total = len(report.cases)
        right = "the answer is right" if total == 1 else f"all {total:,} answers are right"
        say(f"OK: {right}.", bold=True, fg="green")
        _print_figures(report, program.problem)
        if covered:
            say()
            print_rows(["also covered", "cases"], sorted(covered.items()), "text")


def _facts(
    failure: Failure, program: Program, flags: RuleFlags, save: Path | None
) -> dict[str, Any]:
    run = failure.smallest
    text = program.problem.input_text(run.cases, program.layout)
    file = _save(text, save)
    return {
        "kind": run.fault,
        "detail": run.detail,
        "moves": len(failure.path) - 1 if failure.path else run.cases[-1].moves,
        "input": text,
        "file": file and str(file),
        "expected": [expected(program.problem, case) for case in run.cases],
        "actual": [line[:200] for line in run.lines[: len(run.cases) + _LINES_SHOWN]],
        "stderr": run.stderr,
        "path": [str(position) for position in failure.path],
        "repeats": failure.repeats,
        "depends_on_order": failure.depends_on_order,
        "explained_by": failure.explanations,
        "rerun": _rerun(program, flags, file),
    }


def _rerun(program: Program, flags: RuleFlags, file: Path | None) -> str:
    """The command that runs the program on the saved input, on one line for pasting."""
    problem, settings = program.problem, flags.given() | {"input": file or "-"}
    if flags.board and "\n" in flags.board:
        settings["board"] = ROW_END.join(problem.space.require_model("--board").board.marks)
    if problem.puzzle.goal:
        settings["case"] = "pair" if problem.has_pairs else "start"
    if problem.answer != "verdict":
        settings["answer"] = problem.answer
    if problem.notation:
        settings["notation"] = problem.notation
    if program.layout != "eof":
        settings["format"] = program.layout
    if problem.limit != problem.puzzle.contest_limit():
        settings["max-moves"] = "none" if problem.limit is None else problem.limit
    if problem.max_states:
        settings["max-states"] = problem.max_states
    if program.seconds_per_case != SECONDS_PER_CASE:
        settings["timeout"] = program.seconds_per_case
    words = ["hopgraph", "stress"]
    for name, value in settings.items():
        words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return command_line([*words, "--", *program.command])


def _save(text: str, chosen: Path | None) -> Path | None:
    """Save the input in the `chosen` file, or else a new one. A failure only gives a note."""
    names = (Path(f"failing-{number}.in") for number in counting(1))
    file = chosen or next(name for name in names if not os.path.lexists(name) or _holds(name, text))
    try:
        if not _holds(file, text):
            write_text(file, text)
    except (OSError, HopgraphError) as error:
        output.note(f"could not save the input: {error}")
        return None
    return file


def _holds(path: Path, text: str) -> bool:
    data = text.encode()
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _print_failure(
    report: Report, failure: Failure, facts: dict[str, Any], problem: Problem
) -> None:
    cases = len(failure.smallest.cases)
    detail = f" ({facts['detail']})" if facts["detail"] else ""
    say(f"FAILED: {facts['kind']}{detail}", bold=True, fg="red")
    if facts["moves"] is not None:
        apart = f"{plural(facts['moves'], 'move')} {problem.apart}"
    elif failure.smallest.cases[-1].purpose == DISCONNECTED or problem.limit is None:
        apart = "disconnected" if problem.has_pairs else "cut off from the goal"
    else:
        apart = "beyond the limit"
    if cases == 1:
        say(f"The smallest failing case found is {apart}.")
    else:
        say(f"The shortest failing sequence found has {cases} cases; the last is {apart}.")
    say()
    _print_lines("input", facts["input"].splitlines())
    _print_lines("expected", facts["expected"])
    _print_lines("actual", facts["actual"], from_top=len(failure.smallest.lines) > cases)
    _print_lines("stderr", facts["stderr"].splitlines())
    if failure.path:
        print_path(failure.path, problem.goal)
    _print_figures(report, problem)
    say()
    for clue in _clues(failure):
        say(clue)
    if facts["file"]:
        click.echo(printable(f"The input is saved in {facts['file']}. To run it again:"))
        click.echo("  " + printable(facts["rerun"]))


def _print_lines(label: str, lines: list[str], from_top: bool = False) -> None:
    if len(lines) > _LINES_SHOWN:
        lines = [*lines[:_LINES_SHOWN], "..."] if from_top else ["...", *lines[-_LINES_SHOWN:]]
    for line in lines or ["(nothing)"]:
        click.echo(click.style(f"{label:10}", bold=True) + printable(line or "(a blank line)"))
        label = ""


def _clues(failure: Failure) -> list[str]:
    clues = []
    if not failure.repeats:
        clues.append("It did not fail that way again: look for randomness or uninitialised memory.")
    elif failure.passes_as:
        clues.append(f"It passes on another input format: try --format {failure.passes_as}.")
    elif failure.smallest.fault == TOO_FEW_LINES and len(failure.smallest.lines) == 1:
        clues.append("It answers one case only. If it is meant to, as on POJ, try --format single.")
    elif len(failure.smallest.cases) > 1:
        clues.append("The case fails only after another: look for state left over between cases.")
    if failure.depends_on_order is not None:
        clues.append(
            "The answer depends on the order in which the pieces are written."
            if failure.depends_on_order
            else "The answer was the same for every order of the pieces that was tried."
        )
    if failure.explanations:
        names = ", or ".join(failure.explanations)
        answers = "the answer" if failure.explained == 1 else f"all {failure.explained} answers"
        clues.append(f"A misreading explains {answers} examined: {names}.")
    elif failure.explained:
        clues.append("None of the usual misreadings explains all the answers.")
    return clues


def _print_figures(report: Report, problem: Problem) -> None:
    beyond = "none" if problem.limit is None else "more"
    if report.by_distance:
        say()
        rows = [
            (beyond if moves is None else moves, *tally)
            for moves, tally in report.by_distance.items()
        ]
        print_rows(["moves", "right", "wrong"], rows, "text")
    if report.seconds_per_case is not None:
        say()
        say(f"It took {1000 * report.seconds_per_case:,.2f} ms a case, start-up included.")
