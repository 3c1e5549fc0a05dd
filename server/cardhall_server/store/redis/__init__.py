"""A store in Redis: standalone, under Sentinel, or as a Redis Cluster."""

from cardhall_server.store.base import Store
from cardhall_server.store.redis.appends import Appender
from cardhall_server.store.redis.backlog import RedisBacklog
from cardhall_server.store.redis.broker import RedisBroker
from cardhall_server.store.redis.client import RedisClient
from cardhall_server.store.redis.copies import Copies
from cardhall_server.store.redis.directory import RedisDirectory
from cardhall_server.store.redis.journal import RedisJournal
from cardhall_server.store.redis.repair import Repair
from cardhall_server.store.redis.tickets import RedisTickets


def redis_store(url: str, history_steps: int, retention_seconds: float, replicas: int = 0) -> Store:
    redis, copies = RedisClient(url, replicas), Copies()
    appender, backlog = Appender(redis, history_steps), RedisBacklog(redis, retention_seconds)
    directory = RedisDirectory(redis, copies)
    repair = Repair(redis, copies, appender, backlog, directory)

    async def close() -> None:
        await repair.close()
        await redis.close()

    journal = RedisJournal(redis, copies, appender, backlog, repair)
    return Store(journal, directory, RedisBroker(redis, repair), RedisTickets(redis, repair), close)
