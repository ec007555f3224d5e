"""What the comparisons share: their files, their rows, and the check that two sides agree."""

import compileall
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measure import Timing, processes

ROOT = Path(__file__).parents[1]
IMPORT_NUMBA = [sys.executable, "-c", "import numba"]
HOPGRAPH = Path(sys.executable).with_name("hopgraph")
SAMPLE = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
ACROSS_9X9 = "1 1 1 2 2 1 2 2", "8 8 8 9 9 8 9 9"
STATES, EDGES = 635_376, 4_411_520
QUICK_ROUNDS = 7  # a run of a second or two is at the mercy of a busy machine


@dataclass(frozen=True)
class Row:
    work: str
    ours: Timing
    against: str = ""
    theirs: Timing | None = None


class Bench:
    """The files that comparisons share, each made when it is first needed."""

    def __init__(
        self, folder: Path, peer: Path | None, others: Sequence[Path], release: str
    ) -> None:
        self.folder, self._peer, self._others, self.release = folder, peer, others, release

    def other(self, name: str) -> Path | None:
        """Someone else's program or levels, if a folder given has them. C++ is compiled."""
        found = next((path for each in self._others if (path := each / name).exists()), None)
        return found and self._runnable(found)

    @cached_property
    def released(self) -> Path:
        """The release's source, to be put first on Python's path."""
        archive = subprocess.check_output(["git", "archive", self.release], cwd=ROOT)
        (self.folder / "released").mkdir()
        subprocess.run(["tar", "-x"], input=archive, cwd=self.folder / "released", check=True)
        compileall.compile_dir(self.folder / "released" / "toolkit", quiet=1)
        return self.folder / "released" / "toolkit"

    def hopgraph(self, *args: object) -> bytes:
        return subprocess.check_output([HOPGRAPH, *map(str, args)])

    @cached_property
    def peer(self) -> Path | None:
        return self._peer and self._runnable(self._peer)

    def _runnable(self, path: Path) -> Path:
        if path.suffix not in (".cpp", ".cc"):
            return path.absolute()
        subprocess.check_call(["g++", "-O2", "-std=c++20", "-o", self.folder / path.stem, path])
        return self.folder / path.stem

    @cached_property
    def db(self) -> Path:
        self.hopgraph("build", self.folder / "classic.db", "--all")
        return self.folder / "classic.db"

    @cached_property
    def hard_cases(self) -> Path:
        self.hopgraph(
            "cases", "--count", 20_000, "--moves", "8-9", "--out", self.folder / "hard.in"
        )
        return self.folder / "hard.in"

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        lines = self.hard_cases.read_text().splitlines()
        return list(zip(lines[::2], lines[1::2], strict=True))

    def beside_peer(self, work: str, command: list[object], cases: Path) -> Row:
        if self.peer is None:
            return Row(work, *processes(command, stdin=cases))
        ours, theirs = processes(command, [self.peer], stdin=cases)
        agree(self.hopgraph("judge", cases), theirs.answer)
        return Row(work, ours, f"`{self._peer and self._peer.name}` answering them", theirs)


def published(levels: Path, column: int) -> list[str]:
    """One column of a file that has a level on each line."""
    return [line.split()[column] for line in levels.read_text().splitlines() if line[0] != "#"]


def agree(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"the answers differ: {str(ours)[:200]} and {str(theirs)[:200]}")
