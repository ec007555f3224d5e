"""Kernels come back from the disk cache, and are compiled afresh when it fails."""

import subprocess
import sys
from contextlib import contextmanager

import numba
import numpy as np
import pytest

from hopgraph.kernels import jit

EVERY_KERNEL = """
import sys
from hopgraph import Puzzle, Rules, StateGraph, layers
with StateGraph.build(sys.argv[1], ["1 1 1 2"], rules=Rules("4x4", 2), replace=True) as graph:
    measures = "degree", "closeness", "betweenness", "pagerank"
    print([graph.hubs(by).to_dict() for by in measures], layers("1 1 1 2 1 3", show="last").counts)
    print(graph.reach("1 1 1 2", "3 3 4 4", via="arrays", stored_only=True).moves)
    graph.components()
one_way = Rules("1x3", 2, moves={"jump": "oo. > ..o"})
layers("oo.", one_way)
with StateGraph.build(sys.argv[1], ["oo."], rules=one_way, replace=True) as graph:
    graph.hubs("closeness")
with StateGraph.build(sys.argv[1], puzzle="jugs", replace=True) as graph:
    graph.hubs()
with StateGraph.build(sys.argv[1], puzzle="pancakes", radius=2, replace=True) as graph:
    graph.export(sys.argv[1] + ".csv", states=True)
layers(Puzzle.load("twenty-four-puzzle").start, radius=9)
import numpy
from hopgraph.kernels.expand import drop_repeats, merge
drop_repeats(numpy.array([0]), numpy.array([0, 0]))
merge(numpy.array([0]), numpy.array([1]), numpy.array([0, 0]))
from hopgraph.search.bulk import count_moves
list(count_moves(Rules().model, numpy.array([[0, 1]]), 8, 100))
kernels = [
    value
    for name, module in list(sys.modules.items()) if name.startswith("hopgraph.kernels.")
    for value in vars(module).values() if getattr(getattr(value, "stats", None), "cache_path", 0)
]
print("unused", [each.__name__ for each in kernels if not each.signatures], len(kernels) > 9)
print("compiler", "numba.np.arraymath" in sys.modules)
"""


def test_a_second_process_gives_the_same_answers_from_the_cache(tmp_path):
    def run(prelude=""):
        command = [sys.executable, "-c", prelude + EVERY_KERNEL, tmp_path / "g.db"]
        return subprocess.check_output(command, text=True).splitlines()

    expected = [*run()[:2], "unused [] True"]
    usual_way = numba.version_info.short != jit.QUICK_LOAD_RELEASE
    assert run() == [*expected, f"compiler {usual_way}"]
    another_numba = "from hopgraph.kernels import jit; jit.QUICK_LOAD_RELEASE = None"
    assert run(another_numba) == [*expected, "compiler True"]


def first_of(values):
    return values[0]


@pytest.fixture(params=["this numba", "another numba"])
def is_cached(request, tmp_path, monkeypatch):
    """Runs a new copy of a kernel, as a new process would, and says if it came from the disk."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    if request.param == "another numba":
        monkeypatch.setattr(jit, "QUICK_LOAD_RELEASE", None)

    def is_cached(value=7):
        compiled = jit.kernel(first_of)
        assert compiled(np.array([value])) == value
        return bool(compiled.stats.cache_hits)

    return is_cached


@contextmanager
def disk_full_after(size):
    resource = pytest.importorskip("resource", reason="needs POSIX resource limits")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: bytes(len(data))],
    ids=["empty", "cut short", "zeroed"],
)
def test_a_damaged_cache_is_replaced(is_cached, tmp_path, suffix, damage):
    assert not is_cached()
    (file,) = tmp_path.rglob("*" + suffix)
    file.write_bytes(damage(file.read_bytes()))
    with disk_full_after(0):
        assert not is_cached()
    assert [is_cached(), is_cached()] == [False, True]


def test_a_full_disk_only_costs_a_compilation(is_cached):
    with disk_full_after(0):
        assert [is_cached(), is_cached()] == [False, False]
    assert [is_cached(), is_cached()] == [False, True]


def test_a_half_finished_save_never_runs_code_for_other_types(is_cached, tmp_path):
    is_cached(7)
    (index,) = tmp_path.rglob("*.nbi")
    room = index.stat().st_size + 200  # for the index, but not for the code
    index.unlink()
    with disk_full_after(room):
        is_cached(0.5)
    assert index.exists()
    assert [is_cached(0.5), is_cached(0.5)] == [False, True]


def test_a_kernel_is_cached_in_our_folder_or_not_at_all(is_cached, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "InTreeCacheLocator", raising=False)
    assert jit.kernel(first_of).stats.cache_path is None
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "")
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert [is_cached(), is_cached()] == [False, False]


def test_defining_a_kernel_changes_no_setting_that_threads_share(monkeypatch):
    class Watched(type(numba.config)):
        def __setattr__(self, name, value):
            changed.append(name)
            super().__setattr__(name, value)

    changed = []
    monkeypatch.setattr(numba.config, "__class__", Watched)
    assert jit.kernel(first_of).stats.cache_path.startswith(str(jit.kernel_folder()))
    assert changed == []
