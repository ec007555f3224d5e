"""The workers of a pool or a cluster: whose code they run, and how they are fed and stopped."""

import shutil
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client

import hopgraph
from analysis.test_long_runs import cluster  # noqa: F401
from hopgraph import HopgraphError, crossovers, solve_levels
from hopgraph.analysis import remote, workers
from hopgraph.analysis.cluster import on_cluster
from processes import Polling


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def copy(tmp_path):
    """A second installation, with Windows' line ends in one file."""
    package = shutil.copytree(Path(hopgraph.__file__).parent, tmp_path / "site" / "hopgraph")
    file = package / "errors.py"
    file.write_text(file.read_text(), newline="\r\n")
    return package


def alter(package):
    with (package / "analysis" / "betweenness.py").open("a") as file:
        file.write("ALTERED = True\n")


def remove(package):
    (package / "__init__.py").write_text("raise ModuleNotFoundError('hopgraph')")


def doubles(address, items):
    return on_cluster(address, lambda item, stop, factor: item * factor, [2], items)


@pytest.mark.parametrize("change", [alter, remove])
def test_a_worker_with_other_code_is_refused_whenever_it_joins(cluster, copy, change):  # noqa: F811
    def numbers():
        yield 1
        joined.wait(60)
        yield 2

    (address, add_worker), joined = cluster, threading.Event()
    change(copy)
    add_worker()
    results = doubles(address, numbers())
    assert next(results) == 2
    with Client(address, set_as_default=False) as client:
        first = list(client.nthreads())
        late = add_worker(copy.parent)
        while not client.retire_workers(first):  # which hands the shared data to the late one
            assert late.is_alive()
    joined.set()
    for attempt in results, doubles(address, [1]):
        with pytest.raises(HopgraphError, match=r"worker at \S+ has no hopgraph, or not this one"):
            next(attempt)
    assert late.is_alive()


def test_code_that_changes_under_a_worker_is_refused(cluster, copy):  # noqa: F811
    address, add_worker = cluster
    add_worker(copy.parent)
    assert list(doubles(address, [1, 2])) == [2, 4]
    alter(copy)
    with pytest.raises(HopgraphError, match="not this one"):
        list(doubles(address, [1, 2]))


def test_a_scheduler_without_hopgraph_is_named(cluster, monkeypatch):  # noqa: F811
    monkeypatch.setitem(sys.modules, remote.__name__, None)  # the scheduler is in this process
    with pytest.raises(HopgraphError, match=f"scheduler at {cluster[0]} has no hopgraph"):
        list(doubles(cluster[0], [1]))


def test_a_cluster_answers_each_level_before_the_next_arrives(cluster):  # noqa: F811
    def levels():
        for level in "123/456/7.8", "123/4.5/786":
            yield level
            assert answered.acquire(timeout=60)

    (address, add_worker), answered, moves = cluster, threading.Semaphore(0), []
    add_worker()
    for row in solve_levels(levels(), "eight-puzzle", scheduler=address):
        moves.append(row["moves"])
        answered.release()
    assert moves == [1, 2]


def test_leaving_a_run_stops_its_tasks_and_not_the_next_runs(cluster, tmp_path):  # noqa: F811
    address, add_worker = cluster
    add_worker()
    for name in "ab":
        results = workers.on_scheduler(Polling, [None, tmp_path / name], address)
        assert next(results) is False
        wait_for(tmp_path / f"{name}.began")
        results.close()
        wait_for(tmp_path / f"{name}.stopped")


def test_a_pool_ends_when_a_worker_is_killed_while_it_polls(tmp_path, monkeypatch):
    def kill():
        wait_for(tmp_path / "a.began")
        psutil.Process(int((tmp_path / "a.began").read_text())).kill()

    monkeypatch.setattr(crossovers, "SECONDS_WORTH_A_POOL", 0)
    threading.Thread(target=kill).start()
    with pytest.raises(HopgraphError, match="a worker process died"):
        list(workers.on_all_cores(Polling, [*[None] * 10_000, tmp_path / "a"], 2, print))
