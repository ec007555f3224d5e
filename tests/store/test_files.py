"""Files that are not ours, damaged, too new, old, read-only or oddly named."""

import json
import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hopgraph import DatabaseError, StateGraph
from support import ROOT, G, S, error_of, execute, needs_posix, obey_permissions, run_process

READERS = {
    "info": [],
    "reach": [S, G],
    "distances": [],
    "hubs": [],
    "sql": ["select count(*) from states"],
    "query": ["legal_moves", "-p", "position", S],
    "export": ["out.csv"],
    "verify": [],
}
BUILDERS = {"build": ["--seed", G, "--radius", "1"], "explore": [S, G, "--radius", "1"]}

# Runs several commands in one process. Each must succeed, and print something.
EACH_COMMAND = """
import json, sys
from click.testing import CliRunner
from hopgraph.cli import cli

for words in json.loads(sys.argv[1]):
    result = CliRunner().invoke(cli, words, catch_exceptions=False)
    assert result.exit_code == 0 and result.stdout, (words, result.output)
"""


def require_unwritable(folder):
    probe = [sys.executable, "-c", "import os, sys; sys.exit(os.access(sys.argv[1], os.W_OK))"]
    if subprocess.run([*probe, folder], preexec_fn=obey_permissions).returncode:
        pytest.skip("this account can write to a read-only folder")


def files_in(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def with_a_live_log(path):
    """A WAL database as its killed owner left it: opening it would fold the log in."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript("pragma journal_mode = wal; create table states (x)")
        left = files_in(path.parent)
    for name, data in left.items():
        (path.parent / name).write_bytes(data)


STRANGERS = {
    "text": lambda path: path.write_text("my thesis\n" * 50),
    "empty": Path.touch,
    "folder": Path.mkdir,
    "pipe": lambda path: os.mkfifo(path),
    "sqlite": lambda path: execute(path, "create table states (x); pragma user_version = 1"),
    "wal": lambda path: execute(path, "pragma journal_mode = wal; create table states (x)"),
    "live wal": with_a_live_log,
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_all_refuse(run, path, message, commands):
    before = files_in(path.parent)
    for command, arguments in commands:
        assert message in error_of(run(command, path, *arguments)), command
        assert files_in(path.parent) == before, command


EVERY = [*READERS.items(), *BUILDERS.items(), ("build", ["--replace", "--seed", S])]


@pytest.mark.parametrize("kind", STRANGERS)
def test_a_file_that_is_not_ours_is_refused_and_untouched(run, tmp_path, kind):
    if kind == "pipe" and not hasattr(os, "mkfifo"):
        pytest.skip("needs POSIX: a pipe in a folder")
    STRANGERS[kind](tmp_path / "theirs.db")
    assert_all_refuse(run, tmp_path / "theirs.db", "is not a hopgraph database", EVERY)


def test_a_newer_format_is_refused_by_name(run, small_db):
    execute(small_db, "pragma user_version = 5")
    assert_all_refuse(run, small_db, "has format version 5", EVERY)


def test_a_missing_database_is_not_created(run, tmp_path):
    assert_all_refuse(run, tmp_path / "none.db", "no such database", READERS.items())


DAMAGE = {
    "cut to its header": lambda data: data[:100],
    "cut in half": lambda data: data[: len(data) // 2],
    "noise": lambda data: data[:100] + random.Random(1).randbytes(len(data) - 100),
    "a garbled schema": lambda data: data.replace(
        b"CREATE TABLE edges", b"CREATE \xff\xfeBLE edges"
    ),
    "garbled rules": lambda data: data.replace(b'"board"', b'"b\xffard"'),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_one_line_and_replace_mends_it(run, small_db, kind):
    small_db.write_bytes(DAMAGE[kind](small_db.read_bytes()))
    commands = [each for each in (READERS | BUILDERS).items() if each[0] != "verify"]
    assert_all_refuse(run, small_db, "is damaged", commands)
    assert run("verify", small_db).exit_code == 1
    assert run("build", small_db, "--replace", "--seed", S, "--radius", 1).exit_code == 0
    assert run("verify", small_db).exit_code == 0


def test_a_lost_page_anywhere_is_an_answer_or_one_line(run, small_db):
    sound, chance = small_db.read_bytes(), random.Random(2)
    for page in range(4096, len(sound), 3 * 4096):
        small_db.write_bytes(sound[:page] + chance.randbytes(4096) + sound[page + 4096 :])
        assert run("verify", small_db).exit_code == 1
        for command, arguments in (READERS | {"build": BUILDERS["build"]}).items():
            result = run(command, small_db, *arguments)
            if result.exit_code and command != "verify":
                assert "is damaged" in error_of(result), (page, command)


@pytest.mark.parametrize("name", ["a b.db", "a?mode=rwc", "a#b%20.db", "棋盘/图.db", ":memory:"])
def test_odd_paths(run, tmp_path, name):
    if os.name == "nt" and set(name) & set("?:"):
        pytest.skip("Windows allows no ? or : in a name")
    for command, arguments in [("build", ["--seed", S, "--radius", 1]), *EVERY[:-1]]:
        assert run(command, name, *arguments).exit_code == 0, command
    made = {path for path in tmp_path.rglob("*") if path.is_file()}
    assert made == {tmp_path / name, tmp_path / "out.csv"}


@needs_posix("permission bits")
def test_a_read_only_file_in_a_read_only_folder(small_db, tmp_path):
    folder = tmp_path / "shelf"
    folder.mkdir()
    db = small_db.rename(folder / "g.db")
    db.chmod(0o444)
    folder.chmod(0o555)
    require_unwritable(folder)
    before = files_in(folder)
    readers = READERS | {"distances": ["--all-pairs"]}
    commands = json.dumps([[name, str(db), *words] for name, words in readers.items()])
    script = [sys.executable, "-c", EACH_COMMAND, commands]
    subprocess.run(script, preexec_fn=obey_permissions, check=True, timeout=300)
    refused = run_process("build", db, "--seed", G, preexec_fn=obey_permissions)
    assert refused.stderr == f"Error: cannot build {db}: it is read-only\n"
    assert files_in(folder) == before


@needs_posix("permission bits")
def test_a_file_that_may_not_be_read_says_so(small_db):
    small_db.chmod(0)
    require_unwritable(small_db)
    done = run_process("info", small_db, preexec_fn=obey_permissions)
    assert (done.returncode, done.stderr) == (2, f"Error: {small_db}: Permission denied\n")


def test_a_handle_whose_file_has_gone_says_so(small_db):
    with StateGraph.open(small_db) as graph:
        small_db.unlink()
        with pytest.raises(DatabaseError, match="no such database"):
            graph.info()


def test_a_format_1_database_opens_whole(run, tmp_path):
    db = tmp_path / "old.db"
    execute(db, (ROOT / "tests" / "data" / "format-1.sql").read_text())
    before = db.read_bytes()
    assert json.loads(run("info", db, "--json").stdout) == {
        "rules": {"board": "..#\n.*.\n...", "pieces": 2, "directions": 4, "jumps": "single"},
        "seeds": ["1 1 1 2"],
        "radius": 2,
        "states": 10,
        "edges": 13,
        "rim": 7,
        "format_version": 1,
        "directed": False,
    }
    assert run("verify", db).exit_code == 0
    with StateGraph.open(db) as graph:
        saved = [row["pairs"] for row in graph.db["pair_distances"].rows]
        assert list(graph.distances(all_pairs=True).counts) == saved
        best = graph.db.execute("select max(betweenness) from centralities").fetchone()
        assert (graph.hubs("betweenness").hubs[0].score,) == best
    assert db.read_bytes() == before, "the saved results were used as they are"
    assert run("build", db, "--all").exit_code == run("verify", db).exit_code == 0
    assert run("sql", db, "select note from notes", "--csv").stdout == "note\nthe corner\n"
