"""Checks at start for settings of Redis that would otherwise do their harm in silence."""

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.connection import NotPermitted
from cardhall_server.store.redis.script import Script
from cardhall_server.telemetry.logs import log

_FORBIDDEN = Script("forbidden")
# What only a node with a database runs. docs/redis.md lists them.
_DATABASE_COMMANDS = (
    f"pttl {keys.META}",
    "scan 0",
    f"xtrim {keys.META} MINID 0",
    f"zcard {keys.META}",
    f"zremrangebyrank {keys.META} 0 0",
)


async def check_channels(redis: RedisClient) -> None:
    channel = keys.channel("check")
    try:
        await redis.call(Lane.NODES, ("SPUBLISH", channel, ""))
        async with redis.subscribe(channel):
            pass
    except NotPermitted as error:
        needed = f"&{keys.channel('*')} +spublish +ssubscribe"
        raise StoreError(f"its ACL user needs {needed}, for nodes to relay: {error}") from None


async def check_database_commands(redis: RedisClient) -> None:
    """Without these a commit would fail halfway, at the end of the first match."""
    if names := await redis.call(Lane.READS, _FORBIDDEN([keys.META], *_DATABASE_COMMANDS)):
        needed = " ".join(f"+{name.decode()}" for name in names)
        raise StoreError(f"its ACL user needs {needed}, for --database")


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
