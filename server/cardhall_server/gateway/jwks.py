"""The keys that an identity provider publishes at a URL, kept up to date."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

import httpx
import jwt
from msgspec import DecodeError, Struct, json

from cardhall_protocol.errors import Code, Refused
from cardhall_server.runtime.context import NodeContext, result_of_task
from cardhall_server.runtime.token_bucket import TokenBucket
from cardhall_server.settings import BadSetting
from cardhall_server.telemetry.logs import log

_REFRESH_SECONDS = 300
_RETRY_SECONDS = 10
_FETCH_SECONDS = 4
_FETCHES_IN_A_BURST = 3
_MOST_BYTES = 256 * 1024
_MOST_KEYS = 100
_MOST_MISSING = 1000
_ALGORITHMS = (
    *(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)),
    *("ES256K", "EdDSA"),
)


class Key(NamedTuple):
    """A key or a secret, and the one algorithm that it is used with."""

    algorithm: str
    value: Any
    id: str | None = None


class _KeySet(Struct):
    """What the provider answers."""

    keys: list[Any]


class _BadAnswer(Exception):
    """The provider answered, but not with keys. The message may be logged."""


class Jwks:
    """Fetches the keys every few minutes, and sooner for a token that names an unknown one."""

    def __init__(self, context: NodeContext, algorithm: str) -> None:
        """With an `algorithm`, only keys that fit it are used. Raises `BadSetting`."""
        if algorithm and algorithm not in _ALGORITHMS:
            raise BadSetting(f"With --jwt-jwks-url, --jwt-algorithm is {', '.join(_ALGORITHMS)}.")
        self._context = context
        self._algorithm = algorithm
        self._tls = httpx.create_ssl_context()  # here, as it reads files
        self._keys: list[Key] = []
        self._away = False
        self._fetching: asyncio.Task[None] | None = None
        self._fetches = TokenBucket(1 / _RETRY_SECONDS, _FETCHES_IN_A_BURST)
        # Hashes of the ids that were looked for, and that the provider did not have.
        self._missing: dict[int, None] = {}

    async def keep_fresh(self) -> None:
        while True:
            await result_of_task(self._fetch())
            await asyncio.sleep(_RETRY_SECONDS if self._away else _REFRESH_SECONDS)

    async def look_for(self, id: str | None) -> None:
        """Ask the provider if the key is unknown, unless it has been asked too often."""
        if self._with_id(id):
            return
        under_way = self._fetching and not self._fetching.done()
        if under_way or self._fetches.take(self._context.now_ms()):
            await result_of_task(self._fetch())
            if not (self._away or self._with_id(id)):
                self._missing[hash(id)] = None
            if len(self._missing) > _MOST_MISSING:
                del self._missing[next(iter(self._missing))]

    def keys_for(self, id: str | None) -> list[Key]:
        """All of them, for a token that names none. Raises `Refused`."""
        if keys := self._with_id(id):
            return keys
        if hash(id) in self._missing and not self._away:
            raise Refused(Code.BAD_TOKEN, "The identity provider lists no key for that token.")
        message = "That token's key could not be fetched from the identity provider. Try again."
        raise Refused(Code.UNAVAILABLE, message, retry_after_ms=1000)

    def _with_id(self, id: str | None) -> list[Key]:
        return [key for key in self._keys if id is None or key.id in (id, None)]

    def _fetch(self) -> asyncio.Task[None]:
        if self._fetching is None or self._fetching.done():
            self._fetching = self._context.spawn(self._replace_keys())
        return self._fetching

    async def _replace_keys(self) -> None:
        try:
            async with asyncio.timeout(_FETCH_SECONDS):
                body = await self._download()
            self._keys = await asyncio.to_thread(_keys_in, body, self._algorithm)
        except (_BadAnswer, httpx.HTTPError, OSError) as error:
            if not self._away:
                # Not the library's message, which may quote the URL.
                why = str(error) if isinstance(error, _BadAnswer) else type(error).__name__
                log.warning("jwks_away", extra={"why": why})
            self._away = True
            return
        if self._away:
            log.info("jwks_back")
        if not self._keys:
            log.warning("jwks_empty", extra={"advice": "It lists no usable key for signatures."})
        self._away = False

    async def _download(self) -> bytes:
        body, url = b"", self._context.settings.jwt_jwks_url
        async with (
            httpx.AsyncClient(verify=self._tls, timeout=None) as client,
            client.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response,
        ):
            if response.status_code != 200:
                raise _BadAnswer(f"it answered {response.status_code}")
            async for part in response.aiter_bytes():
                if len(body := body + part) > _MOST_BYTES:
                    raise _BadAnswer(f"its answer is over {_MOST_BYTES // 1024} KiB")
        return body


def _keys_in(body: bytes, algorithm: str) -> list[Key]:
    try:
        entries = json.decode(body, type=_KeySet).keys
    except (DecodeError, RecursionError, UnicodeError):
        raise _BadAnswer("its answer is not a JWK Set; give the provider's `jwks_uri`") from None
    return [key for entry in entries if (key := _usable(entry, algorithm))][:_MOST_KEYS]


def _usable(entry: Any, algorithm: str) -> Key | None:
    """A public key for signatures. Its algorithm is the key's own, and never a token's."""
    with suppress(
        jwt.PyJWTError, AttributeError, LookupError, TypeError, ValueError, NotImplementedError
    ):
        if entry.get("use", "sig") != "sig" or "d" in entry:
            return None
        key = jwt.PyJWK(entry, entry.get("alg") or algorithm)
        allowed = key.algorithm_name in ([algorithm] if algorithm else _ALGORITHMS)
        if allowed and not key.Algorithm.check_key_length(key.key):
            return Key(key.algorithm_name, key.key, key.key_id)
    return None
