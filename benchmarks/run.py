"""Run the benchmarks side by side, and print or write the table. `make bench` calls this."""

import compileall
import os
import platform
import re
import sqlite3
import tempfile
from pathlib import Path

import click

import classic
import contests
import drawn
import hard
import hopgraph
import labelling
import permuted
import puzzles
import release
import routes
import spaces
from bench import SAMPLE, Bench, Row

_RELEASE = "0507965"
_TABLES = {
    "classic": classic.COMPARISONS,
    "puzzles": [*puzzles.COMPARISONS, *contests.COMPARISONS],
    "hard": hard.COMPARISONS,
    "drawn": drawn.COMPARISONS,
    "permuted": permuted.COMPARISONS,
    "labelling": labelling.COMPARISONS,
    "routes": routes.COMPARISONS,
    "spaces": spaces.COMPARISONS,
    "long": hard.LONG,
    "release": release.COMPARISONS,
}
_ON_REQUEST = "long", "release"  # these take many minutes
_BY_NAME = {each.__name__: each for table in _TABLES.values() for each in table}
_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.option("--peer", type=_EXISTING, help="An HDU 1401 solution: a program, or C++ source.")
@click.option("--others", type=_EXISTING, multiple=True, help="A folder of baselines or levels.")
@click.option("--release", default=_RELEASE, show_default=True, help="The commit to compare with.")
@click.option(
    "--only",
    multiple=True,
    type=click.Choice([*_TABLES, *_BY_NAME]),
    metavar="NAME",
    help=f"Run just this table or comparison: {', '.join([*_TABLES, *_BY_NAME])}.",
)
@click.option("--write", type=_EXISTING, help="Replace this page's tables, each as it is finished.")
def main(
    peer: Path | None,
    others: tuple[Path, ...],
    release: str,
    only: tuple[str, ...],
    write: Path | None,
) -> None:
    """Time hopgraph beside its peers. The whole run takes about 40 minutes and 5 GB of disk."""
    compileall.compile_dir(Path(hopgraph.__file__).parent, quiet=1)
    measured = f"Measured on {_machine()}."
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), peer, others, release)
        _compile_kernels(bench)
        for name in only or [name for name in _TABLES if name not in _ON_REQUEST]:
            lines = ["| work | hopgraph | against | its figures | ratio |", "|---|---|---|---|---|"]
            click.echo("\n".join(["", *lines]))
            for comparison in _TABLES.get(name) or [_BY_NAME[name]]:
                above = None
                for row in comparison(bench):
                    lines.append(_line(row, above))
                    click.echo(lines[-1])
                    above = row
            if write and name in _TABLES:
                # The page names the machine of the whole run, so a table run apart names its own.
                _replace(write, name, "\n".join([*lines, "", measured] if only else lines))
    click.echo(f"\n{measured}")
    if write and not only:
        _replace(write, "machine", measured)


def _replace(page: Path, name: str, text: str) -> None:
    between = re.compile(rf"(?<=<!-- {name} -->\n).*(?=<!-- /{name} -->)", re.DOTALL)
    page.write_text(between.sub(lambda _: text + "\n", page.read_text()))


def _compile_kernels(bench: Bench) -> None:
    db = bench.folder / "warm.db"
    bench.hopgraph("explore", db, *SAMPLE, "--radius", 4)
    bench.hopgraph("distances", db, "--all-pairs")
    bench.hopgraph("layers", SAMPLE[0], "--show", "last")
    bench.hopgraph("cases", "--count", 1, "--moves", 8)
    bench.hopgraph("solve", "--puzzle", "klotski")
    bench.hopgraph("solve", "--puzzle", "english-sixteen")
    bench.hopgraph("solve", *hard.SIX_MEN, "--puzzle", "chinese-checkers")


def _line(row: Row, above: Row | None) -> str:
    """A row that compares the same run with another peer leaves its first two cells empty."""
    if row.theirs is None:
        return f"| {row.work} | {row.ours} | | | |"
    speed = row.theirs.median / row.ours.median
    digits = (speed < 10) + (speed < 100)
    ratio = f"{speed:,.{digits}f}x as fast" if speed >= 1 else f"{1 / speed:.2f}x as long"
    is_repeat = above and (above.work, above.ours) == (row.work, row.ours)
    ours = "|" if is_repeat else f"{row.work} | {row.ours}"
    return f"| {ours} | {row.against} | {row.theirs} | {ratio} |"


def _machine() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    processor = model[1] if model else platform.machine()
    return (
        f"{os.cpu_count()} cores of {processor}, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )


if __name__ == "__main__":
    main()
