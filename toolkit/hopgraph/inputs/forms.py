"""What a line of a file looks like: a whole position, one row of one, a comment, or none of these.

These functions look only at the form. Whether a position is valid is checked when it is parsed.
"""

import re
from contextlib import suppress

from hopgraph.errors import InputError
from hopgraph.model.board import OPEN, ROW_END, WALL
from hopgraph.model.kinds import is_mark
from hopgraph.notation import coordinates, positions, xsb
from hopgraph.notation.coordinates import state_id
from hopgraph.notation.grids import SCENERY
from hopgraph.notation.rows import TILES, rows_of
from hopgraph.notation.text import narrow
from hopgraph.puzzle.rules import Rules, marks_of, model_of, xsb_cast

_WORD = re.compile(r"""[^\s,;|"']+""")
_LIST = re.compile(r"[\[(][\s\[(\"']*+\S\d?[\s,\"'][^\[\]()]*+[\])](?:.*[\])])?")


def words_in(line: str) -> list[str]:
    return _WORD.findall(narrow(line))


def squares_in(line: str, rules: Rules) -> str:
    """A line's marks run together, with one for each tile where tiles are written as numbers."""
    if not positions.has_tiles(model_of(rules)):
        return "".join(words_in(re.sub(r"[\[\]]", " ", line) if "]" in line else line))
    words = words_in(re.sub(r"[\[\]()]", " ", line).replace(ROW_END, f" {ROW_END} "))
    count, board = sum(word != ROW_END for word in words), rules.board
    if all(map(_is_token, words)) and (count in (board.cols, board.area) or ROW_END in words):
        words = [TILES.get(word, word) for word in words] if board.area > 10 else words
    return "".join(words)


def is_whole(word: str, rules: Rules) -> bool:
    return ROW_END in word or len(word) == rules.board.area or state_id(word) is not None


def may_be_drawn(squares: str, rules: Rules) -> bool:
    """Whether these marks could be a drawing of this puzzle.

    Blocks may have any marks. Digits alone are coordinates, unless the puzzle uses them as marks.
    """
    unknown, marks = set(squares) - set(_known_marks(rules)), marks_of(rules)
    if not model_of(rules).all_squares:
        return all(is_mark(mark, "blocks") for mark in unknown)
    is_no_number = any(map(str.isdigit, marks)) or not squares.strip(WALL)
    return not unknown and (is_no_number or positions.is_drawing(squares, rules.board, marks))


def resembles_drawing(line: str, rules: Rules) -> bool:
    """Whether the puzzle's marks make up most of a line or word, and would fill over half a board.

    Such a line is never skipped as a heading, however faulty it is.
    """
    words, known = words_in(line), set(_known_marks(rules))
    return any(
        2 * sum(mark in known for mark in part) > max(len(part), rules.board.area)
        for part in [*words, squares_in(line, rules)]
    )


def is_any_drawing(line: str) -> bool:
    """Whether a line begins with a drawing in any marks: equal rows, and an empty square."""
    first, *_ = words_in(line) or [""]
    rows = first.split(ROW_END)
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and OPEN in first


def is_comment(line: str, rules: Rules) -> bool:
    """A `#` begins a comment, unless it is a wall: the first square of a drawing or of a row."""
    if not line.lstrip().startswith(WALL):
        return False
    words, board = words_in(line), rules.board
    squares = squares_in(line, rules)
    is_spaced = all(_is_token(word) or re.fullmatch(r"\S?/\S?", word) for word in words)
    drawn = squares if is_spaced and len(words) > 1 else words[0]
    size, height = len(drawn.replace(ROW_END, "")), drawn.strip(ROW_END).count(ROW_END) + 1
    fits = size in (board.area, board.cols) or height == board.rows > 1
    is_faulty = any(row.startswith(WALL) for row in board.marks) or (
        size < board.area and len(words) == 1
    )
    strange = sum(not _has_only_marks(mark, rules) for mark in set(drawn))
    if (fits or is_faulty) and strange <= (size > 3) and _has_gap(drawn, rules):
        known = sum(map(_known_marks(rules).__contains__, drawn))
        if fits or 3 * known >= 2 * len(drawn):
            return False
    walls = _walls_in(squares, rules)
    firsts = [walls, _walls_in(words[0], rules)] if is_whole(words[0], rules) else [walls]
    own = [_walls_in(each, rules) for each in [*board.marks, "".join(board.marks)]]
    return not any(each in own for each in firsts)


def is_level_row(line: str, rules: Rules, width_above: int) -> bool:
    """Whether a line may be one row of a level, which need not be as wide as the puzzle's board."""
    words, board = words_in(line), rules.board
    if xsb_cast(rules):
        squares = "".join(line.partition(";")[0].split())
        strange = sum(mark not in xsb.MARKS + marks_of(rules) for mark in squares)
        is_drawn = strange <= (squares.count(WALL) > 1) and bool(set(squares) & set("#@$."))
        return is_drawn and ROW_END not in squares
    squares = squares_in(line, rules)
    is_spaced = all(_is_token(word.strip("[]()")) for word in words)
    if not (is_spaced or len(words) == 1) or ROW_END in squares or not squares:
        return False
    if positions.takes_numbers(model_of(rules)) and squares.isdigit():
        return len(squares) == board.cols > 2 and set(squares) <= set("01")
    if len(squares) in (board.cols, width_above):
        return len(squares) == width_above or _has_only_marks(squares, rules)
    is_tiles = len(words) > 2 and squares.isalnum() and positions.has_tiles(model_of(rules))
    is_short = 2 * len(words if is_tiles else squares) <= board.area or board.rows == 1
    return is_short and (is_tiles or _has_gap(squares, rules)) and _has_only_marks(squares, rules)


def levels_in(line: str, rules: Rules) -> list[str]:
    """The parts of a line that have the form of a whole level."""
    board, line = rules.board, narrow(line).strip()
    if xsb_cast(rules) and ROW_END in line and xsb.is_row(line.replace(ROW_END, "")):
        return [line]
    if positions.takes_numbers(model_of(rules)):
        with suppress(InputError):
            coordinates.parse(line, board)
            return [line]
    # Tiles are often listed with commas between them, or in brackets, and then make one word.
    listed = rf"(?<![^\s\"])\S\d?(,\S\d?){{{board.area - 1}}}(?![^\s\"])"
    line = re.sub(listed, lambda found: _as_one_word(found[0], rules), line)
    line = _LIST.sub(lambda found: _as_one_word(found[0], rules), line, count=1)
    starts: list[str] = []
    for word in words_in(line):
        if starts and word == WALL:  # a comment follows
            break
        if _is_level(word, rules):
            starts.append(word)
    # Otherwise the line may be one drawing, with spaces between its squares or its rows.
    words, squares = words_in(line), squares_in(line, rules)
    is_spaced = all(map(_is_token, words)) or set(map(len, words)) == {board.cols}
    is_spaced &= len(words) in (board.area, board.rows)
    if (is_spaced or ROW_END in squares) and len(squares.replace(ROW_END, "")) == board.area:
        is_fragment = any(ROW_END in word and len(word) < board.area for word in starts)
        return starts if starts and not is_fragment else [squares]
    return starts


def _as_one_word(listed: str, rules: Rules) -> str:
    with suppress(InputError):
        if len(rows := rows_of(listed, rules.board)) > 1 or rules.board.rows == 1:
            return f" {ROW_END.join(rows)} "
    return listed


def _is_level(word: str, rules: Rules) -> bool:
    """Whether a word is a level, and not a name of that length, or a URL or date with slashes."""
    if state_id(word) is not None:
        return True
    rows, board = word.strip(ROW_END).split(ROW_END), rules.board
    if len(rows) == 1:
        return len(word) == board.area and (_has_gap(word, rules) or resembles_drawing(word, rules))
    if xsb_cast(rules) and WALL in word:
        return True
    is_other_size = is_any_drawing(word) and _has_only_marks(word, rules)
    return (len(rows) == board.rows and all(rows)) or is_other_size


def _is_token(word: str) -> bool:
    return len(word) == 1 or word in TILES


def _has_gap(squares: str, rules: Rules) -> bool:
    gaps = {OPEN, *(mark for mark, meaning in rules._spelling.items() if meaning == OPEN)}
    return not gaps.isdisjoint(squares)


def _has_only_marks(squares: str, rules: Rules) -> bool:
    known = _known_marks(rules) + "_-" * positions.has_tiles(model_of(rules))
    return all(mark in known or is_mark(mark, rules.kinds[0].style) for mark in squares)


def _walls_in(squares: str, rules: Rules) -> list[bool]:
    return [rules._spelling.get(mark, mark) == WALL for mark in squares if mark != ROW_END]


def _known_marks(rules: Rules) -> str:
    usual = positions.USUAL_MARKS if model_of(rules).all_squares else SCENERY + ROW_END
    return usual + marks_of(rules) + "x" * positions.has_tiles(model_of(rules))
