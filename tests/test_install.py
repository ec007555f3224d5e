"""hopgraph as installed: outside the checkout, without extras, in a read-only folder."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hopgraph import __version__, sources
from support import G, S, obey_permissions

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


class Environment:
    """A clean virtual environment, with a home and a working folder of its own."""

    def __init__(self, folder, requirement, *, borrows=False):
        """If it `borrows`, the dependencies are links to ours, and pip only checks them."""
        self.folder, self.bin = folder, folder / "venv" / "bin"
        venv.create(folder / "venv", symlinks=os.name == "posix")
        (packages,) = folder.glob("venv/lib/*/site-packages")
        if borrows:
            link_dependencies(PROJECT["dependencies"], packages)
        # Compiling all of the dependencies would take longer than the tests do.
        how = "--no-index" if borrows else "--no-compile"
        install = "install", how, "--constraint", ROOT / "constraints.txt"
        pip("--python", self.bin / "python", *install, requirement)
        self.variables = {"HOME": str(folder), "PATH": os.defpath}
        if borrows:
            self.variables["NUMBA_OPT"] = "0"  # the kernels compile sooner, and have little to do
        self.package = packages / "hopgraph"
        for path in self.package, *self.package.rglob("*"):
            path.chmod(path.stat().st_mode & ~0o222)

    def run(self, program, *arguments, **variables):
        done = subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            env=self.variables | variables,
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
        assert len(json.loads(self.run("hopgraph", "puzzles", "--json"))) == len(sources.built_in())
        assert "21 moves" in self.run("hopgraph", "solve", "--puzzle", "frogs")
        assert set(self.package.rglob("*")) == before


def link_dependencies(requirements, packages):
    """Link these distributions, and those that they require without extras, into a folder."""
    for need in map(Requirement, requirements):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            installed = metadata.distribution(need.name)
            for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (packages / name).exists():
                    (packages / name).symlink_to(installed.locate_file(name))
            link_dependencies(installed.requires or [], packages)


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("installed"), wheel, borrows=True)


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
    for needs in PROJECT["dependencies"], *PROJECT["optional-dependencies"].values():
        for need in map(Requirement, needs):
            assert versions[need.name] in need.specifier


@pytest.mark.slow
def test_explore_and_query_work_from_a_wheel(installed):
    installed.assert_explores_and_queries()


@pytest.mark.slow
def test_the_wheel_holds_its_data_and_brings_no_extra(installed):
    shipped = {path.name for path in (installed.package / "queries").iterdir()}
    assert shipped == {path.name for path in (ROOT / "queries").iterdir()}
    source = ROOT / "toolkit" / "hopgraph"
    for path in source / "py.typed", *source.rglob("*.sql"), *source.rglob("*.toml"):
        assert (installed.package / path.relative_to(source)).is_file()
    neighbours = {path.name for path in installed.package.parent.iterdir()}
    assert not neighbours & {"matplotlib", "datasette", "dask", "toolkit", "queries", "tests"}


@pytest.mark.parametrize("command", [["hopgraph"], ["python", "-m", "hopgraph"]])
@pytest.mark.slow
def test_version(installed, command):
    assert installed.run(*command, "--version") == f"hopgraph {__version__}\n"


@pytest.mark.slow
def test_shell_completion(installed):
    assert "compdef" in installed.run("hopgraph", _HOPGRAPH_COMPLETE="zsh_source")
    typed = {"COMP_WORDS": "hopgraph exp", "COMP_CWORD": "1"}
    offered = installed.run("hopgraph", _HOPGRAPH_COMPLETE="bash_complete", **typed)
    assert offered.split() == ["plain,explore", "plain,export"]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_a_full_install_explores_and_queries(tmp_path, wheel, source):
    fresh = Environment(tmp_path, wheel if source == "wheel" else f"git+{ROOT.as_uri()}")
    fresh.assert_explores_and_queries()
    before = set(fresh.package.rglob("*"))
    frogs = fresh.run("hopgraph", "explore", "db/f.db", "--puzzle", "frogs", "--radius", "none")
    assert "5,040 states" in frogs and "21 moves" in frogs
    assert set(fresh.package.rglob("*")) == before
    shutil.rmtree(tmp_path, ignore_errors=True)  # hundreds of megabytes
