import asyncio
import json
import time
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from hashlib import sha256

import jwt
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from cardhall_client import connect
from cardhall_server.settings import BadSetting
from support.calls import ADMIN_TOKEN, JWT_SECRET, studio_token
from support.processes import cardhall
from support.waiting import until


def public_pem(key):
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(serialization.Encoding.PEM, form)


async def test_one_token_serves_sockets_and_http(server, caller):
    token = studio_token("user/7 {é}", name="  Λία   <i>李</i> ")
    joined = await caller(server, token).do("/room/join", name="Ignored")

    welcome = (await server.player(token=token)).welcome

    assert (welcome["player"], welcome["name"]) == ("user/7 {é}", "Λία <i>李</i>")
    assert welcome["rooms"] == [joined["Roomid"]]
    assert (await server.player("A guest too")).id


async def test_a_numeric_sub_and_a_missing_or_long_name_will_do(servers):
    server = await servers.start(jwt_secret=JWT_SECRET, name_length=5)

    unnamed = await server.player(token=studio_token(42))
    long = await server.player(token=studio_token("a", name="Max\x00imilian"))

    assert (unnamed.id, unnamed.welcome["name"], long.welcome["name"]) == ("42", "42", "Maxim")


@pytest.mark.parametrize(
    ("claim", "claims", "name"),
    [
        ("", {"name": "ada@example.com"}, "u1"),
        ("", {"name": "Ada <ada@example.com>", "preferred_username": "ada"}, "ada"),
        ("", {"name": "a" * 200 + "\uff20example.com", "preferred_username": "a@b.org"}, "u1"),
        ("", {"preferred_username": "ada"}, "ada"),
        ("", {"name": "L@dy Ada", "preferred_username": "ada"}, "L@dy Ada"),
        ("", {"name": {"email": "ada@example.com"}}, "u1"),
        ("nickname", {"name": "Ada King", "nickname": "Countess"}, "Countess"),
        ("nickname", {"name": "Ada King"}, "u1"),
        ("email", {"email": "ada@example.com"}, "u1"),
        ("user.tag", {"user": {"tag": "Countess"}}, "Countess"),
        ("https://example.com/tag", {"https://example.com/tag": "Countess"}, "Countess"),
    ],
)
async def test_which_claim_is_the_name(servers, claim, claims, name):
    server = await servers.start(jwt_secret=JWT_SECRET, jwt_name_claim=claim)

    assert (await server.player(token=studio_token("u1", **claims))).welcome["name"] == name


async def test_a_sub_that_is_an_address_is_not_shown_and_the_studio_may_use_it(servers, caller):
    server = await servers.start(jwt_secret=JWT_SECRET, admin_token=ADMIN_TOKEN)
    sub, admin = "ada@example.com", caller(server, ADMIN_TOKEN)
    id = "player-" + sha256(sub.encode()).hexdigest()[:24]
    table = await admin.do("/api/rooms", game="bluff", players=[sub, None, None, None], ref="r")

    ada = await server.player(token=studio_token(sub))
    seat = (await ada.do("join", room=table["room"]))["seats"][0]

    assert (ada.id, seat["player"], seat["name"]) == (id, id, id)
    assert (await admin.delete(f"/api/admin/rooms/{ada.room}/players/{sub}")).status_code == 200
    await admin.put(f"/api/admin/bans/{sub}", json={"reason": "Rude"})
    assert await ada.goodbye() == ("banned", False)


@pytest.mark.parametrize(
    ("audience", "claims", "is_taken"),
    [
        ("web,phone", {"aud": "web"}, True),
        (["web", "phone"], {"aud": ["other", "phone"]}, True),
        ("web, phone", {"client_id": "phone"}, True),
        ("web", {"azp": "web"}, True),
        ("My Game", {"aud": "My Game"}, True),
        ("", {"client_id": "web"}, True),
        ("web", {"aud": "other", "client_id": "web"}, False),
        ("web", {"client_id": "other"}, False),
        ("web", {"aud": [["web"]]}, False),
        ("web", {}, False),
    ],
)
async def test_audiences(servers, audience, claims, is_taken):
    server = await servers.start(jwt_secret=JWT_SECRET, jwt_audience=audience)

    reply = await (await server.socket()).ask("hello", token=studio_token("a", **claims))

    assert reply["t"] == "welcome" if is_taken else "--jwt-audience" in reply["message"]


@pytest.mark.parametrize("issuer", ["https://id.example.com", "https://id.example.com/"])
async def test_an_issuer_is_the_same_with_a_last_slash(servers, issuer):
    server = await servers.start(jwt_secret=JWT_SECRET, jwt_issuer=issuer)

    for path, t in ("", "welcome"), ("/", "welcome"), ("/other", "error"):
        token = studio_token("a", iss=f"https://id.example.com{path}")
        assert (await (await server.socket()).ask("hello", token=token))["t"] == t


@pytest.mark.parametrize("line_end", ["\n", "\\n", "\\r\\n"])
async def test_a_public_key_may_be_given_as_text(servers, line_end):
    key = ed25519.Ed25519PrivateKey.generate()
    server = await servers.start(jwt_public_key=public_pem(key).decode().replace("\n", line_end))

    assert (await server.player(token=studio_token("a", key, "EdDSA"))).id == "a"


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        (lambda: studio_token("a", exp=time.time() - 1), "expired"),
        (lambda: studio_token("a", nbf=time.time() + 600), "`nbf`"),
        (lambda: studio_token("a", exp=None), "exp"),
        (lambda: studio_token("a", exp=[]), "well-formed"),
        (lambda: studio_token(None), "sub"),
        (lambda: studio_token("a\x00b"), "`sub`"),
        (lambda: studio_token("bot-1"), "`sub`"),
        (lambda: studio_token("deleted-" + "ab" * 12), "`sub`"),
        (lambda: studio_token("a", key=JWT_SECRET + "!"), "signature"),
        (lambda: studio_token("a", key=None, algorithm="none"), "HS256"),
        (lambda: studio_token("a", key=JWT_SECRET * 2, algorithm="HS512"), "HS256"),
        (lambda: studio_token("a", aud="another service"), "udience"),
        (lambda: "not.a.token", "well-formed"),
        (lambda: jwt.encode({}, JWT_SECRET, headers={"crit": ["\ud83d"]}), "critical"),
    ],
)
async def test_a_bad_token_is_refused_with_its_cause(servers, caller, token, cause):
    server = await servers.start(jwt_secret=JWT_SECRET)

    error = await (await server.socket()).ask("hello", token=token())

    assert (error["code"], cause in error["message"]) == ("bad_token", True), error
    assert (await caller(server, token()).refusal("/room/join"))[:2] == (401, "bad_token")


@pytest.mark.parametrize(
    ("algorithm", "make_key"),
    [
        ("RS256", lambda: rsa.generate_private_key(65537, 2048)),
        ("ES256", lambda: ec.generate_private_key(ec.SECP256R1())),
        ("EdDSA", ed25519.Ed25519PrivateKey.generate),
    ],
)
async def test_a_public_key_takes_its_own_algorithm_alone(servers, tmp_path, algorithm, make_key):
    key, file = make_key(), tmp_path / "studio.pem"
    file.write_bytes(public_pem(key))
    server = await servers.start(jwt_public_key=file, jwt_audience="cards", jwt_issuer="studio")
    claims = {"aud": "cards", "iss": "studio"}

    assert (await server.player(token=studio_token("a", key, algorithm, **claims))).id == "a"

    # Signed by HMAC with the public key, which anyone may have.
    unsigned = studio_token("a", **claims).rpartition(".")[0]
    signature = jwt.get_algorithm_by_name("HS256").sign(unsigned.encode(), public_pem(key))
    confused = f"{unsigned}.{jwt.utils.base64url_encode(signature).decode()}"
    for token in (confused, studio_token("a", key, algorithm, **claims | {"iss": "other"})):
        assert await (await server.socket()).refusal("hello", token=token) == "bad_token"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"jwt_secret": "short"}, "--jwt-secret is too short"),
        ({"jwt_secret": JWT_SECRET, "jwt_algorithm": "none"}, "--jwt-secret"),
        ({"jwt_secret": JWT_SECRET, "jwt_algorithm": "rs256"}, "RS256"),
        ({"guests": False}, "--no-guests"),
        ({"admin_token": "admin"}, "--admin-token"),
        ({"webhook_url": "example.com"}, "https://"),
        ({"webhook_url": "http://127.0.0.1:1"}, "--webhook-secret"),
    ],
)
async def test_a_setting_that_would_be_unsafe_is_refused(servers, settings, named):
    with pytest.raises(BadSetting, match=named):
        await servers.start(**settings)


async def test_without_guests_no_name_and_no_earlier_guest_gets_in(servers, redis, caller):
    guest = await (await servers.start(redis=redis.url)).player()
    server = await servers.start(redis=redis.url, jwt_secret=JWT_SECRET, guests=False)

    assert await (await server.socket()).refusal("hello", name="Ada") == "forbidden"
    assert await (await server.socket()).refusal("hello", token=guest.token) == "bad_token"
    assert (await caller(server).refusal("/AddPlayer", name="Ada"))[0] == 403


async def test_the_client_asks_for_a_fresh_token_at_each_connection(servers):
    server, given = await servers.start(jwt_secret=JWT_SECRET), []

    async def fresh():
        given.append(studio_token("ann", name=f"Ann {len(given)}"))
        if len(given) == 2:
            raise OSError("the backend is out of reach too")
        return given[-1]

    async with connect(server.url, token=fresh) as client:
        client._session.link.abort()

        await until(lambda: client.stats.reconnects)
        assert (client.token, client.stats.failed_reconnects) == (given[2], 1)


async def test_the_load_tester_signs_in_from_a_file(servers, tmp_path):
    server = await servers.start(jwt_secret=JWT_SECRET, guests=False)
    file = tmp_path / "tokens.txt"
    lines = [f" Bearer {studio_token(number)} \r\n\r\n" for number in range(8)]
    file.write_text("".join(lines), "utf-8-sig")

    def load(tables):
        flags = "--tokens", file, "--tables", tables, "--seconds", 0.5, "--json"
        return asyncio.to_thread(cardhall, "load", server.url, *flags)

    result = json.loads((await load(2)).stdout)
    assert (result["tables"], result["errors"]) == (2, 0)
    assert "need 12 different tokens" in (await load(3)).stderr


async def test_an_expired_cookie_and_a_bare_token_make_no_guest(server, caller):
    expired, bare = caller(server), caller(server)
    expired.cookies["cardhall"] = studio_token("a", exp=time.time() - 1)
    bare.headers["Authorization"] = studio_token("a")

    assert "expired" in (await expired.refusal("/AddPlayer", name="Ann"))[2]
    assert "Bearer" in (await bare.refusal("/AddPlayer", name="Ann"))[2]


async def test_a_token_from_a_clock_that_is_a_little_ahead_will_do(servers):
    server = await servers.start(jwt_secret=JWT_SECRET)

    assert (await server.player(token=studio_token("a", nbf=time.time() + 45))).id == "a"


@pytest.mark.parametrize(
    ("sub", "signed", "shown"),
    [
        ("u1", "\u200b", "u1"),
        ("u1", "\u202eAda\ud83d", "Ada"),
        ("u1", "Ada 🇬🇷", "Ada"),
        ("\u200b", None, "?"),
    ],
)
async def test_a_studios_token_with_an_odd_name_signs_in(servers, sub, signed, shown):
    server = await servers.start(jwt_secret=JWT_SECRET, name_length=5)

    welcome = (await server.player(token=studio_token(sub, name=signed))).welcome

    assert (welcome["player"], welcome["name"]) == (sub, shown)


@pytest.mark.parametrize(("signed", "shown"), [("\u200b", "guest"), ("\u202eAdelaide", "Adelaide")])
async def test_a_guests_token_with_a_name_that_is_now_refused_signs_in(servers, signed, shown):
    server = await servers.start(name_length=5)
    claims = f"guest.{urlsafe_b64encode(signed.encode()).decode().rstrip('=')}"
    token = f"{claims}.{server.node.dispatcher.auth._signature(claims)}"

    assert (await server.player(token=token)).welcome["name"] == shown


async def test_a_name_over_http_is_read_as_on_a_socket(server, caller):
    zoe = caller(server)
    first, again = [await zoe.do("/AddPlayer", name="Zoe\u0308\u200b") for _ in range(2)]

    assert again["token"] == first["token"]
    assert await zoe.read("/ShowUsernames") == [{"Username": "Zoë"}]
    assert (await caller(server).refusal("/room/join", name="\u3164"))[:2] == (400, "bad_message")


@pytest.mark.parametrize("half", [b"\\ud83d", b"\xed\xa0\xbd"])
async def test_a_body_that_was_cut_in_an_emoji_is_told_so(server, caller, half):
    reply = await caller(server).post("/AddPlayer", content=b'{"name": "Ada ' + half + b'"}')

    assert reply.status_code == 400
    assert "middle of an emoji" in reply.json()["errormesg"]


async def test_each_key_in_a_file_signs_players_in(servers, tmp_path):
    old, new, stranger = (ec.generate_private_key(ec.SECP256R1()) for _ in range(3))
    other, file = ed25519.Ed25519PrivateKey.generate(), tmp_path / "studio.pem"
    text = "".join(f"# a key\n{public_pem(key).decode()}\n" for key in (old, other, new))
    file.write_text(text, "utf-8-sig", newline="\r\n")
    server = await servers.start(jwt_public_key=file)

    for key, algorithm in (old, "ES256"), (new, "ES256"), (other, "EdDSA"):
        assert (await server.player(token=studio_token("a", key, algorithm))).id == "a"
    for token, cause in [
        (studio_token("a", stranger, "ES256"), "signature"),
        (studio_token("a", new, "ES256", exp=1), "expired"),
        (studio_token("a"), "ES256 or EdDSA"),
    ]:
        assert cause in (await (await server.socket()).ask("hello", token=token))["message"]


@pytest.mark.parametrize("count", [1, 2])
async def test_a_key_may_come_with_its_certificate(servers, tmp_path, count):
    keys = [ec.generate_private_key(ec.SECP256R1()) for _ in range(count)]
    name, now = x509.Name.from_rfc4514_string("CN=studio"), datetime.now(UTC)
    with (file := tmp_path / "studio.pem").open("wb") as pem:
        for key in keys:
            unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now)
            certificate = unsigned.sign(key, hashes.SHA256())
            pem.write(public_pem(key) + certificate.public_bytes(serialization.Encoding.PEM))

    server = await servers.start(jwt_public_key=file)

    for key in keys:
        assert (await server.player(token=studio_token("a", key, "ES256"))).id == "a"


async def test_a_broken_key_in_a_file_is_named(servers, tmp_path):
    pem, file = public_pem(ed25519.Ed25519PrivateKey.generate()), tmp_path / "studio.pem"
    file.write_bytes(pem + pem[:50])

    with pytest.raises(BadSetting, match="Key 2 of --jwt-public-key"):
        await servers.start(jwt_public_key=file)
