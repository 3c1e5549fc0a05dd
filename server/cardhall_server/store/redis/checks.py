"""Checks at start for settings of Redis that would otherwise do their harm in silence."""

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.connection import NotPermitted
from cardhall_server.telemetry.logs import log


async def check_channels(redis: RedisClient) -> None:
    channel = keys.channel("check")
    try:
        await redis.call(Lane.NODES, ("SPUBLISH", channel, ""))
        async with redis.subscribe(channel):
            pass
    except NotPermitted as error:
        needed = f"&{keys.channel('*')} +spublish +ssubscribe"
        raise StoreError(f"its ACL user needs {needed}, for nodes to relay: {error}") from None


async def check_eviction(redis: RedisClient) -> None:
    """Only a warning, since nothing is lost until Redis is full."""
    try:
        reports = await redis.call_each_master(Lane.READS, ("INFO", "memory"))
    except StoreError as error:
        # INFO is among the commands that an ACL calls dangerous.
        log.info("redis_policy_unknown", extra={"why": str(error)})
        return
    settings = {line for report in reports for line in report.decode().split()}
    for name, _, policy in (setting.partition(":") for setting in settings):
        if name == "maxmemory_policy" and policy != "noeviction":
            advice = "Set maxmemory-policy noeviction, or a full Redis drops parts of rooms."
            log.warning("redis_evicts", extra={"policy": policy, "advice": advice})
