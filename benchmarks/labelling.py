"""Collections of levels, and labels for every state."""

import csv
from collections.abc import Iterator

from bench import HOPGRAPH, Bench, Row, agree, published
from measure import processes


def cores_and_memory(bench: Bench) -> Iterator[Row]:
    if not (levels := bench.other("boxoban_1000.txt")):
        return
    command = [HOPGRAPH, "solve", "--puzzle", "sokoban", "--csv", "--starts"]
    two, one = processes([*command, levels, "--jobs", 2], [*command, levels, "--jobs", 1])
    agree(two.answer, one.answer)
    found = [row["moves"] for row in csv.DictReader(two.answer.decode().splitlines())]
    known = published(levels, 1)
    agree([a for a, b in zip(found, known, strict=True) if b != "?" and int(a) > int(b)], [])
    yield Row(f"{len(known):,} Boxoban levels on two cores", two, "one core", one)

    tenfold = bench.folder / "boxoban_10000.txt"
    tenfold.write_text(levels.read_text() * 10)
    (many,) = processes([*command, tenfold, "--jobs", 2], rounds=1)
    agree(many.answer.count(b"\n"), 10 * len(known) + 1)
    yield Row("the same ten times over, for the largest process's memory", many, "once", two)


def labelled_states(bench: Bench) -> Iterator[Row]:
    db, file = bench.folder / "eight.db", bench.folder / "eight.parquet"
    build = [HOPGRAPH, "build", db, "--puzzle", "eight-puzzle", "--radius", "none", "--replace"]
    export = [HOPGRAPH, "export", db, file, "--states", "--to", "goal"]
    built, ours = processes(build, export)
    from pyarrow import parquet  # only now, as a child's memory counts what this process holds

    agree(parquet.read_table(file)["moves"].to_numpy().sum(), 3_986_672)
    yield Row("the 8-puzzle's 181,440 labelled states to Parquet", ours, "building them", built)


COMPARISONS = [cores_and_memory, labelled_states]
