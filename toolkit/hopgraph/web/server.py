"""The HTTP server: opening its socket, running uvicorn, and shutting down."""

import asyncio
import logging
import socket
import sqlite3
import warnings
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from types import FrameType

import uvicorn

from hopgraph.errors import HopgraphError, InputError
from hopgraph.web.hosts import Hosts
from hopgraph.web.served import Served
from hopgraph.web.site import Site

# On POSIX, SO_REUSEADDR only allows a quick restart. On Windows it lets two servers share a port.
_OWN_THE_PORT = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)

# Importing Datasette turns these on, so a bad argument to a SQL function would print a traceback.
sqlite3.enable_callback_tracebacks(False)


class Server(uvicorn.Server):
    """On exit it asks every request to stop, and waits for them.

    uvicorn would cancel a request after a timeout or a second Ctrl-C. That prints a traceback and
    saves no time, because the request's thread must still finish, as when it is compiling a kernel.
    """

    def __init__(self, site: Site, hosts: Hosts | None = None, grace_seconds: float = 2) -> None:
        app = (hosts or Hosts()).guard(site.app())
        super().__init__(uvicorn.Config(app, log_level="error", ws="none"))
        self._site, self._grace_seconds = site, grace_seconds

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._site.workers.stop()  # or the exit would wait for every search and statement
        super().handle_exit(sig, frame)
        self.force_exit = False

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(self._grace_seconds, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """Drop the clients that remain, since one that reads nothing would block the exit."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        if self._site.workers.at_work:
            logging.getLogger("hopgraph").warning(
                "Waiting for a step that cannot be interrupted, such as a first compilation."
            )


def run(
    served: Served | None,
    listener: socket.socket,
    names: Iterable[str],
    announce: Callable[[], object],
) -> None:
    """Serve until Ctrl-C, also under these host names. `announce` is called once all is ready."""
    # Datasette drops its other facets' coroutines when one facet fails, as `_facet=nosuch` does.
    warnings.filterwarnings("ignore", "coroutine .* was never awaited")
    with closing(Site(served)) as site, suppress(KeyboardInterrupt):
        server = Server(site, Hosts.of(listener, names))
        announce()
        server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise InputError(f"--host {host!r} is no known name or address") from None
    # With the protocol named, asyncio turns off Nagle's algorithm, which would delay each reply.
    family, kind, protocol, _, place = min(found, key=lambda each: each[0] != socket.AF_INET)
    listener = None
    try:
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, _OWN_THE_PORT, 1)
        listener.bind(place)
        listener.listen()
    except OSError as error:
        if listener:
            listener.close()
        raise HopgraphError(
            f"cannot listen on {host} port {port}: {error.strerror}; "
            "choose another --host or --port (0 picks a free port)"
        ) from None
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"
