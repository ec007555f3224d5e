"""The explorer answers only to its own names, so that a web page cannot read it."""

import socket
from types import SimpleNamespace

import pytest

from hopgraph.web.hosts import Hosts


@pytest.mark.parametrize("host", ["localhost", "LocalHost:9000", "127.0.0.1:1", "[::1]:8001"])
def test_the_names_of_loopback_are_answered(client, host):
    assert client.get("/-/info.json", headers={"Host": host}).json()["states"] == 866


@pytest.mark.parametrize(
    "host", ["a.example:8001", "localhost.a.example", "127.0.0.1.a.example", "192.0.2.1", "[", ""]
)
def test_any_other_name_learns_nothing(client, host):
    for route in "/", "/-/info.json", "/db/states.csv", "/-/assets/icon.svg", "/nosuch":
        reply = client.get(route, headers={"Host": host, "X-Forwarded-Host": "localhost"})
        assert (reply.status_code, reply.headers["content-type"][:10]) == (403, "text/plain")
        assert reply.text.endswith("see --allow-host.\n") and "small" not in reply.text


@pytest.mark.parametrize(("bound", "is_public"), [("127.0.0.1", False), ("0.0.0.0", True)])
def test_a_public_server_also_answers_to_addresses_and_its_machine(monkeypatch, bound, is_public):
    monkeypatch.setattr(socket, "gethostname", lambda: "Desk")
    hosts = Hosts.of(SimpleNamespace(getsockname=lambda: (bound, 8001)), [bound])
    assert [hosts.accepts(name) for name in ("desk", "192.0.2.1")] == [is_public] * 2
    assert not hosts.accepts("a.example")


def test_a_proxy_is_allowed_by_its_name_or_its_url(serve_command, small_db):
    allowed = "--allow-host", "A.example", "--allow-host", "https://b.example:8443/"
    requests = [{"url": "/", "headers": {"Host": f"{name}.example"}} for name in "abc"]
    replies = serve_command([small_db, *allowed], *requests)
    assert [reply.status_code for reply in replies] == [200, 200, 403]
