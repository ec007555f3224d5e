"""The manual's examples run, and it leaves nothing out."""

import csv
import doctest
import json
import os
import re
import runpy
import shlex
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from importlib import import_module
from pathlib import Path

import click
import pytest

import hopgraph
import manual
from hopgraph.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "db" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PLAIN_COMMAND = re.compile(
    r"""(?:(?P<producer>(?:echo|printf)\ [^|]*)\|\ )?
    hopgraph(?P<words>(?:\ (?:[\w./:=-]+|"[^"$`\\]*"|'[^']*'))*)
    (?:\ \|\|\ echo\ "(?P<label>\w+)\ \$\?")?""",
    re.VERBOSE,
)
"""A command that a shell would only split into words. Text may be piped in, its status echoed."""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def puzzle_files(page):
    """The text of each `toml` block, by the file name in its opening comment."""
    named = [(re.match(r"# (\S+\.toml)\n", text), text) for text in blocks(page, "toml")]
    files = {name[1]: text for name, text in named if name}
    assert len(files) == len(named), "each toml block begins with its own `# NAME.toml`"
    return files


def shell(command, run):
    """Its exit status and output. A plain one runs in this process, which has numba loaded."""
    plain = PLAIN_COMMAND.fullmatch(command)
    if not plain:
        return subprocess.getstatusoutput(f"({command}) < /dev/null")
    piped = plain["producer"] and subprocess.check_output(plain["producer"], shell=True)
    result = run(*shlex.split(plain["words"]), input=piped)
    if plain["label"] and result.exit_code:
        return 0, f"{result.output}{plain['label']} {result.exit_code}"
    return result.exit_code, result.output


@pytest.fixture
def beside_its_files(page, tmp_path, monkeypatch):
    """Work in a folder that has the puzzle files which the page shows."""
    (tmp_path / "queries").symlink_to(ROOT / "queries")
    for name, text in puzzle_files(page).items():
        (tmp_path / name).write_text(text)
    for text in blocks(page, "python"):
        if name := re.match(r"# (\S+\.py)\n", text):
            (tmp_path / name[1]).write_text(text)
    monkeypatch.chdir(tmp_path)


@pages_with("console")
def test_shell_examples(page, run, beside_its_files, monkeypatch):
    """Each `$` line runs, in order, and prints what the page shows. `...` stands for anything."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
        status, printed = shell(command, run)
        if status == 127 and "sqlite3" in command and not os.environ.get("CI"):
            pytest.skip("the sqlite3 shell is not installed")
        assert doctest.OutputChecker().check_output(shown, printed + "\n", FLAGS), (
            f"$ {command}\n{printed}"
        )
        assert status == 0 or re.search("Error:|FAILED", shown), command


@pages_with("toml")
def test_a_puzzle_file_is_run_by_an_example_or_is_the_built_in_that_one_runs(page):
    used = re.findall(r"--puzzle (\S+)", "".join(blocks(page, "console")))
    for name, text in puzzle_files(page).items():
        if name not in used:
            assert Path(name).stem in used
            shown = hopgraph.Puzzle(**tomllib.loads(text))
            built_in = hopgraph.Puzzle.load(Path(name).stem)
            for key in ("rules", "start", "goal", "max_moves"):
                assert getattr(shown, key) == getattr(built_in, key)


@pages_with("pycon")
def test_python_examples(page, beside_its_files):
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


def flags_of(name):
    options = [each for each in cli.commands[name].params if isinstance(each, click.Option)]
    return {max(option.opts, key=len) for option in options if not option.hidden}


def commands_with(flag):
    return [name for name in sorted(cli.commands) if flag in flags_of(name)]


def test_the_reference_is_what_the_help_says():
    written = runpy.run_path(ROOT / "docs" / "reference.py")["page"]()
    assert (ROOT / "docs" / "commands.md").read_text() == written, "run docs/reference.py"
    assert set().union(*map(flags_of, cli.commands)) <= set(re.findall(r"--[\w-]+", written))


def test_the_manual_names_the_whole_api():
    assert set(hopgraph.__all__) <= manual.names(ROOT / "docs" / "python.md")


def test_the_manual_names_every_table_and_column(run, small_db):
    run("components", small_db)
    run("distances", small_db, "--from", "44455465", "--save", "out")
    with closing(sqlite3.connect(small_db)) as db:
        columns = db.execute(
            """SELECT m.name, c.name FROM sqlite_schema AS m, pragma_table_info(m.name) AS c
               WHERE m.type IN ('table', 'view') AND m.name NOT LIKE 'sqlite%'"""
        ).fetchall()
    tables = {table for table, _ in columns}
    public = {name for table, name in columns if table not in ("hopgraph_rows", "hopgraph_edits")}
    assert {"components", "saved_distances"} <= tables
    missing = (tables | public) - manual.names(ROOT / "docs" / "sql.md")
    assert missing == {"cell_2", "cell_3", "cell_4"}  # which it writes as `cell_1` ... `cell_k`


@pytest.fixture
def ask(run, tmp_path, monkeypatch):
    """Run a command with some flags on a corridor, whose ends are 9 moves apart."""
    monkeypatch.chdir(tmp_path)
    rules, ends = ["--board", "1x10", "--pieces", "1"], ["1 1", "1 10"]
    Path("case.txt").write_text(" ".join(ends) + "\n")
    run("build", "g.db", "--all", "--seed", ends[0], *rules)
    arguments = {
        "explore": ["g.db", *ends],
        "puzzles": [],
        "solve": [*ends, *rules],
        "paths": [*ends, *rules],
        "layers": [ends[0], *rules],
        "reach": ["g.db", *ends],
        "sql": ["g.db", "select 1 as a, 2 as b"],
        "query": ["g.db", "hubs"],
        "judge": ["case.txt", *rules],
        "cases": ["--moves", "9", "--count", "1", "--answers", "answers.txt", *rules],
        "stress": ["--input", "case.txt", *rules, "--", "echo", "NO"],
    }
    return lambda name, *flags: run(name, *flags, *arguments.get(name, ["g.db"]))


@pytest.mark.parametrize("name", commands_with("--max-moves"))
def test_max_moves_takes_none_and_has_the_default_that_the_manual_gives(ask, name):
    def says_yes(*flags):
        if name == "stress":  # whose program always says NO
            return not json.loads(ask(name, *flags, "--json").stdout)["ok"]
        if name in ("judge", "cases"):
            printed = ask(name, *flags).stdout
            verdict = printed if name == "judge" else Path("answers.txt").read_text()
            return {"YES\n": True, "NO\n": False}[verdict]
        found = json.loads(ask(name, *flags, "--json").stdout)
        return found.get("reach", found)["reachable"]

    assert says_yes("--max-moves", "none")
    assert not says_yes("--max-moves", "8")
    assert says_yes() == (name not in ("judge", "cases", "stress"))


@pytest.mark.parametrize("name", commands_with("--radius"))
def test_radius_takes_none(run, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    board = "--board", "1x12"
    run("build", "all.db", "--all", "--pieces", 1, *board)
    arguments = {
        "layers": ["1 1", *board],
        "build": ["g.db", "--seed", "1 1", *board],
        "explore": ["g.db", "1 1", "1 2", *board],
        "export": ["all.db", "g.dot", "--around", "1 1"],
    }
    assert "12 states" in run(name, *arguments[name], "--radius", "none").stdout


@pytest.mark.parametrize("name", commands_with("--csv"))
def test_csv_is_a_header_and_rows_of_its_width(ask, name):
    header, *rows = csv.reader(ask(name, "--csv").stdout.splitlines())
    assert len(header) > 1
    assert set(map(len, rows)) == {len(header)}


@pytest.mark.parametrize("name", cli.commands)
def test_the_help_fits_a_terminal_and_has_an_example(run, name):
    command = cli.commands[name]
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


def test_the_readmes_figures_are_measured_ones():
    def figures(text):
        return set(re.findall(r"\d[\d,.]*(?: m?s| MB|x as fast)\b", text))

    quoted = figures((ROOT / "README.md").read_text().partition("## Speed and limits")[2])
    assert quoted
    assert quoted <= figures((ROOT / "docs" / "performance.md").read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading_in_it(page):
    def leads_somewhere(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in manual.anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)]+)", manual.prose(page))
    assert [link for link in links if not leads_somewhere(link)] == []
