"""Expanding drawings on the largest board. Trying each square in turn would take minutes."""

import pytest

from hopgraph import InputError, Puzzle


def rows_of(drawing, corner):
    start = "/".join(["o" + "." * 63, *["." * 64] * 62, "." * 63 + corner])
    return Puzzle(start, moves={"slide": [drawing] * 100}).rules.model.rows


@pytest.mark.slow
def test_drawings_that_fit_almost_nowhere():
    assert rows_of("o~* > ~o*", ".") == ()
    rows = rows_of("o~* > ~o*", "*")
    from_above = [(row * 64 + 63, 62 * 64 + 63) for row in range(62)]
    from_the_left = [(63 * 64 + col, 63 * 64 + 62) for col in range(62)]
    assert sorted((row.origin, row.landing) for row in rows) == sorted(
        (from_above + from_the_left) * 100
    )


def test_too_many_ways_are_refused_before_a_row_is_made(monkeypatch):
    monkeypatch.delattr("hopgraph.model.table.Row")
    with pytest.raises(InputError, match="over 65,536 ways"):
        rows_of("o~# > ~o#", ".")
