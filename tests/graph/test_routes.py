"""reach and distances under conditions, against networkx and the reference values."""

import json
import math
import random
import time
from itertools import count, pairwise, product

import networkx as nx
import pytest

import hopgraph
from hopgraph import BudgetError, InputError, Puzzle, Rules, StateGraph
from support import G, S, error_of, execute

CORNER = "1 1 1 2 2 1 2 2"
ON_3_4_OR_3_5 = "id in (select state from pieces where row = 3 and col in (4, 5))"


def allowed_graph(graph, only, avoid, cost):
    """The allowed moves, chosen here row by row. Each edge has its cheapest cost."""
    states = list(graph.sql("select * from states"))
    names = {row["id"]: row["position"] for row in states}
    avoided = {row["id"] for row in states if avoid(row)}
    found = nx.DiGraph()
    found.add_nodes_from(names.values())
    for row in graph.sql("select * from moves"):
        if only(row) and row["target"] not in avoided:
            ends = names[row["source"]], names[row["target"]]
            least = found.edges[ends]["weight"] if found.has_edge(*ends) else math.inf
            found.add_edge(*ends, weight=min(least, cost(row)))
    return found


def best_total(allowed, start, stops):
    """The least over every choice of one state for each stop."""
    lengths = {start: 0}
    for stop in stops:
        onward = {a: nx.single_source_dijkstra_path_length(allowed, a) for a in lengths}
        lengths = {
            b: min((n + onward[a].get(b, math.inf) for a, n in lengths.items()), default=math.inf)
            for b in stop
        }
    return min(lengths.values())


def assert_random_routes(graph, chance, onlys, avoids, costs, rounds):
    names = [row["position"] for row in graph.sql("select position from states order by id")]
    outcomes = set()
    for _ in range(rounds):
        only, avoid, cost = (
            chance.choice([(None, usual), *each.items()])
            for each, usual in (
                (onlys, lambda _: True),
                (avoids, lambda _: False),
                (costs, lambda _: 1),
            )
        )
        allowed = allowed_graph(graph, only[1], avoid[1], cost[1])
        stops = [chance.sample(names, chance.choice([1, 3])) for _ in range(chance.randrange(4))]
        pairs = [(chance.choice(names), chance.sample(names, n)) for n in (1, 1, 3)]
        answers = graph.reach_many(
            pairs, only=only[0], avoid=avoid[0], cost=cost[0], through=stops, stored_only=True
        )
        for (start, goals), found in zip(pairs, answers, strict=True):
            true, path = best_total(allowed, start, [*stops, goals]), list(map(str, found.path))
            outcomes.add(found.reachable)
            if true == math.inf:
                assert (path, found.reason, found.cost) == ([], "disconnected", None)
                continue
            assert (found.moves if cost[0] is None else found.cost) == true
            assert sum(allowed.edges[each]["weight"] for each in pairwise(path)) == true
            assert path[0] == start and path[-1] in goals
            for stop in stops:
                path = path[[each in stop for each in path].index(True) :]
        if only[0] or avoid[0]:
            for way, turned in ("source", allowed), ("to", allowed.reverse()):
                found = graph.distances(**{way: names[0]}, only=only[0], avoid=avoid[0])
                true = nx.single_source_shortest_path_length(turned, names[0])
                assert found.depths.tolist() == [true.get(name, -1) for name in names]
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("seconds", [0, 60], ids=["by lookups", "loaded"])
def test_a_list_of_edges_with_duplicates_and_loops(tmp_path, monkeypatch, kind, seconds):
    monkeypatch.setattr(time, "thread_time", count(step=seconds).__next__)  # what a lookup takes
    chance, given = random.Random(1), kind()
    for _ in range(40):
        ends = (f"v{chance.randrange(14)}" for _ in "ab")
        given.add_edge(*ends, weight=chance.randrange(12) / 4, kind=chance.choice(["rail", "road"]))
    onlys = {
        "kind = 'road'": lambda row: row["kind"] == "road",
        "source < target or weight > 1 -- why not": lambda r: (
            r["source"] < r["target"] or r["weight"] > 1
        ),
        "target in (select id from states where id % 5);": lambda row: row["target"] % 5,
    }
    avoids = {"id % 4 = 1": lambda row: row["id"] % 4 == 1, "null": lambda _: False}
    costs = {"weight": lambda row: row["weight"], "moves.source": lambda row: row["source"]}
    with StateGraph.from_graph(tmp_path / "g.db", given) as graph:
        assert_random_routes(graph, chance, onlys, avoids, costs, 30)


@pytest.mark.parametrize(
    ("request_", "name"),
    [
        ({"seeds": ["1 1 2 2"], "rules": Rules("4x4", 2), "radius": 3}, "jump"),
        ({"puzzle": "toads-and-frogs"}, "step"),
        ({"puzzle": "jugs"}, "fill A"),
    ],
    ids=["a board with a rim", "one-way moves", "python"],
)
def test_puzzles(tmp_path, request_, name):
    onlys = {
        f"kind != '{name}'": lambda row: row["kind"] != name,
        "(source + 2 * target) % 5": lambda row: (row["source"] + 2 * row["target"]) % 5,
    }
    avoids = {"depth = 2": lambda row: row["depth"] == 2}
    costs = {
        f"iif(kind = '{name}', 5, 2)": lambda row: 5 if row["kind"] == name else 2,
        '"source" % 3': lambda row: row["source"] % 3,
    }
    with StateGraph.build(tmp_path / "g.db", **request_) as graph:
        assert_random_routes(graph, random.Random(2), onlys, avoids, costs, 25)


def test_conditions_on_a_graph_that_takes_several_queries_to_read(tmp_path):
    with StateGraph.from_graph(tmp_path / "g.db", nx.path_graph(5000)) as graph:
        assert graph.reach(0, 4999, cost="target").cost == sum(range(5000))
        found = graph.distances(4000, only="source < target and target + 0 != 4500")
        assert found.counts == (1,) * 500


def arithmetic(n):
    return [("+1", (n + 1) % 7), ("x2", 2 * n % 7), ("x3", 3 * n % 7), ("twice", 2 * n % 7)]


FLIPS = {"two": "(1 2)", "three": "(1 3)", "four": "(1 4)(2 3)", "turn": "(1 2 3 4)"}
COINCIDING = {
    "python": ({"start": 1}, dict.fromkeys(["+1", "x2", "x3", "twice"])),
    "permutations": ({"start": "aabb"}, FLIPS),
    "drawn": ({"start": "o../.o./..."}, {"step": "o. > .o", "slide": "o~# > ~o#"}),
    "free moves": (
        {"start": "Pb../....", "free": ["walk"]},
        {"push": "Pb. > .Pb", "shove": "Pb. > .Pb", "pull": ".Pb > Pb."},
    ),
}


def with_moves(source, names):
    keys, moves = COINCIDING[source]
    if source == "python":
        return Puzzle(**keys, moves=lambda n: [each for each in arithmetic(n) if each[0] in names])
    table = {name: moves[name] for name in names}
    if source == "permutations":
        return Puzzle(**keys, permutations=table)
    return Puzzle(**keys, moves=table | ({"walk": "P. > .P"} if "free" in keys else {}))


@pytest.mark.parametrize("source", COINCIDING)
@pytest.mark.parametrize("radius", ["none", 1])
def test_conditions_see_every_kind_of_move_that_has_one_result(tmp_path, source, radius):
    """Each kind must give the edges of the puzzle that has only that kind."""
    names = list(COINCIDING[source][1])
    puzzle = with_moves(source, names)
    StateGraph.build(tmp_path / "g.db", puzzle=puzzle, radius=0).close()
    with StateGraph.build(tmp_path / "g.db", puzzle=puzzle, radius=radius) as graph:
        held, start, rows = list(graph.to_networkx()), str(puzzle.start), 0
        for name in names:
            rules = with_moves(source, [name]).rules
            whole = nx.DiGraph({a: [str(move.result) for move in rules.moves(a)] for a in held})
            alone, only = whole.subgraph(held), f"kind = '{name}'"
            if not alone.edges:
                continue
            rows += len(alone.edges)
            true = nx.shortest_path_length(alone, start)
            depths = graph.distances(start, only=only).depths.tolist()
            assert depths == [true.get(each, -1) for each in held]
            if source != "free moves":  # where a goal stands for several states
                pairs = [(start, each) for each in held]
                found = [each.moves for each in graph.reach_many(pairs, only=only)]
                assert found == [true.get(each) for each in held]
            for a, b in list(alone.edges)[:10]:
                free = graph.reach(a, b, cost=f"iif({only}, 0, 1)")
                assert free.cost == 0
                for found in free, graph.reach(a, b, only=only):
                    assert {step.kind for step in found.steps} <= {name}
                    text = found.path.to_text()
                    assert hopgraph.replay(text, a, b, puzzle.rules).solved
                    assert "names" not in rules.notations or set(text.split()) == {name}
        assert radius == 1 or rows > graph.db["moves"].count == graph.db["edges"].count
        assert graph.verify().ok


def test_python_code_with_other_second_names_is_refused(tmp_path):
    StateGraph.build(tmp_path / "g.db", puzzle=with_moves("python", ["x2", "twice"])).close()
    with pytest.raises(InputError, match="moves differ from those in"):
        StateGraph.open(tmp_path / "g.db", puzzle=with_moves("python", ["x2"]))


@pytest.mark.parametrize(
    "question",
    [["reach", S, "34434465"], ["reach", S, "34434465", "--cost", 1], ["distances", "--from", S]],
    ids=["reach", "cost", "distances"],
)
def test_a_condition_that_no_move_meets_is_an_error_and_not_a_no(run, small_db, question):
    name, *words = question
    assert error_of(run(name, small_db, *words, "--only", "kind = 'Step'")) == (
        "--only: no stored move meets this condition; "
        "the rules' kinds of move are 'step', 'jump', 'slide'"
    )
    assert run(name, small_db, *words, "--only", "from_row = 1").exit_code == 0


@pytest.mark.parametrize("cost", [None, "1"])
def test_the_nearest_state_that_fits_a_pattern_may_be_the_wrong_stop(tmp_path, cost):
    rules = Rules("3x4", 1)
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=rules) as graph:
        found = graph.reach("1 2", "3 4", through="?.../..../...?", cost=cost)
        assert (found.moves, found.scope) == (4, "puzzle")
        assert graph.reach("1 2", "3 4", through="1 1", cost=cost).moves == 6


def test_the_limit_counts_the_whole_route(whole_db):
    ends, far = (CORNER, "1 1 1 2 2 1 2 3"), "3 3 3 4 4 3 4 4"
    with StateGraph.open(whole_db) as graph:
        moves = graph.reach(ends[0], far).moves + graph.reach(far, ends[1]).moves
        for cost, limit in product([None, "2"], [moves, moves - 1]):
            found = graph.reach(*ends, through=far, cost=cost, max_moves=limit)
            assert found.reason == (None if limit == moves else "too far")
        with pytest.raises(InputError, match="over the limit of 1,"):
            graph.reach(CORNER, "1 2 1 3 2 1 2 2", cost="iif(kind = 'jump', 9, 1)", max_moves=1)
        with pytest.raises(InputError, match="`cost` is null for the move from"):
            graph.reach(*ends, cost="case kind when 'step' then 1 end")
        for cost in None, "1":
            with pytest.raises(BudgetError):
                graph.reach(*ends, through=far, cost=cost, max_states=20)


@pytest.fixture
def roads(run, tmp_path):
    (tmp_path / "r.csv").write_text(
        "source,target,weight,road\nAyr,Hull,4,A1\nHull,York,1,\nAyr,York,9,M6\nYork,Ayr,8,B2\n"
    )
    run("build", tmp_path / "r.db", "--edges", tmp_path / "r.csv", "--undirected")
    return tmp_path / "r.db"


def test_every_form_of_output(run, roads):
    def ask(*flags, **options):
        return run("reach", roads, *flags, "--cost", "weight", **options).stdout

    assert ask("Ayr", "York").startswith("YES: 2 moves, at a cost of 5\nCost: weight\n")
    assert ask("Ayr", "York", "--notation", "names") == "Hull York\n"
    found = json.loads(ask("Ayr", "York", "--avoid", "position = 'Hull'", "--json"))
    assert (found["cost"], found["path"]) == (8, ["Ayr", "York"])
    assert found["conditions"] == {"avoid": "position = 'Hull'", "cost": "weight"}
    assert (
        not {"cost", "conditions"}
        & json.loads(run("reach", roads, "Ayr", "York", "--json").stdout).keys()
    )
    assert ask("Ayr", "York", "--avoid", "position = 'Ayr'").startswith("YES")
    assert "itself meets --avoid" in " ".join(ask("Ayr", "York", "--avoid", "id").split())
    batch, pairs = ("--pairs", "-", "--only", "road = 'A1'"), "Ayr Hull\nAyr York\n"
    assert ask(*batch, input=pairs).splitlines() == [
        "YES: 1 move under these conditions, at a cost of 4",
        "NO: disconnected; there is no path in the stored graph under these conditions",
    ]
    rows = ask(*batch, "--csv", input=pairs).splitlines()
    assert [row.rpartition(",")[2] for row in rows] == ["cost", "4", ""]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--only", "knd"], "--only: SQL error: no such column: knd; the columns of moves are sou"),
        (["--avoid", "weight"], "no such column: weight; the columns of states are id, position"),
        (["--only", "id = 1"], "no such column: id"),
        (["--only", "1); delete from edges --"], "one statement at a time"),
        (["--only", "target != 'Hull'"], "compare position(target) with 'Hull'"),
        (["--avoid", "id in ('Hull')"], "compare position(id) with 'Hull'"),
        (["--only", "road = 'a1'"], "--only: no stored move meets this condition"),
        (["--only", ""], "--only takes a SQL condition on moves"),
        (["--only", "position(source + 99)"], "--only: position(): 99 is no state id"),
        (["--cost", "sum(weight)"], "misuse of aggregate"),
        (["--cost", "weight - 2"], "--cost is -1 for the move from Hull to York"),
        (["--cost", "nullif(weight, 9)"], "--cost is null for the move from Ayr to York"),
        (["--cost", "weight || ''"], "--cost is the text '4' for"),
        (["--cost", "1e999"], "--cost is inf for"),
        (["--cost", "1 << 60"], "too large to add up exactly"),
        (["--through", "Hul"], "did you mean 'Hull'"),
    ],
)
def test_a_mistake_is_named(run, roads, flags, message):
    assert message in error_of(run("reach", roads, "Ayr", "York", *flags))


def test_a_number_that_names_a_vertex_is_not_taken_for_an_id(tmp_path):
    ring = nx.cycle_graph([1, 2, 3, 5, 4])
    with StateGraph.from_graph(tmp_path / "g.db", ring) as graph:
        assert graph.reach(1, 3, only="position(target) != '2'").moves == 3
        with pytest.raises(InputError, match="2 is a name"):
            graph.reach(1, 3, only="target != 2")


def test_a_cost_keeps_every_digit_and_is_needed_only_for_allowed_moves(roads):
    with StateGraph.open(roads) as graph:
        assert graph.reach("Hull", "York", cost="weight / 3.0").cost == 1 / 3
        assert graph.reach("Ayr", "York", cost="length(road)", only="road not null").cost == 2
        to_hull = "nullif(target, state_id('Hull'))"
        assert graph.reach("Ayr", "York", cost=to_hull, avoid="position = 'Hull'").moves == 1


def test_conditions_see_temporary_tables_and_a_changed_file(roads):
    with StateGraph.open(roads) as graph:
        graph.sql("create temp table closed as select 'Hull' as town")
        assert graph.reach("Ayr", "York", cost="weight", avoid="position in closed").cost == 8
        execute(roads, "create table tolls as select 1 as toll")
        answers = graph.reach_many([("Ayr", "York")] * 2, cost="(select toll from tolls)")
        assert next(answers).cost == 1
        execute(roads, "update tolls set toll = 7")
        assert next(answers).cost == 7


def test_saved_distances_remember_their_conditions_until_a_build(run, roads):
    run("distances", roads, "--to", "York", "--only", "weight < 5", "--save", "short")
    rows = run("sql", roads, "select position(state), moves from saved_distances", "--csv")
    assert rows.stdout.split()[1:] == ["Ayr,2", "Hull,1", "York,0"]
    assert "short, to York; only weight < 5" in run("info", roads).stdout
    assert run("verify", roads).exit_code == 0
    (file := roads.with_suffix(".csv")).write_text(file.read_text().replace(",9,", ",2,"))
    run("build", roads, "--edges", file, "--undirected")
    assert "short" not in run("info", roads).stdout
    assert "go with --from or --to" in error_of(run("distances", roads, "--all-pairs", "--only", 1))


def test_with_a_rim_the_answer_is_about_the_stored_graph(run, sample_db):
    found = json.loads(run("reach", sample_db, S, G, "--only", "kind = 'step'", "--json").stdout)
    assert (found["moves"], found["scope"]) == (10, "stored")
    assert "is not held" in error_of(run("reach", sample_db, S, "1 1 1 8 8 1 8 8", "--only", 1))


@pytest.mark.slow
def test_the_reference_values(classic_db):
    with StateGraph.open(classic_db) as graph:
        assert graph.reach(S, G, only="kind = 'step'").moves == 10
        assert graph.reach(S, G, only="kind = 'jump'").reason == "disconnected"
        assert graph.reach(S, G, avoid=ON_3_4_OR_3_5).moves == 9
        through = graph.reach(S, G, through=CORNER)
        assert (through.moves, str(through.path[13])) == (24, CORNER)
        assert graph.reach(S, G, cost="iif(kind = 'step', 2, 3)").cost == 17
