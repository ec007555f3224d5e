title = "The Tower of Hanoi"
about = "Move the tower to peg C, a disc at a time, never onto a smaller one. By Edouard Lucas."
PEGS, DISCS = "ABC", 5

# A state has each disc's peg, the smallest disc first.
start, goal = PEGS[0] * DISCS, PEGS[-1] * DISCS
reversible = True


def moves(state):
    for disc, peg in enumerate(state):
        smaller = state[:disc]
        if peg not in smaller:
            for other in PEGS:
                if other != peg and other not in smaller:
                    yield peg + other, smaller + other + state[disc + 1 :]


def draw(state):
    stacks = ([disc for disc, at in enumerate(state, 1) if at == peg] for peg in PEGS)
    return zip(*(["."] * (len(state) - len(stack)) + stack for stack in stacks), strict=True)
