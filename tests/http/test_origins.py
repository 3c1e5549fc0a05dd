"""The forms of `--origins`, and the server's own page behind a proxy."""

import pytest
from websockets.exceptions import InvalidStatus

from cardhall_server.settings import BadSetting, Settings

PAGE = "https://cards.example"


@pytest.mark.parametrize(
    ("listed", "sent"),
    [
        ("https://cards.example/play?x=1#top", PAGE),
        ("https://ada:secret@cards.example:443", PAGE),
        ("https://cards.example:", PAGE),
        ("http://cards.example:8080/", "http://cards.example:8080"),
        ("https://Bücher.example", "https://xn--bcher-kva.example"),
        ("https://xn--ls8h.la", "https://xn--ls8h.la"),
        ("http://[2001:DB8:0:0::1]:80", "http://[2001:db8::1]"),
        ("capacitor://app", "capacitor://app"),
        ("*", "null"),
    ],
)
async def test_a_listed_origin_lets_its_page_in(servers, listed, sent):
    server = await servers.start(origins=[listed])

    assert (await server.player(origin=sent)).token


@pytest.mark.parametrize(
    "listed",
    [
        *("cards.example", "localhost:3000", "null", "file:///game", "wss://cards.example"),
        *("https://*.cards.example", "https://cards.example:*", "https://cards.example:99999"),
        *('"https://cards.example"', "https://a.example;https://b.example", "https://"),
    ],
)
def test_an_origin_that_no_page_has_is_refused_at_start(listed):
    with pytest.raises(BadSetting, match="--origins"):
        Settings(origins=[listed])


@pytest.mark.parametrize("transport", ["tuned", "plain"])
@pytest.mark.parametrize("host", ["cards.example", "Cards.example:443", "cards.example, inner:81"])
async def test_the_own_page_works_behind_a_trusted_proxy(servers, caller, transport, host):
    server = await servers.start(transport, trusted_proxies=["127.0.0.0/8"])
    forwarded = {"X-Forwarded-Host": host, "X-Forwarded-For": "203.0.113.9"}
    page = caller(server)
    page.headers.update(forwarded | {"Origin": PAGE})

    assert (await server.player(origin=PAGE, additional_headers=forwarded)).token
    await page.do("/room/join", name="Ann")
    await page.do("/game/prepare")  # by its cookie


@pytest.mark.parametrize(
    ("proxies", "origin"), [(["10.0.0.0/8"], PAGE), (["127.0.0.1"], "https://other.example")]
)
async def test_no_other_proxy_or_page_gains_by_the_header(servers, caller, proxies, origin):
    server = await servers.start(trusted_proxies=proxies)
    forwarded = {"X-Forwarded-Host": "cards.example", "X-Forwarded-For": "10.0.0.1"}

    with pytest.raises(InvalidStatus, match="403"):
        await server.socket(origin=origin, additional_headers=forwarded)
    reply = await caller(server).get("/api/games", headers=forwarded | {"Origin": origin})
    assert reply.status_code == 403
