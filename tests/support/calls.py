"""An HTTP caller with a cookie jar. Each of its replies is held against the OpenAPI document."""

import re
import time
from functools import cache

import httpx
import jwt
from jsonschema import Draft202012Validator

from cardhall_server.http import openapi
from cardhall_server.http.routes import ROUTERS

ADMIN_TOKEN = "the-admin-token-of-the-tests"
JWT_SECRET = "a secret that is long enough for HS256"
DOCUMENT = openapi.document(ROUTERS)


def studio_token(sub, key=JWT_SECRET, algorithm="HS256", **claims):
    claims = {"sub": sub, "exp": time.time() + 3600, **claims}
    return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, algorithm)


def http_url(server):
    return server.url.replace("ws://", "http://").removesuffix("/ws")


def _closed(schema):
    """As the schema, but a key that it doesn't name is a fault."""
    return {**schema, "additionalProperties": False} if "properties" in schema else schema


def validator_for(schema):
    schemas = {name: _closed(each) for name, each in DOCUMENT["components"]["schemas"].items()}
    return Draft202012Validator({**schema, "components": {"schemas": schemas}})


@cache
def _validator(path, method, status):
    responses = DOCUMENT["paths"][path][method]["responses"]
    content = (responses.get(str(status)) or responses[f"{status // 100}XX"])["content"]
    return validator_for(content["application/json"]["schema"])


def hold_against_the_document(reply):
    assert reply.status_code != 500, reply.text
    method = reply.request.method.lower()
    for path, operations in DOCUMENT["paths"].items():
        matches = re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), reply.request.url.path)
        if matches and method in operations and path != "/metrics":
            _validator(path, method, reply.status_code).validate(reply.json())


class Caller(httpx.AsyncClient):
    def __init__(self, server, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(
            base_url=http_url(server), headers=headers, timeout=60, trust_env=False, verify=False
        )

    async def request(self, *args, **more):
        reply = await super().request(*args, **more)
        hold_against_the_document(reply)
        return reply

    async def read(self, path, **query):
        return _taken(await self.get(path, params=query))

    async def do(self, path, **fields):
        return _taken(await self.post(path, json=fields))

    async def refusal(self, path, **fields):
        """The status, the code and the message, in whichever words the route has for them."""
        reply = await self.post(path, json=fields)
        body = reply.json()
        message = body.get("errormesg") or body.get("ErrorMsg") or body.get("message")
        return reply.status_code, body.get("code") or body.get("ErrorCode"), message


def _taken(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()
