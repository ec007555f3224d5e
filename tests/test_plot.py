import sys

import pytest

from support import error_of


def test_a_distribution_has_its_bars_and_the_8_move_line(run, small_db, tmp_path):
    assert run("distances", small_db, "--plot", tmp_path / "d.svg").exit_code == 0
    picture = (tmp_path / "d.svg").read_text()
    assert picture.count("fill: #3b7dd8") == 4
    assert "100.0% of those held within 8 moves" in picture
    assert "stroke-dasharray" in picture


def test_hubs_are_drawn_as_boards(run, small_db, tmp_path):
    for name in "h.svg", "h.PNG":
        assert run("hubs", small_db, "--top", 3, "--plot", tmp_path / name).exit_code == 0
    assert (tmp_path / "h.svg").read_text().count("fill: #3b7dd8") == 3 * 4
    assert (tmp_path / "h.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("flags", "missing", "status", "message"),
    [
        (["--plot", "d.png"], "matplotlib", 1, 'pip install ".[plot]"'),
        (["--scheduler", "tcp://127.0.0.1:1"], "distributed", 1, 'pip install ".[cluster]"'),
        (["--plot", "d.gif"], "", 2, "end it in .png or .svg"),
        (["--plot", "nowhere/d.png"], "", 2, "there is no folder nowhere"),
    ],
)
def test_what_would_fail_later_fails_before_the_work(
    run, small_db, monkeypatch, flags, missing, status, message
):
    monkeypatch.setitem(sys.modules, missing, None)
    before = small_db.read_bytes()
    result = run("distances", small_db, "--all-pairs", *flags)
    assert message in error_of(result, status)
    assert (result.stdout, small_db.read_bytes()) == ("", before)
