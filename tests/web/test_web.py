"""The explorer's server, over real HTTP on a port of its own."""

import asyncio
import html
import logging
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import chdir, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from datasette.app import Datasette

import naive
from hopgraph import BudgetError, InputError, Rules, StateGraph
from hopgraph.errors import Stopped
from hopgraph.search.solver import Solver
from hopgraph.sql import queries
from hopgraph.sql.distance_cache import DistanceCache
from hopgraph.store.catalogue import MEASURES
from hopgraph.web import answers, server
from hopgraph.web.budgets import Budgets
from serving import CORNER, ENDLESS, FAR_CORNER, MARKUP, OBSTACLES, build, site_of
from support import G, S, assert_replays, error_of

GO_CORNER = "18 18 18 19 19 18 19 19"


def test_a_path_may_leave_the_stored_region(client):
    found = client.ask("/-/path.json", start="(6,5) (4,4) (5,4) (4,5)", goal=G)
    assert (found["reachable"], found["moves"], found["start"]) == (True, 7, S)
    assert_replays(naive.Puzzle(), found["path"], S, G)
    assert [step["result"] for step in found["steps"]] == found["path"][1:]


def test_the_move_limit_is_inclusive(client):
    assert client.ask("/-/path.json", start=S, goal=G, max_moves=7)["moves"] == 7
    assert client.ask("/-/path.json", start=S, goal=G, max_moves=6)["reason"] == "too far"
    assert client.ask("/-/path.json", 400, start=S, goal=G, max_moves=-1)["field"] == "max_moves"


def test_a_path_too_long_for_the_stored_search_is_still_shortest(serve, small_db):
    found = serve(small_db, small_search_states=100).ask("/-/path.json", start=S, goal=G)
    assert (found["moves"], found["visited"] > 100) == (7, True)
    assert_replays(naive.Puzzle(), found["path"], S, G)


@pytest.mark.slow
def test_a_long_path_is_as_short_as_the_library_finds(serve, classic_db):
    goal = "5 5 5 7 7 5 7 7"
    found = serve(classic_db).ask("/-/path.json", start=CORNER, goal=goal)
    assert found["visited"] > Budgets().small_search_states
    with StateGraph.open(classic_db) as graph:
        assert found["moves"] == graph.reach(CORNER, goal, max_moves=None).moves
    assert_replays(naive.Puzzle(), found["path"], CORNER, goal)


@pytest.mark.parametrize(
    "puzzle", [OBSTACLES, naive.Puzzle(("..#..", "..#.."), 2), naive.Puzzle(("...",) * 3, 2, 6)]
)
def test_moves_links_and_marks_agree_with_the_oracle(serve, tmp_path, puzzle):
    client = serve(build(tmp_path / "all.db", puzzle))
    goal = puzzle.positions()[0]
    depths = puzzle.depths(goal)
    names = {-1: "closer", 0: "level", 1: "farther"}
    for position in puzzle.positions():
        here = client.ask("/-/position.json", position=position)
        results = [move["result"] for move in here["moves"]]
        assert sorted(results) == sorted(puzzle.neighbours(position))
        assert {(results[a], results[b]) for a, b in here["links"]} == {
            (a, b) for n, a in enumerate(results) for b in results[n:] if b in puzzle.neighbours(a)
        }
        found = client.ask("/-/marks.json", position=position, goal=goal)
        assert found["distance"] == depths.get(position)
        assert found["marks"] == {
            result: names[depths[result] - depths[position]]
            for result in results
            if result in depths
        }


@pytest.mark.parametrize("text", ["", "1 1", "9 9 1 1 1 2 1 3", "1 1 1 1 2 2 3 3", MARKUP])
def test_a_bad_position_is_a_400_with_the_readers_message(client, text):
    with pytest.raises(InputError) as refusal:
        Rules().position(text)
    found = client.ask("/-/path.json", 400, start=S, goal=text)
    assert (found["field"], found["error"]) == ("goal", str(refusal.value))
    assert MARKUP not in client.ask("/", 400, goal=text)


def test_a_large_state_id_is_not_rounded(serve, tmp_path):
    rules = Rules("19x19", pieces=9)
    last = rules.from_id(rules.states - 2)
    StateGraph.build(tmp_path / "big.db", [last], radius=0, rules=rules).close()
    found = serve(tmp_path / "big.db").ask("/-/position.json", position=str(last))
    assert last.id > 2**53
    assert (found["id"], found["held"], found["depth"]) == (str(last.id), True, 0)


def test_running_out_of_budget_is_an_error_and_never_a_no(serve, small_db):
    client = serve(small_db, search_states=100)
    assert "100 states" in client.ask("/-/path.json", 422, start=S, goal=G)["error"]
    assert "100 states" in client.ask("/-/marks.json", 422, position=S, goal=G)["error"]
    assert (
        "100 states" in client.ask("/db.json", 400, sql=f"select distance('{S}', '{G}')")["error"]
    )


def test_time_budgets_stop_statements_and_marks(serve, small_db):
    client = serve(small_db, sql_seconds=0.2, marks_seconds=0)
    found = client.ask("/db.json", 400, sql=ENDLESS + "select max(i) from n")
    assert "0.2 seconds" in found["error"]
    found = client.ask("/db.json", 400, sql=ENDLESS + "select max(distance(i % 9, 99)) from n")
    assert "0.2 seconds" in found["error"]
    assert "0 seconds" in client.ask("/-/marks.json", 422, position=S, goal=G)["error"]
    assert serve(small_db).rows(f"select distance('{S}', '{G}')") == [[7]]


def test_a_failed_statement_is_no_empty_csv(serve, small_db):
    client = serve(small_db, download_seconds=0.1)
    assert "0.1 seconds" in client.ask("/db.csv", 400, sql=ENDLESS + "select max(i) from n")
    assert "no such column" in client.ask("/db.csv", 400, sql="select absent")
    assert client.ask("/db.csv", sql="select 1 as one").split() == ["one", "1"]


def test_pages_load_while_searches_run_and_wait(serve, small_db, monkeypatch):
    entered, release = threading.Semaphore(0), threading.Event()

    def held(search):
        def wait(*arguments, **options):
            entered.release()
            release.wait()
            return search(*arguments, **options)

        return wait

    monkeypatch.setattr(StateGraph, "reach", held(StateGraph.reach))
    monkeypatch.setattr(answers, "solve", held(answers.solve))
    monkeypatch.setattr(DistanceCache, "distance", held(DistanceCache.distance))
    client = serve(small_db)
    questions = [
        lambda: client.ask("/-/path.json", start=S, goal=G)["moves"],
        lambda: client.ask("/-/marks.json", position=S, goal=G)["distance"],
        lambda: client.rows(f"select distance('{S}', '{G}')")[0][0],
    ]
    with ThreadPoolExecutor(15) as pool:
        try:
            waiting = [pool.submit(question) for question in questions * 5]
            assert all(entered.acquire(timeout=60) for _ in range(4))
            for page in "/", "/-/overview", "/db", "/db/states", "/db/hubs":
                assert "hopgraph" in client.ask(page)
            assert not any(question.done() for question in waiting)
        finally:
            release.set()
    assert [question.result() for question in waiting] == [7] * 15


@pytest.mark.parametrize(
    "question",
    [
        f"/-/path.json?start={CORNER}&goal={GO_CORNER}",
        f"/-/marks.json?position={CORNER}&goal={GO_CORNER}",
        f"/db.json?sql=select distance('{CORNER}', '{GO_CORNER}')",
    ],
)
def test_a_search_stops_when_its_client_leaves(serve, tmp_path, monkeypatch, question):
    started, outcome, find = threading.Event(), Future(), Solver.find

    def watched(solver, *arguments, **options):
        if solver.budget.max_states < 100_000:  # the first, small try
            raise BudgetError("out of states")
        started.set()
        try:
            outcome.set_result(find(solver, *arguments, **options))
        except Exception as error:
            outcome.set_exception(error)
        return outcome.result()

    monkeypatch.setattr(Solver, "find", watched)
    StateGraph.build(tmp_path / "go.db", [CORNER], radius=0, rules=Rules("19x19")).close()
    client = serve(tmp_path / "go.db", small_search_states=100)
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as leaving:
        leaving.request("GET", question.replace(" ", "+"))
        assert started.wait(60)
    assert isinstance(outcome.exception(120), Stopped)


def test_a_crowd_is_refused_and_served_afterwards(serve, small_db, monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def held(*ends, reach=StateGraph.reach, **options):
        entered.set()
        release.wait()
        return reach(*ends, **options)

    monkeypatch.setattr(StateGraph, "reach", held)
    client = serve(small_db, requests=1)
    with ThreadPoolExecutor(1) as pool:
        try:
            first = pool.submit(client.ask, "/-/path.json", start=S, goal=G)
            assert entered.wait(60)
            assert "busy" in client.ask("/-/info.json", 503)["error"]
        finally:
            release.set()
    assert first.result()["moves"] == 7
    assert client.ask("/-/info.json")["states"] == 866


def test_in_wal_mode_the_overview_follows_writes_and_a_build_is_not_blocked(serve, run, small_db):
    with closing(sqlite3.connect(small_db)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("SELECT * FROM seeds").fetchall()  # while this is open, writes stay in the log
        client = serve(small_db)
        assert not client.ask("/-/distances.json")["available"]
        assert run("distances", small_db, "--all-pairs").exit_code == 0
        assert client.ask("/-/distances.json")["available"]
    for page in "/db/states", "/db/states.csv", f"/-/path.json?start={S}&goal={G}":
        assert client.get(page).status_code == 200
    client.ask("/-/assets/dom.js")  # opens nothing, and follows the end of the request before
    assert run("build", small_db, "--radius", 4).exit_code == 0
    assert client.ask("/-/info.json")["radius"] == 4


def test_the_overview_says_that_a_read_only_database_saves_nothing(serve, small_db):
    small_db.chmod(0o444)
    assert "read-only" in serve(small_db).ask("/-/hubs.json", by="pagerank")["reason"]


def test_row_counts_come_from_the_stored_totals(serve, small_db):
    client = serve(small_db)
    for table in "states", "edges", "moves", "pieces":
        shown = client.ask(f"/db/{table}.json")["filtered_table_rows_count"]
        assert [[shown]] == client.rows(f"select count(*) from {table}")
    with closing(sqlite3.connect(small_db)) as db, db:
        db.execute("UPDATE meta SET value = 617 WHERE key = 'edges'")
    assert all("1,234 rows" in client.ask(page) for page in ("/db", "/db/edges", "/db/moves"))


@pytest.fixture
def both_ends_db(small_db):
    StateGraph.build(small_db, [G], radius=3).close()
    return small_db


@pytest.mark.parametrize(
    ("db", "edges"),
    [("both_ends_db", 5652), pytest.param("classic_db", 4_411_520, marks=pytest.mark.slow)],
)
def test_every_canned_query_finishes(serve, request, db, edges):
    client = serve(request.getfixturevalue(db))
    examples = {"position": S, "start": S, "goal": G}
    found = {}
    for name, query in queries.every().items():
        blanks = {key: examples.get(key, "") for key in query.parameters}
        lacks_seeds = db == "classic_db" and re.search("Needs: (seeds|an end)", query.sql)
        status = 400 if lacks_seeds else 200
        found[name] = client.ask(f"/db/{name}.json", status, _shape="array", **blanks)
    assert found["reachable"] == [
        {"reachable": 1, "moves": 7, "max_moves": None, "stored_moves": 7}
    ]
    assert sum(found["steps_and_jumps"][0].values()) == edges
    assert len(found["hubs"]) == 10


def test_a_canned_query_checks_its_parameters(client):
    assert 'name="goal"' in client.ask("/db/reachable")
    assert "needs a value for :goal" in client.ask("/db/reachable", 400, start=S)
    assert "is not held" in client.ask("/db/legal_moves", 400, position=FAR_CORNER)
    assert "whole number" in client.ask("/db/hubs", 400, top="many")


def test_positions_are_drawn_and_other_text_stays_text(client):
    page = client.ask("/db", sql=f"select position(142701), '9 9', '{MARKUP}', board('{S}')")
    assert re.findall(r'class="position" href="([^"]+)"><svg', page) == ["/?start=4+4+4+5+5+4+6+5"]
    assert MARKUP not in page
    assert html.escape(MARKUP) in page
    assert '<pre class="drawing">' in page
    assert client.ask("/db/edges", _size=3).count('class="position"') == 6
    assert "state_id(): " in client.ask("/db.json", 400, sql="select state_id('x')")["error"]


def test_the_overview_names_commands_and_then_shows_what_they_save(serve, run, tmp_path):
    path = build(tmp_path / "my board.db", OBSTACLES)
    with chdir(tmp_path):
        client, before = serve(Path(path.name)), path.read_bytes()
    asked = [("/-/distances.json", {"kind": "pairs"})]
    asked += [("/-/hubs.json", {"by": by}) for by in MEASURES if by != "degree"]
    commands = [client.ask(route, **choice)["command"] for route, choice in asked]
    assert client.ask("/-/hubs.json")["available"]
    assert client.ask("/-/distances.json", 400, kind="seeds")["field"] == "kind"
    assert client.ask("/-/hubs.json", 400, by="fame")["field"] == "by"
    assert path.read_bytes() == before
    for command in commands:
        assert run(*shlex.split(command)[1:]).exit_code == 0
    with StateGraph.open(path) as graph:
        expected = [graph.distances(all_pairs=True)]
        expected += [graph.hubs(choice["by"], top=12) for _, choice in asked[1:]]
    for (route, choice), report in zip(asked, expected, strict=True):
        assert client.ask(route, **choice) == {
            "available": True,
            "title": report.title,
            **report.to_dict(),
        }


def test_the_overview_shows_estimates_and_never_recomputes(serve, small_db):
    with StateGraph.open(small_db) as graph:
        graph.distances(sample=5, random_seed=3)
        graph.hubs("betweenness", sample=6, random_seed=4)
        graph.hubs("pagerank")
    with closing(sqlite3.connect(small_db)) as db, db:
        db.execute("UPDATE centralities SET pagerank = NULL")
    client, before = serve(small_db, overview_states=100), small_db.read_bytes()
    assert client.ask("/-/distances.json")["sample"] == 5
    assert client.ask("/-/hubs.json", by="betweenness")["sample"] == 6
    assert not client.ask("/-/hubs.json", by="pagerank")["available"]
    assert "never saved" in client.ask("/-/hubs.json", by="degree")["reason"]
    assert sum(client.ask("/-/distances.json", kind="seeds")["counts"]) == 866
    assert small_db.read_bytes() == before


@pytest.mark.parametrize("name", ["a #1?.db", "_internal.db", "it's 100%.v2.db", "\udcff.db"])
def test_any_file_name_is_served_and_nothing_is_written(serve, small_db, name):
    path = small_db.rename(small_db.with_name(name))
    client, before = serve(path), path.read_bytes()
    for page in "/", "/-/overview", "/db", "/db/states", "/db/states/142701":
        assert "hopgraph" in client.ask(page)
    for sql in (
        "delete from seeds",
        "with x as (select 1) delete from seeds",
        f"vacuum into '{path.parent / 'copy.db'}'",
    ):
        assert not client.ask("/db.json", 400, sql=sql)["ok"]
    assert client.post("/db").status_code in (403, 405)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


def test_a_replaced_or_removed_file_is_noticed(serve, small_db, tmp_path):
    client = serve(small_db)
    assert client.rows("select count(*), position(0) from states") == [[866, "1 1 1 2 1 3 1 4"]]
    build(tmp_path / "other.db", OBSTACLES).replace(small_db)
    assert client.rows("select count(*), position(0) from states") == [[45, "1 1 1 2"]]
    assert client.ask("/-/info.json")["states"] == 45
    small_db.unlink()
    assert all("no such database" in client.ask(page, 503) for page in ("/", "/db/states"))


def test_a_killed_writers_journal_is_rolled_back(serve, small_db):
    client = serve(small_db)
    assert client.rows("select count(*) from states") == [[866]]
    writer = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
        "db.execute('PRAGMA cache_size = 1'); db.execute('DELETE FROM states WHERE id');"
        "db.execute('DELETE FROM edges WHERE source'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", writer, small_db], check=True)
    assert small_db.with_name("small.db-journal").exists()
    assert client.rows("select count(*) from states") == [[866]]


def test_other_datasette_instances_are_left_alone(serve, small_db):
    async def pages():
        other = Datasette([str(shutil.copy(small_db, small_db.with_name("plain.db")))])
        await other.invoke_startup()
        return [(await other.client.get(page)).text for page in ("/", "/plain", "/plain/states")]

    assert 'class="position"' in serve(small_db).ask("/db/states")
    with ThreadPoolExecutor(1) as pool:
        text = "".join(pool.submit(asyncio.run, pages()).result())
    assert "866 rows" in text
    assert not re.search('class="position"|/-/assets|legal_moves', text)


def test_ctrl_c_twice_waits_quietly_for_work_that_cannot_stop(small_db, monkeypatch, capfd):
    """As when a kernel is being compiled."""
    entered, release, notes = threading.Event(), threading.Event(), []

    def compiling(*ends, **options):
        entered.set()
        release.wait()
        raise Stopped("the search was stopped")

    monkeypatch.setattr(StateGraph, "reach", compiling)
    logger = logging.getLogger("hopgraph")
    monkeypatch.setattr(logger, "warning", lambda note: (notes.append(note), release.set()))
    with (
        server.listen("127.0.0.1", 0) as listener,
        closing(site_of(small_db)) as site,
        closing(HTTPConnection(*listener.getsockname())) as asking,
        ThreadPoolExecutor(1) as pool,
    ):
        running = server.Server(site, grace_seconds=0)
        ended = pool.submit(running.run, [listener])
        try:
            asking.request("GET", "/-/path.json?start=id:0&goal=id:1")
            assert entered.wait(60)
            for _ in range(2):
                running.handle_exit(signal.SIGINT, None)
            ended.result(60)
        finally:
            running.should_exit = True
            release.set()
    assert ["cannot be interrupted" in note for note in notes] == [True]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("jumps", ["single", "none"])
def test_a_stone_is_said_to_be_jumped_only_where_pieces_jump(serve, tmp_path, jumps):
    page = serve(build(tmp_path / "g.db", naive.Puzzle((".*..",), 1, 4, jumps))).ask("/")
    assert ("a stone" in page, "can be jumped" in page) == (True, jumps == "single")


def test_a_busy_port_or_a_bad_host_is_one_line(run, small_db):
    with server.listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        message = error_of(run("serve", small_db, "--port", port), 1)
    assert message.startswith(f"cannot listen on 127.0.0.1 port {port}: ")
    assert error_of(run("serve", small_db, "--host", "a..b")) == (
        "--host 'a..b' is no known name or address"
    )
