"""The right answer to a case, and what is wrong with another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hopgraph.contest.case import Case
from hopgraph.contest.problem import Problem
from hopgraph.errors import CodeError, InputError
from hopgraph.wording import plural, quoted

NO_PATH = "-1"
WRONG_ANSWER, ILLEGAL_MOVE = "wrong answer", "illegal move"
SHORT_OF_THE_GOAL, LONGER_PATH = "short of the goal", "longer path than needed"
WRONG = WRONG_ANSWER, ILLEGAL_MOVE, SHORT_OF_THE_GOAL, LONGER_PATH
"""The faults of a line that has the form of an answer."""

# A depth-first search may print 100,000 moves for each case, and playing them all takes minutes.
_ALWAYS_PLAYED, _TIMES_AS_LONG = 2000, 20


class Fault(NamedTuple):
    kind: str
    detail: str = ""


def line_for(answer: str, moves: int) -> str:
    """A verdict or a number of moves. `moves` is -1 where no path is within the limit."""
    if answer == "verdict":
        return "YES" if moves >= 0 else "NO"
    return str(moves)


def expected(problem: Problem, case: Case) -> str:
    if case.moves is None or not case.is_within(problem.limit):
        return line_for(problem.answer, -1)
    if problem.answer == "path":
        return problem.path(case).to_text(problem.notation)
    return line_for(problem.answer, case.moves)


def answer_text(problem: Problem, cases: Sequence[Case]) -> str:
    return "".join(expected(problem, case) + "\n" for case in cases)


def fault_in(problem: Problem, case: Case, line: str) -> Fault | None:
    if problem.answer == "path":
        return _fault_in_path(problem, case, line)
    if line == expected(problem, case):
        return None
    if problem.answer == "moves":
        if re.fullmatch("0|-?[1-9][0-9]*", line):
            return Fault(WRONG_ANSWER)
        return Fault("not a number", f"{quoted(line)} is neither a number of moves nor {NO_PATH}")
    if line in ("YES", "NO"):
        return Fault(WRONG_ANSWER)
    if line.upper() in ("YES", "NO"):
        return Fault("wrong letter case", f"{line!r} must be written {line.upper()!r}")
    return Fault("not a verdict", f"{quoted(line)} is neither YES nor NO")


def _fault_in_path(problem: Problem, case: Case, line: str) -> Fault | None:
    has_path = case.is_within(problem.limit)
    if line == NO_PATH:  # which may also be the name of the one move that is needed
        is_right = not has_path or (case.moves == 1 and not _fault_in_play(problem, case, line))
        return None if is_right else Fault(WRONG_ANSWER, "there is a path")
    if len(line) > _ALWAYS_PLAYED:
        size = len(expected(problem, case))
        if len(line) > _ALWAYS_PLAYED + _TIMES_AS_LONG * size:
            detail = f"{len(line):,} characters, not played, where {size:,} are enough"
            return Fault(LONGER_PATH if has_path else WRONG_ANSWER, detail)
    return _fault_in_play(problem, case, line)


def _fault_in_play(problem: Problem, case: Case, line: str) -> Fault | None:
    try:
        played = problem.space.play(*problem.ends(case.start, case.goal), line)
    except CodeError:
        raise
    except InputError as error:
        return Fault("not a list of moves", str(error))
    moves = len(played.stops) - 1
    hint = "; the letters fit the tiles' directions, but give the blank's" * played.solves_as_tiles
    if played.fault:
        return Fault(ILLEGAL_MOVE, f"move {moves + 1}, {played.fault}{hint}")
    if not played.solved:
        return Fault(
            SHORT_OF_THE_GOAL, f"after {plural(moves, 'move')} it is at {played.end}{hint}"
        )
    if not case.is_within(problem.limit):
        return Fault(WRONG_ANSWER, f"{plural(moves, 'move')}, and the limit is {problem.limit}")
    if moves != case.moves:
        return Fault(LONGER_PATH, f"{plural(moves, 'move')}, and the fewest is {case.moves}")
    return None
