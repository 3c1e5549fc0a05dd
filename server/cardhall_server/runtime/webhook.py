"""Tells a studio's backend how each round and match ended.

A result is stored with the step that brings it about, and stays until the backend has taken it. So
play never waits, and whichever node finds it due posts it.
"""

import asyncio
import hmac
import time
from base64 import b64encode
from contextlib import suppress

import httpx
from msgspec import json

from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease, Phase
from cardhall_server.runtime.webhook_bodies import Post
from cardhall_server.store.base import Result, StoreError
from cardhall_server.telemetry.logs import log, log_fault

_AT_ONCE = 16
_MOST_QUEUED = 1024
_SWEEP_SECONDS = 1
_SHORTEST_PAUSE_MS, _LONGEST_PAUSE_MS = 1000, 600_000


class Webhook:
    """Posts the results that are due, and tries those that fail again later."""

    def __init__(self, context: NodeContext, lease: Lease) -> None:
        self._context = context
        self._lease = lease
        self._queue: asyncio.Queue[Result] = asyncio.Queue(_MOST_QUEUED)
        if context.settings.webhook_url:
            context.spawn(self._run(), vital=True)

    def offer(self, result: Result) -> None:
        """One that finds no room here is left to a sweep."""
        with suppress(asyncio.QueueFull):
            self._queue.put_nowait(result)

    async def _run(self) -> None:
        results_due, now_ms = self._context.store.journal.results_due, self._context.now_ms
        async with httpx.AsyncClient(timeout=None) as client, asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(self._keep_posting(client))
            while True:
                await asyncio.sleep(_SWEEP_SECONDS)
                if self._queue.empty() and self._lease.phase is Phase.SERVING:
                    with suppress(StoreError):
                        for result in await results_due(self._lease.share, now_ms(), _AT_ONCE):
                            self.offer(result)

    async def _keep_posting(self, client: httpx.AsyncClient) -> None:
        while True:
            try:
                with suppress(StoreError):
                    await self._try(client, await self._queue.get())
            except Exception as error:
                # The result stays in the store, where it would stop each node in turn.
                log_fault("webhook_unreadable", error)

    async def _try(self, client: httpx.AsyncClient, result: Result) -> None:
        context = self._context
        journal, settings, now_ms = context.store.journal, context.settings, context.now_ms()
        # Should this node die while it posts, the result falls due again.
        held_until_ms = now_ms + round(settings.webhook_seconds * 1000) + _SHORTEST_PAUSE_MS
        if not await journal.postpone(result, held_until_ms, if_due_ms=now_ms):
            return
        about = json.decode(result.data, type=Post)
        failure = await self._post(client, about.id, result.data)
        age_ms = context.now_ms() - about.ended_ms
        if failure is None:
            context.metrics.webhooks["delivered"] += 1
            await journal.remove_result(result)
        elif age_ms > settings.webhook_hours * 3_600_000:
            context.metrics.webhooks["abandoned"] += 1
            log.error("webhook_abandoned", extra={"why": failure, "result": result.data.decode()})
            await journal.remove_result(result)
        else:
            context.metrics.webhooks["failed"] += 1
            log.warning("webhook_failed", extra={"id": about.id, "why": failure})
            # Waiting as long again as it has waited so far doubles each pause.
            pause_ms = min(max(age_ms, _SHORTEST_PAUSE_MS), _LONGEST_PAUSE_MS)
            pause_ms = round(pause_ms * context.random.uniform(0.8, 1))
            await journal.postpone(result, context.now_ms() + pause_ms)

    async def _post(self, client: httpx.AsyncClient, id: str, body: bytes) -> str | None:
        """What went wrong, if anything. The signature is that of Standard Webhooks."""
        settings, timestamp = self._context.settings, str(int(time.time()))
        signed = f"{id}.{timestamp}.".encode() + body
        signature = hmac.digest(settings.webhook_key, signed, "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        try:
            async with (
                asyncio.timeout(settings.webhook_seconds),
                client.stream("POST", settings.webhook_url, content=body, headers=headers) as reply,
            ):
                return None if reply.is_success else f"status {reply.status_code}"
        except Exception as error:
            return type(error).__name__
