"""hopgraph as installed: outside the checkout, without extras, in a read-only folder."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hopgraph import __version__
from support import G, S, obey_permissions

ROOT = Path(__file__).parents[1]


class Environment:
    """A clean virtual environment, with a home and a working folder of its own."""

    def __init__(self, folder, requirement):
        self.folder, self.bin = folder, folder / "venv" / "bin"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
        # Compiling all of the dependencies would take longer than the tests do.
        install = "install", "--no-compile", "--constraint", ROOT / "constraints.txt"
        pip("--python", self.bin / "python", *install, requirement)
        (self.package,) = folder.glob("venv/lib/*/site-packages/hopgraph")
        for path in self.package, *self.package.rglob("*"):
            path.chmod(path.stat().st_mode & ~0o222)

    def run(self, program, *arguments, **variables):
        done = subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            env={"HOME": str(self.folder), "PATH": os.defpath, **variables},
            preexec_fn=obey_permissions,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def assert_explores_and_queries(self):
        before = set(self.package.rglob("*"))
        assert "7 moves" in self.run("hopgraph", "explore", "db/g.db", S, G, "--radius", "2")
        rows = self.run("hopgraph", "query", "db/g.db", "depth_distribution", "--json")
        assert json.loads(rows)[0] == {"depth": 0, "states": 2, "running_total": 2}
        assert len(json.loads(self.run("hopgraph", "puzzles", "--json"))) == 15
        frogs = self.run("hopgraph", "explore", "db/f.db", "--puzzle", "frogs", "--radius", "none")
        assert "5,040 states" in frogs and "21 moves" in frogs
        assert set(self.package.rglob("*")) == before


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    yield Environment(folder, *folder.glob("*.whl"))
    shutil.rmtree(folder, ignore_errors=True)  # hundreds of megabytes


@pytest.mark.parametrize("python", ["3.11", "3.14", "3.15"])
@pytest.mark.parametrize("system", ["linux", "darwin"])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_every_platform_has_one_pin_of_each_package_that_meets_its_floor(python, system, machine):
    platform = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    every = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = [pin for pin in every if not pin.marker or pin.marker.evaluate(platform)]
    assert sorted(pin.name for pin in pins) == sorted({pin.name for pin in every})
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needs in project["dependencies"], *project["optional-dependencies"].values():
        for need in map(Requirement, needs):
            assert versions[need.name] in need.specifier


def test_explore_and_query_work_from_a_wheel(installed):
    installed.assert_explores_and_queries()


def test_the_wheel_holds_its_data_and_brings_no_extra(installed):
    shipped = {path.name for path in (installed.package / "queries").iterdir()}
    assert shipped == {path.name for path in (ROOT / "queries").iterdir()}
    assert (installed.package / "py.typed").is_file()
    neighbours = {path.name for path in installed.package.parent.iterdir()}
    assert not neighbours & {"matplotlib", "datasette", "dask", "toolkit", "queries", "tests"}


@pytest.mark.parametrize("command", [["hopgraph"], ["python", "-m", "hopgraph"]])
def test_version(installed, command):
    assert installed.run(*command, "--version") == f"hopgraph {__version__}\n"


def test_shell_completion(installed):
    assert "compdef" in installed.run("hopgraph", _HOPGRAPH_COMPLETE="zsh_source")
    typed = {"COMP_WORDS": "hopgraph exp", "COMP_CWORD": "1"}
    offered = installed.run("hopgraph", _HOPGRAPH_COMPLETE="bash_complete", **typed)
    assert offered.split() == ["plain,explore", "plain,export"]


@pytest.mark.slow
def test_explore_and_query_work_from_a_git_url(tmp_path):
    Environment(tmp_path, f"git+{ROOT.as_uri()}").assert_explores_and_queries()
