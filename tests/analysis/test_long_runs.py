"""Sweeps that are interrupted, killed, or spread over a cluster."""

import shutil
import signal
import time
from contextlib import ExitStack
from tempfile import mkdtemp

import numpy as np
import pytest

from analysis.checkpoints import after_checkpoints, hurry_the_clock
from hopgraph import HopgraphError, StateGraph
from hopgraph.analysis.batches import Runner
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Digraph
from processes import dask_worker, paused, started
from support import G, S, error_of, needs_posix

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, SIGTERM cannot be caught


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "x.db"
    StateGraph.build(path, [S, G], radius=4).close()
    return path


@pytest.fixture
def copies(original, tmp_path):
    """Two copies of a graph that takes a dozen batches or so, each in a folder of its own."""
    return [shutil.copytree(original.parent, tmp_path / name) / "x.db" for name in "12"]


def stop_midway(db, ending):
    with paused((after_checkpoints, 3), "distances", db, "--all-pairs") as sweep:
        sweep.send_signal(ending)
        status, _, stderr = sweep.wait()
    return stderr, status


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [(KILL, ("", -9)), (signal.SIGINT, ("Error: interrupted\n", 130))],
)
@needs_posix("signals")
def test_a_stopped_sweep_resumes(copies, ending, outcome):
    assert stop_midway(copies[0], ending) == outcome
    done = []
    with StateGraph.open(copies[0]) as graph, StateGraph.open(copies[1]) as fresh:
        found = graph.distances(
            all_pairs=True, progress=lambda _, n, total: total and done.append(n)
        )
        assert found == fresh.distances(all_pairs=True, jobs=1)
        assert graph.hubs("closeness") == fresh.hubs("closeness")
    assert done[:2] == [3, 4]
    assert list(copies[0].parent.iterdir()) == [copies[0]]


@pytest.mark.parametrize("change", ["grown", "garbled"])
def test_a_checkpoint_that_does_not_fit_is_ignored(copies, change, monkeypatch):
    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, StateGraph.open(copies[0]) as graph:
        hurry_the_clock(patch.setattr)
        with pytest.raises(KeyboardInterrupt):
            graph.distances(all_pairs=True, progress=interrupt)
    (checkpoint,) = copies[0].parent.glob("*.checkpoint")
    if change == "garbled":
        checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    seeds = ["1 1 1 2 1 3 1 4"] if change == "grown" else []
    with StateGraph.build(copies[0], seeds) as graph, StateGraph.build(copies[1], seeds) as fresh:
        assert graph.distances(all_pairs=True) == fresh.distances(all_pairs=True)


def test_a_checkpoint_in_the_released_format_resumes(tmp_path):
    graph = Adjacency(np.array([0, 1, 2]), np.array([1, 0], np.uint32))
    checkpoint = tmp_path / "x.checkpoint"
    fingerprint = "0fa6ecf22eac1d979e502308c552fd0f1db2a3964ddd560558411321db096730"
    with checkpoint.open("wb") as file:
        digest = np.frombuffer(bytes.fromhex(fingerprint), np.uint8)
        np.savez(file, fingerprint=digest, done=[True, False], pairs=[10], max_moves=[7, 1])

    def task(graph, twins, batch, stop):
        return {"pairs": np.array([1, 2]), "max_moves": np.array([3, 4])}

    work = task, Digraph(graph, graph), Twins.under(graph, []), [np.array([0]), np.array([1])]
    totals = Runner(checkpoint=checkpoint).run("Stage", *work, maxima={"max_moves"})
    assert (totals["pairs"].tolist(), totals["max_moves"].tolist()) == ([11, 2], [7, 4])


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler on loopback: its address, and a way to start a worker and wait for it."""
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with ExitStack() as stack:
        empty = LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **loopback)
        address = stack.enter_context(empty).scheduler_address
        client = stack.enter_context(Client(address, set_as_default=False))

        def add_worker(site=None):
            known = set(client.nthreads())
            worker = stack.enter_context(started(dask_worker, address, mkdtemp(dir=tmp_path), site))
            while set(client.nthreads()) <= known:
                assert worker.is_alive()
                time.sleep(0.05)
            return worker

        yield address, add_worker


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_result(copies, cluster):
    address, add_worker = cluster
    workers = [add_worker(), add_worker()]

    def kill_one_midway(stage, done, total):
        if done == 3:
            assert total > 10
            workers[0].kill()

    with StateGraph.open(copies[0]) as graph, StateGraph.open(copies[1]) as local:
        found = graph.distances(all_pairs=True, scheduler=address, progress=kill_one_midway)
        workers[0].join(10)
        assert workers[0].exitcode == -9
        assert found == local.distances(all_pairs=True)
        assert graph.hubs("closeness") == local.hubs("closeness")
        remote = graph.hubs("betweenness", sample=600, scheduler=address)
        assert remote.scores == pytest.approx(local.hubs("betweenness", sample=600).scores)


@pytest.mark.slow
def test_a_directed_graph_resumes_on_a_cluster(tmp_path, cluster):
    address, add_worker = cluster
    add_worker()
    remote, local = (
        StateGraph.build(tmp_path / name, puzzle="peg-triangle", radius="none") for name in "ab"
    )
    with remote, local:
        stop_midway(remote.path, KILL)
        assert len(list(tmp_path.glob("*.checkpoint"))) == 1
        for question in {"all_pairs": True}, {"sample": 40}:
            assert remote.distances(**question, scheduler=address) == local.distances(**question)
        scores = remote.hubs("betweenness", sample=40, scheduler=address).scores
        assert scores == pytest.approx(local.hubs("betweenness", sample=40).scores)


@pytest.mark.slow
def test_a_run_goes_on_when_its_only_worker_restarts(copies, cluster):
    address, add_worker = cluster
    workers, counts = [add_worker()], []

    def restart_twice(stage, done, total):
        if total:
            counts.append(done)
        if done in (2, 4):
            assert total > 10
            workers[-1].kill()
            workers[-1].join()
            workers.append(add_worker())

    with StateGraph.open(copies[0]) as graph, StateGraph.open(copies[1]) as local:
        found = graph.distances(all_pairs=True, scheduler=address, progress=restart_twice)
        assert found == local.distances(all_pairs=True)
    assert (len(workers), counts) == (3, list(range(len(counts))))


@pytest.mark.slow
def test_a_run_ends_when_no_worker_comes_back(copies, cluster, monkeypatch):
    from distributed import Client

    wait = Client.wait_for_workers
    monkeypatch.setattr(Client, "wait_for_workers", lambda self, n, timeout: wait(self, n, 0.3))
    address, add_worker = cluster
    worker = add_worker()
    with StateGraph.open(copies[0]) as graph, pytest.raises(HopgraphError, match="no workers"):
        graph.distances(
            all_pairs=True, scheduler=address, progress=lambda _, done, __: done and worker.kill()
        )


def test_a_bad_scheduler_address_is_one_line(run, small_db):
    result = run("distances", small_db, "--all-pairs", "--scheduler", "nonsense://127.0.0.1:1")
    assert "cannot reach a Dask scheduler" in error_of(result, status=1)
