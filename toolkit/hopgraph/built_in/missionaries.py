title = "Missionaries and cannibals"
about = "Three of each cross a river in a boat for two. Cannibals may never outnumber missionaries."
PEOPLE = 3
CREWS = "M", "C", "MM", "MC", "CC"

# A state has the missionaries, the cannibals and the boats on the near bank.
start, goal = (PEOPLE, PEOPLE, 1), (0, 0, 0)
reversible = True


def is_safe(missionaries, cannibals):
    return 0 <= cannibals <= (missionaries or PEOPLE)


def moves(state):
    missionaries, cannibals, boat = state
    way = -1 if boat else 1
    for crew in CREWS:
        m, c = missionaries + way * crew.count("M"), cannibals + way * crew.count("C")
        if is_safe(m, c) and is_safe(PEOPLE - m, PEOPLE - c):
            yield crew, (m, c, 1 - boat)
