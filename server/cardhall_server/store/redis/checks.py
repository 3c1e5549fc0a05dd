"""Checks at start for what in Redis would otherwise do its harm in silence."""

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.connection import NotPermitted, read_info
from cardhall_server.store.redis.script import Script
from cardhall_server.telemetry.logs import log

_FORBIDDEN = Script("forbidden")
# What only a node with a database runs. docs/redis.md lists them.
_DATABASE_COMMANDS = (
    f"pttl {keys.META}",
    "scan 0",
    f"xtrim {keys.META} MINID 0",
    f"zcard {keys.META}",
)


async def check_format(redis: RedisClient) -> None:
    stored = int(await redis.call(Lane.CLAIMS, ("HGET", keys.META, "format")) or keys.FORMAT)
    if stored != keys.FORMAT:
        raise StoreError(
            f"it holds format {stored} and this Cardhall reads format {keys.FORMAT}. "
            "Upgrade Cardhall, or use another database."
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
    """Without these no round or match would ever reach the database."""
    if names := await redis.call(Lane.READS, _FORBIDDEN([keys.META], *_DATABASE_COMMANDS)):
        needed = " ".join(f"+{name.decode()}" for name in names)
        raise StoreError(f"its ACL user needs {needed}, for --database")


async def check_settings(redis: RedisClient) -> None:
    """Only warnings, since nothing is lost until Redis is full, or dies together with a node."""
    try:
        reports = [
            read_info(await redis.call_master(master, Lane.READS, ("INFO",)))
            for master in await redis.masters()
        ]
    except StoreError as error:
        # INFO is among the commands that an ACL calls dangerous.
        advice = "Allow +info, by which a node sees that Redis has restarted, and how it is set up."
        log.warning("redis_unchecked", extra={"why": str(error), "advice": advice})
        return
    for policy in {each.get("maxmemory_policy", "noeviction") for each in reports} - {"noeviction"}:
        advice = "Set maxmemory-policy noeviction, or a full Redis drops parts of rooms."
        log.warning("redis_evicts", extra={"policy": policy, "advice": advice})
    if any(each.get("aof_enabled") == "0" for each in reports):
        advice = "Set appendonly yes, or a node that dies together with Redis loses its matches."
        log.warning("redis_not_durable", extra={"advice": advice})
