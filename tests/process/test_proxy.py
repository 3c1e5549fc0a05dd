"""The project's haproxy.cfg tells the nodes each client's true address."""

import httpx
import pytest


@pytest.mark.parametrize(
    ("outer_proxies", "source", "claimed", "seen"),
    [
        (None, "127.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("192.0.2.99 127.0.0.8/30", "127.0.0.9", "192.0.2.1", "192.0.2.1"),
        ("127.0.0.9", "127.0.0.9", "192.0.2.7, 192.0.2.1", "192.0.2.1"),
        ("127.0.0.9", "127.0.0.9", None, "127.0.0.9"),
        (None, "127.0.0.2", "192.0.2.1", "127.0.0.2"),
    ],
    ids=["local proxy", "listed proxy", "forged through it", "the proxy itself", "forged"],
)
async def test_only_an_outer_proxy_names_the_client(
    servers, processes, monkeypatch, outer_proxies, source, claimed, seen
):
    if outer_proxies:
        monkeypatch.setenv("OUTER_PROXIES", outer_proxies)
    # As in docker-compose.yml, the node trusts a network in which there may be clients too.
    node = await servers.start(dev=False, trusted_proxies=["127.0.0.0/8"])
    node.port = httpx.URL(node.url).port
    proxy = processes.proxy(node, node)
    headers = {"X-Forwarded-For": claimed} if claimed else {}

    transport = httpx.AsyncHTTPTransport(local_address=source)
    async with httpx.AsyncClient(transport=transport, trust_env=False) as client:
        reply = await client.get(f"http://127.0.0.1:{proxy.port}/api/games", headers=headers)

    assert reply.status_code == 200
    addresses = node.node.addresses
    assert {*addresses._past, *addresses._present} == {"127.0.0.1", seen}
    proxy.kill()
