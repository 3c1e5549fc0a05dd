"""The project's haproxy.cfg tells the nodes each client's true address, and keeps metrics in."""

import asyncio

import httpx
import pytest

from support.calls import ADMIN_TOKEN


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


async def test_no_spelling_of_metrics_is_public(servers, processes):
    node = await servers.start(dev=False, admin_token=ADMIN_TOKEN)
    node.port = httpx.URL(node.url).port
    proxy = processes.proxy(node, node)

    async def sees_metrics(port, target, *headers, source="127.0.0.2"):
        reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(source, 0))
        lines = [f"GET {target} HTTP/1.1", "Host: cards", "Connection: close", *headers, "", ""]
        writer.write("\r\n".join(lines).encode())
        reply = await reader.read()
        writer.close()
        assert reply.startswith((b"HTTP/1.1 200", b"HTTP/1.1 307", b"HTTP/1.1 404"))
        return b"cardhall_sockets" in reply

    targets = "/metrics", "//metrics", "/%6detrics", "/metrics/", "/metrics%0A", "/metrics?a"
    for target in *targets, "/api/../metrics", "http://cards/metrics":
        assert not await sees_metrics(proxy.port, target)
    for header in "Connection: X-Forwarded-For", "X-Forwarded-For:", "Authorization: Bearer no":
        for source in "127.0.0.1", "127.0.0.2":
            assert not await sees_metrics(proxy.port, "/metrics", header, source=source)
    assert await sees_metrics(proxy.port, "/metrics", f"Authorization: Bearer {ADMIN_TOKEN}")
    assert await sees_metrics(node.port, "/metrics")
    proxy.kill()
