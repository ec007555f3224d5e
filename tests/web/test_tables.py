"""The explorer's tables, SQL and downloads, over real HTTP."""

import csv
import io
import re
import sqlite3
from contextlib import closing
from itertools import product

import pytest

import naive
from hopgraph import Puzzle, StateGraph
from hopgraph.sql import queries
from serving import ENDLESS, MARKUP, OBSTACLES, build, built
from support import ROOT, S


def table(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def stored(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return [[str(value) for value in row] for row in connection.execute(sql)]


def write(db, script):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(
    ("address", "sql"),
    [
        ("/db.csv?sql=select+*+from+edges+where+source+>+:n%2B0&n=5", "select * from edges"),
        ("/db/cells.csv?_sort=id&_sort_by_desc=on", "select * from cells order by -id"),
        ("/db/edges.csv?_size=max", "select * from edges"),
        ("/db/moves.csv?_stream=on&_size=max&_dl=on", "select * from moves"),
        ("/db/moves.csv?_next=50&_size=max", "select * from moves limit -1 offset 50"),
        ("/db/moves.csv?_size=7&kind=jump", "select * from moves where kind = 'jump' limit 7"),
        ("/db/states.csv?_sort_desc=id&_col=depth", "select id, depth from states order by -id"),
    ],
)
def test_csv_has_every_row_that_was_asked_for(serve, small_db, address, sql):
    response = serve(small_db).get(address, follow_redirects=True)
    assert table(response.text)[1:] == stored(small_db, sql) != []
    assert int(response.headers["content-length"]) == len(response.content)
    assert ("content-disposition" in response.headers) == ("_dl" in address)


def test_csv_of_a_users_table_keeps_its_text_labels_and_blobs(serve, small_db):
    write(
        small_db,
        """CREATE TABLE people (id INTEGER PRIMARY KEY, name);
           CREATE TABLE "my notes" (id INTEGER PRIMARY KEY, who REFERENCES people (id), note);
           INSERT INTO people VALUES (7, 'Zoë, "Z"');
           INSERT INTO "my notes" VALUES (1, 7, 'a\nb limit 1'), (2, NULL, x'00ff');""",
    )
    client = serve(small_db)
    assert table(client.ask("/db/my+notes.csv", _labels="on")) == [
        ["id", "who", "who_label", "note"],
        ["1", "7", 'Zoë, "Z"', "a\nb limit 1"],
        ["2", "", "", "00ff"],
    ]
    assert table(client.ask("/db/people.csv", _header="off")) == [["7", 'Zoë, "Z"']]
    assert len(table(client.ask("/db/rim.csv", top=3))) == 4


def test_a_download_that_cannot_be_whole_is_an_error(serve, small_db):
    client = serve(small_db, download_bytes=50_000, array_rows=2000)
    assert "50,000 bytes" in client.ask("/db.csv", 422, sql=ENDLESS + "select i from n")
    late = ENDLESS + "select iif(i < 3000, i, position(-1)) from n"
    assert "position(): " in client.ask("/db.csv", 400, sql=late)
    rows = ENDLESS + "select i from n limit "
    assert len(client.ask("/db.json", sql=rows + "2000", _shape="array")) == 2000
    assert "CSV" in client.ask("/db.json", 400, sql=rows + "2001", _shape="array")["error"]
    assert client.ask("/db.json", sql=rows + "2001")["truncated"]


def test_a_count_or_facet_past_the_budget_is_left_out_and_rows_past_it_say_so(serve, small_db):
    write(small_db, f"CREATE VIEW endless AS {ENDLESS} SELECT i FROM n")
    client = serve(small_db, sql_seconds=0.05)
    assert "These facets timed out: i" in client.ask("/db/endless", _facet="i")
    assert "explorer&#39;s 0.05 seconds" in client.ask("/db/endless", 400, _sort="i")


@pytest.mark.parametrize(
    "address",
    [
        "/db.csv",
        "/db.csv?sql=selec+1",
        "/db/states?_sort=nosuch",
        "/db/states.csv?_sort_desc=nosuch",
        "/db/states.json?_sort=id&_sort_desc=id",
        "/db/states?_facet_size=many&_facet=depth&_col=nosuch",
        "/db/states.csv?_size=-1",
        "/db/states?id__in=[",
        "/db/moves?_next=soon",
    ],
)
def test_a_mistaken_address_is_a_400(client, address):
    assert client.get(address).status_code == 400


def test_a_refused_statement_stays_in_the_editor_as_text(client):
    page = client.ask("/db", 400, sql=f"selec :n </textarea>{MARKUP}", n="12")
    assert re.search(r'<textarea id="sql-editor"[^>]*>selec :n &lt;/textarea', page)
    assert 'name="n" value="12"' in page
    assert "must be a SELECT" in page
    assert MARKUP not in page


def test_a_users_table_keeps_its_address_and_the_query_moves_aside(serve, small_db):
    write(small_db, "CREATE TABLE hubs (mine); INSERT INTO hubs VALUES ('kept')")
    client = serve(small_db)
    assert client.ask("/db/hubs.json")["rows"] == [[1, "kept"]]
    assert table(client.ask("/db/hubs.csv")) == [["rowid", "mine"], ["1", "kept"]]
    assert len(client.ask("/db/hubs_query.json")["rows"]) == 10
    assert 'href="/db/hubs_query"' in client.ask("/db")


def test_queries_that_need_seeds_say_so(serve, small_db, tmp_path):
    client = serve(build(tmp_path / "all.db", OBSTACLES))
    names = ["depth_distribution", "path_to_seed", "shortest_path_count"]
    warned = [n for n in queries.every() if "database has none" in client.get(f"/db/{n}").text]
    assert warned == names
    assert "database has none" not in serve(small_db).ask("/db/path_to_seed")


def test_the_sql_pages_name_our_functions(client):
    for page in client.ask("/db"), client.ask("/db", sql="select 1"):
        assert re.findall(r"<code>(\w+)\(", page) == [
            "state_id",
            "position",
            "board",
            "distance",
            "path",
        ]
    assert client.rows(f"select path('{S}', '{S}') ->> 0") == [[S]]


def test_a_position_filter_takes_any_notation(client):
    spelling = "(6,5) (4,4) (5,4) (4,5)"
    for key in "position", "position__exact":
        assert [row[1] for row in client.ask("/db/states.json", **{key: spelling})["rows"]] == [S]
    assert table(client.ask("/db/states.csv", position="44455465"))[1][1] == S
    assert table(client.ask("/db/states.csv", position="id:142701"))[1][1] == S
    assert "write id:142701" in client.ask("/db/states.json", 400, position="142701")["error"]
    assert "write id:142701" in client.ask("/db/states", 400, position="142701")
    others = client.ask("/db/states.json", position__not=spelling)
    assert others["filtered_table_rows_count"] == 865
    assert client.ask("/db/states.json", position="nonsense")["rows"] == []


def test_keys_that_are_state_ids_are_drawn(serve, small_db):
    with StateGraph.open(small_db) as graph:
        graph.hubs("pagerank")
    client = serve(small_db)
    seeds = client.ask("/db/seeds")
    assert re.findall(r'class="position" href="([^"]+)"', seeds) == ["/?start=4+4+4+5+5+4+6+5"]
    assert 'href="/db/seeds/142701"' in seeds
    assert client.ask("/db/centralities", _size=3).count('class="position"') == 6


def walk(client, address):
    """The rows of every page, and the count that the first page gives."""
    page = client.get(address).json()
    rows, count = page["rows"], page["filtered_table_rows_count"]
    while page["next_url"]:
        page = client.get(page["next_url"]).json()
        rows += page["rows"]
    return rows, count


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("edges", ["source", "target", "move_kind"]),  # a key of two columns
        ("states", ["id", "position", "depth", "degree"]),  # the key, text, all null, ties
        ("moves", ["target", "kind"]),  # a view
        ("notes", ["rowid", "n"]),  # no key, and some null
    ],
)
def test_every_row_is_on_one_page_under_any_sort(serve, tmp_path, name, columns):
    db = build(tmp_path / "g.db", naive.Puzzle(("...", "..."), 2))
    write(db, "CREATE TABLE notes (n); INSERT INTO notes SELECT nullif(degree, 3) FROM states")
    client = serve(db)
    whole = client.ask(f"/db/{name}.json", _size="max")
    size, expected = len(whole["rows"]) // 3, sorted(whole["rows"], key=str)
    for column, order in product(columns, ["_sort", "_sort_desc"]):
        rows, count = walk(client, f"/db/{name}.json?{order}={column}&_size={size}")
        assert (sorted(rows, key=str), count) == (expected, len(expected))
        values = [row[whole["columns"].index(column)] for row in rows]
        values = [value for value in values if value is not None]
        assert values == sorted(values, reverse=order == "_sort_desc")


def test_a_filtered_table_that_is_read_backwards_loses_no_row(client):
    sources = ",".join(
        str(state) for (state,) in client.rows("select id from states where depth = 1")
    )
    rows, count = walk(client, f"/db/edges.json?source__in={sources}&_sort_desc=source")
    assert len({tuple(row) for row in rows}) == len(rows) == count > 200
    assert "_next" in client.ask("/db/edges.json", 400, _next="@x")["error"]


def facets_agree(client, name, columns):
    for column in columns:
        first = client.ask(f"/db/{name}.json", _facet=column, _facet_size=2, _size=1)
        facets = first["facet_results"][column]["results"]
        later = client.get(first["next_url"]).json()["facet_results"][column]["results"]
        assert facets and [each["count"] for each in later] == [each["count"] for each in facets]
        every = client.rows(f"select count({column}) from {name}")[0][0]
        for facet in facets:
            count = "filtered_table_rows_count"
            assert client.get(facet["toggle_url"]).json()[count] == facet["count"]
            others = client.ask(f"/db/{name}.json", _size=1, **{f"{column}__not": facet["value"]})
            assert others[count] == every - facet["count"]


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_each_facet_gives_its_count_in_every_format(serve, tmp_path, version):
    if version == 4:
        built(tmp_path, Puzzle("11./2.3", pieces="blocks"), radius=1)
    else:
        script = ROOT / "tests" / "data" / f"format-{version}.sql"
        write(tmp_path / "puzzle.db", script.read_text())
    client = serve(tmp_path / "puzzle.db")
    facets_agree(client, "pieces", client.ask("/db/pieces.json")["columns"][1:])


def test_numbers_are_found_in_columns_of_no_type_and_text_stays_text(serve, small_db):
    write(small_db, "CREATE TABLE t (v); INSERT INTO t VALUES (7), (7), (-1.5), ('007'), ('=A1')")
    client = serve(small_db)
    facets_agree(client, "t", ["v"])
    for key, value, found in [
        ("v", "007", ["007"]),
        ("v__in", "-1.5,007", [-1.5, "007"]),
        ("v__lt", "0.5", [-1.5]),
    ]:
        assert [row[1] for row in client.ask("/db/t.json", **{key: value})["rows"]] == found
    assert table(client.ask("/db/t.csv", v="7"))[1:] == [["1", "7"], ["2", "7"]]
    assert table(client.ask("/db/t.csv"))[-1] == ["5", "'=A1"]


def test_saved_results_and_symmetry_classes_take_positions_and_show_boards(serve, small_db):
    with StateGraph.open(small_db) as graph:
        graph.distances(S, save="near")
        graph.components()
        images = {str(each) for each in graph.rules.position(S).images()}
    client = serve(small_db)
    for name in "saved_distances", "components":
        assert client.ask(f"/db/{name}.json", state=S, _shape="array")[0]["state"] == 142701
        assert client.ask(f"/db/{name}", state=S).count('class="position"') == 1
    held = {text for (text,) in client.rows("select position from states")}
    found = client.ask("/db/states.json", symmetry_class=S)["rows"]
    assert {row[1] for row in found} == images & held != {S}


@pytest.mark.parametrize("address", ["/db/edges?source__in=[1,", "/db/cells?row__notin=[[1]]"])
def test_a_list_that_is_none_is_explained(client, address):
    assert "takes a list" in client.get(address).text
