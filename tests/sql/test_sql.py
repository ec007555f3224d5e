"""The `sql` command, its functions, and the sqlite-utils plugin."""

import csv
import io
import json
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from itertools import count
from subprocess import PIPE

import pytest
import sqlite_utils

from hopgraph import BudgetError, InputError, Puzzle, Rules, StateGraph, Stopped
from hopgraph.search.budget import Budget
from hopgraph.sql.console import Console
from hopgraph.sql.functions import Functions
from hopgraph.store.reader import Store
from support import HOPGRAPH, G, S, error_of, needs_posix

COUNTING = "with recursive n(i) as (select 1 union all select i + 1 from n) "


@pytest.fixture
def rows(run, small_db):
    return lambda *args, **more: json.loads(run("sql", small_db, "--json", *args, **more).stdout)


def test_a_statement_comes_from_an_argument_a_file_or_standard_input(rows, tmp_path):
    statement = "-- 状态\r\nselect count(*) as n from states where depth = :d;\r\n"
    (tmp_path / "q.sql").write_text(statement, encoding="utf-16")
    depth = "-p", "d", "0"
    assert rows(*depth, "--", statement) == rows(*depth, tmp_path / "q.sql") == [{"n": 1}]
    assert rows(*depth, "-", input=statement) == rows(*depth, input=statement) == [{"n": 1}]


def test_a_legacy_encoding_is_harmless_only_in_a_comment(run, small_db, rows):
    assert rows(input="select 1 as n -- café".encode("latin-1")) == [{"n": 1}]
    result = run("sql", small_db, input="select\n'café'".encode("latin-1"))
    assert "line 2: this is not UTF-8" in error_of(result)


def test_parameters_are_bound_and_never_spliced(rows):
    assert rows("select :x as x", "-p", "x", "'; drop --") == [{"x": "'; drop --"}]


def test_a_parameter_has_one_value(run, small_db):
    result = run("sql", small_db, "select :x", "-p", "x", "1", "-p", ":x", "2")
    assert "-p :x is given twice" in error_of(result)


def test_formats(run, small_db, rows):
    statement = "select 1 as a, null as a, x'ff' as b"
    assert rows(statement) == [{"a": 1, "a_2": None, "b": "ff"}]
    assert run("sql", small_db, statement, "--csv").stdout == "a,a_2,b\n1,,ff\n"
    assert rows("select 1 where 0") == []


@pytest.mark.parametrize("text", ["a\rb", "a\r", "a\r\n", "a\nb", 'a,"b"'])
def test_csv_reads_back(run, small_db, text):
    printed = run("sql", small_db, "select 1 as n, :t as t", "-p", "t", text, "--csv").stdout_bytes
    assert printed.startswith(b"n,t\n1,")
    assert list(csv.reader(io.StringIO(printed.decode(), newline=""))) == [["n", "t"], ["1", text]]


def test_the_functions_agree_with_the_tables(rows):
    wrong = """select id from states
               where state_id(position) != id or position(id) != position
                  or board(id) != board(position)
                  or (id % 20 = 0 and distance(id, :seed) != depth)"""
    assert rows(wrong, "-p", "seed", "65544544") == []


def test_the_functions_are_about_the_puzzle_and_pass_null_on(rows):
    (row,) = rows(f"select distance('{S}', '{G}') d, board('{G}') b, position(null) p")
    assert row == {"d": 7, "b": Rules().position(G).draw(), "p": None}


def test_the_functions_read_the_words_start_and_goal(tmp_path):
    puzzle = Puzzle(start="oo..", goal="..oo", jumps="none")
    statement = "select distance('start', 'goal') d, position(state_id('goal')) p, board('start') b"
    expected = [{"d": 4, "p": "1 3 1 4", "b": puzzle.start.draw()}]
    with StateGraph.build(tmp_path / "p.db", puzzle=puzzle) as graph:
        assert list(graph.sql(statement)) == expected
    with closing(sqlite_utils.Database(tmp_path / "p.db")) as db:
        from hopgraph.sql.plugin import prepare_connection

        prepare_connection(db.conn)
        assert list(db.query(statement)) == expected


@pytest.mark.parametrize("end", ["goal", "???o"])
def test_a_pattern_is_refused_with_the_command_that_takes_one(run, tmp_path, end):
    StateGraph.build(tmp_path / "p.db", puzzle=Puzzle(start="oo..", goal="???o")).close()
    message = error_of(run("sql", tmp_path / "p.db", f"select distance(id, '{end}') from states"))
    assert "many may fit ???o" in message
    assert "hopgraph distances --to" in message


def test_distance_keeps_to_a_budget_and_heeds_a_stop():
    stop = threading.Event()
    functions = Functions(lambda: Puzzle.of(Rules()), budget=Budget(100, stop=stop))
    assert functions.distance(S, "3 4 4 4 4 5 6 5") == 1
    with pytest.raises(BudgetError, match="too many states"):
        functions.distance(S, G)
    stop.set()
    with pytest.raises(Stopped):
        functions.distance(G, S)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("select state_id('0 1 1 1 2 2 3 3')", "state_id(): '0 1 1 1 2 2 3 3': square 0 1 is off"),
        ("select position(-1)", "position(): -1 is no state id"),
        ("select position(1.5)", "position(): 1.5 is no state id"),
        ("select board(44455465)", "a packed key goes in quotes"),
        ("select distance('1 1', 0)", "distance(): '1 1' has 1 piece"),
        ("select distance(0, 'goal')", "the word goal needs a puzzle that has one"),
        ("select distance(0, '?')", "the drawing is 1x1"),
        ("select * from nowhere", "SQL error: no such table: nowhere"),
        ("select :x", "give -p x VALUE"),
        ("select * from\xa0states", "no-break spaces"),
        ("select ?", "SQL error"),
        ("select 1; select 2", "one statement at a time"),
        ("", "no statement that returns rows"),
        ("/* a */ ; -- b", "no statement that returns rows"),
        ("begin", "each statement is its own transaction"),
        ("missing.sql", "cannot read missing.sql"),
    ],
)
def test_errors(run, small_db, statement, message):
    assert message in error_of(run("sql", small_db, statement))


@pytest.mark.parametrize(
    "statement",
    [
        "delete from states",
        "create table t (x)",
        "pragma user_version = 9",
        "pragma journal_mode = wal",
        "attach 'other.db' as other",
        "vacuum into 'other.db'",
    ],
)
def test_sql_changes_no_file(run, small_db, monkeypatch, statement):
    monkeypatch.chdir(small_db.parent)
    before = small_db.read_bytes()
    assert "read-only" in error_of(run("sql", small_db, statement))
    assert (list(small_db.parent.iterdir()), small_db.read_bytes()) == ([small_db], before)


def test_temporary_tables_last_as_long_as_the_handle(small_db):
    before = small_db.read_bytes()
    with StateGraph.open(small_db) as graph:
        made = graph.sql("create temp table near (id integer primary key)")
        assert (made.columns, list(made)) == ([], [])
        fill = "insert into near select id from states where depth <= ?"
        graph.sql(fill, [0])
        with pytest.raises(InputError, match="SQL error: UNIQUE constraint failed"):
            graph.sql(fill, [1])
        assert list(graph.sql("select position from near join states using (id)")) == [
            {"position": S}
        ]
        half_read = graph.sql("select id from states")
        with pytest.raises(InputError, match="read earlier rows to their end"):
            graph.sql("drop table near")
        assert len(list(half_read)) == 866
        graph.sql("drop table near")
        assert not graph.db.conn.in_transaction
    assert small_db.read_bytes() == before


@pytest.mark.parametrize(("form", "printed"), [([], ""), (["--csv"], ""), (["--json"], "[]\n")])
def test_the_command_says_that_a_temporary_table_is_not_kept(run, small_db, form, printed):
    result = run("sql", small_db, "create temp table t as select 1", *form)
    assert (result.exit_code, result.stdout) == (0, printed)
    assert "ends with this command" in result.stderr


def test_ctrl_c_is_an_interrupt_in_whichever_call_it_lands(small_db):
    def interrupt_at(call):
        calls = count()

        def trace(frame, event, argument):
            if next(calls) == call:
                raise KeyboardInterrupt

        return trace

    tracer = sys.gettrace()
    with closing(Store(small_db)) as store, closing(Console(store)) as console:
        for call in count():
            statement = f"select abs(depth) as n from states where depth = 0 -- {call}"
            try:
                sys.settrace(interrupt_at(call))
                found = list(console.run(statement, ()))
                break
            except KeyboardInterrupt:
                pass
            finally:
                sys.settrace(tracer)
    assert (found, call > 3) == ([{"n": 0}], True)


def test_python_streams_rows_and_raises_our_errors(small_db):
    with StateGraph.open(small_db) as graph:
        assert next(graph.sql(COUNTING + "select i from n")) == {"i": 1}
        assert graph.db["states"].count == 866
        with pytest.raises(InputError, match="no state id"):
            list(graph.sql(COUNTING + "select position(5 - i) from n"))


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]])
def test_endless_rows_stream_until_the_pipe_closes(small_db, form):
    command = [*HOPGRAPH, "sql", small_db, COUNTING + "select i from n", *form]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE) as process:
        assert b"1" in process.stdout.read(100)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@needs_posix("signals")
def test_ctrl_c_stops_a_statement_that_gives_no_more_rows(small_db):
    arguments = "sql", small_db, COUNTING + "select i from n where i < 3", "--csv"
    command = [sys.executable, "-u", "-m", "hopgraph", *arguments]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, preexec_fn=heed) as child:
        try:
            assert child.stdout.read(4) == b"i\n1\n"
            child.send_signal(signal.SIGINT)
            assert (child.wait(120), child.stderr.read()) == (130, b"Error: interrupted\n")
        finally:
            child.kill()


def test_the_plugin_serves_the_sqlite_utils_command_without_heavy_imports(small_db):
    statement = f"select distance('{S}', '{G}') as d"
    command = [sys.executable, "-X", "importtime", "-m", "sqlite_utils", small_db, statement]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [{"d": 7}]
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "hopgraph.sql.functions" in imported
    assert not imported & {"numba", "igraph", "networkx", "rich"}


def test_the_plugin_reads_no_table_until_a_function_is_called(small_db):
    from hopgraph.sql.plugin import prepare_connection

    with closing(sqlite3.connect(small_db)) as connection:
        statements = []
        connection.set_trace_callback(statements.append)
        prepare_connection(connection)
        assert statements == ["PRAGMA database_list"]
        assert connection.execute("select position(0)").fetchone() == ("1 1 1 2 1 3 1 4",)


@pytest.mark.parametrize("name", ["other.db", ":memory:"])
def test_the_plugin_leaves_other_databases_alone(tmp_path, monkeypatch, name):
    from hopgraph.sql.plugin import prepare_connection

    monkeypatch.chdir(tmp_path)
    with closing(sqlite_utils.Database(name)) as db:
        db["meta"].insert({"key": "rules"})
        prepare_connection(db.conn)
        with pytest.raises(sqlite3.OperationalError, match="no such function"):
            db.execute("select position(0)")
