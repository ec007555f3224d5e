"""Which `Host` headers the explorer answers.

A web page can point its own name at this machine, and the browser then lets it read the replies
(DNS rebinding). Its requests still carry that name, so a name that is not ours is refused.
"""

import socket
from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from datasette.utils.asgi import Request, Response


class Hosts(NamedTuple):
    """The names that the server answers to, besides `localhost` and the loopback addresses."""

    names: frozenset[str] = frozenset()
    any_address: bool = False  # a router or a container may forward from an address of its own

    @classmethod
    def of(cls, listener: socket.socket, given: Iterable[str]) -> Self:
        is_public = not ip_address(listener.getsockname()[0]).is_loopback
        names = [*given, socket.gethostname()] if is_public else given
        return cls(frozenset(filter(None, map(_name_in, names))), is_public)

    def accepts(self, name: str) -> bool:
        if name == "localhost" or name in self.names:
            return True
        try:
            return ip_address(name).is_loopback or self.any_address
        except ValueError:
            return False

    def guard(self, app: Any) -> Any:
        """The ASGI application, for these hosts only."""

        async def guarded(scope: Any, receive: Any, send: Any) -> None:
            if scope["type"] == "http":
                name = _name_in(Request(scope, receive).headers.get("host", ""))
                if not self.accepts(name):
                    refusal = f"The explorer does not answer to {name!r}; see --allow-host.\n"
                    await Response.text(refusal, status=403).asgi_send(send)
                    return
            await app(scope, receive, send)

        return guarded


def _name_in(host: str) -> str:
    """The name in a `Host` header or a URL, in lower case and with no port."""
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""
