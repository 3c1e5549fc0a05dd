"""Whose `X-Forwarded-*` headers are believed."""

from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware


class TrustedProxies(ProxyHeadersMiddleware):
    """uvicorn's middleware, which also drops `X-Forwarded-Host` unless a trusted proxy sent it."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        peer, _ = scope.get("client") or (None, None)
        if "headers" in scope and peer not in self.trusted_hosts:
            scope["headers"] = [pair for pair in scope["headers"] if pair[0] != b"x-forwarded-host"]
        await super().__call__(scope, receive, send)
