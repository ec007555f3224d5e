"""Collections of levels: a row for each, in order, however many workers there are."""

import csv
import json
import subprocess
import threading
from concurrent import futures
from contextlib import nullcontext
from itertools import count, islice

import pytest

from analysis.test_long_runs import cluster  # noqa: F401
from hopgraph import HopgraphError, Puzzle, crossovers, paths, solve, solve_levels
from hopgraph.analysis import workers
from processes import Dying
from support import HOPGRAPH, error_of

LEVELS = "easy 123/456/7.8\nbroken 123/456/7.\nhard 867/254/3.1\nfair 413/726/.58\n"
EIGHT = "--puzzle", "eight-puzzle", "--starts", "-"
FROGS = Puzzle(start="ab..", goal="..ba", jumps="single")
STARTS = ["ab..", "a.b.", "ba..", "a...", "..ab", "b..a", ".ab."] * 12


def test_a_bad_level_has_its_own_row_and_the_rest_go_on(run):
    result = run("solve", *EIGHT, "--json", "--max-states", 500, input=LEVELS)
    easy, broken, hard, fair = map(json.loads, result.stdout.splitlines())
    assert [(row["name"], row["line"], row["moves"]) for row in (easy, fair)] == [
        ("easy", 1, 1),
        ("fair", 4, 6),
    ]
    assert (broken["line"], "reachable" in broken, "error" in broken) == (2, False, True)
    assert (hard["name"], hard["complete"], "reachable" in hard) == ("hard", False, False)
    assert hard["error"].endswith("raise --max-states")
    message = error_of(result)
    assert message.startswith("standard input, line 2: ")
    assert message.endswith("(2 of 4 levels have no answer)")


def test_a_level_out_of_budget_is_status_1_and_never_a_no(run):
    levels = "867/254/3.1\n123/456/7.8\n"
    result = run("solve", *EIGHT, "--max-states", 500, input=levels)
    assert [line.split(":")[0] for line in result.stdout.splitlines()] == ["UNKNOWN", "YES"]
    assert "line 1: the goal is at least" in error_of(result, status=1)


def test_csv_keeps_its_first_columns_and_names_stay_text(run):
    result = run("solve", *EIGHT, "--csv", "--notation", "lurd", input="@sum 123/456/7.8\n")
    header, row = csv.reader(result.stdout.splitlines())
    assert header[:7] == ["start", "goal", "reachable", "moves", "reason", "visited", "scope"]
    assert dict(zip(header[7:], row[7:], strict=True)).items() >= {
        ("name", "'@sum"),
        ("line", "1"),
        ("error", ""),
        ("solution", "r"),
    }


def test_paths_ranks_by_length_then_fewest_paths(run, tmp_path):
    (tmp_path / "p.toml").write_text('start = "o../.../..."\ngoal = ".../.../..o"\n')
    levels = "near .../.../.o.\nopen o../.../...\nwalled o../##./...\n"
    result = run("paths", "--puzzle", tmp_path / "p.toml", "--starts", "-", input=levels)
    lines = [line.split() for line in result.stdout.splitlines()]
    assert " ".join(lines[1]) == "open (line 2) YES: 4 moves, 6 shortest paths, 0 bottlenecks"
    assert lines[-3:] == [
        ["walled", "3", "4", "1", "3"],
        ["open", "2", "4", "6", "0"],
        ["near", "1", "1", "1", "0"],
    ]


def test_a_row_has_the_json_of_the_same_question_asked_alone():
    level = FROGS.level("a.b.")
    for question, all_paths in (solve, False), (paths, True):
        (row,) = solve_levels(["a.b."], FROGS, all_paths=all_paths)
        ends = {"name": None, "line": 1, "start": "a.b.", "goal": "..ba"}
        assert row == ends | question(level.start, level.goal).to_dict()


@pytest.fixture
def pools(monkeypatch):
    """Makes every collection worth a pool. The list says of each pool whether it had threads."""
    used = []

    def noting(executor, has_threads):
        return lambda *given, **named: used.append(has_threads) or executor(*given, **named)

    monkeypatch.setattr(crossovers, "SECONDS_WORTH_A_POOL", 0)
    monkeypatch.setattr(futures, "ThreadPoolExecutor", noting(futures.ThreadPoolExecutor, True))
    monkeypatch.setattr(futures, "ProcessPoolExecutor", noting(futures.ProcessPoolExecutor, False))
    return used


def test_processes_give_the_rows_of_one_job(pools):
    alone = list(solve_levels(STARTS, FROGS, notation="squares"))
    assert sum("error" in row for row in alone) == 12
    assert list(solve_levels(STARTS, FROGS, notation="squares", jobs=2)) == alone
    assert pools == [False]


def test_large_searches_for_one_goal_share_a_process(pools, monkeypatch):
    monkeypatch.setattr(crossovers, "SECONDS_WORTH_A_POOL", 1e-9)
    monkeypatch.setattr(crossovers, "SECONDS_TO_WARM_UP", 0)
    monkeypatch.setattr("hopgraph.search.solver.SMALL_SEARCH", 0)
    starts = [start for start in STARTS if "b" in start]
    assert list(solve_levels(starts, FROGS, jobs=3)) == list(solve_levels(starts, FROGS))
    assert pools == [True]


def test_an_endless_collection_is_read_only_so_far_ahead(pools):
    read = count()
    rows = solve_levels(("ab.." for _ in read), FROGS, jobs=2)
    assert [row["line"] for row in islice(rows, 300)] == list(range(1, 301))
    rows.close()
    assert next(read) < 3000


def test_a_fault_of_the_whole_file_comes_after_the_rows_before_it(pools, run):
    result = run("solve", *EIGHT, "--jobs", 2, input="123/456/7.8\n" * 50 + "\x01")
    assert result.stdout == "YES: 1 move\n" * 50
    assert "binary data" in error_of(result)


def test_a_dead_process_is_an_error_and_no_hang(pools):
    with pytest.raises(HopgraphError, match="a worker process died"):
        list(workers.on_all_cores(Dying, range(10**6), 2, print))


def test_a_level_is_answered_before_the_next_is_sent_and_a_closed_pipe_ends_the_run():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*HOPGRAPH, "solve", *EIGHT], text=True, bufsize=1, **pipes) as process:
        process.stdin.write("123/456/7.8\n")
        assert process.stdout.readline() == "YES: 1 move\n"
        process.stdout.close()
        process.stdin.write("123/456/7.8\n")
        assert (process.wait(timeout=60), process.stderr.read()) == (141, "")


@pytest.mark.slow
def test_a_cluster_that_loses_its_worker_loses_and_repeats_no_row(cluster, monkeypatch):  # noqa: F811
    monkeypatch.setattr(crossovers, "BATCHES_AHEAD", 8)
    address, add_worker = cluster
    worker, rows = add_worker(), []
    for row in solve_levels(STARTS, FROGS, scheduler=address):
        rows.append(row)
        if len(rows) == 20:
            worker.kill()
            add_worker()
    assert rows == list(solve_levels(STARTS, FROGS))


def test_progress_has_a_total_only_where_the_levels_are_in_a_file(run, tmp_path, monkeypatch):
    def report(stage, done, total):
        for thread in set(threading.enumerate()) - before:  # the one that counts the levels
            thread.join()
        reports.append((done, total))

    (file := tmp_path / "levels.txt").write_text(levels := "123/456/7.8\n" * 3)
    monkeypatch.setattr("hopgraph.cli.output.progress", lambda: nullcontext(report))
    for source, total in (file, 3), ("-", None):
        reports, before = [], set(threading.enumerate())
        run("solve", *EIGHT[:3], source, "--jobs", 1, input=levels)
        assert reports[-1] == (3, total)


def test_jobs_need_a_collection(run):
    for command in "solve", "paths":
        assert "go with --starts" in error_of(run(command, "--puzzle", "frogs", "--jobs", 2))


def test_a_row_with_a_goal_of_its_own_is_not_answered_for_another(run):
    table = "name,start,goal\n#1,123/456/7.8,123/456/78.\n#2,123/456/7.8,123/456/.78\n"
    result = run("solve", *EIGHT, input=table)
    assert result.stdout.startswith("YES: 1 move\nERROR: its goal is '123/456/.78'")
    assert error_of(result).endswith("give the file as --pairs")


@pytest.mark.parametrize("form", ["--csv", "--json"])
def test_the_rows_of_a_collection_read_back(run, form):
    printed = run("solve", *EIGHT, form, input="easy 123/456/7.8\nfair 413/726/.58\n").stdout
    assert run("solve", *EIGHT, input=printed).stdout == "YES: 1 move\nYES: 6 moves\n"
