"""Every link on a table or a query gives the whole result, and filters take any notation."""

import html
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import pytest

from hopgraph.sql.distance_cache import DistanceCache
from serving import MARKUP, NEAR
from support import G, S
from web.test_tables import stored, table


def link_in(page, text):
    return html.unescape(re.search(rf'<a href="([^"]+)"[^>]*>{text}</a>', page)[1])


@pytest.mark.parametrize(
    ("address", "sql"),
    [
        ("/db?sql=select+*+from+edges", "select * from edges"),
        ("/db/edges?source__gt=5", "select * from edges"),
        ("/db/moves?kind=step&_size=7", "select * from moves where kind = 'step'"),
        ("/db/states?depth=3&_col=depth", "select id, depth from states where depth = 3"),
    ],
)
def test_the_export_links_hold_every_row_on_any_page(serve, small_db, address, sql):
    client, rows = serve(small_db), stored(small_db, sql)
    page = client.get(address).text
    if "sql" not in address:
        page = client.get(link_in(page, "Next page")).text
        assert 'name="_next"' not in page.partition('id="export"')[2]
        listed = client.get(link_in(page, "array")).json()
        assert [list(map(str, row.values())) for row in listed] == rows
        lines = client.get(link_in(page, "newline-delimited")).text.splitlines()
        assert list(map(json.loads, lines)) == listed
    whole = client.get(link_in(page, "json")).json()
    assert [list(map(str, row)) for row in whole["rows"]] == rows
    assert table(client.get(link_in(page, "CSV")).text) == [whole["columns"], *rows]


def test_a_querys_links_save_it_as_a_file(client):
    page = client.ask("/db", sql="select 1 as one")
    for text, name in ("a CSV file", "db.csv"), ("a JSON file", "db.json"):
        reply = client.get(link_in(page, text))
        assert reply.headers["content-disposition"] == f'attachment; filename="{name}"'
        assert "one" in reply.text


def test_whole_json_agrees_with_datasettes_and_the_released_addresses_stay(client):
    for shape in "object", "array":
        paged = client.ask("/db/cells.json", _shape=shape, _size=100)
        assert client.ask("/db/cells.json", _shape=shape, _all="on") == paged
    odd = {"sql": "select x'00ff', 1e999, null, 'é'"}
    assert client.ask("/db.json", **odd, _all="on")["rows"] == client.ask("/db.json", **odd)["rows"]
    assert "_shape" in client.ask("/db/moves.json", 400, _shape="object", _all="on")["error"]
    assert len(client.ask("/db/states.json")["rows"]) == 50
    assert len(client.rows("select * from edges")) == 1000


def test_a_named_query_gives_the_same_answer_from_the_editor(client):
    ends = {"start": "id:142701", "goal": "(5,5) (4,4) (4,5) (5,4)"}
    expected = client.ask("/db/meet_in_the_middle.json", **ends)["rows"]
    page = client.ask("/db/meet_in_the_middle", **ends)
    form = dict(parse_qsl(urlsplit(link_in(page, "Edit SQL")).query, keep_blank_values=True))
    sent = form["sql"].replace("\n", "\r\n")  # as a browser sends it
    assert expected[0][:2] == [1, 1]
    assert client.ask("/db.json", **form | ends | {"sql": sent + " "})["rows"] == expected
    headless = sent[sent.index("WITH") :]
    assert client.ask("/db.json", **form | {"sql": headless})["rows"] == expected


@pytest.mark.parametrize(
    "listed", [f"{S}, {NEAR}", "(6,5) (4,4) (5,4) (4,5),44455455", json.dumps(["id:142701", NEAR])]
)
def test_a_list_of_positions_takes_any_notation(client, listed):
    assert {row[1] for row in client.ask("/db/states.json", position__in=listed)["rows"]} == {
        S,
        NEAR,
    }
    assert client.ask("/db/states.json", id__notin=listed)["filtered_table_rows_count"] == 864


def test_a_column_of_ids_takes_positions_and_a_mistake_is_named(client):
    for name in "edges", "moves":
        by_id = client.ask(f"/db/{name}.json", source=142701)["rows"]
        assert len(by_id) == 16
        for text in S, "44455465":
            assert client.ask(f"/db/{name}.json", source=text)["rows"] == by_id
    assert len(client.ask("/db/states.json", position__in="4,4,4,5,5,4,6,5")["rows"]) == 1
    page = client.ask("/db/edges", source=MARKUP)
    assert "The filter on source names no state" in page
    assert MARKUP not in page


def test_facets_are_plain_links(client):
    page = client.get("/db/states" + link_in(client.ask("/db/states", depth=1), "degree")).text
    assert 'id="facet-degree"' in page
    assert "16 rows" in page


def test_a_small_search_does_not_wait_behind_large_ones(serve, small_db, monkeypatch):
    entered, release = threading.Event(), threading.Event()
    monkeypatch.setattr(DistanceCache, "distance", lambda *_: (entered.set(), release.wait())[1])
    client = serve(small_db, searches=1)
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(client.rows, f"select distance('{S}', '{G}')")
            assert entered.wait(60)
            assert client.ask("/-/paths.json", start=S, goal=NEAR)["count"] == "1"
            assert client.ask("/-/marks.json", position=S, goal=NEAR)["distance"] == 1
        finally:
            release.set()
