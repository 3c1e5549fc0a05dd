"""A store in Redis: standalone, under Sentinel, or as a Redis Cluster."""

from cardhall_server.store.base import Store
from cardhall_server.store.redis.broker import RedisBroker
from cardhall_server.store.redis.client import RedisClient
from cardhall_server.store.redis.directory import RedisDirectory
from cardhall_server.store.redis.journal import RedisJournal
from cardhall_server.store.redis.tickets import RedisTickets


def redis_store(url: str, history_steps: int, retention_seconds: float, replicas: int = 0) -> Store:
    redis = RedisClient(url, replicas)
    journal = RedisJournal(redis, history_steps, retention_seconds)
    tickets = RedisTickets(redis)
    return Store(journal, RedisDirectory(redis), RedisBroker(redis), tickets, redis.close)
