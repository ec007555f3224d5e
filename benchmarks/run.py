"""Run the benchmarks side by side, and print or write the table. `make bench` calls this."""

import compileall
import os
import platform
import re
import sqlite3
import tempfile
from pathlib import Path

import click

import hopgraph
from comparisons import COMPARISONS, SAMPLE, Bench, Row

_TABLE = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- /table -->)", re.DOTALL)
_BY_NAME = {comparison.__name__: comparison for comparison in COMPARISONS}


@click.command()
@click.option(
    "--peer",
    type=click.Path(exists=True, path_type=Path),
    help="An HDU 1401 solution: a program, or C++ source.",
)
@click.option("--only", multiple=True, type=click.Choice(list(_BY_NAME)), help="Run just these.")
@click.option(
    "--write", type=click.Path(exists=True, path_type=Path), help="Replace this page's table."
)
def main(peer: Path | None, only: tuple[str, ...], write: Path | None) -> None:
    """Time hopgraph beside its peers. The whole run takes about 20 minutes and 5 GB of disk."""
    compileall.compile_dir(Path(hopgraph.__file__).parent, quiet=1)
    lines = ["| work | hopgraph | against | its figures | ratio |", "|---|---|---|---|---|"]
    click.echo("\n".join(lines))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), peer)
        _compile_kernels(bench)
        for name in only or _BY_NAME:
            for row in _BY_NAME[name](bench):
                lines.append(_line(row))
                click.echo(lines[-1])
    command = "make bench" + (f" PEER={peer.name}" if peer else "")
    lines += ["", f"Measured by `{command}` on {_machine()}.", ""]
    click.echo(lines[-2])
    if write:
        write.write_text(_TABLE.sub(lambda _: "\n".join(lines), write.read_text()))


def _compile_kernels(bench: Bench) -> None:
    db = bench.folder / "warm.db"
    bench.hopgraph("explore", db, *SAMPLE, "--radius", 4)
    bench.hopgraph("distances", db, "--all-pairs")
    bench.hopgraph("layers", SAMPLE[0])


def _line(row: Row) -> str:
    if row.theirs is None:
        return f"| {row.work} | {row.ours} | | | |"
    speed = row.theirs.median / row.ours.median
    ratio = f"{speed:,.{int(speed < 100)}f}x as fast" if speed >= 1 else f"{1 / speed:.2f}x as long"
    return f"| {row.work} | {row.ours} | {row.against} | {row.theirs} | {ratio} |"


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
