"""Writing a path in a notation, and playing what was written.

A word stands for one `Step`. A move is one step, after any number of free ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, NamedTuple

from hopgraph.errors import InputError, require_choice
from hopgraph.grid import illegal
from hopgraph.grid.moves import making
from hopgraph.grid.scenes import scene
from hopgraph.model.board import Square
from hopgraph.model.kinds import Offset
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.table import Row
from hopgraph.model.table_model import TableModel
from hopgraph.notation import move_lists
from hopgraph.notation.move_lists import LETTERS, Between, Shift, Word
from hopgraph.space.path import NOTATIONS
from hopgraph.space.scene import Scene
from hopgraph.space.space import Goal, Played, Position

if TYPE_CHECKING:
    from hopgraph.arrays import Array

_LETTER_OF = {offset: letter for letter, offset in LETTERS.items()}
_OPPOSITE = str.maketrans("lurdLURD", "rdluRDLU")
_IS_FOR = {
    "names": "moves that their names tell apart",
    "marks": "vehicles",
    "lurd": "one piece that has one move each way, or tiles with one empty square and no jumps",
}


class Step(NamedTuple):
    origin: Square
    landing: Square
    after: int  # the placements after the step, as a bit mask
    name: str
    is_free: bool = False
    pushes: bool = False  # whether it shifts or takes another piece


class _Game(NamedTuple):
    placements: list[int]  # at the start, and after each legal move
    fault: str | None  # why the next move is illegal
    end: int  # the placements after any free steps that follow the last legal move


def fitting(model: Model) -> list[str]:
    """The notations in which this model's moves can be written."""
    fits = {
        "squares": True,
        "marks": model.kinds[0].style == "vehicles",
        "lurd": _has_one_mover(model) or _follows_the_gap(model),
    }
    return [name for name in NOTATIONS if fits.get(name)]


def require_fit(model: Model, notation: str) -> None:
    require_choice("notation", notation, NOTATIONS)
    if notation != "squares" and notation not in (fit := fitting(model)):
        raise InputError(
            f"the notation {notation} does not fit this puzzle, as it is for {_IS_FOR[notation]}; "
            f"use {' or '.join(fit)}"
        )


def _follows_the_gap(model: Model) -> bool:
    """Whether these are sliding tiles, for which `lurd` gives the empty square's direction."""
    only_steps = not isinstance(model, TableModel) and model.jumps == "none"
    has_one_gap = model.all_squares and 1 < model.pieces == model.cells - 1
    return only_steps and has_one_gap and set(model.offsets) <= _LETTER_OF.keys()


def _ends_suffice(model: Model) -> bool:
    """Whether a move's origin and landing always tell it from the other moves of its position."""
    if not isinstance(model, TableModel):
        return True
    if model.drawn.free and _pieces_that_move(model) > 1:
        return False
    return not model.may_wander and _tells_apart(model, lambda origin, landing: (origin, landing))


def write(
    model: Model,
    path: Sequence[int],
    notation: str,
    end: int | None = None,
    kinds: Sequence[str] = (),
) -> str:
    """The moves between the placements of a path, and then the free ones that lead to `end`."""
    require_fit(model, notation)
    moves = zip(pairwise(path), making(model, kinds), strict=False)
    runs = [(before, _run(maker, before, after)) for (before, after), maker in moves]
    if end is not None:
        runs.append((path[-1], _steps_of(model, path[-1], model.walk(path[-1], end))))
    words = (word for before, run in runs for word in _words(model, before, run, notation))
    return ("" if notation == "lurd" else " ").join(map(str, words))


def spell(model: Model, edges: Array) -> list[str]:
    """A word of `squares` for each row of (source, target, from cell, to cell)."""
    import numpy as np

    if not _ends_suffice(model):  # a move may take several words, and semicolons keep them together
        paths = (list(map(model.placements_of, ends)) for ends in edges[:, :2].tolist())
        return [write(model, path, "squares").replace(" ", ";") for path in paths]
    ends, which = np.unique(edges[:, 2] * model.cells + edges[:, 3], return_inverse=True)
    spelt = [str(Between(model.square(each // model.cells), model.square(each))) for each in ends]
    words: list[str] = np.array(spelt, object)[which].tolist()
    return words


def judge(start: Position, goal: Goal, text: str) -> Played:
    """Play a list in any notation. `lurd` spells out every free step, and the others need not."""
    target, (notation, words) = goal.target, move_lists.read(text)
    model, arrives = target.model, target.matches if notation == "lurd" else target.fits
    require_fit(model, notation)
    here = model.placements(start.state)
    placements, fault, end = _play(model, here, words)
    solved, as_tiles = not fault and arrives(end), False
    if not solved and notation == "lurd" and _follows_the_gap(model):
        mirrored = _play(model, here, [str(word).translate(_OPPOSITE) for word in words])
        as_tiles = not mirrored.fault and arrives(mirrored.end)
    *stops, last = (Position(start.rules, model.cells_of(each)) for each in (*placements, end))
    return Played(stops, (solved and goal.arrival(last)) or last, fault, solved, as_tiles)


def _play(model: Model, start: int, words: Sequence[Word]) -> _Game:
    """Make the moves, up to the first illegal one."""
    path, here = [start], start
    for number, word in enumerate(words, 1):
        place = f"{word}, letter {number}" if isinstance(word, str) else str(word)
        steps = _meant(model, here, word)
        if len(steps) > 1:
            raise InputError(f"move {len(path)}: {_ambiguous(model, here, word, steps)}")
        if not steps:
            return _Game(path, f"{place}: {_why_not(model, path, here, word)}", path[-1])
        here = steps[0].after
        if not steps[0].is_free:
            if here == path[-1]:
                why = f"{place}: with the free moves before it, it changes nothing"
                return _Game(path, why, here)
            path.append(here)
    return _Game(path, None, here)


def _words(model: Model, before: int, run: list[Step], notation: str) -> Iterator[Word]:
    """The words of one move, or of the free steps after the last."""
    last = run[-1]
    if notation == "lurd":
        for step in run:
            letter = _letter(model, step)
            yield letter.upper() if step.pushes else letter
    elif notation == "marks":
        yield _shift(model, before, last)
    elif not last.is_free and _meant(model, before, short := Between(*last[:2])) == [last]:
        yield short
    else:  # the ends alone do not tell this move from another
        for step in run:
            word = Between(step.origin, step.landing)
            results = [(each.after, each.is_free) for each in _meant(model, before, word)]
            choice = results.index((step.after, step.is_free)) + 1
            yield word._replace(choice=choice) if results[1:] else word
            before = step.after


def _run(model: Model, before: int, after: int) -> list[Step]:
    """The steps of the move from one position to the next."""
    if not isinstance(model, TableModel):
        run = [step for step in _steps(model, before) if step.after == after]
    else:
        rows = next((rows for result, rows in model.runs(before) if result == after), [])
        run = _steps_of(model, before, rows)
    if not run:
        raise InputError("this is no path: one of its positions is not a move from the one before")
    return run


def _steps_of(model: Model, here: int, rows: list[Row]) -> list[Step]:
    return [_step_of(model, row, here := here ^ row.flip) for row in rows]


def _meant(model: Model, here: int, word: Word) -> list[Step]:
    """The legal steps that a word can stand for, one for each result."""
    steps = _steps(model, here)
    if isinstance(word, str):
        return _distinct([step for step in steps if _letter(model, step) == word.lower()])
    if isinstance(word, Shift):
        return [step for step in steps if _shift(model, here, step) == word]
    if found := _distinct([step for step in steps if step[:2] == word[:2]]):
        return found if word.choice is None else found[word.choice - 1 : word.choice]
    if isinstance(model, TableModel) and model.drawn.free and word.choice is None:
        # The free moves that lead up to this one may be left out.
        lasts = (_step_of(model, row, after) for after, _, row in model.last_rows(here, {}))
        return _distinct([step for step in lasts if step[:2] == word[:2]])
    return []


def _steps(model: Model, here: int) -> list[Step]:
    if isinstance(model, TableModel):
        rows = [*model.applicable(here, True), *model.applicable(here, False)]
        return [_step_of(model, row, here ^ row.flip) for row in rows]
    cells, squares = model.cells_of(here), model.board.squares
    return [
        Step(squares[route[0]], squares[route[-1]], here ^ left ^ reached, name)
        for piece, route, name in model.moves(cells)
        for left in [model.placement(model.kind_of[piece], route[0])]
        for reached in [model.placement(model.kind_of[piece], route[-1])]
    ]


def _step_of(model: Model, row: Row, after: int) -> Step:
    origin, landing = model.square(row.origin), model.square(row.landing)
    pushes = (row.flip & row.want).bit_count() > 1
    return Step(origin, landing, after, model.move_names[row.name], row.is_free, pushes)


def _distinct(steps: list[Step]) -> list[Step]:
    first: dict[tuple[int, bool], Step] = {}
    for step in steps:
        first.setdefault((step.after, step.is_free), step)
    return list(first.values())


def _heading(origin: Square, landing: Square) -> Offset:
    (row, col), (to_row, to_col) = origin, landing
    return (to_row > row) - (to_row < row), (to_col > col) - (to_col < col)


def _letter(model: Model, step: Step) -> str:
    ends = (step.landing, step.origin) if _follows_the_gap(model) else (step.origin, step.landing)
    return _LETTER_OF[_heading(*ends)]


def _shift(model: Model, here: int, step: Step) -> Shift:
    """A step in the notation `marks`. A vehicle is a kind of its own, and keeps to one line."""
    kind = next(cells_in(here ^ step.after)) // model.cells
    return Shift(model.kinds[kind].marks[0], sum(step.landing) - sum(step.origin))


def _has_one_mover(model: Model) -> bool:
    """Whether one piece makes every move, and a direction is enough to say which."""
    if not set(model.offsets) <= _LETTER_OF.keys():
        return False
    if not isinstance(model, TableModel):
        return model.pieces == 1 and not model.has_long_moves
    return _pieces_that_move(model) <= 1 and _tells_apart(model, lambda *e: (e[0], _heading(*e)))


def _pieces_that_move(model: Model) -> int:
    """A kind that varies in number may have a piece on every cell."""
    return sum(model.kinds[kind].count or model.cells for kind in _movers(model))


def _tells_apart(model: TableModel, key: Callable[[Square, Square], object]) -> bool:
    """Whether `key(origin, landing)` identifies a move in every position.

    It does if any two rows with the same key never apply together, or have the same effect.
    """
    alike = defaultdict(list)
    for row in model.rows:
        alike[key(*_step_of(model, row, 0)[:2])].append(row)
    return all(
        (a.want ^ b.want) & a.care & b.care or (a.flip, a.is_free) == (b.flip, b.is_free)
        for rows in alike.values()
        for a, b in combinations(rows, 2)
    )


def _movers(model: Model) -> set[int]:
    """The kinds that make moves."""
    if isinstance(model, TableModel):
        return {row.origin // model.cells for row in model.rows}
    return set(model.kind_of)


def _ambiguous(model: Model, here: int, word: Word, steps: list[Step]) -> str:
    if steps[0] not in _steps(model, here):
        return f"{word} could follow several runs of free moves; write those out before it"
    choices = (f"{word}:{number} for {step.name}" for number, step in enumerate(steps, 1))
    return f"{len(steps)} moves have the ends {word}; write {' or '.join(choices)}"


def _why_not(model: Model, path: list[int], here: int, word: Word) -> str:
    board = _scene_after(model, path, here)
    if isinstance(word, Shift):
        return illegal.shift(model, board, word)
    if isinstance(word, Between):
        if word.choice is not None and _meant(model, here, word._replace(choice=None)):
            return f"the moves with these ends have no number {word.choice}"
        return illegal.between(model, board, word.origin, word.landing)
    if _follows_the_gap(model):
        return illegal.gap(board, LETTERS[word.lower()])
    movers = [piece for piece in board.pieces if piece.kind in _movers(model)]
    if not movers:
        return "nothing can move on this board"
    return illegal.heading(model, board, movers[0].squares[0], LETTERS[word.lower()])


def _scene_after(model: Model, path: list[int], here: int) -> Scene:
    """The board, on which each block has the mark that it started with."""
    if isinstance(model, TableModel):
        return scene(model, model.cells_of(here))
    bits = list(cells_in(path[0]))
    for before, after in pairwise(path):
        bits[bits.index(next(cells_in(before & ~after)))] = next(cells_in(after & ~before))
    return scene(model, tuple(bit % model.cells for bit in bits))
