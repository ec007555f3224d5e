"""Running someone's program once, with its time and output capped, and leaving nothing behind."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import psutil

from hopgraph.errors import InputError

_STDERR_KEPT = 2000
_POLL_SECONDS = 0.02
_SECONDS_TO_DRAIN = 2.0  # the wait is this long only if a process survived and holds a pipe
_CLOCK_TICK = 0.05  # Windows rounds the time at which a process was created


@dataclass(frozen=True)
class Exit:
    stdout: str
    stderr: str  # only the last part of it
    status: int  # negative for a signal
    seconds: float
    timed_out: bool
    flooded: bool


def run(command: Sequence[str], text: str, seconds: float, most_output: int) -> Exit:
    """Run the command, without a shell, on this input. Whatever it started is then killed."""
    created = time.time() - _CLOCK_TICK
    with tempfile.TemporaryFile() as stdin:
        stdin.write(text.encode())
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            cause = str(error.strerror).replace("%1", "it")  # Windows' placeholder for the name
            problem = f"cannot run {command[0]}: {cause}"
            raise InputError(problem + _advice(command[0])) from None
    began = time.monotonic()
    try:
        assert process.stdout and process.stderr
        stdout = _Reader(process.stdout, most_output)
        stderr = _Reader(process.stderr, _STDERR_KEPT, keeps_end=True)
        while not stdout.is_flooded and time.monotonic() < began + seconds:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
                break
        running, took = process.poll() is None, time.monotonic() - began
    finally:
        _kill_all(process, created)
    deadline = time.monotonic() + _SECONDS_TO_DRAIN
    return Exit(
        stdout.text(deadline),
        stderr.text(deadline),
        process.returncode,
        took,
        timed_out=running and not stdout.is_flooded,
        flooded=stdout.is_flooded,
    )


def _advice(program: str) -> str:
    if not os.path.isfile(program):
        return "; leave out the quotes, as no shell splits the words" if " " in program else ""
    if program.endswith(".py"):
        return f"; did you mean {'python' if os.name == 'nt' else 'python3'} {program}?"
    if program.endswith((".c", ".cc", ".cpp", ".go", ".java", ".pas", ".rs")):
        return "; compile it first"
    return "" if os.sep in program else f"; did you mean .{os.sep}{program}?"


def _kill_all(process: subprocess.Popen[bytes], created: float) -> None:
    """Kill the program and what it started, even if those have outlived it."""
    if hasattr(os, "killpg"):
        _kill_session(process.pid)
    else:
        process.kill()
        _kill_descendants(process.pid, created)
    process.wait()


def _kill_session(leader: int) -> None:
    """Kill its process group, and the groups that wrappers such as `timeout` split off."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getsid(pid) == leader:
                os.killpg(os.getpgid(pid), signal.SIGKILL)


def _kill_descendants(ancestor: int, created: float) -> None:
    """Windows has no sessions, but there an orphan still names its parent.

    Ids are reused, so a process counts as a child only if it is younger than that parent.
    """
    young = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            if (each := psutil.Process(pid)).create_time() >= created:
                young.append(each)
    family = {ancestor}
    for each in sorted(young, key=psutil.Process.create_time):
        with suppress(psutil.Error):
            if each.ppid() in family:
                family.add(each.pid)
                each.kill()


class _Reader:
    """Empties a pipe on a thread of its own, because Windows cannot `select` on pipes.

    After `most` bytes it sets `is_flooded` and discards the rest. With `keeps_end`, it keeps the
    last `most` bytes instead.
    """

    def __init__(self, pipe: IO[bytes], most: int, keeps_end: bool = False) -> None:
        self._pipe, self._most, self._keeps_end = pipe, most, keeps_end
        self._data = bytearray()
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    @property
    def is_flooded(self) -> bool:
        return len(self._data) > self._most

    def text(self, deadline: float) -> str:
        """What was read when the pipe closed, or at the deadline."""
        self._thread.join(max(deadline - time.monotonic(), 0))
        return self._data.decode(errors="replace")

    def _read(self) -> None:
        with self._pipe:
            while more := os.read(self._pipe.fileno(), 1 << 16):
                if not self.is_flooded:
                    self._data += more
                if self._keeps_end:
                    del self._data[: -self._most]
