"""Solutions of two search problems, each with a fault to order. No code is shared with hopgraph.

    python faulty_search.py PROBLEM ANSWER FAULT < cases

PROBLEM is `lock`, or the size of a board of tiles, such as `2x3`. A FAULT that it does not know,
such as `none`, makes it correct.
"""

import sys
from collections import deque
from functools import cache

JAMMED = {"01", "11", "12", "30"}
LOCK = f"""
start, goal = "00", "22"

def moves(state):
    for at, wheel in enumerate("AB"):
        for sign, turn in ("+", 1), ("-", -1):
            after = state[:at] + str((int(state[at]) + turn) % 6) + state[at + 1:]
            if after not in {sorted(JAMMED)}:
                yield wheel + sign, after
"""


def lock_moves(state, fault):
    for name, at, turn in ("B-", 1, -1), ("A-", 0, -1), ("B+", 1, 1), ("A+", 0, 1):
        digits = list(state)
        digits[at] = str((int(state[at]) + turn) % 6)
        if "".join(digits) not in JAMMED or fault == "never-jams":
            yield name, "".join(digits)


def tile_moves(state, cols, fault):
    blank = state.index(0)
    for name, step in ("d", cols), ("r", 1), ("u", -cols), ("l", -1):
        other = blank + step
        keeps_row = name in "du" or other // cols == blank // cols
        if 0 <= other < len(state) and (keeps_row or fault == "wraps"):
            after = list(state)
            after[blank], after[other] = after[other], 0
            yield name, tuple(after)


def search(start, goal, moves, fault, seen):
    """The names of the moves, or None."""
    waiting = deque([(start, [])])
    seen.add(start)
    while waiting:
        state, path = waiting.pop() if fault == "depth-first" else waiting.popleft()
        if state == goal:
            return path
        for name, after in moves(state):
            if after not in seen:
                seen.add(after)
                waiting.append((after, [*path, name]))
    return path if fault == "assumes-solvable" else None


@cache
def tile_distances(goal, cols):
    distances, queue = {goal: 0}, [goal]
    for state in queue:
        for _, after in tile_moves(state, cols, "none"):
            if after not in distances:
                distances[after] = distances[state] + 1
                queue.append(after)
    return distances


def output(text, problem, answer, fault):
    lines, seen = [], set()
    for line in text.splitlines():
        seen = seen if fault == "stale" else set()
        if problem == "lock":
            path = search(line, "22", lambda state: lock_moves(state, fault), fault, seen)
        else:
            start, cols = tuple(map(int, line.split())), int(problem[-1])
            goal = (*range(1, len(start)), 0)
            path = search(start, goal, lambda s, cols=cols: tile_moves(s, cols, fault), fault, seen)
        if answer == "verdict":
            lines.append("NO" if path is None else "YES")
        elif path is None or answer == "moves":
            lines.append(str(-1 if path is None else len(path)))
        else:
            written = " ".join(path[:-1] if fault == "drops-last" else path)
            flips = str.maketrans("lurd", "rdlu") if fault == "moves-tiles" else {}
            lines.append(written.translate(flips))
    return "".join(line + "\n" for line in lines)


if __name__ == "__main__":
    sys.stdout.write(output(sys.stdin.read(), *sys.argv[1:]))
