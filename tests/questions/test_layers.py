import json
from collections import Counter

import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import Rules, crossovers, layers
from support import G, S, error_of, positions_of, puzzles, rules_of, run_process

TEN = "1 1 1 2 1 3 1 4 2 1 2 2 2 3 3 1 3 2 4 1"
TEN_ACROSS = "6 9 7 8 7 9 8 7 8 8 8 9 9 6 9 7 9 8 9 9"


def numbers(text):
    return tuple(map(int, text.split()))


@given(st.data(), puzzles(), st.none() | st.integers(0, 6), st.sampled_from([0, 20, 10**6]))
def test_arrays_two_bits_and_the_change_between_them(data, puzzle, radius, ids_per_state):
    start = data.draw(positions_of(puzzle))
    depths = puzzle.depths(start, radius=radius)
    last = max(depths.values())
    show = data.draw(st.just("last") | st.integers(0, last))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crossovers, "IDS_PER_STATE", ids_per_state)
        found = layers(start, rules_of(puzzle), radius=radius, show=show)
    assert dict(enumerate(found.counts)) == Counter(depths.values())
    assert found.shown == (last if show == "last" else show)
    assert sorted(map(str, found.positions())) == sorted(
        p for p in depths if depths[p] == found.shown
    )


@pytest.mark.parametrize(("radius", "complete"), [(1, False), (2, True), (3, True)])
def test_complete_at_exactly_the_last_radius(radius, complete):
    found = layers("1 1", Rules("1x3", 1), radius=radius)
    assert (found.counts, found.complete) == ((1, 1, 1)[: radius + 1], complete)


def test_from_the_sample(run):
    found = json.loads(run("layers", S, "--show", "last", "--json").stdout)
    assert tuple(found["counts"]) == numbers(
        "1 16 134 715 2755 8158 19405 38053 62578 86911 102140 101516 85264 60558 36114 18292"
        " 8151 3162 1055 306 77 14 1"
    )
    assert (found["scope"], found["exact"], found["complete"]) == ("puzzle", True, True)
    assert (found["shown"], len(found["positions"])) == (22, 1)


def test_round_obstacles():
    rules = Rules("..*...\n.#..*.\n...#..\n.*....\n..#.*.\n......")
    assert sum(layers("5 6 6 4 6 5 6 6", rules).counts) == 23_751


def test_five_pieces():
    assert layers("1 1 1 2 1 3 2 1 2 2").counts == numbers(
        "1 9 57 243 821 2333 5852 13318 27694 52961 93661 154351 238032 344717 468894 598498"
        " 715925 801199 835731 809849 725685 599954 455257 313638 192755 103464 46983 17050"
        " 4665 838 76 1"
    )


@pytest.mark.slow
def test_six_pieces():
    assert layers("1 1 1 2 1 3 2 1 2 2 3 1").counts == numbers(
        "1 10 69 321 1205 3782 10468 26168 59773 125915 246290 450005 772619 1250468 1911797"
        " 2763457 3778918 4887495 5974546 6893251 7494332 7662030 7345465 6579227 5481994 4224375"
        " 2991312 1929292 1122149 581177 263540 101839 32026 7623 1270 151 8"
    )


def test_ten_pieces_on_9x9():
    expected = Counter(naive.Puzzle(["." * 9] * 9, 10).depths(TEN, radius=3).values())
    assert dict(enumerate(layers(TEN, Rules("9x9", 10), radius=3).counts)) == expected


def test_text_and_csv(run):
    question = "layers", "1 1", "--board", "1x3"
    assert run(*question, "--csv").stdout == "moves,states\n0,1\n1,1\n2,1\n"
    assert run(*question, "--csv", "--show", "last").stdout == "moves,position\n2,1 3\n"
    assert run(*question).stdout.startswith("3 states can be reached from 1 1\n")
    assert run(*question, "--radius", 1).stdout.startswith("2 states lie within 1 move of 1 1\n")
    assert error_of(run(*question, "--show", 3)) == "there is no layer 3: the last is 2"


@pytest.mark.parametrize(
    "command",
    [["layers", S], ["solve", S, G], ["build", "x.db", "--seed", S], ["build", "x.db", "--all"]],
)
def test_a_budget_stops_the_work(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    result = run(*command, "--max-states", 1000)
    assert error_of(result, status=1).endswith("needs more than 1,000 states; raise --max-states")
    assert list(tmp_path.iterdir()) == []
    if command[0] == "layers":
        assert result.stdout.startswith(f"866 states lie within 3 moves of {S}\n")
        assert result.stdout.endswith("Incomplete: the budget ran out in the next layer.\n")
    else:
        assert result.stdout == ""


@pytest.mark.slow
@pytest.mark.parametrize("budget", [[], ["--max-states", 10**12]], ids=["default", "raised"])
@pytest.mark.parametrize(
    "command",
    [["layers", TEN], ["solve", TEN, TEN_ACROSS], ["build", "x.db", "--seed", TEN, "--radius", 40]],
)
def test_oversized_work_ends_cleanly_in_2_gb(tmp_path, command, budget):
    resource = pytest.importorskip("resource", reason="needs POSIX resource limits")

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2_048_000_000,) * 2)

    # Filling 2 GB takes minutes. The timeout is only there to end a run that hangs.
    options = {"cwd": tmp_path, "preexec_fn": limit, "timeout": 1000}
    result = run_process(*command, "--board", "9x9", *budget, **options)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    last_words = {"layers": "Incomplete: the budget ran out", "solve": "it is not proved shortest"}
    assert (
        last_words[command[0]] in result.stdout if command[0] in last_words else not result.stdout
    )
    assert "--max-states" in line
