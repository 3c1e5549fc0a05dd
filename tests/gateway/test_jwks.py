import asyncio
import time
from contextlib import AsyncExitStack

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from starlette.applications import Starlette
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route

from cardhall_server.gateway import jwks
from cardhall_server.settings import BadSetting, Settings
from support.servers import stock_server
from support.waiting import until, until_async

KEYS = {
    "RS256": rsa.generate_private_key(65537, 2048),
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
}
SECRET = "a secret that is long enough for HS256"


def published(kid, algorithm="ES256", key=None, **more):
    key = key or KEYS[algorithm].public_key()
    return jwt.get_algorithm_by_name(algorithm).to_jwk(key, as_dict=True) | {"kid": kid, **more}


def signed(kid, algorithm="ES256", key=None, **claims):
    claims = {"sub": "ada", "aud": "cards", "exp": time.time() + 600, **claims}
    return jwt.encode(claims, key or KEYS[algorithm], algorithm, {"kid": kid} if kid else None)


class Provider:
    def __init__(self):
        self.keys, self.asked, self.instead = [published("old")], 0, None
        self.answering = asyncio.Event()
        self.answering.set()

    async def answer(self, request):
        self.asked += 1
        await self.answering.wait()
        return self.instead or JSONResponse({"keys": self.keys})


@pytest.fixture
async def provider():
    provider = Provider()
    async with AsyncExitStack() as stack:
        app = Starlette(routes=[Route("/keys", provider.answer)])
        provider.url = f"http://{await stack.enter_async_context(stock_server(app))}/keys"
        stack.callback(provider.answering.set)
        yield provider


@pytest.fixture
def start(provider, servers, monkeypatch):
    # So that no test depends on how fast the machine is.
    monkeypatch.setattr(jwks, "_RETRY_SECONDS", 3600)
    monkeypatch.setattr(jwks, "_FETCH_SECONDS", 3600)

    async def start(**settings):
        server = await servers.start(jwt_jwks_url=provider.url, jwt_audience="cards", **settings)
        await until(lambda: (task := server.node._jwt.jwks._fetching) and task.done())
        return server

    return start


async def outcome(server, token):
    reply = await (await server.socket()).ask("hello", token=token)
    return reply.get("player") or reply["code"]


async def test_each_kind_of_key_signs_players_in(provider, start):
    provider.keys = [published(algorithm, algorithm) for algorithm in KEYS]
    server = await start(guests=False)

    for algorithm in KEYS:
        assert await outcome(server, signed(algorithm, algorithm)) == "ada"
        assert await outcome(server, signed(None, algorithm)) == "ada"
    assert provider.asked == 1


async def test_a_new_key_works_at_its_first_use_on_a_socket_and_over_http(provider, start):
    server = await start()

    provider.keys.append(published("new", "EdDSA"))
    assert await outcome(server, signed("new", "EdDSA")) == "ada"
    provider.keys.append(published("newer", "RS256"))
    url = server.url.replace("ws://", "http://").replace("/ws", "/room/join")
    async with httpx.AsyncClient() as client:
        headers = {"Authorization": f"Bearer {signed('newer', 'RS256')}"}
        assert (await client.post(url, json={}, headers=headers)).status_code == 200

    assert await outcome(server, signed("old")) == "ada"
    assert (await server.player("A guest too")).id
    assert provider.asked == 3


async def test_a_withdrawn_key_stops_working(provider, start, monkeypatch):
    monkeypatch.setattr(jwks, "_REFRESH_SECONDS", 0.05)
    server = await start()
    assert await outcome(server, signed("old")) == "ada"

    provider.keys = []

    async def is_refused():
        return await outcome(server, signed("old")) == "bad_token"

    await until_async(is_refused)


async def test_unknown_keys_cost_the_provider_few_requests(provider, start):
    server = await start()

    outcomes = [await outcome(server, signed(f"unknown-{n}")) for n in [*range(20), 0]]

    assert outcomes == ["bad_token"] * 3 + ["unavailable"] * 17 + ["bad_token"]
    assert (provider.asked, await outcome(server, signed("old"))) == (4, "ada")


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (PlainTextResponse("", 503), "503"),
        (PlainTextResponse("<html>"), "not a JWK Set"),
        (JSONResponse({"jwks_uri": "/keys"}), "jwks_uri"),
        (PlainTextResponse(" " * 300_000), "KiB"),
    ],
)
async def test_known_keys_work_while_the_provider_is_down(provider, start, caplog, answer, why):
    server = await start()
    provider.keys.append(published("new"))
    provider.instead = answer

    outcomes = [await outcome(server, signed(kid)) for kid in ("new", "new", "old")]

    assert outcomes == ["unavailable", "unavailable", "ada"]
    (logged,) = [record for record in caplog.records if record.message == "jwks_away"]
    assert why in logged.why
    provider.instead = None
    assert await outcome(server, signed("new")) == "ada"


async def test_a_provider_that_hangs_holds_up_nobody_else(provider, start):
    server = await start()
    provider.answering.clear()
    waiting = [asyncio.create_task(outcome(server, signed(f"new-{n}"))) for n in range(5)]
    await until(lambda: provider.asked == 2)

    assert await outcome(server, signed("old")) == "ada"
    assert (await asyncio.gather(*waiting), provider.asked) == (["unavailable"] * 5, 2)


async def test_a_token_must_fit_its_key_and_its_audience(provider, start):
    private = published("private", key=KEYS["ES256"])
    provider.keys += [published("rsa", "RS256"), published("secret", "HS256", SECRET), private]
    provider.keys += [published("enc", use="enc"), {"kty": "RSA"}, {"alg": "none", "kty": "x"}, 7]
    server = await start()

    for token in (
        signed("old", aud="another app"),
        signed("old", aud=None),
        signed("old", "EdDSA"),
        signed("old", key=ec.generate_private_key(ec.SECP256R1())),
        signed("rsa", "PS256", KEYS["RS256"]),
        signed("rsa", "HS256", SECRET),
        signed("secret", "HS256", SECRET),
        signed("private"),
        signed("enc"),
        "not.a.token",
    ):
        assert await outcome(server, token) == "bad_token"
    assert await outcome(server, signed("rsa", "RS256")) == "ada"


async def test_a_named_algorithm_is_the_only_one(provider, start):
    provider.keys.append(published("rsa", "RS256"))
    server = await start(jwt_algorithm="ps256")

    assert await outcome(server, signed("rsa", "PS256", KEYS["RS256"])) == "ada"
    assert await outcome(server, signed("old")) == "bad_token"
    with pytest.raises(BadSetting, match="--jwt-algorithm"):
        await start(jwt_algorithm="HS256")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"jwt_audience": ""}, "needs --jwt-audience"),
        ({"jwt_jwks_url": "keys.json"}, "is not like"),
        ({"jwt_secret": SECRET}, "alone"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, cause):
    with pytest.raises(BadSetting, match=cause):
        Settings(**{"jwt_jwks_url": "http://127.0.0.1/keys", "jwt_audience": "cards", **settings})
