title = "Water jugs"
about = "Measure four litres with jugs of three and five."
start = (0, 0)


def moves(state):
    a, b = state
    yield "fill A", (3, b)
    yield "fill B", (a, 5)
    yield "empty A", (0, b)
    yield "empty B", (a, 0)
    poured = min(a, 5 - b)
    yield "pour A", (a - poured, b + poured)
    poured = min(b, 3 - a)
    yield "pour B", (a + poured, b - poured)


def goal(state):
    return 4 in state
