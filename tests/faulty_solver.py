"""A contest solution with a fault to order. It shares no code with hopgraph.

    python faulty_solver.py FAULT [SIZE PIECES LIMIT] < cases

A FAULT that it does not know, such as `none`, makes it correct.
"""

import os
import sys
import time

LINES = {}


def lines_from(fault, size, square):
    """The next three squares in each direction, which may be off the board."""

    def ahead(down, right, steps):
        row, col = square[0] + down * steps, square[1] + right * steps
        if fault == "wraps-round":
            row, col = row % size, col % size
        elif fault == "wraps-rows":
            row, col = divmod(row * size + col, size)
        return row, col

    ways = (0, 1), (1, 0), (0, -1), (-1, 0)
    LINES[fault, size, square] = [[ahead(*way, steps) for steps in (1, 2, 3)] for way in ways]
    return LINES[fault, size, square]


def targets(fault, size, pieces, piece):
    """The squares that one piece may move to."""
    found, landings = [], [piece]
    for square in landings:
        for near, far, beyond in LINES.get((fault, size, square)) or lines_from(
            fault, size, square
        ):
            if near not in pieces:
                if square == piece:
                    found += [near, far] if fault == "jumps-nothing" else [near]
            elif far in pieces:
                if fault == "leaps-two":
                    found.append(beyond)
            elif fault != "no-jumps" and far not in landings:
                found.append(far)
                if fault == "chains" and 0 <= min(far) <= max(far) < size:
                    landings.append(far)
    return [at for at in found if at not in pieces and 0 <= at[0] < size and 0 <= at[1] < size]


def reachable(fault, start, goal, size=8, limit=8):
    limit += {"limit-less": -1, "limit-more": 1}.get(fault, 0)
    state_of = tuple if fault == "labelled" else frozenset

    layers = [{state_of(start)}, {state_of(goal)}]
    balls = layers.copy()
    for turn in range(limit):
        if not balls[0].isdisjoint(balls[1]):
            break
        side = (limit - turn) % 2  # the goal's side takes the odd turn
        layers[side] = {
            state_of([target if other == piece else other for other in pieces])
            for pieces in layers[side]
            for piece in pieces
            for target in targets(fault, size, pieces, piece)
        } - balls[side]
        balls[side] = balls[side] | layers[side]
    return not balls[0].isdisjoint(balls[1])


def queue_of(start, radius, ways, size=8, sorts=True):
    """States and their depths, in the order in which a breadth-first search meets them."""
    queue, seen = [(tuple(start), 0)], {frozenset(start)}
    for pieces, depth in queue:
        yield frozenset(pieces), depth
        for at, (row, col) in enumerate(pieces if depth < radius else ()):
            for down, right in ways:
                steps = 2 if (row + down, col + right) in pieces else 1
                target = row + steps * down, col + steps * right
                after = (*pieces[:at], target, *pieces[at + 1 :])
                is_legal = target not in pieces and 0 <= min(target) <= max(target) < size
                if is_legal and frozenset(after) not in seen:
                    seen.add(frozenset(after))
                    queue.append((tuple(sorted(after)) if sorts else after, depth + 1))


def leave_a_child(*, and_wait):
    """Fork a process that sleeps with our pipes open, and record both ids in the file `pids`."""
    child = os.fork()
    if child:
        with open("pids", "a") as pids:
            pids.write(f"{os.getpid()} {child}\n")
    if and_wait or not child:
        time.sleep(600)
        os._exit(0)


def main(fault, size=8, pieces=4, limit=8):
    numbers = [int(word) - 1 for word in sys.stdin.read().split()]
    if fault == "reads-count":
        numbers.pop(0)
    squares = list(zip(numbers[::2], numbers[1::2], strict=True))
    ends = [squares[at : at + pieces] for at in range(0, len(squares), pieces)]
    cases = list(zip(ends[::2], ends[1::2], strict=True))
    if fault in ("forks", "forks-and-hangs"):
        leave_a_child(and_wait=fault == "forks-and-hangs")
    if fault == "reads-one":
        cases = cases[:1]
    poisoned = False
    for start, goal in cases:
        answer = "YES" if reachable(fault, start, goal, size, limit) else "NO"
        in_corner = (0, 0) in start
        if fault == "crashes" and in_corner:
            print("index out of range", file=sys.stderr, flush=True)
            os.kill(os.getpid(), 9)
        if fault == "hangs" and in_corner:
            time.sleep(600)
        if fault == "slow-on-no" and answer == "NO":
            time.sleep(0.4)
        if fault == "stale":
            answer = "NO" if poisoned else answer
            poisoned |= in_corner
        while fault == "endless":
            print(answer)
        if fault == "chatty":
            print("searching")
        if fault != "silent-on-no" or answer == "YES":
            print({"title-case": answer.title(), "digits": int(answer == "YES")}.get(fault, answer))
    return 3 if fault == "exits-3" else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])))
