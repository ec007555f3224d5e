"""Other SQLites, other owners, and threads."""

import os
import sqlite3
import subprocess
import sys
from functools import partial

import pytest

from hopgraph import StateGraph
from hopgraph.store import files
from processes import at_first_call, paused
from support import HOPGRAPH, G, S, error_of, needs_posix, obey_permissions

as_root = pytest.mark.skipif(
    os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away"
)

SHARING = """
import sys
from concurrent.futures import ThreadPoolExecutor
from hopgraph import StateGraph

def ask(via):
    return {
        (
            graph.reach(start, goal, via=via).moves,
            sum(graph.distances().counts),
            len(list(graph.sql("select position(id) from states"))),
            graph.db["states"].count,
        )
        for _ in range(4)
    }

path, start, goal = sys.argv[1:]
sys.setswitchinterval(1e-5)
with StateGraph.open(path) as graph, ThreadPoolExecutor(4) as pool:
    print(set().union(*pool.map(ask, ["sqlite", "arrays"] * 2)))
"""


class Defensive(sqlite3.Connection):
    """SQLite's defensive mode. Before Python 3.12, only its disregard of `journal_mode = OFF`."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        if sys.version_info >= (3, 12):
            self.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE)

    def execute(self, sql, *parameters):
        is_ignored = sys.version_info < (3, 12) and sql == "PRAGMA journal_mode = OFF"
        return super().execute("" if is_ignored else sql, *parameters)


def test_builds_work_in_defensive_mode(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Defensive))
    db = tmp_path / "g.db"
    for words in ["--seed", S, "--radius", 2], ["--seed", G], ["--repair"]:
        assert run("build", db, *words).exit_code == run("verify", db).exit_code == 0
    assert list(tmp_path.iterdir()) == [db]


def test_sqlite_opens_no_file_that_we_lock(small_db, monkeypatch):
    fcntl = pytest.importorskip("fcntl", reason="needs POSIX's flock")

    def flock(descriptor, how):
        locked.add(os.fstat(descriptor).st_ino)
        real_flock(descriptor, how)

    def connect(path, *options):
        opened.add(path.stat().st_ino)
        return real_connect(path, *options)

    locked, opened, real_flock, real_connect = set(), set(), fcntl.flock, files.connect
    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(files, "connect", connect)
    StateGraph.build(small_db, [G]).close()
    assert locked and not locked & opened


def test_a_sqlite_that_is_too_old_is_named(run, small_db, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    for name, *words in ["info"], ["verify"], ["build", "--seed", G]:
        assert "SQLite 3.34.1, which is too old" in error_of(run(name, small_db, *words), 1)


def test_our_own_reads_run_no_callback_that_could_swallow_ctrl_c(run, small_db, monkeypatch):
    class Interrupted(sqlite3.Connection):
        def set_authorizer(self, callback):
            super().set_authorizer(lambda *details: sqlite3.SQLITE_DENY)  # as after an exception

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Interrupted))
    for name, *words in ["reach", S, G], ["distances"], ["build", "--seed", G], ["verify"]:
        assert run(name, small_db, *words).exit_code == 0


@needs_posix("permission bits")
def test_a_draft_is_never_more_readable_than_its_database(small_db):
    def look(*progress):
        modes.update((path.name, path.stat().st_mode & 0o777) for path in folder.glob("*draft*"))

    modes, folder = set(), small_db.parent
    small_db.chmod(0o600)
    StateGraph.build(small_db, [G], progress=look).close()
    assert modes == {("small.db.hopgraph-draft", 0o600), ("small.db.hopgraph-draft-annex", 0o600)}


@as_root
def test_growth_keeps_the_owner(small_db):
    os.chown(small_db, 1234, 5678)
    StateGraph.build(small_db, [G]).close()
    assert (small_db.stat().st_uid, small_db.stat().st_gid) == (1234, 5678)


@as_root
def test_a_group_that_cannot_be_kept_lends_no_rights_to_another(small_db, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    os.chown(small_db, -1, 5678)
    small_db.chmod(0o664)
    monkeypatch.setattr(os, "chown", refuse)
    StateGraph.build(small_db, [G]).close()
    assert small_db.stat().st_mode & 0o777 == 0o644


@as_root
@pytest.mark.slow
def test_another_accounts_lock_is_taken_over_or_named(small_db):
    def build():
        command = [*HOPGRAPH, *map(str, words)]
        return subprocess.run(command, preexec_fn=obey_permissions, capture_output=True, text=True)

    words, lock = ("build", small_db, "--seed", G), files.beside(small_db, ".hopgraph-lock")
    with paused((at_first_call, "before", "shutil", "disk_usage"), *words) as builder:
        builder.kill()
    for path in small_db.parent.glob("*.hopgraph-*"):
        os.chown(path, 1234, 5678)
    mode = lock.stat().st_mode
    lock.chmod(0o644)
    assert f"{lock} is another account's" in build().stderr
    lock.chmod(mode)
    assert (build().returncode, list(small_db.parent.iterdir())) == (0, [small_db])


def test_threads_may_share_a_graph(small_db):
    command = [sys.executable, "-c", SHARING, small_db, S, G]  # a deadlock would hold the GIL
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("{(7, 866, 866, 866)}\n", "")
