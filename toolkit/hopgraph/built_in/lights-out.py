title = "Lights Out"
about = "Turn every light off. Pressing one switches it and its four neighbours."
SIDE = 3
SQUARES = [(row, col) for row in range(1, SIDE + 1) for col in range(1, SIDE + 1)]

# A state is the set of the lights that are on.
start, goal = frozenset(SQUARES), frozenset()
reversible = True


def moves(state):
    for row, col in SQUARES:
        cross = {(r, c) for r, c in SQUARES if abs(r - row) + abs(c - col) <= 1}
        yield f"r{row}c{col}", state ^ cross


def bound(state):
    return len(state) / 5  # a press switches five lights at most


def draw(state):
    lines = range(1, SIDE + 1)
    return [["o" if (row, col) in state else "." for col in lines] for row in lines]
