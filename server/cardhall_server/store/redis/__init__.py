"""A store in Redis: standalone, under Sentinel, or as a Redis Cluster."""

from cardhall_server.store.base import Store
from cardhall_server.store.redis.directory import RedisDirectory
from cardhall_server.store.redis.journal import RedisJournal
from cardhall_server.store.redis.masters import Masters
from cardhall_server.store.redis.switchboard import RedisSwitchboard


def redis_store(url: str, history_steps: int, retention_seconds: float, replicas: int = 0) -> Store:
    redis = Masters(url, replicas)
    journal = RedisJournal(redis, history_steps, retention_seconds)
    return Store(journal, RedisDirectory(redis), RedisSwitchboard(redis), redis.close)
