"""The puzzles written again as simply as possible. It shares no code with hopgraph."""

from collections import deque
from copy import copy
from functools import cached_property, lru_cache
from itertools import combinations, product
from math import comb, prod

STEPS = {
    4: [(0, 1), (1, 0), (0, -1), (-1, 0)],
    6: [(0, 1), (1, 0), (0, -1), (-1, 0), (-1, 1), (1, -1)],
    8: [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c],
    "knight": [(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c)],
}


def text(position):
    return " ".join(f"{row} {col}" for row, col in sorted(position))


def squares(position_text):
    numbers = [int(word) for word in str(position_text).split()]
    return frozenset(zip(numbers[::2], numbers[1::2], strict=True))


def remembered(method):
    """Many tests ask the same of equal puzzles, and this code is slow."""
    cached = lru_cache(maxsize=50_000)(method)
    return lambda *args: copy(cached(*args))


class Graph:
    """Whatever has `neighbours`, and a `repr` that defines it."""

    @cached_property
    def key(self):
        return repr(self)

    def __eq__(self, other):
        return isinstance(other, Graph) and self.key == other.key

    def __hash__(self):
        return hash(self.key)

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


class Puzzle(Graph):
    """Identical pieces. Positions are canonical texts."""

    def __init__(self, rows=("." * 8,) * 8, pieces=4, directions=4, jumps="single"):
        self.rows, self.pieces, self.directions, self.jumps = rows, pieces, directions, jumps
        marks = {(r, c): m for r, row in enumerate(rows, 1) for c, m in enumerate(row, 1)}
        self.open = {square for square, mark in marks.items() if mark == "."}
        self.stones = {square for square, mark in marks.items() if mark == "*"}

    def __repr__(self):
        return f"Puzzle({self.rows}, {self.pieces}, {self.directions}, {self.jumps!r})"

    def positions(self):
        return [text(chosen) for chosen in combinations(sorted(self.open), self.pieces)]

    @remembered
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


def marks_of(drawing):
    rows = drawing.split("/")
    return {(r, c): mark for r, row in enumerate(rows, 1) for c, mark in enumerate(row, 1)}


def pieces_by_mark(drawing):
    """The squares of each mark, in the order in which the marks first appear."""
    found = {}
    for square, mark in marks_of(drawing).items():
        if mark.isalnum():
            found[mark] = found.get(mark, frozenset()) | {square}
    return found


def shifted(piece, down, right):
    return frozenset((row + down, col + right) for row, col in piece)


def shape_of(piece):
    row, col = min(piece)
    return tuple(sorted(shifted(piece, -row, -col)))


class Drawn(Graph):
    """Any puzzle that a file can hold. The arguments are its keys, and positions canonical texts.

    Inside, a piece is a set of squares, and a state is a set of (kind, piece).
    """

    def __init__(
        self, start, pieces="squares", distinct="", directions=4, slides="step", jumps="none"
    ):
        self.keys = {"start": start, "pieces": pieces, "directions": directions}
        self.keys |= {"slides": slides, "jumps": jumps}
        self.keys |= {"distinct": distinct} if distinct else {}
        self.style, self.slides, self.jumps = pieces, slides, jumps
        listed = isinstance(directions, list)
        self.steps = [tuple(step) for step in directions] if listed else STEPS[directions]
        self.board = {s: m if m in "#*" else "." for s, m in marks_of(start).items()}
        self.height, self.width = max(self.board)
        self.open = {square for square, mark in self.board.items() if mark == "."}
        self.stones = {square for square, mark in self.board.items() if mark == "*"}

        self.kind_of, self.first = {}, {}
        for mark, piece in pieces_by_mark(start).items():
            if pieces == "blocks":
                self.kind_of[mark] = (shape_of(piece), mark if mark in distinct else "")
            else:
                self.kind_of[mark] = mark
            self.first[self.kind_of[mark]] = piece if pieces != "squares" else {min(piece)}
        self.kinds = sorted(self.first)
        self.identical = len(self.kinds) == 1 and len(self.first[self.kinds[0]]) == 1
        self.places = {kind: self.placements(kind) for kind in self.kinds}
        state = self.read(start)
        self.counts = {kind: len(self.of_kind(state, kind)) for kind in self.kinds}
        self.start = self.text(state)

    def __repr__(self):
        return f"Drawn(**{self.keys})"

    @remembered
    def read(self, position):
        """The state of a canonical text, or of a drawing in the start's marks."""
        if " " in position:
            return frozenset((self.kinds[0], frozenset([s])) for s in squares(position))
        return frozenset(
            (self.kind_of[mark], piece)
            for mark, marked in pieces_by_mark(position).items()
            for piece in ([frozenset([s]) for s in marked] if self.style == "squares" else [marked])
        )

    def of_kind(self, state, kind):
        return sorted((piece for its, piece in state if its == kind), key=min)

    def drawing(self, state):
        marks = dict(self.board)
        for kind in self.kinds:
            names = [mark for mark in self.kind_of if self.kind_of[mark] == kind]
            for index, piece in enumerate(self.of_kind(state, kind)):
                marks |= dict.fromkeys(piece, names[index % len(names)])
        return "/".join(
            "".join(marks[row, col] for col in range(1, self.width + 1))
            for row in range(1, self.height + 1)
        )

    def text(self, state):
        return text(min(piece) for _, piece in state) if self.identical else self.drawing(state)

    def steps_of(self, kind):
        if self.style != "vehicles":
            return self.steps
        across = len({row for row, _ in self.first[kind]}) == 1
        return [(r, c) for r, c in self.steps if (r if across else c) == 0]

    def placements(self, kind):
        first = self.first[kind]
        shifts = product(range(-self.height, self.height), range(-self.width, self.width))
        if self.style == "vehicles":
            across = len({row for row, _ in first}) == 1
            shifts = [(r, c) for r, c in shifts if (r if across else c) == 0]
        return [piece for shift in shifts if (piece := shifted(first, *shift)) <= self.open]

    def ends(self, kind, piece, taken):
        """Where one piece can go, by each kind of move, when the others have `taken` squares."""
        free, steps = self.open - taken, self.steps_of(kind)

        def after_step(at, steps):
            return {shifted(at, r, c) for r, c in steps if shifted(at, r, c) <= free}

        def after_jump(at, steps):
            over = [(r, c) for r, c in steps if shifted(at, r, c) <= taken | self.stones]
            return after_step(at, [(2 * r, 2 * c) for r, c in over])

        def repeated(after, steps):
            reached = {piece}
            while more := {to for at in reached for to in after(at, steps)} - reached:
                reached |= more
            return reached - {piece}

        routes = {"step": [], "straight": [[step] for step in steps], "any": [steps]}[self.slides]
        jumped = set() if self.jumps == "none" else after_jump(piece, steps)
        return {
            "step": after_step(piece, steps),
            "slide": {to for route in routes for to in repeated(after_step, route)},
            "jump": repeated(after_jump, steps) if self.jumps == "chain" else jumped,
        }

    def moves(self, position):
        """For each neighbour: the first square of the piece before and after, and every kind of
        move that takes it there."""
        state, found = self.read(position), {}
        for kind, piece in state:
            others = state - {(kind, piece)}
            taken = {square for _, other in others for square in other}
            for how, ends in self.ends(kind, piece, taken).items():
                for end in ends:
                    after = self.text(others | {(kind, end)})
                    found.setdefault(after, (min(piece), min(end), set()))[2].add(how)
        return found

    @remembered
    def neighbours(self, position):
        return set(self.moves(position))

    @remembered
    def positions(self):
        """Every legal arrangement."""
        states = [frozenset()]
        for kind in self.kinds:
            choices = list(combinations(self.places[kind], self.counts[kind]))
            grown = (s | {(kind, piece) for piece in chosen} for s in states for chosen in choices)
            states = [s for s in grown if not self.overlaps(s)]
        return [self.text(state) for state in states]

    def overlaps(self, state):
        covered = [square for _, piece in state for square in piece]
        return len(covered) != len(set(covered))

    def id_limit(self):
        limit = 1
        for kind in self.kinds:
            limit *= comb(len(self.places[kind]), self.counts[kind])
        return limit

    def id(self, position):
        """The formula in docs/puzzles.md."""
        number = 0
        for kind in reversed(self.kinds):
            places = self.places[kind]
            held = [places.index(piece) for piece in self.of_kind(self.read(position), kind)]
            number *= comb(len(places), len(held))
            number += sum(comb(place, i) for i, place in enumerate(held, 1))
        return number

    def matches(self, position, pattern):
        state = self.read(position)
        empty = {square for square, mark in marks_of(pattern).items() if mark == "."}
        return self.read(pattern) <= state and not any(piece & empty for _, piece in state)

    wins = matches  # no move is free

    def turned(self, kind, piece, to):
        """A piece after a symmetry. Interchangeable blocks are known by their new shape."""
        piece = frozenset(map(to.get, piece))
        return (shape_of(piece), "") if self.style == "blocks" and not kind[1] else kind, piece

    def symmetries(self):
        """The turns and reflections that keep the board, the steps and the set of pieces."""
        found = []
        for swap, down, right in product([False, True], [1, -1], [1, -1]):

            def turn(row, col, swap=swap, down=down, right=right):
                return (col * down, row * right) if swap else (row * down, col * right)

            top, left = min(turn(*square) for square in self.board)
            to = {s: (turn(*s)[0] - top + 1, turn(*s)[1] - left + 1) for s in self.board}
            if (
                all(self.board.get(to[s]) == self.board[s] for s in self.board)
                and {turn(*step) for step in self.steps} == set(self.steps)
                and all(
                    self.counts.get(new) == self.counts[kind] and piece in self.places[new]
                    for kind in self.kinds
                    for new, piece in [self.turned(kind, self.first[kind], to)]
                )
            ):
                found.append(to)
        return found

    def orbit(self, position):
        state = self.read(position)
        return {self.text({self.turned(*each, to) for each in state}) for to in self.symmetries()}


class Rewritten(Graph):
    """A puzzle with drawn moves, played by rewriting strings. A position is always a drawing."""

    def __init__(self, start, moves, free=(), directions=4):
        self.keys = {"start": start, "moves": moves, "free": list(free), "directions": directions}
        self.start, self.free = start, set(free)
        listed = isinstance(directions, list)
        self.steps = [tuple(step) for step in directions] if listed else STEPS[directions]
        longest = max(max(marks_of(start)))
        self.drawings = [
            (name, *drawing.replace(" ", "").replace("~", "." * gap).split(">"))
            for name, own in moves.items()
            for drawing in ([own] if isinstance(own, str) else own)
            for gap in range(1, longest if "~" in drawing else 2)
        ]
        marks = {mark for _, *sides in self.drawings for mark in "".join(sides) if mark.isalnum()}
        self.varying = {m for m in marks for _, a, b in self.drawings if a.count(m) != b.count(m)}
        self.marks = sorted(self.varying | set(filter(str.isalnum, start)))
        self.open = sorted(s for s, mark in marks_of(start).items() if mark not in "#*")

    def __repr__(self):
        return f"Rewritten(**{self.keys})"

    @remembered
    def rewrites(self, position):
        """Each way to apply one drawing: its name, the mover's origin and landing, the result."""
        marks, found = marks_of(position), []
        for (name, before, after), (down, right) in product(self.drawings, self.steps):
            lead = len(before) - len(before.lstrip("#?"))  # these may lie beyond the edge
            for row, col in marks:
                line = [(row + n * down, col + n * right) for n in range(-lead, len(before) - lead)]
                if all(a in ("?", marks.get(s, "#")) for a, s in zip(before, line, strict=True)):
                    changes = [
                        each for each in zip(line, before, after, strict=True) if each[1] != each[2]
                    ]
                    routes = [
                        (s, to) for s, a, _ in changes for to, _, b in changes if a == b != "."
                    ]
                    if changes:
                        result = self.redrawn(position, {s: b for s, _, b in changes})
                        found.append((name, *routes[0], result))
        return found

    def redrawn(self, position, marks):
        rows = enumerate(position.split("/"), 1)
        return "/".join(
            "".join(marks.get((r, c), mark) for c, mark in enumerate(row, 1)) for r, row in rows
        )

    @remembered
    def moves(self, position):
        """For each successor, every (name, origin, landing) that ends a move to it."""
        found = {}
        for here in self.wandered(position):
            for name, origin, landing, after in self.rewrites(here):
                if name not in self.free and after != position:
                    found.setdefault(after, set()).add((name, origin, landing))
        return found

    @remembered
    def wandered(self, position):
        """The position, and all that free moves lead to."""
        found = [position]
        for here in found:
            for name, _, _, after in self.rewrites(here):
                found += [after] * (name in self.free and after not in found)
        return found

    def wins(self, position, goal):
        """Free moves may follow the last counted one."""
        return any(self.matches(each, goal) for each in self.wandered(position))

    def neighbours(self, position):
        return set(self.moves(position))

    @remembered
    def positions(self):
        """Every arrangement, with any number of the pieces whose number can change."""
        placed = [{}]
        for mark in set(self.marks) - self.varying:
            placed = [
                marks | dict.fromkeys(chosen, mark)
                for marks in placed
                for chosen in combinations(set(self.open) - set(marks), self.start.count(mark))
            ]
        return sorted(
            self.redrawn(self.start, marks | dict(zip(rest, filling, strict=True)))
            for marks in placed
            for rest in [[square for square in self.open if square not in marks]]
            for filling in product([".", *self.varying], repeat=len(rest))
        )

    def id_limit(self):
        return prod(map(self.radix, self.marks))

    def radix(self, mark):
        cells = len(self.open)
        return 2**cells if mark in self.varying else comb(cells, self.start.count(mark))

    def id(self, position):
        number, marks = 0, marks_of(position)
        for mark in reversed(self.marks):
            held = [cell for cell, square in enumerate(self.open) if marks[square] == mark]
            ranks = (2**c if mark in self.varying else comb(c, i) for i, c in enumerate(held, 1))
            number = number * self.radix(mark) + sum(ranks)
        return number

    def matches(self, position, goal):
        if "=" in goal:
            return position.count(goal[0]) == int(goal[2:])
        return all(wanted in ("?", mark) for wanted, mark in zip(goal, position, strict=True))


class Permuted(Graph):
    """A puzzle whose moves permute, played on strings. A position is always a drawing.

    `cycles` has a list of cycles for each name, and a cycle is a list of square numbers.
    """

    def __init__(self, start, cycles, inverses=False):
        written = {
            name: "".join(f"({' '.join(map(str, cycle))})" for cycle in own)
            for name, own in cycles.items()
        }
        self.keys = {"start": start, "permutations": written, "inverses": inverses}
        self.start, self.width, self.cycles = start, len(start.split("/")[0]), {}
        for name, own in cycles.items():
            self.cycles[name] = own
            if inverses and any(len(cycle) > 2 for cycle in own):
                self.cycles[name + "'"] = [cycle[::-1] for cycle in own]

    def __repr__(self):
        return f"Permuted(**{self.keys})"

    def after(self, position, name):
        before = position.replace("/", "")
        marks = list(before)
        for cycle in self.cycles[name]:
            for square, onward in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                marks[onward - 1] = before[square - 1]
        rows = range(0, len(marks), self.width)
        return "/".join("".join(marks[first : first + self.width]) for first in rows)

    def moves(self, position):
        """For each successor, the first name that leads to it."""
        found = {self.after(position, name): name for name in reversed(self.cycles)}
        return {after: name for after, name in found.items() if after != position}

    def neighbours(self, position):
        return set(self.moves(position))

    def id(self, position):
        """The formula in docs/puzzles.md."""
        free, number, radix = [mark for mark in position if mark not in "/#*"], 0, 1
        for mark in sorted(set(free) - {"."}):
            places = [place for place, there in enumerate(free) if there == mark]
            number += radix * sum(comb(place, i) for i, place in enumerate(places, 1))
            radix *= comb(len(free), len(places))
            free = [there for there in free if there != mark]
        return number

    def matches(self, position, goal):
        return all(wanted in ("?", mark) for wanted, mark in zip(goal, position, strict=True))
