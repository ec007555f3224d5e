"""Kernels come back from the disk cache without numba's compiler, and all of them run."""

import subprocess
import sys

import numba
import pytest

from hopgraph.kernels.jit import _QuickCache

EVERY_KERNEL = """
import sys
from hopgraph import Rules, StateGraph, layers
with StateGraph.build(sys.argv[1], ["1 1 1 2"], rules=Rules("4x4", 2), replace=True) as graph:
    measures = "degree", "closeness", "betweenness", "pagerank"
    print([graph.hubs(by).to_dict() for by in measures], layers("1 1 1 2 1 3").counts)
    print(graph.reach("1 1 1 2", "3 3 4 4", via="arrays", stored_only=True).moves)
kernels = [
    value
    for name, module in list(sys.modules.items()) if name.startswith("hopgraph.kernels.")
    for value in vars(module).values() if getattr(getattr(value, "stats", None), "cache_path", 0)
]
print("unused", [each.__name__ for each in kernels if not each.signatures], len(kernels) > 9)
print("compiler", "numba.np.arraymath" in sys.modules)
"""


@pytest.mark.skipif(numba.version_info.short != _QuickCache.TESTED_WITH, reason="another numba")
def test_a_second_process_gives_the_same_answers_without_the_compiler(tmp_path):
    command = [sys.executable, "-c", EVERY_KERNEL, tmp_path / "g.db"]
    first, second = (subprocess.check_output(command, text=True).splitlines() for _ in range(2))
    assert second == [*first[:2], "unused [] True", "compiler False"]

    command[2] = "import numba; numba.version_info = numba.version_info._replace(short=(0, 0))\n"
    command[2] += EVERY_KERNEL
    on_another_numba = subprocess.check_output(command, text=True).splitlines()
    assert on_another_numba == [*second[:3], "compiler True"]
