"""Real processes for tests to kill or interrupt: the command line, and Dask workers.

Imports take most of a new process's time. So these processes are forked from a server that has
imported hopgraph, numba and Dask once. Windows has no fork, so there they start afresh.
"""

import asyncio
import multiprocessing
import os
import pkgutil
import signal
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
_OURS = "cli.analysis", "cli.database", "store.writer", "analysis.cluster"
_CONTEXT.set_forkserver_preload(["pytest", *(f"hopgraph.{name}" for name in _OURS)])
_PATIENCE = 120


@contextmanager
def started(function, *arguments):
    """A process that calls the function, and is killed at the end of the block."""
    process = _CONTEXT.Process(target=function, args=arguments)
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


class Command:
    """A running `hopgraph` command."""

    def __init__(self, process, line, folder):
        self._process, self._line, self._folder = process, line, folder

    def send_signal(self, number):
        os.kill(self._process.pid, number)

    def kill(self):
        self._process.kill()
        self.wait()

    def resume(self):
        with suppress(OSError):  # a signal may have ended it already
            self._line.send("go on")
        return self.wait()

    def wait(self):
        """Its exit status, standard output and standard error, once it has ended."""
        self._process.join(_PATIENCE)
        outputs = (Path(self._folder, name).read_text() for name in ("1", "2"))
        return self._process.exitcode, *outputs


@contextmanager
def paused(moment, *words):
    """A command that waits at a chosen moment, so that a test needs no timing.

    `moment` is a function and its arguments. It runs first in the new process, where it is also
    given a `pause` function, and arranges for the command to call that.
    """
    ours, theirs = _CONTEXT.Pipe()
    with (
        ours,
        tempfile.TemporaryDirectory() as folder,
        started(_command, moment, list(map(str, words)), theirs, folder) as process,
    ):
        theirs.close()
        command = Command(process, ours, folder)
        try:
            assert ours.poll(_PATIENCE) and ours.recv() == "paused"
        except EOFError:
            raise AssertionError(f"it ended without a pause: {command.wait()}") from None
        yield command


def _command(moment, words, line, folder):
    def pause():
        line.send("paused")
        line.recv()

    for descriptor in 1, 2:
        os.dup2(os.open(Path(folder, str(descriptor)), os.O_WRONLY | os.O_CREAT), descriptor)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    from hopgraph.cli import main

    arrange, *arguments = moment
    arrange(pause, *arguments)
    sys.argv[1:] = words
    main()


def at_first_call(pause, when, owner, name):
    """A moment: just "before" or "after" the first call of a function."""
    owner = pkgutil.resolve_name(owner)
    original = getattr(owner, name)

    def pausing(*arguments):
        setattr(owner, name, original)
        if when == "before":
            pause()
        result = original(*arguments)
        if when == "after":
            pause()
        return result

    setattr(owner, name, pausing)


def dask_worker(scheduler, folder, site=None):
    """Work for a scheduler on loopback, from a folder that holds none of the test's files.

    With `site`, hopgraph is imported afresh from that folder.
    """
    from distributed import Worker

    if site:
        sys.path.insert(0, str(site))
        for name in [name for name in sys.modules if name.startswith("hopgraph")]:
            del sys.modules[name]

    async def work():
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        async with Worker(scheduler, nthreads=1, local_directory=folder, **loopback) as worker:
            await worker.finished()

    os.chdir(folder)
    asyncio.run(work())


class Dying:
    """Work that ends any pool process which runs it. This file is quick for one to import."""

    def __init__(self, progress, stop):
        self.is_in_a_pool = stop is not None

    def __call__(self, item):
        return os._exit(1) if self.is_in_a_pool else item

    def prefers_threads(self, following):
        return False


class Polling:
    """Work that, given a path, does nothing but poll its stop flag. Files show how far it got."""

    def __init__(self, progress, stop):
        self.stop = stop or threading.Event()

    def prefers_threads(self, following):
        return False

    def __call__(self, path):
        if path:
            path.write_text(str(os.getpid()))
            path.rename(path.with_suffix(".began"))
            while not self.stop.is_set():
                pass
            path.with_suffix(".stopped").touch()
        return self.stop.is_set()
