"""Running someone's program once, with its time and output capped, and leaving nothing behind."""

import os
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from hopgraph.errors import InputError

_STDERR_KEPT = 2000
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Exit:
    stdout: str
    stderr: str  # its end
    status: int  # negative for a signal
    seconds: float
    timed_out: bool
    flooded: bool


def run(command: Sequence[str], text: str, seconds: float, most_output: int) -> Exit:
    """Run the command, without a shell, on this input. Whatever it started is then killed."""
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
            problem = f"cannot run {command[0]}: {error.strerror}"
            raise InputError(problem + _advice(command[0])) from None
    began = time.monotonic()
    with process:
        try:
            stdout, stderr = _watch(process, began + seconds, most_output)
            running = process.poll() is None
        finally:
            _kill_session(process.pid)
    flooded = len(stdout) > most_output
    return Exit(
        stdout.decode(errors="replace"),
        stderr.decode(errors="replace"),
        process.returncode,
        time.monotonic() - began,
        timed_out=running and not flooded,
        flooded=flooded,
    )


def _advice(program: str) -> str:
    if not os.path.isfile(program):
        return "; leave out the quotes, as no shell splits the words" if " " in program else ""
    if program.endswith(".py"):
        return f"; did you mean python3 {program}?"
    if program.endswith((".c", ".cc", ".cpp", ".go", ".java", ".pas", ".rs")):
        return "; compile it first"
    return "" if os.sep in program else f"; did you mean ./{program}?"


def _kill_session(leader: int) -> None:
    """Kill its process group, and on Linux the groups that wrappers such as `timeout` split off."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    for name in os.listdir("/proc") if sys.platform == "linux" else ():
        with suppress(OSError):
            if name.isdigit() and os.getsid(int(name)) == leader:
                os.killpg(os.getpgid(int(name)), signal.SIGKILL)


def _watch(
    process: subprocess.Popen[bytes], deadline: float, most_output: int
) -> tuple[bytearray, bytearray]:
    """Read until the program ends or passes a cap, even if a child of it keeps a pipe open."""
    assert process.stdout and process.stderr
    stdout, stderr = bytearray(), bytearray()
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while pipes.get_map() and time.monotonic() < deadline and len(stdout) <= most_output:
            ended = process.poll() is not None
            ready = pipes.select(0 if ended else _POLL_SECONDS)
            if ended and not ready:
                break
            for pipe, _ in ready:
                if data := os.read(pipe.fd, 1 << 16):
                    pipe.data.extend(data)
                else:
                    pipes.unregister(pipe.fileobj)
            del stderr[:-_STDERR_KEPT]
    if len(stdout) <= most_output:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
    return stdout, stderr
