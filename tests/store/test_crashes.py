"""Real processes that are killed, interrupted, short of disk, or in each other's way."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from hopgraph import StateGraph
from hopgraph.store import files
from processes import at_first_call, paused
from support import G, S, error_of, needs_posix, run_process

LOCKED = at_first_call, "before", "shutil", "disk_usage"
WRITING = (
    at_first_call,
    "before",
    "hopgraph.store.writer",
    "cores",
)  # the edges are written
WRITTEN = at_first_call, "before", "hopgraph.store.draft:Draft", "publish"
RENAMED = at_first_call, "after", "os", "replace"

KILLED_WRITER = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("pragma cache_size = 1; begin; delete from edges where 1; delete from states")
os._exit(1)
"""


def seeds_of(path):
    """The seeds of a database that must be sound."""
    with StateGraph.open(path) as graph:
        assert graph.verify().faults == ()
        return {str(seed) for seed in graph.info().seeds}


def leave_a_hot_journal(path):
    before = path.read_bytes()
    subprocess.run([sys.executable, "-S", "-c", KILLED_WRITER, path])
    assert files.beside(path, "-journal").exists() and path.read_bytes() != before


def room_for(size):
    resource = pytest.importorskip("resource", reason="needs POSIX resource limits")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    "moment", [LOCKED, WRITING, WRITTEN, RENAMED], ids=["locked", "writing", "written", "renamed"]
)
def test_kill_leaves_the_old_database_or_the_new(run, small_db, moment):
    with paused(moment, "build", small_db, "--seed", G) as builder:
        builder.kill()
    assert seeds_of(small_db) == ({S, G} if moment is RENAMED else {S})
    assert run("build", small_db, "--seed", G).exit_code == 0
    assert seeds_of(small_db) == {S, G}
    assert list(small_db.parent.iterdir()) == [small_db]


@pytest.mark.parametrize("moment", [WRITING, RENAMED], ids=["writing", "renamed"])
def test_kill_leaves_a_directed_database_whole(run, tmp_path, moment):
    run("build", db := tmp_path / "g.db", "--puzzle", "toads-and-frogs", "--radius", 3)
    with paused(moment, "build", db, "--seed", "goal") as builder:
        builder.kill()
    assert seeds_of(db) == {"TTT.FFF", *["FFF.TTT"] * (moment is RENAMED)}
    assert run("build", db, "--seed", "goal").exit_code == 0
    assert (seeds_of(db), list(tmp_path.iterdir())) == ({"TTT.FFF", "FFF.TTT"}, [db])


def test_a_killed_first_build_leaves_no_database(run, tmp_path):
    db = tmp_path / "new.db"
    with paused(WRITING, "build", db, "--seed", G, "--radius", 2) as builder:
        assert "another process is building" in error_of(run("build", db, "--seed", S), 1)
        builder.kill()
    assert "no such database" in error_of(run("info", db))
    run("build", db, "--seed", S, "--radius", 2)
    assert (seeds_of(db), list(tmp_path.iterdir())) == ({S}, [db])


@pytest.mark.parametrize(
    ("ending", "message"), [(signal.SIGINT, "Error: interrupted\n"), (signal.SIGTERM, "")]
)
@needs_posix("signals")
def test_an_interrupted_build_clears_up(small_db, ending, message):
    before = small_db.read_bytes()
    with paused(WRITING, "build", small_db, "--seed", G) as builder:
        builder.send_signal(ending)
        assert builder.resume() == (128 + ending, "", message)
    assert (list(small_db.parent.iterdir()), small_db.read_bytes()) == ([small_db], before)


@pytest.mark.parametrize("share", [0.5, 1.5], ids=["while copying", "while writing"])
def test_a_full_disk_leaves_the_old_database(small_db, share):
    before = small_db.read_bytes()
    limit = room_for(int(len(before) * share))
    done = run_process("build", small_db, "--radius", 5, preexec_fn=limit)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "check the free space" in done.stderr
    assert (list(small_db.parent.iterdir()), small_db.read_bytes()) == ([small_db], before)


def test_a_full_disk_leaves_the_old_export(small_db, tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("old")
    done = run_process("export", small_db, out, preexec_fn=room_for(10_000))
    assert (done.returncode, done.stderr) == (1, f"Error: cannot write {out}: File too large\n")
    assert (set(tmp_path.iterdir()), out.read_text()) == ({small_db, out}, "old")


def test_during_a_build_readers_see_the_old_graph_and_writers_are_kept_out(run, small_db):
    with paused(WRITING, "build", small_db, "--seed", G) as builder:
        assert seeds_of(small_db) == {S}
        second = run("build", small_db, "--radius", 4)
        assert "another process is building" in error_of(second, 1)
        with (
            closing(sqlite3.connect(small_db, timeout=0)) as db,
            pytest.raises(sqlite3.OperationalError, match="locked"),
        ):
            db.execute("create table would_be_lost (x)")
        assert builder.resume()[1].startswith("Grew")
    assert seeds_of(small_db) == {S, G}


def test_a_builder_that_was_overtaken_keeps_the_other_ones_seed(run, small_db):
    planned = at_first_call, "before", "hopgraph.store.builder", "why_unwritable"
    with paused(planned, "build", small_db, "--seed", G) as builder:
        run("build", small_db, "--seed", "11121314")
        builder.resume()
    assert seeds_of(small_db) == {S, G, "1 1 1 2 1 3 1 4"}


def test_a_strangers_file_that_appears_during_the_build_is_kept(tmp_path):
    db = tmp_path / "new.db"
    with paused(WRITTEN, "build", db, "--seed", G, "--radius", 1) as builder:
        db.write_text("mine")
        assert "not a hopgraph database" in builder.resume()[2]
    assert (list(tmp_path.iterdir()), db.read_text()) == ([db], "mine")


@pytest.mark.parametrize(
    "command",
    [["info"], ["verify"], ["reach", S, G], ["sql", "select count(*) from edges"], ["hubs"]],
    ids=lambda command: command[0],
)
@pytest.mark.slow
def test_a_reader_recovers_from_a_hot_journal(run, small_db, command):
    name, *arguments = command
    expected = run(name, small_db, *arguments, "--json").stdout
    leave_a_hot_journal(small_db)
    assert json.loads(run(name, small_db, *arguments, "--json").stdout) == json.loads(expected)


def test_an_open_handle_recovers_from_a_hot_journal(small_db):
    with StateGraph.open(small_db) as graph:
        assert graph.db["states"].count == 866
        leave_a_hot_journal(small_db)
        assert graph.db["states"].count == 866


@pytest.mark.parametrize("how", ["grow", "replace", "delete"])
@pytest.mark.slow
def test_a_hot_journal_does_not_reach_the_new_file(run, small_db, how):
    leave_a_hot_journal(small_db)
    if how == "delete":
        small_db.unlink()
    run("build", small_db, "--seed", G, "--radius", 3, *["--replace"] * (how == "replace"))
    assert list(small_db.parent.iterdir()) == [small_db]
    assert seeds_of(small_db) == ({S, G} if how == "grow" else {G})


def test_a_draft_is_synced_before_it_is_renamed(tmp_path, monkeypatch):
    synced, sync, rename = {}, os.fsync, os.replace

    def syncing(descriptor):
        status = os.fstat(descriptor)
        synced[status.st_ino] = status.st_size, status.st_mtime_ns
        sync(descriptor)

    def renaming(draft, target):
        status = os.stat(draft)
        renamed.append(synced.get(status.st_ino) == (status.st_size, status.st_mtime_ns))
        rename(draft, target)

    renamed = []
    StateGraph.build(tmp_path / "warm.db", [S], radius=1).close()  # saving a kernel renames too
    monkeypatch.setattr(os, "fsync", syncing)
    monkeypatch.setattr(os, "replace", renaming)
    StateGraph.build(tmp_path / "g.db", [S], radius=1).close()
    assert renamed == [True]


def test_an_export_clears_what_a_killed_one_left_and_nothing_else(run, small_db):
    def names():
        return {path.name for path in folder.iterdir()} - {small_db.name}

    folder = small_db.parent
    words = "export", small_db, folder / "a[1].csv"
    with paused((at_first_call, "before", "os", "replace"), *words) as export:
        (part,) = names()
        assert (run(*words).exit_code, names()) == (0, {part, "a[1].csv"})
        export.kill()
    others = {part.replace("a[1]", "a1"), "a[1].csv.part", "a[1].csv.mine.part"}
    reused = f"a[1].csv.{os.getpid()}.part"
    for name in *others, reused:
        (folder / name).touch()
    os.utime(folder / reused, (0, 0))  # by an earlier process that had our id
    assert (run(*words).exit_code, names()) == (0, {"a[1].csv", *others})


def test_a_sweep_clears_a_checkpoint_that_was_killed_half_written(run, small_db):
    part = files.beside(small_db, f".all_pairs.checkpoint.{os.getpid()}.part")
    part.touch()
    os.utime(part, (0, 0))
    assert run("distances", small_db, "--all-pairs").exit_code == 0
    assert list(small_db.parent.iterdir()) == [small_db]
