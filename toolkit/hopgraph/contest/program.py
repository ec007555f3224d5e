"""A solution under test: giving it cases, and naming what is wrong with its response."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hopgraph.contest import process
from hopgraph.contest.case import Case, input_text, verdict
from hopgraph.grid.rules import Rules
from hopgraph.wording import plural, quoted

WRONG_ANSWER, TIME_OUT, CRASH, TOO_FEW_LINES = "wrong answer", "time-out", "crash", "too few lines"
_SLACK = 5  # investigate a run that is over this many times slower than usual
_WINDOWS_CRASHES = {
    0xC0000005: "access violation",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL was not found",
}


@dataclass(frozen=True)
class Run:
    """One response. `fault` names the kind of failure, and is None if there is none."""

    cases: Sequence[Case]
    lines: list[str]
    stderr: str
    seconds: float
    fault: str | None = None
    detail: str = ""

    @property
    def is_answered(self) -> bool:
        """Whether there is a YES or NO for each case, right or wrong."""
        return self.fault in (None, WRONG_ANSWER)


class Program:
    def __init__(
        self,
        command: Sequence[str],
        rules: Rules,
        limit: int | None,
        layout: str,
        seconds_per_case: float,
    ) -> None:
        self.command, self.rules, self.limit, self.layout = command, rules, limit, layout
        self.seconds_per_case = seconds_per_case
        self.pace = 0.0  # seconds a case, in its latest run that ended by itself

    def run(self, cases: Sequence[Case]) -> Run:
        """Run the cases. If a failure is traced to one of them, the Run holds only that case."""
        if len(cases) == 1:
            return self._run_together(cases, self.seconds_per_case)
        if self.layout == "single":
            return self._run_apart(cases)
        # The time allowed is per case, but waiting out all of it for one that hangs could take an
        # hour. So a run that is far slower than usual is stopped, and its cases are tried alone.
        allowed = self.seconds_per_case * len(cases)
        expected = self.seconds_per_case + _SLACK * self.pace * len(cases)
        run = self._run_together(cases, min(allowed, expected))
        if run.fault == TIME_OUT and expected < allowed:
            apart = self._run_apart(cases)
            return self._run_ever_more(cases) if apart.is_answered else apart
        return run

    def wrong_places(self, run: Run) -> list[int]:
        answers = zip(run.cases, run.lines, strict=True)
        return [at for at, (case, line) in enumerate(answers) if line != self.expected(case)]

    def expected(self, case: Case) -> str:
        return verdict(case.is_within(self.limit))

    def _run_apart(self, cases: Sequence[Case]) -> Run:
        lines, seconds = [], 0.0
        for case in cases:
            run = self.run([case])
            if not run.is_answered:
                return run
            lines += run.lines
            seconds += run.seconds
        return self._marked(Run(cases, lines, "", seconds))

    def _run_ever_more(self, cases: Sequence[Case]) -> Run:
        """Run the first 2, 4, 8... cases, each time with the full time allowed.

        That finds a hang which needs earlier cases, without waiting out the time for all of them.
        """
        size = 2
        while True:
            first = cases[:size]
            run = self._run_together(first, self.seconds_per_case * len(first))
            if size >= len(cases) or not run.is_answered:
                return run
            size *= 2

    def _run_together(self, cases: Sequence[Case], seconds: float) -> Run:
        most_output = 100_000 + 1000 * len(cases)
        text = input_text(cases, self.rules, self.layout)
        ended = process.run(self.command, text, seconds, most_output)
        lines = [line.strip() for line in ended.stdout.rstrip().splitlines()]
        run = Run(cases, lines, ended.stderr, ended.seconds)
        if ended.flooded:
            return replace(
                run, fault="endless output", detail=f"stopped after {most_output:,} bytes"
            )
        if ended.timed_out:
            return replace(run, fault=TIME_OUT, detail=f"still running after {seconds:.3g} s")
        self.pace = ended.seconds / len(cases)
        if ended.status:
            return replace(run, fault=CRASH, detail=_describe(ended.status))
        if len(lines) != len(cases):
            fault = TOO_FEW_LINES if len(lines) < len(cases) else "too many lines"
            detail = f"{plural(len(lines), 'line')} for {plural(len(cases), 'case')}"
            return replace(run, fault=fault, detail=detail)
        return self._marked(run)

    def _marked(self, run: Run) -> Run:
        for line in run.lines:
            if line.upper() in ("YES", "NO") and not line.isupper():
                detail = f"{line!r} must be written {line.upper()!r}"
                return replace(run, fault="wrong letter case", detail=detail)
            if line not in ("YES", "NO"):
                return replace(
                    run, fault="not a verdict", detail=f"{quoted(line)} is neither YES nor NO"
                )
        return replace(run, fault=WRONG_ANSWER) if self.wrong_places(run) else run


def _describe(status: int) -> str:
    if status in _WINDOWS_CRASHES:
        return f"{_WINDOWS_CRASHES[status]} (exit status 0x{status:X})"
    if status > 0:
        return f"exit status {status}"
    return f"killed by signal {-status} ({signal.strsignal(-status)})"
