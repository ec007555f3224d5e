"""The manual's examples run, and it leaves nothing out."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

import hopgraph
from hopgraph.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "db" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pages_with("console")
def test_shell_examples(page, tmp_path):
    """Each `$` line runs, in order, and prints what the page shows. `...` stands for anything."""
    (tmp_path / "queries").symlink_to(ROOT / "queries")
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
        result = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, text=True, timeout=300,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
        if result.returncode == 127 and "sqlite3" in command and not os.environ.get("CI"):
            pytest.skip("the sqlite3 shell is not installed")
        assert doctest.OutputChecker().check_output(shown, result.stdout, FLAGS), (
            f"$ {command}\n{result.stdout}"
        )
        assert result.returncode == 0 or re.search("Error:|FAILED", shown), command


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test) == (0, len(test.examples))


def test_docstring_examples():
    modules = {getattr(hopgraph, name).__module__ for name in hopgraph.__all__}
    results = [doctest.testmod(import_module(name)) for name in modules]
    assert (
        sum(result.failed for result in results) == 0 < sum(result.attempted for result in results)
    )


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_and_flag_is_documented_and_its_help_has_an_example(run, name):
    command, page = cli.commands[name], (ROOT / "docs" / "commands.md").read_text()
    flags = [max(each.opts, key=len) for each in command.params if isinstance(each, click.Option)]
    assert [each for each in [f"`{name} ", *flags] if each not in page] == []
    lines = run(name, "--help").stdout.splitlines()
    assert max(map(len, lines)) <= 80
    examples = [
        line.partition(f"hopgraph {name}")[2]
        for line in lines
        if f"  hopgraph {name}" in line or "| hopgraph" in line
    ]
    assert examples
    for example in examples:  # raises if the example does not parse
        command.make_context(name, shlex.split(example.partition(" > ")[0]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
