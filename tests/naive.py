"""The puzzle written again as simply as possible. It shares no code with hopgraph."""

from collections import deque
from itertools import combinations

STEPS = {
    4: [(0, 1), (1, 0), (0, -1), (-1, 0)],
    6: [(0, 1), (1, 0), (0, -1), (-1, 0), (-1, 1), (1, -1)],
    8: [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c],
}


def text(position):
    return " ".join(f"{row} {col}" for row, col in sorted(position))


def squares(position_text):
    numbers = [int(word) for word in str(position_text).split()]
    return frozenset(zip(numbers[::2], numbers[1::2], strict=True))


class Puzzle:
    """Positions are canonical texts."""

    def __init__(self, rows=("." * 8,) * 8, pieces=4, directions=4, jumps="single"):
        self.rows, self.pieces, self.directions, self.jumps = rows, pieces, directions, jumps
        marks = {(r, c): m for r, row in enumerate(rows, 1) for c, m in enumerate(row, 1)}
        self.open = {square for square, mark in marks.items() if mark == "."}
        self.stones = {square for square, mark in marks.items() if mark == "*"}

    def __repr__(self):
        return f"Puzzle({self.rows}, {self.pieces}, {self.directions}, {self.jumps!r})"

    def positions(self):
        return [text(chosen) for chosen in combinations(sorted(self.open), self.pieces)]

    def neighbours(self, position):
        found = set()
        for piece in squares(position):
            others = squares(position) - {piece}
            empty = self.open - others
            ends = {(piece[0] + r, piece[1] + c) for r, c in STEPS[self.directions]} & empty
            landed, todo = {piece}, [piece] if self.jumps != "none" else []
            while todo:
                row, col = todo.pop()
                for r, c in STEPS[self.directions]:
                    over, to = (row + r, col + c), (row + 2 * r, col + 2 * c)
                    if (over in others or over in self.stones) and to in empty and to not in landed:
                        landed.add(to)
                        todo += [to] if self.jumps == "chain" else []
            found |= {text(others | {end}) for end in (ends | landed) - {piece}}
        return found

    def depths(self, *starts, radius=None):
        depths = dict.fromkeys(starts, 0)
        queue = deque(depths)
        while queue:
            position = queue.popleft()
            if depths[position] != radius:
                for neighbour in self.neighbours(position):
                    if neighbour not in depths:
                        depths[neighbour] = depths[position] + 1
                        queue.append(neighbour)
        return depths
