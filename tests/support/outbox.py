"""Looking into a store's outbox."""

from cardhall_server.store.base import PARTITIONS

EVERYWHERE, FOR_EVER_MS = range(PARTITIONS), 2**52


async def jobs(store, topic, until_ms=FOR_EVER_MS):
    return await store.outbox.due(topic, EVERYWHERE, until_ms, 999)


async def data_of_jobs(store, topic, until_ms=FOR_EVER_MS):
    return [job.data for job in await jobs(store, topic, until_ms)]
