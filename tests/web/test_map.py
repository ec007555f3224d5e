"""The map: its routes, against the oracle."""

from collections import Counter
from contextlib import closing

from hopgraph import Puzzle
from hopgraph.graph import survey as graph_map
from hopgraph.store.reader import Store
from serving import FAR_CORNER, GOAL, KNIGHTS, MARKUP, array, built
from support import G, puzzle_of

THERE, ONWARD = KNIGHTS.depths(KNIGHTS.start), KNIGHTS.depths(GOAL)
CELLS = Counter((THERE[each], ONWARD[each]) for each in THERE)


def test_the_routes_agree_with_the_oracle_and_keep_their_keys(serve, knights):
    client, rules = serve(knights), puzzle_of(KNIGHTS).rules
    summary = client.ask("/-/map.json")
    assert " ".join(summary) == (
        "start goal goal_is_farthest why_farthest target scope states edges view why_no_layout "
        "moves path counts lost measures hubs hubs_by"
    )
    assert (summary["view"], summary["moves"], summary["goal"]) == ("layout", 16, GOAL)
    assert {(there, onward): n for there, onward, n in summary["counts"]} == CELLS
    texts = [str(rules.from_id(state)) for state in array(client, "ids", "<i8")]
    assert array(client, "from_start").tolist() == [THERE[each] for each in texts]
    assert array(client, "to_goal").tolist() == [ONWARD[each] for each in texts]
    assert array(client, "degree").tolist() == [len(KNIGHTS.neighbours(each)) for each in texts]
    assert {
        frozenset((texts[a], texts[b])) for a, b in array(client, "edges", "<u4").reshape(-1, 2)
    } == {frozenset((a, b)) for a in texts for b in KNIGHTS.neighbours(a)}
    first, second = (str(rules.from_id(int(state))) for state in summary["path"][3:5])
    here = client.ask("/-/map/position.json", position=first)
    assert (here["from_start"], here["to_goal"], here["onward"]) == (3, 13, second)
    assert here["marks"] == client.ask("/-/marks.json", position=first, goal=GOAL)["marks"]
    (there, onward), size = CELLS.most_common(1)[0]
    cell = client.ask("/-/map/cell.json", from_start=there, to_goal=onward, offset=1)
    assert (cell["count"], len(cell["states"])) == (size, min(size - 1, 24))
    assert {(THERE[s["position"]], ONWARD[s["position"]]) for s in cell["states"]} == {
        (there, onward)
    }


def test_a_layout_is_computed_once_and_never_written_and_a_saved_one_is_used(
    serve, knights, monkeypatch
):
    calls, lay_out = [], graph_map.lay_out
    monkeypatch.setattr(graph_map, "lay_out", lambda *a, **k: calls.append(1) or lay_out(*a, **k))
    client, before = serve(knights), knights.read_bytes()
    assert array(client, "places").tolist() == array(client, "places").tolist()
    assert (calls, knights.read_bytes()) == ([1], before)
    with closing(Store(knights)) as store:
        saved = graph_map.layout(store, 7)
    calls.clear()
    assert array(client, "places").tolist() == saved.places.ravel().tolist()
    assert not calls


def test_statements_know_the_puzzles_start_and_goal(serve, knights):
    rows = serve(knights).rows("select distance('start', 'goal'), position(state_id('goal'))")
    assert rows == [[16, GOAL]]


def test_faults_are_named_and_a_goal_outside_the_region_has_a_stand_in(serve, tmp_path):
    client = serve(built(tmp_path, Puzzle.load("solitaire"), radius=2))
    summary = client.ask("/-/map.json")
    assert (summary["goal_is_farthest"], summary["moves"], summary["scope"]) == (True, 2, "stored")
    assert client.ask("/-/map.json", goal=G)["counts"] == [[0, -1, 1], [1, -1, 16], [2, -1, 134]]
    assert client.ask("/-/map/cell.json", goal=G, from_start=1)["count"] == 16
    assert client.ask("/-/map/position.json", position=G)["from_start"] is None
    assert "is not held" in client.ask("/-/map.json", 400, start=FAR_CORNER)["error"]
    assert client.ask("/-/map.json", 400, goal=MARKUP)["field"] == "goal"
    assert client.ask("/-/map/cell.json", 400, from_start=-1)["field"] == "from_start"
    assert client.get("/-/map/array.bin?name=fame").json()["field"] == "name"
