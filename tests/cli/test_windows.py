"""What Windows does differently. On POSIX, these tests imitate it where they can."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import psutil
import pytest

from hopgraph import HopgraphError, StateGraph, wording, writing
from hopgraph.contest import process
from hopgraph.store import files
from hopgraph.web import server
from support import HOPGRAPH, G, S, error_of, puzzle_file, run_process, served

windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@pytest.fixture
def pinned(monkeypatch):
    """A file that this process has open cannot be renamed, or replaced."""

    def replace(source, target):
        held = {Path(file.path) for file in psutil.Process().open_files()}
        if held & {Path(source).resolve(), Path(target).resolve()}:
            raise PermissionError(13, "Access is denied")
        real_replace(source, target)

    real_replace = os.replace
    seconds = count()  # a clock on which every look takes a second
    clock = SimpleNamespace(monotonic=lambda: next(seconds), sleep=lambda _: None)
    monkeypatch.setattr(writing, "time", clock)
    if os.name != "nt":
        monkeypatch.setattr(writing, "OPEN_FILES_ARE_PINNED", True)
        monkeypatch.setattr(os, "replace", replace)


def reader_of(path):
    db = sqlite3.connect(path, isolation_level=None)
    db.execute("select count(*) from states").fetchall()
    return closing(db)


def test_an_idle_graph_does_not_block_a_build(small_db, pinned):
    total = "select count(*) as n from states"
    with StateGraph.open(small_db) as graph:
        assert graph.reach(S, G, via="arrays").moves == 7
        assert next(graph.sql(total)) == {"n": 866}
        for statement in "select nothing", "-- nothing":
            with pytest.raises(HopgraphError):
                graph.sql(statement)
        StateGraph.build(small_db, [G]).close()
        assert next(graph.sql(total))["n"] == graph.info().states > 866
    assert list(small_db.parent.iterdir()) == [small_db]


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_an_idle_graph_notices_a_write(small_db, pinned, mode):
    with StateGraph.open(small_db) as graph, reader_of(small_db) as db:
        db.execute(f"pragma journal_mode = {mode}")
        for radius in 4, 5:
            db.execute("update meta set value = ? where key = 'radius'", [radius])
            assert graph.info().radius == radius


def test_an_idle_graph_keeps_its_cache_and_temporary_tables(small_db, pinned):
    with StateGraph.open(small_db) as graph:
        assert graph.info() is graph.info()
        rows = graph.sql("select id from states")
        assert list(graph.sql("select 1 as one")) == [{"one": 1}]
        assert len(list(rows)) == 866
        graph.sql("create temp table mine as select 7 as x")
        assert list(graph.sql("select x from mine")) == [{"x": 7}]


def test_a_build_names_a_database_that_is_in_use(run, small_db, pinned):
    before = small_db.read_bytes()
    with reader_of(small_db):
        message = error_of(run("build", small_db, "--seed", G), 1)
    assert message.startswith(f"{small_db} is in use, so it is unchanged")
    assert (list(small_db.parent.iterdir()), small_db.read_bytes()) == ([small_db], before)


@pytest.mark.parametrize("writes", [False, True])
def test_a_build_waits_for_a_reader_and_loses_no_write(run, small_db, pinned, monkeypatch, writes):
    def finish(seconds):
        if writes:
            db.execute("create table mine (x)")
        db.close()

    monkeypatch.setattr(writing.time, "sleep", finish)
    with reader_of(small_db) as db:
        result = run("build", small_db, "--seed", G)
    if writes:
        assert "another program wrote to" in error_of(result, 1)
    with StateGraph.open(small_db) as graph:
        assert (len(graph.info().seeds), graph.db["mine"].exists()) == (2 - writes, writes)


@windows_only
def test_an_idle_explorer_does_not_block_a_build(run, small_db):
    def states():
        query = "sql=select+count(*)+from+states&_shape=arrayfirst"
        with urlopen(f"{address}/db.json?{query}") as reply:
            return json.load(reply)[0]

    with served(small_db) as address:
        urlopen(address).close()
        assert states() == 866
        assert run("build", small_db, "--seed", G).exit_code == 0
        assert states() > 866


def test_an_export_names_a_file_that_is_in_use(run, small_db, pinned):
    out = small_db.with_name("out.csv")
    out.write_text("old")
    with out.open():
        assert f"{out} is in use" in error_of(run("export", small_db, out), 1)
    assert (set(out.parent.iterdir()), out.read_text()) == ({small_db, out}, "old")


def test_a_uri_never_has_a_host():
    assert files.uri(Path("//server/share/a b?#%.db"), "mode=ro").replace("%5C", "%2F") == (
        "file:%2F%2Fserver%2Fshare%2Fa%20b%3F%23%25.db?mode=ro"
    )


@windows_only
def test_a_path_that_starts_like_unc_can_be_built_and_grown(tmp_path):
    path = f"\\\\?\\{tmp_path}\\g.db"
    StateGraph.build(path, [S], radius=1).close()
    with StateGraph.build(path, radius=3) as graph:
        assert graph.info().states == 866


@windows_only
def test_the_read_only_mark_on_a_folder_forbids_nothing(tmp_path):
    tmp_path.chmod(0o555)
    try:
        assert writing.why_unwritable(tmp_path / "g.db") is None
    finally:
        tmp_path.chmod(0o777)


def test_a_pipe_in_cp1252_gets_bars_in_ascii_and_files_in_utf8(small_db, tmp_path):
    def printed(*words):
        done = run_process(*words, text=False, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    assert b"####" in printed("layers", S, "--radius", 2)
    statement = "select char(26827, 13, 10, 233) as x"
    assert printed("sql", small_db, statement, "--csv") == 'x\n"棋\r\né"\n'.encode()
    source = f'title = "棋"\n{puzzle_file(start="o.")}'.encode()
    (tmp_path / "mine.toml").write_bytes(source)
    assert printed("puzzles", tmp_path / "mine.toml") == source


@windows_only
def test_an_argument_is_never_taken_for_a_wildcard(small_db):
    done = run_process("sql", small_db, "select :x", "-p", "x", "*", "--csv", cwd=small_db.parent)
    assert done.stdout == ":x\n*\n"


def test_a_reader_that_leaves_early_ends_the_command_quietly(small_db):
    command = [*HOPGRAPH, "sql", small_db, "select * from states, cells", "--csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_a_printed_command_can_be_pasted():
    words = ["4 4 4 5", "a&b", "#.|.#", "C:\\my files\\", 'say "x" & y', "it's", "", "(^)"]
    line = wording.command_line([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(line, shell=True, text=True) == f"{words}\n"


def test_a_port_is_not_shared():
    with server.listen("127.0.0.1", 0) as first:
        with pytest.raises(HopgraphError, match="cannot listen"):
            server.listen(*first.getsockname())
        with socket.socket() as other, pytest.raises(OSError):
            other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            other.bind(first.getsockname())


def test_a_child_that_holds_the_pipes_is_killed_with_its_parent_gone():
    program = """import subprocess, sys
child = [sys.executable, "-c", "import time; time.sleep(300)"]
print(subprocess.Popen(child, stdout=sys.stdout, stderr=sys.stderr).pid)"""
    ended = process.run([sys.executable, "-c", program], "", 120, 100)
    assert (ended.status, ended.timed_out) == (0, False)
    with suppress(psutil.NoSuchProcess):
        child, deadline = psutil.Process(int(ended.stdout)), time.monotonic() + 60
        while child.is_running() and child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
