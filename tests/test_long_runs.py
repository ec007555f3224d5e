"""Sweeps that are interrupted, killed, or spread over a cluster."""

import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from hopgraph import StateGraph
from support import S, error_of

# The command line, but saving a checkpoint after every batch and then waiting to be stopped.
PAUSING = """
import time
from hopgraph.analysis import batches
from hopgraph.cli import main
save = batches.Runner._save
def save_and_pause(self, **arrays):
    save(self, **arrays)
    if arrays["done"].sum() == 3:
        print("paused", flush=True)
        time.sleep(300)
batches._SECONDS_BETWEEN_CHECKPOINTS, batches.Runner._save = -1, save_and_pause
main()
"""


@pytest.fixture
def copies(tmp_path):
    """Two copies of a graph that takes some dozens of batches, each in a folder of its own."""
    paths = [tmp_path / name / "x.db" for name in ("first", "second")]
    StateGraph.build(paths[0], [S], radius=5).close()
    shutil.copytree(paths[0].parent, paths[1].parent)
    return paths


def stop_midway(db, ending):
    command = [sys.executable, "-c", PAUSING, "distances", db, "--all-pairs"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as sweep:
        assert sweep.stdout.readline() == "paused\n"
        sweep.send_signal(ending)
        return sweep.communicate(timeout=60)[1], sweep.returncode


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [(signal.SIGKILL, ("", -9)), (signal.SIGINT, ("Error: interrupted\n", 130))],
)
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
def test_a_checkpoint_that_does_not_fit_is_ignored(copies, change):
    stop_midway(copies[0], signal.SIGKILL)
    (checkpoint,) = copies[0].parent.glob("*.checkpoint")
    if change == "garbled":
        checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    seeds = ["1 1 1 2 1 3 1 4"] if change == "grown" else []
    with StateGraph.build(copies[0], seeds) as graph, StateGraph.build(copies[1], seeds) as fresh:
        assert graph.distances(all_pairs=True) == fresh.distances(all_pairs=True)


@pytest.fixture
def cluster(tmp_path):
    """The address of a real scheduler on loopback, and its two worker processes."""
    with ExitStack() as stack:

        def start(role, *flags):
            folder = tmp_path / f"{role}-{time.monotonic_ns()}"
            folder.mkdir()
            command = [sys.executable, "-m", "distributed.cli.dask_" + role, *flags]
            command += [
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_result(copies, cluster):
    address, workers = cluster

    def kill_one_midway(stage, done, total):
        if done == 3:
            assert total > 10
            workers[0].kill()

    with StateGraph.open(copies[0]) as graph, StateGraph.open(copies[1]) as local:
        found = graph.distances(all_pairs=True, scheduler=address, progress=kill_one_midway)
        assert workers[0].wait(timeout=10) == -9
        assert found == local.distances(all_pairs=True)
        assert graph.hubs("closeness") == local.hubs("closeness")
        remote = graph.hubs("betweenness", sample=600, scheduler=address)
        assert remote.scores == pytest.approx(local.hubs("betweenness", sample=600).scores)


def test_a_bad_scheduler_address_is_one_line(run, small_db):
    result = run("distances", small_db, "--all-pairs", "--scheduler", "nonsense://127.0.0.1:1")
    assert "cannot reach a Dask scheduler" in error_of(result, status=1)
