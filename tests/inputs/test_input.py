"""Positions, files of cases and board files, as people type and save them."""

import io
import json
import re
import subprocess
from subprocess import PIPE

import pytest
from hypothesis import given, strategies as st

from hopgraph import HopgraphError, InputError, Rules, StateGraph
from hopgraph.grid.rules import position_at
from hopgraph.inputs.positions import read_positions
from hopgraph.notation.text import MAX_LINE
from support import HOPGRAPH, G, S, at_most, error_of

CLASSIC = Rules()
CASE = f"{S}\n{G}\n"
FORMS = [
    S,
    "6 5 4 5 5 4 4 4",
    "(4,4) (4,5) (5,4) (6,5)",
    "4,4;4,5;5,4;6,5",
    "[[4,4],[4,5],[5,4],[6,5]]",
    "44455465",
    "65444554",
    " 4\t4\xa04 5\u30005 4 6 5 ",
    *(
        "".join(chr(ord(char) + 0xFEE0) for char in text)  # full width
        for text in ("(4,4);(4,5);(5,4);(6,5)", "44455465")
    ),
]


class Trickle(io.BytesIO):
    """A pipe that delivers one byte at a time."""

    def read1(self, size):
        return super().read1(1)


def read(data, rules=CLASSIC, per_case=2, stream=io.BytesIO, note=lambda message: None, **how):
    data = data.encode() if isinstance(data, str) else data
    batches = read_positions(stream(data), "input", rules, note, per_case=per_case, **how)
    return [str(position_at(rules, cells)) for batch in batches for cells in batch]


@pytest.mark.parametrize("form", FORMS)
def test_one_position_in_every_notation(form):
    assert str(CLASSIC.position(form)) == S
    assert read(f"{form}\n" * 4) == [S] * 4


def test_arguments_seeds_pairs_and_judge_share_the_reader(run, tmp_path):
    file = tmp_path / "cases.csv"
    file.write_text(f'start,goal\r\n"{FORMS[-2]}",24333646\r\n', "utf-16")
    assert json.loads(run("solve", FORMS[-2], "24333646", "--json").stdout)["moves"] == 7
    built = run("build", tmp_path / "g.db", "--seeds", file, "--radius", 0, "--json")
    assert set(json.loads(built.stdout)["seeds"]) == {S, G}
    for command in ["solve"], ["reach", tmp_path / "g.db"]:
        assert json.loads(run(*command, "--pairs", file, "--json").stdout)["moves"] == 7
    judged = run("judge", file)
    assert judged.stdout == "YES\n"
    assert judged.stderr == ""


FILES = {
    "CRLF": CASE.replace("\n", "\r\n") * 2,
    "CR": CASE.replace("\n", "\r") * 2,
    **{
        encoding: (CASE * 2).encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "joined files, each with a BOM": CASE.encode("utf-8-sig") * 2,
    "a short first line in UTF-16": f"2\n{CASE * 2}".encode("utf-16-le"),
    "tabs": CASE.replace(" ", "\t") * 2,
    "no-break spaces": CASE.replace(" ", "\xa0") * 2,
    "a rule above": "-----\n" + CASE * 2,
    "blank lines": f"\n \n{CASE}\n,,,\n{CASE}\n",
    "comments": f"# 1 2\n{S} # 3\n#4\n{G}#\n{CASE}",
    "a comment in a legacy encoding": f"# 棋盘\n{CASE * 2}".encode("gbk"),
    "no final newline": (CASE * 2).strip(),
    "Ctrl-Z": CASE * 2 + "\x1a",
    "Ctrl-Z and no newline": (CASE * 2).strip() + "\x1a",
    "a case a line": f"{S} {G}\n" * 2,
    "one line": f"{S} {G} " * 2,
    "a number a line": CASE.replace(" ", "\n") * 2,
    "wrapped anywhere": re.sub(r"((?:\d\s){4}\d)\s", "\\1\n", CASE.replace("\n", " ") * 2),
    "quoted cells": f'"{S}","{G}"\n' * 2,
    "packed keys": "44455465\n24333646\n" * 2,
    "a case count": f"2\n{CASE}\n{CASE}",
    "a case count and packed keys": "2\n" + "44455465 24333646\n" * 2,
    "indented JSON": json.dumps([[4, 4, 4, 5, 5, 4, 6, 5], [2, 4, 3, 3, 3, 6, 4, 6]] * 2, indent=1),
    "other columns": "id,start,goal,moves\n" + f"1,{S},{G},7\n" * 2,
    "tab-separated": "id\tGoal\tStart\n" + f"1\t{G}\t{S}\n" * 2,
    "a pandas index": f",start,goal\n0,{S},{G}\n1,{S},{G}\n",
    "semicolons": "#;start;goal;\n" + f"1;{FORMS[2]};{G};\n;;;\n" * 2,
    "cells of several lines": "note, start, goal\n" + f'"a\n\n1 2", "{FORMS[3]}", {G}\n' * 2,
    "joined tables with comments": f"id,start,goal\n# {G}\n2,{S},{G}\n".encode("utf-8-sig") * 2,
    "JSON rows": json.dumps([{"id": 1, "goal": G, "start": S}] * 2),
    "indented JSON rows": json.dumps([{"start": 44455465, "goal": G}] * 2, indent=1),
    "JSON lines": (json.dumps({"start": json.loads(FORMS[4]), "goal": G}) + "\n") * 2,
    "JSON strings": json.dumps([[S, G]] * 2, indent=1),
}


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize("name", FILES)
def test_files_as_saved(name, stream):
    assert read(FILES[name], stream=stream, note=pytest.fail) == [S, G, S, G]


@pytest.mark.parametrize(
    "title",
    [
        b"Sample Input",
        b"Round 2, 2024",
        b"r1,c1,r2,c2,r3,c3,r4,c4",
        b"row 1,col 1,row 2,col 2,row 3,col 3,row 4,col 4",
        "样例输入 1".encode(),
        "Пример 1".encode("cp1251"),
    ],
)
@pytest.mark.parametrize("count", [b"", b"1\n"])
def test_a_title_is_skipped_with_a_note(title, count):
    notes = []
    assert read(title + b"\n" + count + CASE.encode(), note=notes.append) == [S, G]
    (note,) = notes
    assert note.startswith("input, line 1: skipped the heading")


@pytest.mark.parametrize(
    ("data", "line", "message"),
    [
        (f"-1 4 4 5 5 4 6 5\n{G}", 1, "'-1' is negative"),
        (f"{S}\n2 4.5 3 3 3 6 4 6", 2, "'4.5' is not a whole number"),
        (f"{CASE}0 4 4 5 5 4 6 5\n{G}", 3, "counting starts at 1"),
        (f"44455460\n{CASE}", 1, "counting starts at 1"),
        (f"{CASE}9 4 4 5 5 4 6 5\n{G}", 3, "off the 8x8 board"),
        (f"{CASE}4 4 4 4 5 4 6 5\n{G}", 3, "given twice"),
        (f"{CASE}next\n{CASE}", 3, "'next' is not a whole number"),
        (f"4 4 4 5 5 4 6 S\n{CASE}", 1, "'S' is not a whole number"),
        (f"4 4 four 5\n{CASE}", 1, "'four' is not a whole number"),
        (f"4445546S\n{CASE}", 1, "not a whole number"),
        (f"{S}\n2 4 3 3 3 6 4 \xb2", 2, "not a whole number"),
        (f"{CASE}#N/A,4,4,5,5,4,6,5\n{CASE}", 3, "'#N/A' is not a whole number"),
        (f"{CASE}\n{S}\n", 4, "half a case"),
        (f"{S},{G}\n{S},\n{S},{G}\n{S},\n", 2, "half a case"),
        (f"{CASE}4 4 4 5 5 4 6\n{G}\n{CASE}", 3, "incomplete: 7 numbers"),
        ("4,,4,5,5,4,6,5\n" * 16, 1, "has 7 numbers where 4 pieces need 8"),
        ("1,4,4,4,5,5,4,6,5\n" * 16, 1, "has 9 numbers where 4 pieces need 8"),
        *(
            (
                f"{header}\n{row}\n",
                1,
                f"the columns are '{header}'; name those to be read start and",
            )
            for header, row in [
                ("to,from", f"{G},{S}"),
                ("goal start", f"{G} {S}"),
                ("after;before", f"{G};{S}"),
                ("start", f"{S}\n{G}"),
                ("position", f"{S}\n{G}"),
                ("id,from,to,moves", f"1,{S},{G},7"),
                ("id,depth", "1,1\n2,1"),
                ("id", "5\n6"),
                ("state", "142701\n25245"),
                ("state,next_state", "44455465,24333646"),
                ("state,goal", f"{S},{G}"),
                ("start,result", f"{S},{G}"),
                ("source,target", "142701,25245"),
                ("source,target,kind", f"{S},{G},jump"),
                ("kind,to", f"step,{S}"),
                ("r1,c1,r2,c2,r3,c3,r4,c4", CASE.replace(" ", ",")),
            ]
        ),
        (f"start,goal\n{S} {G},{G}\n", 2, "4 are in play; that number comes from --pieces"),
        (f"step,{S},7\n", 1, "'step' is not a whole number; a table with other columns"),
        (f"1\t{S}\t{G}\t7\n" * 8, 1, "needs a header"),
        (f"{S},{G},1,1,2,2,3,3,4,4\n", 1, "cells that are no positions"),
        (f"start,goal\n{S},{G}\n{S},\n", 3, "the goal is missing"),
        (f"start,goal\n#N/A,{G}\n", 2, "'#N/A' is not a whole number"),
        (f"start,goal\n{FORMS[2]},{G}\n", 2, "in double quotes"),
        (f'start,goal\n"{S},{G}\n{S},{G}', 2, "never closes"),
        (f"start,goal,goal\n{S},{G},{G}\n", 1, "two columns are named goal"),
        (f"start,goal\n1 1 2 2 3 3,{G}\n", 2, "has 3 pieces, but 4 are in play"),
        (f'["{S}"]', 1, "half a case"),
        (f'{{"position": "{S}"}}\n' * 2, 1, "the keys are 'position'; name those to be read start"),
        (json.dumps({"seeds": [S, G]}), 1, "the keys are 'seeds'"),
        (f"id,start,goal\n#1,{S}\n", 2, "the goal is missing"),
        ('{"id": 44455465, "depth": 24333646}', 1, "the keys are 'id, depth'"),
        ('{"path": []}', 1, "the path is empty"),
        (f'[\n"{S}",\n"{G}" oops]', 3, "this is not JSON"),
        ('["a",' + "[" * 100_000, 1, "nested too deeply"),
        (f"(4,4,4) (5) (5,4) (6,5)\n{G}", 1, "whole `row col` pairs"),
        (f"2\n{CASE}", 1, "the case count is 2, but the input holds 1"),
        (f"1\n{CASE * 2}", 1, "the case count is 1, but the input holds more"),
        (f"10000000\n{CASE}", 1, "the case count is 10000000"),
        ("only words\n", 1, "is not a position"),
        (CASE.encode() + b"4 \xa3\xb4", 3, "'\xa3\xb4' is not a whole number"),
        (b"PK\x03\x04\x14\x00", 1, "binary data"),
        ("9" * 5000, 1, "too long"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_nothing_is_guessed(data, line, message):
    with pytest.raises(InputError, match=f"^input, line {line}: .*{re.escape(message)}"):
        read(data)


@pytest.mark.parametrize(
    "line", ["1 1 8 2 2 5 5 8 1 8 1 5 5 2 2 1 7", f"{S} {G} {S}", f"{S} {G} 9 9 {S[4:]} {G}"]
)
def test_a_line_is_checked_whole_before_any_of_it_is_answered(run, line):
    result = run("judge", input=f"{CASE}{line}\n")
    assert result.stdout == "YES\n"
    assert error_of(result).startswith("standard input, line 3: ")


def test_a_count_on_the_line_of_its_case_is_named(run):
    result = run("judge", input="1 1 8 2 2 5 5 8 1 8 1 5 5 2 2 1 7")
    assert result.stdout == ""
    assert "a case count needs a line of its own" in error_of(result)


@pytest.mark.parametrize("pieces", [2, 3, 5, 6])
def test_lines_of_another_size_are_not_cut_and_joined(run, tmp_path, pieces):
    lines = "".join(
        " ".join(f"{row} {col + 1}" for col in range(pieces)) + "\n" for row in range(1, 9)
    )
    for command in ["solve", "--pairs"], ["build", tmp_path / "g.db", "--seeds"], ["judge"]:
        result = run(*command, "-", input=lines)
        assert result.stdout == ""
        assert f"give --pieces {pieces}" in error_of(result)


@pytest.mark.parametrize(
    ("data", "pieces"), [(f"{S} {G}\n", 8), (re.sub(r"(\d) (\d)\s", r"\1,\2\n", CASE), 1)]
)
def test_only_a_contest_reads_several_positions_or_one_piece_a_line(data, pieces):
    notes = []
    assert read(data, per_case=1, as_contest=True, note=notes.append) == [S, G]
    (note,) = notes
    assert note.endswith(f"give --pieces {pieces}")
    with pytest.raises(InputError, match=f"line 1: .*give --pieces {pieces}"):
        read(data, per_case=1)


@pytest.mark.parametrize("form", ["--csv", "--json"])
def test_printed_rows_read_back(run, small_db, form):
    rules = Rules(**json.loads(run("info", small_db, "--json").stdout)["rules"])
    query = "select depth, position, rim, id from states order by id limit 4"
    for command in ["sql", small_db, query], ["hubs", small_db]:
        expected = re.findall(r"\d(?: \d)+", run(*command, "--csv").stdout)
        assert expected
        assert read(run(*command, form).stdout, rules, per_case=1) == expected


@pytest.mark.parametrize("form", ["--csv", "--json"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["sql", "select state as state_id from seeds"], [S]),
        (["sql", "select id as state_id, degree from states where depth = 0"], [S]),
        (["sql", "select 'id:' || 142701 as start, position(25245) as goal, 1 as n"], [S, G]),
        (["sql", f"select 'step' as kind, '{G}' as result"], [G]),
    ],
)
def test_ids_and_hopgraphs_own_columns_read_back(run, small_db, form, command, expected):
    assert read(run(command[0], small_db, *command[1:], form).stdout, per_case=1) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"Example, from the statement\n1\n{S}\n{G}\n",
        f"Solitaire | example\n{S} {G}\n",
        *(json.dumps({key: [{"start": S, "goal": G}]}) for key in ("examples", "paths")),
        json.dumps({"result": "ok", "cases": [{"start": S, "goal": G}]}),
    ],
)
def test_a_name_of_hopgraphs_own_takes_over_no_other_file(text):
    assert read(text) == [S, G]


@pytest.mark.parametrize(
    "edges",
    [
        "source,target\n11,12\n12,13\n",
        "source target\n1 2\n2 3\n",
        "# SNAP\n1\t2\n2\t3\n3\t4\n4\t5\n",
    ],
)
def test_an_edge_list_is_no_file_of_seeds(run, tmp_path, edges):
    result = run("build", tmp_path / "g.db", "--seeds", "-", input=edges)
    assert error_of(result).startswith("standard input, line ")
    assert not (tmp_path / "g.db").exists()


def test_whatever_lists_positions_reads_back(run, small_db, tmp_path):
    def printed(*command):
        return read(run(*command).stdout, per_case=1)

    with StateGraph.open(small_db) as graph:
        (example,), hardest = graph.components().examples, graph.distances(S).hardest
        graph.export(tmp_path / "e.csv", around=S, radius=1)
    for form in "--csv", "--json":
        assert printed("components", small_db, form) == [str(example)]
    assert printed("distances", small_db, "--from", S, "--json") == list(map(str, hardest))
    assert read(run("paths", S, G, "--list", 2, "--json").stdout) == [S, G, S, G]
    assert run("judge", tmp_path / "e.csv", "--max-moves", 1).stdout == "YES\n" * 21


def test_a_row_may_be_named_with_a_hash():
    table = f"name,start,goal\n#1,{G},{G}\n# a remark, at last\n# 2,{S},{G}"
    assert read(table, note=pytest.fail) == [G, G, S, G]


def test_printed_solutions_and_layers_read_back(run):
    printed = run("layers", S, "--radius", 1, "--show", 1, "--json").stdout
    assert read(printed, per_case=1) == json.loads(printed)["positions"]
    printed = run("solve", S, G, "--json").stdout
    assert read(printed) == [S, G]
    assert read(printed, per_case=1) == json.loads(printed)["path"]


@pytest.mark.parametrize("data", ["position\n2 2 1 1", "position\n2211", '["(2,2) (1,1)"]'])
def test_pieces_keep_their_order_in_a_field(data):
    stream = io.BytesIO(data.encode())
    assert list(read_positions(stream, "f", Rules("2x2", 2), print, per_case=1)) == [[(3, 0)]]


def test_a_lone_first_integer_is_a_count_unless_it_is_a_packed_key():
    one_piece = Rules(pieces=1)
    assert read("12\n34\n", one_piece) == ["1 2", "3 4"]
    assert read("10\n" + "12 34\n" * 10, one_piece) == ["1 2", "3 4"] * 10
    assert read("12\n" + "1 2 3 4\n" * 12, Rules("10x10", 1)) == ["1 2", "3 4"] * 12
    assert read("0\n") == read("") == []


def test_packed_keys_stop_at_9x9():
    assert str(Rules("9x9", 2).position("9911")) == "1 1 9 9"
    with pytest.raises(InputError, match="at most 9x9"):
        Rules("9x10", 2).position("9911")


def test_answers_already_printed_stand(run):
    result = run("judge", input=f"{CASE}{CASE}{S}\noops\n")
    assert result.stdout == "YES\nYES\n"
    assert error_of(result) == "standard input, line 6: 'oops' is not a whole number"


@pytest.mark.parametrize(
    ("unit", "message"), [(b"4 ", "longer than"), (b"\0", "binary"), (b"y\n", "not a position")]
)
def test_endless_input_is_refused_after_a_bounded_read(unit, message):
    class Endless(io.BytesIO):
        served = 0

        def read1(self, size):
            self.served += size
            assert self.served < 2 * MAX_LINE
            return unit * (size // len(unit))

    with pytest.raises(InputError, match=message):
        read(unit * 4, stream=Endless)


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*HOPGRAPH, "judge"], stdin=PIPE, stdout=PIPE, stderr=PIPE) as judge:
        judge.stdout.close()
        judge.stdin.write(CASE.encode())
        judge.stdin.close()
        assert (judge.stderr.read(), judge.wait()) == (b"", 141)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_in_a_board_file_a_hash_is_a_wall(tmp_path, encoding):
    (tmp_path / "board").write_text("\r\n# . .\r\n\uff0e*#\t\r\n\x1a", encoding)
    assert Rules(tmp_path / "board", 1).board.marks == ("#..", ".*#")


@pytest.mark.parametrize(
    ("drawing", "message"),
    [
        (b"..\n# a comment\n", "line 2, column 2: unknown mark 'a'"),
        (b"..\n\n...\n", "board: row 2 has 3 squares, but row 1 has 2"),
        (b".\n" * 1000, "is 1000x1, and a board is at most 64x64"),
        (b"##\n", "no open square"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary data"),
    ],
    ids=range(5),
)
def test_faults_in_a_board_file(run, tmp_path, drawing, message):
    (tmp_path / "board").write_bytes(drawing)
    assert message in error_of(run("solve", "1 1", "1 2", "--board", tmp_path / "board"))


FRAGMENTS = [*FORMS, *'1234 \n\r,;()[]#"-.0x\x1a\x00', "1 2", "12", "\n1\n", "#REF!"]
FRAGMENTS += ["position\n", "start,goal\n", '{"position":', "}", "\t"]
TEXTS = st.text() | st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=1)).map("".join)


@at_most(600)
@given(TEXTS | st.binary(), st.sampled_from([CLASSIC, Rules("3x3", 1), Rules("12x12", 2)]))
def test_any_text_gives_positions_or_an_error_of_ours(data, rules):
    def outcome(parse):
        try:
            return parse()
        except HopgraphError as error:
            assert len(str(error).splitlines()) == 1
            return None

    in_file = outcome(lambda: read(data, rules, per_case=1)) or []
    alone = outcome(lambda: [str(rules.position(data))]) if isinstance(data, str) else None
    for text in in_file + (alone or []):
        assert str(rules.position(text)) == text


@at_most(400)
@given(
    st.sampled_from([[], ["1"], ["3"], ["a title"]]),
    st.lists(
        st.sampled_from([*[S, G, f"{G} {S}", ""] * 5, "4 4", "1 1 " * 4, "9 9 " + S[4:], "#"])
    ),
    st.integers(1, 4),
    st.integers(1, 2),
)
def test_reading_many_lines_at_once_changes_no_position_and_no_error(head, lines, size, per_case):
    class Pipe(io.BytesIO):
        def read1(self, _):
            return b"".join(self.readline() for _ in range(self.lines_at_once))

    def outcome(lines_at_once):
        found, stream = [], Pipe("\n".join([*head, S, G, *lines, ""]).encode())
        stream.lines_at_once = lines_at_once
        try:
            for batch in read_positions(stream, "f", CLASSIC, print, per_case=per_case):
                found += batch
        except InputError as error:
            found.append(str(error))
        return found

    assert outcome(size) == outcome(128)  # the lines that arrive first are always read one by one
