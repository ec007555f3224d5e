"""`hopgraph stress`, against one faulty solver for each kind of fault."""

import io
import json
import os
import pickle
import shlex
import signal
import subprocess
import sys
import time
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import faulty_solver
import naive
from hopgraph.contest import process
from hopgraph.contest.solitaire.mix import SolitaireFinder
from support import HOPGRAPH, G, S, assert_replays, error_of, needs_posix

SOLVER = [sys.executable, "-IS", faulty_solver.__file__]
SMALL = ["--board", "6x6", "--pieces", "3", "--max-moves", "4"]
"""A puzzle that the solver answers in a millisecond, with room for every misreading."""
PUZZLE = naive.Puzzle(["." * 6] * 6, 3)
IN_CORNER, ELSEWHERE = "1 1 3 3 5 5\n1 2 3 3 5 5\n", "2 2 3 3 5 5\n2 3 3 3 5 5\n"


def solver(fault):
    return [*SOLVER, fault, "6", "3", "4"]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="module")
def shared_mixes():
    """Make each mix once. A later test gets its cases, and a Finder in the state that it left."""
    made, make = {}, SolitaireFinder.mix

    def mix(finder, wanted):
        problem = finder.problem
        key = problem.space, str(finder.random.bit_generator.state), problem.limit, wanted
        if key not in made:
            cases = make(finder, wanted)
            state = {k: v for k, v in vars(finder).items() if k not in ("problem", "model")}
            made[key] = pickle.dumps((cases, state))
        cases, state = pickle.loads(made[key])
        vars(finder).update(state)
        return cases

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SolitaireFinder, "mix", mix)
        yield


@pytest.fixture
def simulated(monkeypatch):
    """Run the solver in this process. Only starting and sleeping take time, on a false clock."""

    def run(command, text, seconds, most_output):
        def sleep(span):
            nonlocal clock
            if (clock := clock + span) > seconds:
                raise TimeoutError

        fault, *sizes = command[len(SOLVER) :]
        clock, status, stdout = 0.05, 1, io.StringIO()
        with monkeypatch.context() as patch, redirect_stdout(stdout):
            patch.setattr(sys, "stdin", io.StringIO(text))
            patch.setattr(faulty_solver, "time", SimpleNamespace(sleep=sleep))
            with suppress(TimeoutError, ValueError):  # the second is input in another format
                status = faulty_solver.main(fault, *map(int, sizes))
        return process.Exit(stdout.getvalue(), "", status, clock, clock > seconds, flooded=False)

    monkeypatch.setattr(process, "run", run)


@pytest.fixture
def stress(run):
    def stress(fault, *flags):
        count = [] if "--input" in flags else ["--count", 60]
        return run("stress", *SMALL, *count, "--timeout", 60, *flags, "--", *solver(fault))

    return stress


@pytest.fixture
def failure_of(stress):
    def failure_of(fault, *flags):
        result = stress(fault, "--json", *flags)
        assert result.exit_code == 1, result.output
        return json.loads(result.stdout)["failure"]

    return failure_of


def given(text):
    Path("given.in").write_text(text)
    return "--input", "given.in"


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def survivors():
    """Those of the processes that the solver recorded which still run."""
    pids = ",".join(Path("pids").read_text().split())
    listing = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
    return [state for state in listing.stdout.split() if not state.startswith("Z")]


@pytest.mark.parametrize(
    ("fault", "layout"), [("none", "eof"), ("reads-count", "count"), ("reads-one", "single")]
)
def test_a_correct_program_passes(simulated, stress, fault, layout):
    result = stress(fault, "--format", layout, "--count", 30, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"], report["failure"]) == (0, True, None)
    assert [row["moves"] for row in report["by_distance"]] == list(range(7))
    assert sum(row["right"] for row in report["by_distance"]) == report["cases"] == 30
    assert len(report["covered"]) == 16
    assert not list(Path().iterdir())


@pytest.mark.parametrize("limit", [pytest.param(8, marks=pytest.mark.slow), "none"])
@needs_posix("awk")
@pytest.mark.slow
def test_always_yes_fails_where_the_only_no_is_disconnected(run, limit):
    Path("board").write_text("..#..\n" * 2)
    rules = "--board", "board", "--pieces", 2, "--max-moves", limit
    result = run("stress", *rules, "--", "awk", 'NR % 2 { print "YES" }')
    assert result.exit_code == 1
    assert "The smallest failing case found is disconnected." in result.stdout
    rerun = shlex.split(result.stdout.split("To run it again:")[1])
    assert run(*rerun[1:]).exit_code == 1


def test_without_a_limit_yes_means_connected(simulated, run):
    rules = "--board", "4x4", "--pieces", 2, "--max-moves", "none", "--count", 30
    assert run("stress", *rules, "--", *SOLVER, "none", 4, 2, 99).exit_code == 0
    result = run("stress", *rules, "--json", "--", *SOLVER, "none", 4, 2, 3)
    assert json.loads(result.stdout)["failure"]["moves"] == 4


def test_the_time_is_reported_for_each_case(run, monkeypatch):
    ended = process.Exit("", "", 0, 2.0, timed_out=False, flooded=False)
    monkeypatch.setattr(
        process,
        "run",
        lambda _, text, *caps: replace(ended, stdout="YES\n" * (text.count("\n") // 2)),
    )
    request = "stress", *given(f"{S} {G}\n" * 4)
    assert "It took 500.00 ms a case" in run(*request, "--", "program").stdout
    apart = run(*request, "--format", "single", "--json", "--", "program")
    assert json.loads(apart.stdout)["seconds_per_case"] == 2


def test_a_folder_of_single_cases_is_read(simulated, run, stress):
    run("cases", *SMALL, "--count", 6, "--format", "single", "--out", "poj")
    assert stress("reads-one", "--input", "poj").stdout.startswith("OK: all 6 answers")
    assert stress("reads-one", "--input", "poj", "--format", "eof").exit_code == 1
    assert "would overwrite" in error_of(stress("none", "--input", "poj", "--save", "poj/002.in"))
    Path("empty").mkdir()
    assert error_of(stress("none", "--input", "empty")) == "empty holds no cases"


def test_success_says_what_was_covered(stress):
    text = stress("none").stdout
    assert text.startswith("OK: all 60 answers are right.\n")
    assert "flips under chained jumps" in text


@pytest.mark.parametrize(
    ("fault", "name", "most_moves"),
    [
        ("labelled", "pieces told apart", 4),
        ("no-jumps", "no jumps", 4),
        ("limit-less", "a limit of 3", 4),
        ("limit-more", "a limit of 5", 5),
        ("leaps-two", "a leap over two pieces", 5),
        ("chains", "chained jumps", 5),
        ("jumps-nothing", "a jump over nothing", 5),
        ("wraps-round", "wrapping round an edge", 5),
        ("wraps-rows", "wrapping into the next row", 5),
    ],
)
def test_each_misreading_is_caught_and_named(simulated, failure_of, fault, name, most_moves):
    failure = failure_of(fault, "--count", 200)
    assert (failure["kind"], failure["explained_by"]) == ("wrong answer", [name])
    assert failure["depends_on_order"] == (fault == "labelled")
    start, goal = (naive.text(naive.squares(line)) for line in failure["input"].splitlines())
    assert PUZZLE.depths(start, radius=most_moves)[goal] == failure["moves"]
    assert failure["expected"] == ["YES" if failure["moves"] <= 4 else "NO"] != failure["actual"]
    assert len(failure["path"]) == failure["moves"] + 1
    assert_replays(PUZZLE, failure["path"], start, goal)


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "status"), [("none", 0), ("chains", 1), ("labelled", 1)])
def test_the_classic_puzzle_with_default_settings(run, fault, status):
    assert run("stress", "--", *SOLVER, fault).exit_code == status


@pytest.mark.parametrize(
    ("fault", "kind", "detail"),
    [
        pytest.param("crashes", "crash", "killed by signal 9", marks=needs_posix("signals")),
        ("exits-3", "crash", "exit status 3"),
        ("silent-on-no", "too few lines", "0 lines for 1 case"),
        ("chatty", "too many lines", "2 lines for 1 case"),
        ("title-case", "wrong letter case", "'Yes' must be written 'YES'"),
        ("digits", "not a verdict", "'1' is neither YES nor NO"),
        ("endless", "endless output", "stopped after 101,000 bytes"),
    ],
)
def test_other_faults_are_reported_as_what_they_are(failure_of, fault, kind, detail):
    failure = failure_of(fault)
    assert failure["kind"] == kind
    assert failure["detail"].startswith(detail)
    assert len(failure["expected"]) == 1
    assert failure["moves"] == (5 if fault == "silent-on-no" else 0)
    assert failure["stderr"] == ("index out of range\n" if fault == "crashes" else "")


def test_a_program_that_hangs_is_stopped(failure_of):
    failure = failure_of("hangs", *given("1 1 3 3 5 5\n" * 2), "--timeout", 0.2)
    assert (failure["kind"], failure["detail"]) == ("time-out", "still running after 0.2 s")


def test_a_hang_is_traced_to_its_case(simulated, failure_of):
    hang = "1 1 3 3 5 5\n" * 2
    failure = failure_of("hangs", *given(ELSEWHERE + hang), "--timeout", 2)
    assert (failure["kind"], failure["input"]) == ("time-out", hang)


def test_the_time_allowed_is_per_case(simulated, stress):
    """The quick first cases promise a pace that the rest, 3.2 s in all, do not keep."""
    cases = given(ELSEWHERE * 8 + "1 1 1 2 1 3\n6 4 6 5 6 6\n" * 8)
    assert stress("slow-on-no", *cases, "--timeout", 2.5).exit_code == 0


def test_state_left_over_gives_the_shortest_sequence(simulated, stress):
    result = stress("stale", "--save", "two.in")
    first, _, _, _ = Path("two.in").read_text().splitlines()
    assert (1, 1) in naive.squares(first)
    assert "has 2 cases; the last is 0 moves apart" in result.stdout
    assert "look for state left over" in result.stdout


def test_a_program_that_reads_one_case_is_pointed_to_the_format(simulated, stress):
    assert "try --format single" in " ".join(stress("reads-one").stdout.split())


@pytest.mark.parametrize(
    ("fault", "layout", "other"), [("reads-count", "eof", "count"), ("none", "count", "eof")]
)
def test_a_right_program_is_pointed_to_its_format(simulated, stress, fault, layout, other):
    assert f"try --format {other}." in " ".join(stress(fault, "--format", layout).stdout.split())


@needs_posix("sh")
def test_flags_after_the_program_are_not_passed_on_without_dashes(run):
    Path("yes.sh").write_text("echo YES")
    result = run("stress", "sh", "yes.sh", *given(f"{S} {G}\n{G} {S}"), "--format", "single")
    assert result.stdout.startswith("OK: all 2 answers")
    assert "put -- before it" in error_of(run("stress", "sh", "-c", "echo YES"))


@needs_posix("echo as a program")
def test_a_fault_that_a_batch_hides_is_still_shrunk(run):
    result = run("stress", *SMALL, "--count", 9, "--json", "--", "echo", "Case 1: YES")
    failure = json.loads(result.stdout)["failure"]
    assert (failure["kind"], failure["moves"]) == ("not a verdict", 0)


@pytest.mark.parametrize(
    ("program", "advice"),
    [
        ("a.py", f"did you mean {'python' if os.name == 'nt' else 'python3'} a.py?"),
        ("./a.cpp", "compile it first"),
        ("python3 a.py", "leave out the quotes"),
    ],
)
def test_advice_on_running_a_program(run, program, advice):
    for name in "a.py", "a.cpp":
        Path(name).touch()
    assert advice in error_of(run("stress", *given(f"{S} {G}"), "--", program))


def test_the_report(simulated, stress):
    result = stress("limit-less", *given(ELSEWHERE + "1 1 3 3 5 5\n1 5 3 3 5 5\n"))
    report, rerun = result.stdout.split("To run it again:\n")
    assert report.startswith(
        "FAILED: wrong answer\n"
        "The smallest failing case found is 4 moves apart.\n\n"
        "input     1 1 3 3 5 5\n"
        "          1 5 3 3 5 5\n"
        "expected  YES\n"
        "actual    NO\n"
        "stderr    (nothing)\n"
    )
    assert (
        "moves  right  wrong\n-----  -----  -----\n    1      1      0\n    4      0      1"
        in report
    )
    assert "move 4" in report
    assert "explains all 2 answers examined: a limit of 3." in report
    assert max(map(len, report.splitlines())) <= 80
    assert shlex.split(rerun)[:2] == ["hopgraph", "stress"]


@pytest.mark.parametrize(
    ("fault", "layout"),
    [
        ("chains", "eof"),
        ("stale", "eof"),
        pytest.param("crashes", "single", marks=pytest.mark.slow),
    ],
)
@needs_posix("the shell's quoting")
def test_the_rerun_command_fails_the_same_way(request, run, failure_of, fault, layout):
    if fault != "crashes":
        request.getfixturevalue("simulated")
    first = failure_of(fault, "--format", layout, "--count", 25, "--save", "with space.in")
    assert Path("with space.in").read_text() == first["input"]
    again = run("stress", "--json", *shlex.split(first["rerun"])[2:])
    assert again.exit_code == 1
    second = json.loads(again.stdout)["failure"]
    assert [second[key] for key in ("kind", "moves", "expected", "actual")] == [
        first[key] for key in ("kind", "moves", "expected", "actual")
    ]


@needs_posix("symbolic links")
def test_saving_destroys_nothing(stress, failure_of):
    cases = given(ELSEWHERE + IN_CORNER)
    Path("link.in").symlink_to("given.in")
    for name in "given.in", "link.in":
        assert "--save would overwrite" in error_of(stress("crashes", *cases, "--save", name))
    Path("given.in").rename("failing-1.in")
    assert failure_of("crashes", "--input", "failing-1.in")["file"] == "failing-2.in"
    assert Path("failing-1.in").read_text() == ELSEWHERE + IN_CORNER


@needs_posix("sh")
def test_a_failure_is_reported_even_if_it_cannot_be_saved(run):
    request = "stress", *given(f"{S} {G}"), "--save", "gone/case.in", "--"
    program = "sh", "-c", "rmdir gone; echo YES; echo YES"
    assert "there is no folder gone" in error_of(run(*request, *program))
    Path("gone").mkdir()
    result = run(*request, *program)
    assert (result.exit_code, result.stdout[:22]) == (1, "FAILED: too many lines")
    assert "could not save the input: cannot write gone/case.in" in result.stderr


@needs_posix("fork")
def test_a_child_of_the_program_is_neither_awaited_nor_left(stress):
    assert stress("forks", *given(ELSEWHERE)).exit_code == 0
    assert eventually(lambda: not survivors())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_child_in_its_own_process_group_is_not_left(run):
    start = "import subprocess as s; print(s.Popen(['sleep', '600'], process_group=0).pid"
    program = f"{start}, file=open('pids', 'w'), flush=True); print('YES')"
    assert run("stress", *given(f"{S} {G}"), "--", sys.executable, "-c", program).exit_code == 0
    assert eventually(lambda: not survivors())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
@needs_posix("fork and signals")
def test_nothing_outlives_an_interrupted_run(ending):
    flags = [*SMALL, *given(ELSEWHERE), "--timeout", "600"]
    with subprocess.Popen(
        [*HOPGRAPH, "stress", *flags, "--", *solver("forks-and-hangs")],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),  # background jobs ignore SIGINT
    ) as running:
        started = eventually(lambda: Path("pids").exists() and Path("pids").read_text())
        running.send_signal(ending)
        _, stderr = running.communicate(timeout=120)
    assert started
    assert running.returncode == 128 + ending
    assert "Traceback" not in stderr
    assert eventually(lambda: not survivors())


def test_bad_requests(run, stress):
    assert error_of(stress("none", *given(""))) == "given.in holds no cases"
    assert "half a case" in error_of(stress("none", *given("1 1 2 2 3 3")))
    assert "exclude each other" in error_of(stress("none", *given(IN_CORNER), "--count", 1))
    assert "not nan" in error_of(stress("none", "--timeout", "nan"))
    Path("solution").touch()
    assert error_of(run("stress", *given(f"{S} {G}"), "--", "solution")).endswith(
        f"did you mean .{os.sep}solution?"
    )


@pytest.mark.parametrize(
    ("flags", "printed"),
    [
        (
            ["--board", ".#.\n.#.", "--pieces", 1, "--labelled"],
            "--board '.#./.#.' --pieces 1 --labelled --input",
        ),
        (
            ["--puzzle", "p.toml", "--max-moves", 8, "--max-states", 999],
            "--puzzle p.toml --input failing-1.in --max-moves 8 --max-states 999",
        ),
    ],
)
@needs_posix("the shell's quoting")
def test_the_rerun_command_keeps_the_rules(run, flags, printed):
    Path("p.toml").write_text('start = "o#./.#."')
    request = *flags, *given("1 1\n1 3\n"), "--json", "--", "echo", "YES"
    first = json.loads(run("stress", *request).stdout)["failure"]
    assert printed in first["rerun"]
    again = run("stress", "--json", *shlex.split(first["rerun"])[2:])
    assert json.loads(again.stdout)["failure"] == first
