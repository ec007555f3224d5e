"""Saved results: checked by `verify`, replaced by `--recompute`, and never the loss of work."""

import re
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given

from analysis.checkpoints import hurry_the_clock
from hopgraph import StateGraph
from support import G, at_most, execute, positions_of, puzzles, rules_of

PAIRS, SAMPLE = ["distances", "--all-pairs"], ["distances", "--sample", 50]
EXACT, PAGERANK = ["hubs", "--by", "betweenness"], ["hubs", "--by", "pagerank"]
ESTIMATE = [*EXACT, "--sample", 200]


@pytest.fixture
def ask(run, small_db):
    return lambda name, *words: run(name, small_db, *words, "--json")


@pytest.fixture
def eager_checkpoints(monkeypatch):
    hurry_the_clock(monkeypatch.setattr)


@pytest.mark.parametrize(
    ("question", "script", "finding"),
    [
        (PAIRS, "update pair_distances set pairs = 9 where moves = 1", "9 pairs are one move"),
        (PAIRS, "update pair_distances set pairs = 9 where moves = 3", "do not add up"),
        (PAIRS, "delete from pair_distances where moves = 6", "radius or diameter"),
        (PAIRS, "delete from pair_distances where moves = 2", "incomplete"),
        (PAIRS, "update centralities set closeness = closeness * 1.01", "closeness"),
        (PAIRS, "update centralities set twin_of = 142701", "twins"),
        (SAMPLE, "update analyses set details = replace(details, '[0, ', '[0, 0, ')", "far from"),
        (EXACT, "update centralities set betweenness = 0 where state = 142701", "differ"),
        (ESTIMATE, "update centralities set betweenness = betweenness * 9", "far from"),
        (PAGERANK, "update centralities set pagerank = 0 where state = 142701", "differ"),
        (PAGERANK, "insert into centralities (state, twin_of, pagerank) values (1, 1, 1)", "incom"),
    ],
)
def test_verify_finds_a_wrong_result_and_its_advice_mends_it(
    run, ask, small_db, question, script, finding
):
    right = ask(*question).stdout
    assert run("verify", small_db).exit_code == 0
    execute(small_db, script)
    failed = run("verify", small_db)
    assert (failed.exit_code, finding in failed.stdout, failed.stderr) == (1, True, "")
    name, words = re.search(r"`hopgraph (\w+) DB (.*)`", failed.stdout).groups()
    assert ask(name, *words.split()).stdout == ask(*question).stdout == right
    assert run("verify", small_db).exit_code == 0


@at_most(10)
@given(puzzles(most_states=150).flatmap(lambda p: positions_of(p).map(lambda seed: (p, seed))))
def test_verify_passes_right_results(tmp_path_factory, case):
    puzzle, seed = case
    for request in {"all_states": True}, {"radius": 2}:
        path = tmp_path_factory.mktemp("saved") / "g.db"
        with StateGraph.build(path, [seed], rules=rules_of(puzzle), **request) as graph:
            graph.distances(all_pairs=True)
            graph.distances(sample=2)
            graph.hubs("pagerank")
            for sample in 2, 10**6:
                graph.hubs("betweenness", sample=sample)
                assert graph.verify().faults == ()


@pytest.mark.parametrize("question", [PAIRS, SAMPLE, ESTIMATE, PAGERANK], ids=str)
def test_garbled_details_are_computed_again(ask, small_db, question):
    right = ask(*question).stdout
    for details in (
        "'{}'",
        "'[1]'",
        "json_set(details, '$.farthest', json('[1e30]'), '$.counts', 'x', '$.sample', 'x')",
        "json_set(details, '$.farthest', json('[0, 99999999999999999999]'))",
        "json_set(details, '$.errors', json('[]'))",
    ):
        execute(small_db, f"update analyses set details = {details}")
        assert ask(*question).stdout == right


def test_an_estimate_without_its_details_does_not_pass_for_exact(ask, small_db):
    ask(*ESTIMATE)
    execute(small_db, "update analyses set details = '{}'")
    with StateGraph.open(small_db) as graph:
        assert graph.hubs("betweenness") == graph.hubs("betweenness", exact=True, recompute=True)


@pytest.mark.parametrize(
    ("action", "cause"), [("abort, 'mine'", "refused it (mine)"), ("ignore", "skipped a row")]
)
def test_a_trigger_that_rejects_a_result_does_not_hide_it(ask, small_db, action, cause):
    execute(
        small_db,
        f"create trigger t before insert on centralities begin select raise({action}); end",
    )
    refused = ask(*PAIRS)
    assert (refused.exit_code, cause in refused.stderr) == (0, True)
    execute(small_db, "drop trigger t")
    assert ask(*PAIRS).output == refused.stdout


def test_a_sample_leaves_the_checkpoint_of_an_exact_run(small_db, eager_checkpoints):
    def interrupt(stage, done, total):
        if done == 1:
            raise KeyboardInterrupt

    with StateGraph.open(small_db) as graph:
        with pytest.raises(KeyboardInterrupt):
            graph.hubs("betweenness", exact=True, progress=interrupt)
        graph.hubs("betweenness", sample=5)
        steps = []
        graph.hubs("betweenness", exact=True, progress=lambda _, n, of: of and steps.append(n))
        assert steps[0] == 1
        assert "has the exact result" in graph.hubs("betweenness", sample=5).why_unsaved
    assert list(small_db.parent.iterdir()) == [small_db]


def test_a_save_that_a_reader_blocks_keeps_the_work(ask, small_db, eager_checkpoints, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **keys: connect(*a, **keys | {"timeout": 0}))
    with closing(sqlite3.connect(small_db)) as reader:
        reader.executescript("begin; select count(*) from states")
        note = ask(*PAIRS).stderr
    assert "kept it locked" in note and "small.db.all_pairs.checkpoint" in note
    steps = []
    with StateGraph.open(small_db) as graph:
        found = graph.distances(
            all_pairs=True, progress=lambda _, n, of: of and steps.append(of - n)
        )
    assert (found.saved, steps, list(small_db.parent.iterdir())) == (True, [0], [small_db])


def test_a_result_is_not_saved_in_a_graph_that_grew_meanwhile(small_db):
    def grow(stage, done, total):
        if done == 1:
            StateGraph.build(small_db, [G]).close()
            graph.info()

    with StateGraph.open(small_db) as graph:
        assert "rebuilt" in graph.distances(all_pairs=True, progress=grow).why_unsaved
        assert graph.db["analyses"].count == 0


@pytest.mark.parametrize("question", [["distances"], PAIRS, ["hubs"]], ids=str)
def test_csv_comes_with_a_note_of_its_scope(run, small_db, tmp_path, question):
    name, *words = question
    assert "beyond the states held" in run(name, small_db, *words, "--csv").stderr
    run("build", tmp_path / "all.db", "--all", "--seed", "11", "--board", "2x2")
    assert run(name, tmp_path / "all.db", *words, "--csv").stderr == ""
