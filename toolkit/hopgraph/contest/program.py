"""A solution under test: giving it cases, and naming what is wrong with its response."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hopgraph.contest import process
from hopgraph.contest.answers import WRONG, WRONG_ANSWER, fault_in
from hopgraph.contest.case import Case
from hopgraph.contest.problem import Problem
from hopgraph.wording import plural

TIME_OUT, CRASH, TOO_FEW_LINES, FLOOD = "time-out", "crash", "too few lines", "endless output"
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
    wrong: Sequence[int] = ()  # the places of the wrong answers; `fault` is the first one's

    @property
    def is_answered(self) -> bool:
        """Whether there is an answer for each case, right or wrong."""
        return self.symptom in (None, WRONG_ANSWER)

    @property
    def symptom(self) -> str | None:
        """The fault, with all wrong paths alike: one bug may give each kind, on different cases."""
        return WRONG_ANSWER if self.fault in WRONG else self.fault


class Program:
    def __init__(
        self, command: Sequence[str], problem: Problem, layout: str, seconds_per_case: float
    ) -> None:
        self.command, self.problem, self.layout = command, problem, layout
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
        are_paths = self.problem.answer == "path"
        if are_paths:
            most_output += 4_000_000 + 100 * sum(case.moves or 0 for case in cases)
        text = self.problem.input_text(cases, self.layout)
        ended = process.run(self.command, text, seconds, most_output)
        lines = [line.strip() for line in ended.stdout.splitlines()]
        # Blank lines at the end are ignored, but a path of no moves is one.
        while len(lines) > len(cases) * are_paths and not lines[-1]:
            lines.pop()
        run = Run(cases, lines, ended.stderr, ended.seconds)
        if ended.flooded:
            return replace(run, fault=FLOOD, detail=f"stopped after {most_output:,} bytes")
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
        faults = {}
        for at, (case, line) in enumerate(zip(run.cases, run.lines, strict=True)):
            if fault := fault_in(self.problem, case, line):
                if fault.kind not in WRONG:
                    return replace(run, fault=fault.kind, detail=fault.detail)
                faults[at] = fault
        if not faults:
            return run
        first = faults[min(faults)]
        return replace(run, fault=first.kind, detail=first.detail, wrong=list(faults))


def _describe(status: int) -> str:
    if status in _WINDOWS_CRASHES:
        return f"{_WINDOWS_CRASHES[status]} (exit status 0x{status:X})"
    if status > 0:
        return f"exit status {status}"
    return f"killed by signal {-status} ({signal.strsignal(-status)})"
